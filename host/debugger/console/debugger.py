"""What the commands share: the session, and all that is remembered between them."""

from collections.abc import Callable
from typing import NamedTuple

from host.debugger.console.formats import Format
from host.debugger.console.output import Printer
from host.debugger.driver import Driver
from host.debugger.engine.locations import code_addresses
from vm.machine import Machine


class Listing(NamedTuple):
    """The lines that `list` showed last."""

    file: str
    first: int
    last: int


class Debugger:
    def __init__(self, driver: Driver, output: Printer) -> None:
        self.run, self.output = driver.run, output
        self.session = session = driver.session
        self.machine, self.rom, self.sources = session.machine, session.rom, session.sources
        self.value, self.say, self.paint = session.value, output.say, output.paint

        self.displays: dict[int, str] = {}  # as they were typed
        self.last_display = 0
        self.listing: Listing | None = None
        self.examine_format = Format(1, "x", 4)
        self.examine_next: int | None = None
        self.lap: tuple[int, int, int] | None = None  # when `cycles` last asked
        self.script_depth = 0

    @property
    def listed(self) -> str:
        return self.listing.file if self.listing else ""

    def code_address(self, text: str) -> int:
        return code_addresses(self.session, text, self.listed)[0]

    def change(self, action: Callable[[Machine], object]) -> None:
        newest = self.session.history.newest
        if self.session.change(action):
            news = self.paint("event", f"This starts a new future at cycle {self.machine.cycles}")
            self.say(f"{news}: the old one, up to cycle {newest}, is forgotten.")
