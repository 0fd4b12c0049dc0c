"""Attaches the runtime, and prepares each package when the script first imports it."""

import atexit
import functools
import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from typing import Any

from stridelab.inspection import exceptions, inspector, runtime, user_code

# The module of stridelab.inspection.packages for each package, by the start of its modules' names.
HOOKS = {"pycuda.": "pycuda_hooks", "numba.cuda": "numba_hooks", "cupy": "cupy_hooks"}
# These reach a card by ways that are not recorded, so a run that went on would look cleaner than it is.
REFUSED = {"numba_cuda": "NVIDIA's package numba-cuda", "cuda.bindings": "cuda-python", "torch": "PyTorch"}


class HookedLoader:
    """Runs a package's hooks around the loading of one of its modules."""

    def __init__(self, loader: Any, before: Callable[[], None] | None, after: Callable[[Any], None] | None) -> None:
        self._loader, self._before, self._after = loader, before, after

    def create_module(self, spec: ModuleSpec) -> Any:
        if self._before is not None:
            self._before()
        return self._loader.create_module(spec)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        if self._after is not None:
            self._after(module)


class PackageWatcher:
    """A finder that lets the others find a module, and adds the hooks that it has."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        before, after = None, None
        if name in REFUSED:
            before = functools.partial(runtime.stop, f"{REFUSED[name]} is not supported by Stridelab")
        for start, module in HOOKS.items():
            if name.startswith(start):
                hooks = importlib.import_module(f"stridelab.inspection.packages.{module}")
                before, after = hooks.BEFORE_IMPORT.get(name), hooks.AFTER_IMPORT.get(name)
        if before is None and after is None:
            return None
        for finder in sys.meta_path:
            if finder is not self and (spec := finder.find_spec(name, path, target)) is not None:
                spec.loader = HookedLoader(spec.loader, before, after)  # type: ignore[assignment]
                return spec
        return None


def start() -> None:
    show_error = sys.excepthook
    exceptions.watch()
    sys.meta_path.insert(0, PackageWatcher())
    user_code.watch_opened_files()
    runtime.attach(inspector.describe_call)
    # The first to be registered runs last. After these, the modules of this package are taken apart.
    atexit.register(runtime.library.stridelab_detach_script)
    atexit.register(setattr, sys, "excepthook", show_error)
