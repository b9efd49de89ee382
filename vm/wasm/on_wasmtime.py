"""The host on a desktop: wasmtime, whose Cranelift turns WebAssembly into machine code.

Each machine has a memory of its own. wasmtime stops any access outside it.
"""

import atexit
import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
import wasmtime

# Its C interface, for two things that the package does not offer: branch hints, and a call that
# takes one microsecond and not fourteen. That is why its version is pinned.
from wasmtime import _bindings as c_api
from wasmtime._managed import Managed

from vm.wasm.hosts import Host

_PAGE = 65536


class Wasmtime:
    shares_memory = False

    def __init__(self) -> None:
        config = wasmtime.Config()
        # Neither its threads nor its ports would outlive a `fork`.
        config.parallel_compilation = False
        config.macos_use_mach_ports = False
        c_api.wasmtime_config_wasm_branch_hinting_set(config.ptr(), True)
        self._engine = wasmtime.Engine(config)
        # Late in Python's shutdown, freeing its objects would fail with a traceback.
        atexit.register(delattr, Managed, "__del__")

    def compile(self, module: bytes) -> wasmtime.Module:
        return wasmtime.Module(self._engine, module)

    def new_space(self, size: int, table_size: int) -> "WasmtimeSpace":
        try:
            return WasmtimeSpace(wasmtime.Store(self._engine), -(-size // _PAGE), table_size)
        except wasmtime.WasmtimeError as error:  # it reserves 4 GiB of addresses
            raise MemoryError(str(error)) from None


class WasmtimeSpace:
    def __init__(self, store: wasmtime.Store, pages: int, table_size: int) -> None:
        memory = wasmtime.Memory(store, wasmtime.MemoryType(wasmtime.Limits(pages, pages)))
        table_type = wasmtime.TableType(
            wasmtime.ValType.funcref(), wasmtime.Limits(table_size, None)
        )
        self._store, self._imports = store, (memory, wasmtime.Table(store, table_type, None))
        buffer: Any = memory.get_buffer_ptr(store)
        buffer.owner = store
        self.bytes = np.frombuffer(buffer, np.uint8)

    def link(self, module: wasmtime.Module) -> Any:
        return wasmtime.Instance(self._store, module, self._imports)

    def link_core(self, module: wasmtime.Module) -> Callable[[], None]:
        store = self._store
        function, context = self.link(module).exports(store)["run"]._func, store._context()
        result, trap = c_api.wasmtime_val_raw_t(), ctypes.POINTER(c_api.wasm_trap_t)()
        arguments = (context, ctypes.byref(function), ctypes.byref(result), 1, ctypes.byref(trap))

        def run() -> None:
            if c_api._wasmtime_func_call_unchecked(*arguments) or trap:
                raise RuntimeError(f"the compiled core has a bug: {wasmtime.Trap._from_ptr(trap)}")

        return run


HOST: Host = Wasmtime()
