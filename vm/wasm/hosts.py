"""What is needed of whatever runs WebAssembly, and which one there is here."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol

_MODULE = "vm.wasm.on_pyodide" if sys.platform == "emscripten" else "vm.wasm.on_wasmtime"


class MachineSpace(Protocol):
    """One machine's memory, and its table of translated functions."""

    bytes: memoryview  # all zeros at first. It and its views keep the memory alive

    def link(self, module: Any) -> None:
        """Give a compiled module this memory and table."""

    def link_core(self, module: Any) -> Callable[[], object]:
        """Likewise, and give its `run`."""


class Host(Protocol):
    shares_memory: bool  # with Python, so that a machine begins at some base and not at 0

    def compile(self, module: bytes) -> Any: ...

    def new_space(self, size: int, table_size: int) -> MachineSpace:
        """Raises MemoryError if there is no room."""


def the_host() -> Host:
    """Importing makes it, so there is only one however many threads ask."""
    host: Host = import_module(_MODULE).HOST
    return host
