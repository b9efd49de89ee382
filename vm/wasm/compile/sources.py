"""The syntax trees of the core's functions, and the error for what is outside its subset."""

import ast
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

CoreFunction = Callable[..., Any]


class SubsetError(Exception):
    """A function of the core uses Python that the compiler does not take."""

    def __init__(self, function: CoreFunction, node: ast.AST, problem: str = "") -> None:
        place = f"{function.__code__.co_filename}:{getattr(node, 'lineno', 0)}"
        quoted = ast.unparse(node).partition("\n")[0]
        super().__init__(
            f"{place}: cannot compile `{quoted}`: {problem or 'it is not in the subset'}"
        )


def tree_of(function: CoreFunction) -> ast.FunctionDef:
    """Without its docstring."""
    return _functions_in(function.__code__.co_filename)[function.__name__]


@cache
def assigned_in(node: ast.AST) -> tuple[str, ...]:
    """The names that a statement gives a value to."""
    if isinstance(node, ast.Assign | ast.AugAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return tuple(target.id for target in targets if isinstance(target, ast.Name))
    inner = (*getattr(node, "body", ()), *getattr(node, "orelse", ()))
    names = [name for statement in inner for name in assigned_in(statement)]
    if isinstance(node, ast.For) and isinstance(node.target, ast.Name):
        names.append(node.target.id)
    return tuple(dict.fromkeys(names))


@cache
def _functions_in(path: str) -> dict[str, ast.FunctionDef]:
    statements = ast.parse(Path(path).read_bytes()).body
    functions = [node for node in statements if isinstance(node, ast.FunctionDef)]
    for function in functions:
        if ast.get_docstring(function, clean=False) is not None:
            del function.body[0]
    return {function.name: function for function in functions}
