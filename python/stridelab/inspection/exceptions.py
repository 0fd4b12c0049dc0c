"""Shows an uncaught exception as plain Python would, and tells the runtime that it ended the script."""

import os
import sys
import threading
import traceback
import types

from stridelab.inspection import runtime, user_code


def _hide_own_frames(error: BaseException | None) -> None:
    """Takes this package's frames out of the tracebacks of an error and of those that led to it."""
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        kept = []
        entry = error.__traceback__
        while entry is not None:
            if not entry.tb_frame.f_code.co_filename.startswith(user_code.OWN_FOLDER):
                kept.append(entry)
            entry = entry.tb_next
        for link in reversed(kept):
            link.tb_next, entry = entry, link
        error.__traceback__ = entry
        error = error.__cause__ or error.__context__


def _note_exception(error: BaseException) -> None:
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 0))
    path, line = next((place for place in reversed(places) if user_code.is_user_file(place[0])), ("", 0))
    summary = f"{type(error).__name__}: {error}".partition("\n")[0].rstrip(":. ")
    sentence = f"The script ended with {summary}. The rest of it did not run."
    runtime.library.stridelab_note_exception(sentence.encode(errors="replace"), os.fsencode(path), line)


def watch() -> None:
    show_error, show_thread_error = sys.excepthook, threading.excepthook

    def on_error(kind: type[BaseException], error: BaseException, _traceback: types.TracebackType | None) -> None:
        _hide_own_frames(error)
        show_error(kind, error, error.__traceback__)
        # Compiled code shows errors this way too, and goes on. An assertion is the script's verdict on its result.
        if sys._getframe().f_back is None and not isinstance(error, AssertionError):
            _note_exception(error)

    def on_thread_error(failure: threading.ExceptHookArgs) -> None:
        _hide_own_frames(failure.exc_value)
        show_thread_error(failure)

    sys.excepthook, threading.excepthook = on_error, on_thread_error
