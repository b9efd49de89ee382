"""What the run loop asks of a display, and what a display tells it."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Literal, NamedTuple, Protocol

from vm.base.errors import Tick32Error
from vm.screen import Screen


class DisplayError(Tick32Error):
    """A display that cannot be opened, or that has gone."""


OnLost = Callable[[DisplayError], None] | None


class Key(NamedTuple):
    """Input for the program."""

    action: Literal["press", "hold", "release"]
    code: int


class Control(Enum):
    """Input for the host. The program never sees it."""

    HELP = auto()
    PAUSE = auto()
    SLOWER = auto()
    FASTER = auto()
    RESET = auto()
    TIMELINE = auto()
    MUTE = auto()
    SCREENSHOT = auto()
    ESCAPE = auto()  # leave the help if it is up, else close
    CLOSE = auto()


Input = Key | Control


class Bitmap(NamedTuple):
    width: int
    height: int
    colours: bytes  # each pixel's place in the palette, top row first
    elastic: range  # the columns that may be repeated to make it wider


class Status(NamedTuple):
    """What the host has to say beside the program's screen."""

    help: bool = False
    banner: str = ""
    strip: Bitmap | None = None  # the live timeline, which only the window shows


class Display(Protocol):
    def show(self, screen: Screen, status: Status) -> None:
        """Bring the picture up to date. This is called often, and mostly nothing has changed."""

    def poll(self, timeout: float) -> list[Input]:
        """The input since the last call, after waiting for some for up to `timeout` seconds."""

    def close(self) -> None: ...
