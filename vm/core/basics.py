"""What lets one source run both compiled and uncompiled."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

from vm import isa

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=type[ctypes.Structure])

CORE_FUNCTIONS: set[object] = set()
APART: set[object] = set()


def core(function: Function) -> Function:
    """Mark a function as one that compiled code may call. It is written out at each call."""
    CORE_FUNCTIONS.add(function)
    return function


def apart(function: Function) -> Function:
    """Like `core`, but for one that is long or seldom needed: it is compiled once, and called."""
    APART.add(function)
    return core(function)


def record(cls: Record) -> Record:
    """Give a structure its annotations as fields: 64 bits each, unless `Annotated` says how."""
    cls._fields_ = [
        (name, hint.__metadata__[0] if hasattr(hint, "__metadata__") else ctypes.c_int64)
        for name, hint in get_type_hints(cls, include_extras=True).items()
        if not name.startswith("_")
    ]
    return cls


sign_extend = core(isa.sign_extend)


@core
def low_bytes(value: int, size: int) -> int:
    return value & ((1 << 8 * size) - 1)
