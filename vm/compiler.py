"""Compiling the core with Numba, and keeping the result. Only this file imports Numba."""

import hashlib
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from vm.core.basics import CORE_FUNCTIONS
from vm.core.calls import Calls, Frame
from vm.core.loop import run
from vm.core.observer import Note, Observer, Plan
from vm.core.ram import Decoded, Ram
from vm.core.state import State
from vm.memory_map import MemoryMap

# Without reference counting and with everything inlined, the core is 25 times as fast.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

_TABLES = ("isa.py", "memory_map.py", "events.py", "causes.py", "notes.py", "base/units.py")
_MACHINE_ARRAYS = (State, np.uint8, np.uint16, np.int32, Decoded, np.uint8)
_OBSERVER_ARRAYS = (Plan, Note, np.uint8, Calls, Frame)


def load_entry(at: MemoryMap, observed: bool) -> Callable[..., None]:
    """The compiled core, as a function of `Memory.arrays` and then `Observation.arrays`."""

    def plain(states: Any, bytes_: Any, halves: Any, words: Any, decoded: Any, pages: Any) -> None:
        run(at, states[0], Ram(bytes_, halves, words, decoded, pages), None)

    def watched(
        states: Any, bytes_: Any, halves: Any, words: Any, decoded: Any, pages: Any,
        plans: Any, notes: Any, breakpoints: Any, calls: Any, frames: Any,
    ) -> None:  # fmt: skip
        observer = Observer(plans[0], notes, breakpoints, calls[0], frames)
        run(at, states[0], Ram(bytes_, halves, words, decoded, pages), observer)

    function: Callable[..., None] = watched if observed else plain
    # Numba's cache sees edits to this file only, so the name has to tell of the others.
    function.__qualname__ = f"{function.__name__}_{_hash_of_sources(at)}"
    items = _MACHINE_ARRAYS + (_OBSERVER_ARRAYS if observed else ())
    signature = tuple(numba.from_dtype(np.dtype(item))[::1] for item in items)

    entry: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    store = _open_cache(entry)
    if store is None or not _is_stored(store, entry, signature):
        _announce(observed, kept=store is not None)
        _register_core()
    try:
        entry.compile(signature)
    except OSError:  # the cache could not be written; the code is compiled all the same
        if not entry.signatures:
            raise
    entry.disable_compile()
    return entry  # type: ignore[no-any-return]


def _open_cache(entry: Any) -> Any:
    """Numba keeps it beside this file, or else in the user's cache folder."""
    try:
        entry.enable_caching()
    except RuntimeError:  # neither can be written
        return None
    return entry._cache


def _is_stored(store: Any, entry: Any, signature: tuple[Any, ...]) -> bool:
    try:
        return store.load_overload(signature, entry.targetctx) is not None
    except Exception:  # a damaged file, whatever it raises, is made again
        store.flush()
        return False


def _announce(observed: bool, kept: bool) -> None:
    part = "the debugging core" if observed else "the CPU core"
    often = "This happens once" if kept else "Set NUMBA_CACHE_DIR to a writable folder to keep it"
    logging.getLogger("tick32").warning(
        "tick32: compiling %s, which takes some seconds. %s.", part, often
    )


@cache
def _register_core() -> None:
    for function in CORE_FUNCTIONS:
        register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


def _hash_of_sources(at: MemoryMap) -> str:
    folder = Path(__file__).parent
    tables = [folder / name for name in _TABLES]
    digest = hashlib.sha256(repr(at).encode())
    for path in sorted(folder.glob("core/**/*.py")) + tables:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
