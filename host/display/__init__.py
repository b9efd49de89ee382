"""Ways to show the screen. Importing this package does not import pyglet."""

import os
import sys

from host.display.interface import Display, DisplayError


def open_window(name: str, scale: int | None = None) -> Display:
    """A window for the program called `name`. It appears with its first picture."""
    x11 = sys.platform not in ("win32", "darwin")
    if x11 and not os.environ.get("DISPLAY"):
        raise _no_window("there is no display (DISPLAY is not set)", _GET_A_DISPLAY)
    try:
        import pyglet

        pyglet.options.shadow_window = False  # or the import itself would open a window
        pyglet.options.debug_gl = False
        from host.display.window import Window

        return Window(name, scale)
    except Exception as error:  # pyglet's have no common base, and a missing library raises others
        if type(error).__name__ == "NoSuchDisplayException":
            cause = f"the display {os.environ.get('DISPLAY')} does not answer"
            raise _no_window(cause, _GET_A_DISPLAY) from error
        detail = str(error).strip().partition("\n")[0] or type(error).__name__
        raise _no_window(f"OpenGL 3.3 is not usable here ({detail})", _GET_OPENGL) from error


_GET_A_DISPLAY = "run it on a desktop, or connect with `ssh -X`"
_GET_OPENGL = "update the graphics driver; on Debian or Ubuntu, `apt install libgl1 libglx-mesa0`"


def _no_window(cause: str, cure: str) -> DisplayError:
    return DisplayError(
        f"cannot open a window: {cause}\n"
        f"help: {cure}\n"
        "help: or see the screen as text, with `--headless --for 2s --screenshot -`"
    )
