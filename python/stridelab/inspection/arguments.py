"""What a script passes to a kernel, as trace::GivenArgument describes it."""

import ast
import dataclasses
from collections.abc import Sequence
from types import FrameType
from typing import Any

from stridelab.inspection import arrays, expressions
from stridelab.inspection.arrays import Layout, Record, Scalar

# An array gives its address by these.
_ADDRESS_ATTRIBUTES = ("gpudata", "ptr", "data")


@dataclasses.dataclass
class Argument:
    kind: str  # as Python names its type
    type: Record  # as it is sent
    sent: bytes
    layout: Layout | None = None  # of a pointer


@dataclasses.dataclass
class Launch:
    arguments: list[Argument]
    are_in_tuple: bool = False  # as the third argument of the call, and not in the call itself
    arguments_before: int = 0  # in the call, such as a grid


def pointer(layout: Layout) -> Argument:
    return Argument("", arrays.POINTER_TYPE, layout.address.to_bytes(8, "little"), layout)


def number(original: object, sent: Any) -> Argument:
    """`sent` is the NumPy value that the package makes of it."""
    kind = type(original)
    name = f"np.{kind.__name__}" if kind.__module__ == "numpy" else kind.__name__
    return Argument(name, arrays.describe_dtype(sent.dtype), sent.tobytes())


def by_value(value: Any) -> Argument:
    """A NumPy array or record whose own bytes are the argument."""
    sent = value.tobytes()
    return Argument(f"np.{type(value).__name__}", {"scalar": Scalar.RECORD, "element_bytes": len(sent)}, sent)


def _nodes_of(launch: Launch, frame: FrameType) -> list[ast.expr | None]:
    nodes: Sequence[ast.expr] = expressions.expression_of(frame).arguments[launch.arguments_before :]
    if launch.are_in_tuple:
        nodes = nodes[0].elts if nodes and isinstance(nodes[0], (ast.Tuple, ast.List)) else ()
    # How many values a starred argument gives is not written, so only those before the first and after the last count.
    stars = [i for i, node in enumerate(nodes) if isinstance(node, ast.Starred)]
    head, tail = (nodes[: stars[0]], nodes[stars[-1] + 1 :]) if stars else (nodes, ())
    unknown = len(launch.arguments) - len(head) - len(tail)
    if unknown < 0 or (unknown > 0 and not stars):
        return [None] * len(launch.arguments)
    return [*head, *[None] * unknown, *tail]


def _variable_of(node: ast.expr | None) -> ast.Name | None:
    while isinstance(node, ast.Attribute) and node.attr in _ADDRESS_ATTRIBUTES:
        node = node.value
    return node if isinstance(node, ast.Name) else None


def describe(launch: Launch, frame: FrameType, names: dict[Layout, str]) -> list[Record]:
    described = []
    for argument, node in zip(launch.arguments, _nodes_of(launch, frame), strict=True):
        bits = int.from_bytes(argument.sent[:8], "little")
        layout, variable = argument.layout, _variable_of(node)
        known_name = names.get(layout, "") if layout else ""
        text = expressions.text_of(node) if node is not None else known_name
        record: Record = {"text": text, "kind": argument.kind, "type": argument.type, "bits": bits}
        if variable is not None:
            line = expressions.line_of_assignment(frame.f_code, variable.id, frame.f_lineno)
            record["origin"] = {"file": frame.f_code.co_filename, "line": line} if line else {}
            owner = arrays.layout_of(expressions.value_of(variable, frame))
            is_bare_address = layout is None or layout.dtype is None
            if is_bare_address and owner is not None and owner.address == bits:
                layout, text = owner, variable.id
        if layout is not None:
            record["array"] = layout.describe(text)
        described.append(record)
    return described
