"""The host on a desktop: wasmtime, whose Cranelift turns WebAssembly into machine code.

Each machine has a memory of its own. wasmtime stops any access outside it.
"""

import atexit
import ctypes
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import wasmtime

# Its C interface, for what the package does not offer: branch hints, a call that takes one
# microsecond and not fourteen, and a machine that is soon ready. That is why its version is pinned.
from wasmtime import _bindings as c_api
from wasmtime._ffi import WASMTIME_FUNCREF
from wasmtime._managed import Managed

from vm.wasm.hosts import Host

_PAGE = 65536
_NULL = c_api.wasmtime_val_t(kind=WASMTIME_FUNCREF)  # what fills a new table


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


@lru_cache(maxsize=16)
def _types(pages: int, table_size: int) -> tuple[wasmtime.MemoryType, wasmtime.TableType]:
    table_type = wasmtime.TableType(wasmtime.ValType.funcref(), wasmtime.Limits(table_size, None))
    return wasmtime.MemoryType(wasmtime.Limits(pages, pages)), table_type


class WasmtimeSpace:
    def __init__(self, store: wasmtime.Store, pages: int, table_size: int) -> None:
        memory_type, table_type = _types(pages, table_size)
        memory, table = wasmtime.Memory(store, memory_type), c_api.wasmtime_table_t()
        if error := c_api.wasmtime_table_new(store._context(), table_type.ptr(), _NULL, table):
            raise wasmtime.WasmtimeError._from_ptr(error)
        self._store, self._imports = store, (memory, wasmtime.Table._from_raw(table))
        buffer: Any = memory.get_buffer_ptr(store, pages * _PAGE)
        buffer.owner = store
        self.bytes = memoryview(buffer).cast("B")

    def link(self, module: wasmtime.Module) -> Any:
        return wasmtime.Instance(self._store, module, self._imports)

    def link_core(self, module: wasmtime.Module) -> Callable[[], None]:
        context, export = self._store._context(), c_api.wasmtime_extern_t()
        instance = self.link(module)._instance
        c_api.wasmtime_instance_export_get(context, instance, b"run", len(b"run"), export)
        function = export.of.func
        result, trap = c_api.wasmtime_val_raw_t(), ctypes.POINTER(c_api.wasm_trap_t)()
        arguments = (context, ctypes.byref(function), ctypes.byref(result), 1, ctypes.byref(trap))

        def run() -> None:
            if c_api._wasmtime_func_call_unchecked(*arguments) or trap:
                raise RuntimeError(f"the compiled core has a bug: {wasmtime.Trap._from_ptr(trap)}")

        return run


HOST: Host = Wasmtime()
