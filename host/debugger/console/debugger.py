"""What the commands share: the session, and all that is remembered between them."""

from collections.abc import Callable
from typing import NamedTuple

from host.debugger.console.formats import Format
from host.debugger.console.output import Printer
from host.debugger.console.program_files import ProgramFiles
from host.debugger.driver import Driver
from host.debugger.engine.locations import code_addresses
from host.debugger.engine.session import Halt, Move, Session
from host.debugger.engine.stops import Stoppoint
from vm.machine import Machine


class Listing(NamedTuple):
    """The lines that `list` showed last."""

    file: str
    first: int
    last: int


class Displayed(NamedTuple):
    text: str  # as it was typed
    function: str | None  # whose local variables it has, if any


class Draft(NamedTuple):
    """What has been given since `commands`."""

    points: list[Stoppoint]
    lines: list[str]


class Debugger:
    def __init__(self, driver: Driver, output: Printer, files: ProgramFiles | None = None) -> None:
        self.driver, self.output, self.files = driver, output, files
        self.say, self.paint = output.say, output.paint
        self._begin(driver.session)

        self.displays: dict[int, Displayed] = {}
        self.last_display = 0
        self.examine_format = Format(1, "x", 4)
        self.script_depth = 0
        self.draft: Draft | None = None
        self.due: list[Stoppoint] = []  # the last move's stops, whose commands have not run yet
        self.move_count = 0
        self.is_obeying = False  # a stop's commands are running

    def _begin(self, session: Session) -> None:
        self.session, self.value = session, session.value
        self.machine, self.rom, self.sources = session.machine, session.rom, session.sources
        self.listing: Listing | None = None
        self.examine_next: int | None = None
        self.lap: tuple[int, int, int] | None = None  # when `cycles` last asked
        self.mentioned: set[str] = set()  # notes on changed files

    def switch_to(self, session: Session) -> None:
        self.driver.switch_to(session)
        self._begin(session)
        self.due, self.move_count = [], self.move_count + 1

    def run(self, move: Move) -> Halt:
        self.session.selected, self.listing = 0, None
        self.due, self.move_count = [], self.move_count + 1
        halt = self.driver.run(move)
        if not self.driver.interrupted and not any(hit.error for hit in halt.hits):
            self.due = [hit.point for hit in halt.hits if hit.point.commands and not hit.has_left]
        return halt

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
