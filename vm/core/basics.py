"""What lets one source run both compiled and uncompiled. Nothing here knows Numba."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=type[ctypes.Structure])

WORD = 0xFFFFFFFF  # `value & WORD` is the value as an unsigned 32-bit number
NEVER = 2**63 - 1  # a cycle that does not come

CORE_FUNCTIONS: list[Callable[..., Any]] = []


def core(function: Function) -> Function:
    """Mark a function as one that compiled code may call."""
    CORE_FUNCTIONS.append(function)
    return function


def record(cls: Record) -> Record:
    """Give a structure its annotations as fields: 64 bits each, unless `Annotated` says how."""
    cls._fields_ = [
        (name, hint.__metadata__[0] if hasattr(hint, "__metadata__") else ctypes.c_int64)
        for name, hint in get_type_hints(cls, include_extras=True).items()
        if not name.startswith("_")
    ]
    return cls


@core
def sign_extend(value: int, bits: int) -> int:
    """The low `bits` of `value` as a signed number."""
    sign = 1 << (bits - 1)
    return ((value & (2 * sign - 1)) ^ sign) - sign


@core
def low_bytes(value: int, size: int) -> int:
    return value & ((1 << 8 * size) - 1)
