"""The host in a browser, where Python itself is WebAssembly.

Our code is given Python's own memory, and a machine is a numpy array in it. Only the checks that
the core and the translator make keep a program inside its machine.
"""

import sys
from collections.abc import Callable
from typing import Any

import js
import numpy as np
import pyodide_js
from pyodide.ffi import to_js

from vm.wasm.hosts import Host

_WEB_ASSEMBLY = js.WebAssembly


def _object(**fields: Any) -> Any:
    return to_js(fields, dict_converter=js.Object.fromEntries)


class Pyodide:
    shares_memory = True

    def __init__(self) -> None:
        self._memory = getattr(pyodide_js._module, "memory", None)
        if self._memory is None:
            raise RuntimeError("this Pyodide does not show its memory")

    def compile(self, module: bytes) -> Any:
        return _WEB_ASSEMBLY.Module.new(to_js(module))

    def new_space(self, size: int, table_size: int) -> "PyodideSpace":
        return PyodideSpace(self._memory, size, table_size)


class PyodideSpace:
    def __init__(self, memory: Any, size: int, table_size: int) -> None:
        if size > sys.maxsize:
            raise MemoryError
        array = np.zeros(size, np.uint8)
        self.bytes = array.data
        table = _WEB_ASSEMBLY.Table.new(_object(element="anyfunc", initial=table_size))
        self._imports = _object(env=_object(memory=memory, table=table, base=array.ctypes.data))

    def link(self, module: Any) -> Any:
        return _WEB_ASSEMBLY.Instance.new(module, self._imports)

    def link_core(self, module: Any) -> Callable[[], object]:
        run: Callable[[], object] = self.link(module).exports.run
        return run


HOST: Host = Pyodide()
