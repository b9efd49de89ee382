"""Being told to end, or losing the terminal, stops a command as tidily as Ctrl-C does."""

import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from types import FrameType
from typing import Any

from vm.base.ctrl_c import can_set_handlers

# Those that people, shells and batch systems send, and that would end the process at once.
_ENDING = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGALRM", "SIGXCPU", "SIGUSR1", "SIGUSR2")


def catch(name: str, handler: Callable[[int, FrameType | None], None], undo: ExitStack) -> None:
    """Handle a signal, if this system has it and nobody else, such as `nohup`, has claimed it."""
    number = getattr(signal, name, None)
    if number and can_set_handlers() and signal.getsignal(number) is signal.SIG_DFL:
        signal.signal(number, handler)
        undo.callback(signal.signal, number, signal.SIG_DFL)


def ending_like_ctrl_c(command: Callable[[], int]) -> int:
    """Run a command, and give its exit status, or the one by which a shell reports the signal."""
    received = 0

    def on_signal(number: int, frame: FrameType | None) -> None:
        nonlocal received
        if received:  # a second one must not cut short the saving that the first began
            return
        received = number
        # A running machine has a handler of its own there, which waits for a whole instruction.
        on_ctrl_c: Any = signal.getsignal(signal.SIGINT)
        (on_ctrl_c if callable(on_ctrl_c) else signal.default_int_handler)(signal.SIGINT, frame)

    with ExitStack() as undo:
        for name in _ENDING:
            catch(name, on_signal, undo)
        _break_when_console_closes(undo)
        status = command()
    return 128 + received if received else status


def _break_when_console_closes(undo: ExitStack) -> None:
    """Closing a Windows console ends its programs as soon as their handlers have returned."""
    if sys.platform == "win32" and can_set_handlers():
        import ctypes

        close_event, seconds_allowed = 2, 5

        def on_event(event: int) -> bool:
            if event >= close_event:  # or logging off, or shutting down
                signal.raise_signal(signal.SIGBREAK)
                time.sleep(seconds_allowed)  # in a thread of its own, while the main one saves
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        undo.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, handler, False)
