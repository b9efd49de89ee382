"""Making Ctrl-C wait, so that it never leaves half an instruction or half a batch done."""

import _signal as signal  # type: ignore[import-not-found]  # `signal` adds 5 microseconds a call
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class CtrlC:
    """A context in which KeyboardInterrupt is raised only while `deferring` is false."""

    def __init__(self) -> None:
        self._deferring = False
        self._pressed = False
        self._installed = False

    def __enter__(self) -> "CtrlC":
        # A program that has set its own handler keeps it.
        self._installed = _present_handler() is signal.default_int_handler
        if self._installed:
            signal.signal(signal.SIGINT, self._on_signal)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._installed:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def defer(self) -> None:
        self._deferring = True

    def allow(self) -> None:
        self._deferring = False
        if self._pressed:
            self._pressed = False
            raise KeyboardInterrupt

    def _on_signal(self, *details: object) -> None:
        if not self._deferring:
            raise KeyboardInterrupt
        self._pressed = True


@contextmanager
def ctrl_c_calls(on_press: Callable[[], None]) -> Iterator[None]:
    """A context in which Ctrl-C does nothing but call `on_press`."""
    usual = _present_handler()
    if usual is None:
        yield
        return
    signal.signal(signal.SIGINT, lambda *details: on_press())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def ctrl_c_waits(*, only_once: bool = False) -> Iterator[None]:
    """A context that Ctrl-C takes effect after.

    `only_once` is for work that may block, as on a full pipe: a second press breaks in.
    """
    usual = _present_handler()
    if not callable(usual):
        yield
        return
    pressed = False

    def note_press() -> None:
        nonlocal pressed
        if pressed and only_once:
            raise KeyboardInterrupt
        pressed = True

    with ctrl_c_calls(note_press):
        yield
    if pressed:
        usual(signal.SIGINT, None)


def _present_handler() -> Any:
    """None if it cannot be replaced from this thread, or could not be put back."""
    return signal.getsignal(signal.SIGINT) if can_set_handlers() else None


def can_set_handlers() -> bool:
    return threading.current_thread() is threading.main_thread()
