"""What the commands share: the session, and all that is remembered between them."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from host.debugger.console.formats import Format
from host.debugger.console.output import Printer
from host.debugger.engine import expressions
from host.debugger.engine.session import Session
from host.debugger.engine.sources import Sources
from vm.machine import Machine


class AutoDisplay(NamedTuple):
    text: str
    show: Callable[[], list[str]]


class Listing(NamedTuple):
    """The lines that `list` showed last."""

    file: str
    first: int
    last: int


class Lap(NamedTuple):
    cycles: int = 0
    idle_cycles: int = 0
    instructions: int = 0


class Debugger:
    def __init__(self, session: Session, output: Printer, folder: Path) -> None:
        self.session, self.output = session, output
        self.machine = session.machine
        self.rom = session.machine.rom
        self.sources = Sources(self.rom, folder)
        self.say, self.paint = output.say, output.paint

        self.displays: dict[int, AutoDisplay] = {}
        self.last_display = 0
        self.listing: Listing | None = None
        self.examine_format = Format(1, "x", 4)
        self.examine_next: int | None = None
        self.lap: Lap | None = None
        self.script_depth = 0

    def parse(self, text: str) -> expressions.Expression:
        return expressions.parse(text, self.rom)

    def value(self, text: str) -> int:
        return self.parse(text).value(self.machine)

    def change(self, action: Callable[[Machine], object]) -> None:
        newest = self.session.history.newest
        if self.session.change(action):
            news = self.paint("event", f"This starts a new future at cycle {self.machine.cycles}")
            self.say(f"{news}: the old one, up to cycle {newest}, is forgotten.")
