"""The expression that a frame is working out, found in its file's syntax tree."""

import ast
import dataclasses
import functools
import itertools
import warnings
from collections.abc import Iterator
from types import CodeType, FrameType, ModuleType

from stridelab.inspection import user_code

# A longer text would crowd a heading or the timeline.
MAX_TEXT_LENGTH = 32


@dataclasses.dataclass(frozen=True)
class Expression:
    action: str = ""  # "cuda.to_device", or "a @ b"
    target: str = ""  # the variable that gets its value
    arguments: tuple[ast.expr, ...] = ()
    operand: str = ""  # its argument, if it has just one
    callee: ast.expr | None = None


@functools.cache
def syntax_tree(path: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # Python has given them once already
            return ast.parse(user_code.text_of(path))
    except SyntaxError:
        return ast.parse("")


def text_of(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return text if len(text) <= MAX_TEXT_LENGTH else text[: MAX_TEXT_LENGTH - 1] + "…"


def _assignments(tree: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target, with the expression that gives it its value."""
    for statement in ast.walk(tree):
        if not isinstance(statement, (ast.Assign, ast.AnnAssign)) or statement.value is None:
            continue
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        if not isinstance(target, ast.Tuple):
            yield target, statement.value
        elif isinstance(statement.value, ast.Tuple):
            yield from zip(target.elts, statement.value.elts, strict=False)
        elif target.elts:
            yield target.elts[0], statement.value  # as in `pointer, pitch = mem_alloc_pitch(...)`


@functools.cache
def _expression_at(code: CodeType, instruction_bytes: int) -> Expression:
    line, end_line, column, end_column = next(itertools.islice(code.co_positions(), instruction_bytes // 2, None))
    tree = syntax_tree(code.co_filename)

    def is_there(node: ast.expr | ast.AugAssign) -> bool:
        # Python moves the start of a method's call to the line of the method's name.
        starts_there = (node.lineno, node.col_offset) == (line, column)
        is_longer_call = isinstance(node, ast.Call) and node.lineno < (line or 0)
        return (node.end_lineno, node.end_col_offset) == (end_line, end_column) and (starts_there or is_longer_call)

    node = next(
        (node for node in ast.walk(tree) if isinstance(node, (ast.expr, ast.AugAssign)) and is_there(node)), None
    )
    if node is None:
        return Expression()
    target_text = next((text_of(target) for target, value in _assignments(tree) if value is node), "")
    if isinstance(node, ast.Call):
        operand = text_of(node.args[0]) if len(node.args) == 1 else ""
        action = text_of(node.func)
        if isinstance(node.func, ast.Attribute) and len(action) >= MAX_TEXT_LENGTH:
            action = node.func.attr
        return Expression(action, target_text, tuple(node.args), operand, node.func)
    return Expression(text_of(node), target_text)


def expression_of(frame: FrameType) -> Expression:
    return _expression_at(frame.f_code, max(frame.f_lasti, 0))


def value_of(node: ast.expr | None, frame: FrameType) -> object:
    """Of a variable, or of what a module has. Nothing else is worked out, since that could run the user's code."""
    if isinstance(node, ast.Name):
        return frame.f_locals.get(node.id, frame.f_globals.get(node.id))
    if isinstance(node, ast.Attribute) and isinstance(owner := value_of(node.value, frame), ModuleType):
        return vars(owner).get(node.attr)
    return None


def is_constructing(frame: FrameType, kind: type) -> bool:
    """Whether the frame's own expression makes one. A package's compiled code may, and has no frame to show it."""
    expression = expression_of(frame)
    callee = value_of(expression.callee, frame)
    return (isinstance(callee, type) and issubclass(callee, kind)) or expression.action.endswith(
        (kind.__name__, "__init__")
    )


def variable_assigned_at(path: str, line: int) -> str:
    """Empty unless one assignment's value is there."""
    on_line = [pair for pair in _assignments(syntax_tree(path)) if pair[1].lineno <= line <= (pair[1].end_lineno or 0)]
    return text_of(on_line[0][0]) if len(on_line) == 1 else ""


@functools.cache
def line_of_assignment(code: CodeType, name: str, before_line: int) -> int:
    """The line that gave a variable its value, or 0 if several lines may have."""
    tree = syntax_tree(code.co_filename)
    is_local = name in code.co_varnames
    own_lines = {line for _, _, line in code.co_lines()}
    lines = {
        node.lineno
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
        if not is_local or (node.lineno in own_lines and node.lineno < before_line)
    }
    return lines.pop() if len(lines) == 1 else 0
