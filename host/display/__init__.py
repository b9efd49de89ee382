"""Ways to show the screen. Importing this package does not import pyglet."""

import os
import signal
import sys
from typing import TYPE_CHECKING

from host.display.interface import Display, DisplayError, OnLost

if TYPE_CHECKING:
    from host.base.console import Console

_GET_A_DISPLAY = "run it on a desktop, or connect with `ssh -X`"
_GET_OPENGL = "update the graphics driver; on Debian or Ubuntu, `apt install libgl1 libglx-mesa0`"


class _NoWindowError(DisplayError):
    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(
            f"cannot open a window: {cause}\n"
            f"help: {cure}\n"
            "help: or play in a terminal, with `--terminal`\n"
            "help: or see the screen as text, with `--headless --for 2s --screenshot -`"
        )
        self.cause = cause


def open_display(
    name: str, scale: int | None, terminal: bool, console: "Console", on_lost: OnLost = None
) -> Display:
    """The terminal if asked for; else a window; else the terminal, if somebody is at one."""
    if terminal:
        return _open_terminal(console)
    try:
        return open_window(name, scale, on_lost)
    except _NoWindowError as no_window:
        # With both streams captured a script is in charge, and its terminal is not ours to take.
        if not (os.isatty(1) or os.isatty(2)):
            raise
        try:
            display = _open_terminal(console)
        except DisplayError:
            raise no_window from None
        console.tell(f"note: playing in the terminal, since {no_window.cause}")
        return display


def _open_terminal(console: "Console") -> Display:
    from host.display.terminal.display import Terminal

    return Terminal(console)


def open_window(name: str, scale: int | None = None, on_lost: OnLost = None) -> Display:
    """A window for the program called `name`. It appears with its first picture.

    If its X server goes away, `on_lost` is called, and should end the process: little of Xlib or
    the graphics driver can be trusted after that. Without one, the window acts as if closed.
    """
    x11 = sys.platform not in ("win32", "darwin")
    if x11 and not os.environ.get("DISPLAY"):
        raise _NoWindowError("there is no display (DISPLAY is not set)", _GET_A_DISPLAY)
    try:
        load_pyglet()
        from host.display.window import Window

        return Window(name, scale, on_lost)
    except Exception as error:  # pyglet's have no common base, and a missing library raises others
        if type(error).__name__ == "NoSuchDisplayException":
            cause = f"the display {os.environ.get('DISPLAY')} does not answer"
            raise _NoWindowError(cause, _GET_A_DISPLAY) from error
        detail = str(error).strip().partition("\n")[0] or type(error).__name__
        raise _NoWindowError(f"OpenGL 3.3 is not usable here ({detail})", _GET_OPENGL) from error


def load_pyglet() -> None:
    import pyglet

    pyglet.options.shadow_window = False  # or the import itself would open a window
    pyglet.options.debug_gl = False
    # On macOS this import makes both signals end the process at once, with nothing saved.
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        import pyglet.app
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) is not handler:
                signal.signal(number, handler)
