"""The machine that a check gets. It has budgets, and can tell how to repeat its run.

Every budget is a count, so a submission gets the same grade however busy the computer is.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

from host.base.granted import MOST_CARRIED, OfferedFiles, files_to_carry
from host.course.lab import LabError
from host.course.rules.arguments import Argument, PlacedArguments
from host.course.rules.code import Authors, Breach
from host.course.rules.referee import Referee
from host.course.rules.replay import MadeCall, outcome_of, script_of
from host.course.rules.rules import Rules, rules_of
from host.golden.boot import DEFAULT_LIMIT, LimitedMachine
from host.scripts.recording import script_text
from vm.base.diagnostics import Diagnostic
from vm.base.errors import OptionError, Tick32Error
from vm.base.units import CLOCK_HZ, MIB
from vm.board import ServiceLimits, Snapshot, Stop
from vm.events import Action, Event, KeyScript, key_code
from vm.isa import BY_MNEMONIC, REGISTER_NAMES, REGISTERS
from vm.machine import MachineFault
from vm.registers import Csrs, Registers
from vm.rom import Rom

# For the whole life of a machine with the default limit.
MOST_SERVICE_CALLS = 50_000
MOST_OUTPUT = MIB

_MOST_VERIFIED = 10 * CLOCK_HZ  # busy cycles; trying out a longer replay would slow grading
_JUNK = 0x5EED0000  # plus its number, in each register that a routine should not count on


class _Calling(NamedTuple):
    routine: str | int
    argument_count: int
    rules: Rules


class _WatchedRegisters(Registers):
    written: frozenset[str | int] = frozenset()

    def __setitem__(self, name: str | int, value: int) -> None:
        super().__setitem__(name, value)
        self.written |= {REGISTERS.get(str(name), name)}


class _WatchedCsrs(Csrs):
    was_written = False

    def __setitem__(self, name: str, value: int) -> None:
        super().__setitem__(name, value)
        self.was_written = True


class CheckedMachine(LimitedMachine):
    regs: _WatchedRegisters
    csrs: _WatchedCsrs

    def __init__(
        self,
        rom: Rom,
        *,
        limit: float = DEFAULT_LIMIT,
        service_calls: float | None = None,
        most_output: float = MOST_OUTPUT,
        provided: Collection[str] = (),
        offered: Mapping[str, bytes] | None = None,
        warn: Callable[[Diagnostic], None] = lambda warning: None,
        **options: Any,
    ) -> None:
        """`provided` names the sources in the ROM that are the instructor's.

        The files that are `offered` are there to read, and in a replay only if they were read.
        `warn` is told what a rule finds that costs no points.
        """
        if service_calls is not None and not (
            isinstance(service_calls, Real) and service_calls > 0
        ):
            raise LabError(f"`service_calls` is a number above 0, not {service_calls!r}")
        self.limit, self._authors, self._warn = limit, Authors(rom, provided), warn
        self._made: MadeCall | None = None  # the last call, until anything else runs
        self._breach: Breach | None = None
        self._unscripted = ""
        scale = max(limit / DEFAULT_LIMIT, 1)
        self._limits = ServiceLimits(
            service_calls or MOST_SERVICE_CALLS * scale, most_output * scale
        )
        self._service_limits, self._offered = self._limits, offered or {}
        # A replay has the student's folder, so it must know which files the check did not give.
        script, files = options.get("keys") or KeyScript(), options.pop("files", None)
        watched = OfferedFiles(self._offered, script.given if files is None else files)
        self._has_own_files = bool(watched.held)
        super().__init__(rom, files=watched, **options)
        self._script = replace(
            script,
            end=None,
            args=self.args,
            bitmap=self.bitmap_area and str(self.bitmap_area.option),
            settings={**script.settings, **(options.get("settings") or {})},
            input=self.board.input.data if self.board.input.closed else None,
        )
        self._scripts_saved: list[tuple[Snapshot, KeyScript]] = []
        self.regs = _WatchedRegisters(self.rom.hardware, self._state)
        self.csrs = _WatchedCsrs(self.rom.hardware, self._state)
        # What the check did that no key script can. The settings, written above, do not count.
        # `restore` does not clear it, because the failure may rest on what was seen before.
        self._unscripted = ""

    def feed(self, data: bytes | str) -> None:
        super().feed(data)
        more = data.encode() if isinstance(data, str) else bytes(data)
        self._script = replace(self._script, input=(self._script.input or b"") + more)

    def close_input(self) -> None:
        super().close_input()
        self._script = replace(self._script, input=self._script.input or b"")

    def call(
        self, routine: str | int, *arguments: Argument, seconds: float = 10, **rules: Any
    ) -> int:
        """A list is an array of words, and bytes are text. A broken rule fails the check."""
        __tracebackhide__ = True
        name = f"`{routine}`" if isinstance(routine, str) else "a routine"
        self._unscripted = f"called {name} itself"
        self._calling = _Calling(routine, len(arguments), _checked_rules(rules))
        self._made = self._breach = None
        sp = self.regs["sp"]
        placed = PlacedArguments(arguments, sp)
        placed.put(self.board)
        self.regs["sp"] = placed.sp
        try:
            result = super().call(routine, *placed.values, seconds=seconds)
        finally:
            self.regs["sp"] = sp
        if problem := placed.take_back(self.board):
            raise AssertionError(f"{name} {problem}")
        return result

    def run(
        self,
        *,
        seconds: float | None = None,
        cycles: int | None = None,
        until: int | None = None,
        check: bool = True,
        **rules: Any,
    ) -> Stop:
        __tracebackhide__ = True
        run, self._breach = super().run, None
        if not rules or [seconds, cycles, until].count(None) < 2:
            return run(seconds=seconds, cycles=cycles, until=until, check=check)
        if seconds is not None or cycles is not None:
            until = self._bound_after(cycles / CLOCK_HZ if cycles else seconds or 0)
        referee = Referee(self.board, self._authors, _checked_rules(rules), self._warn)
        stop, self._breach = referee.run(lambda: run(until=until, check=False))
        if self._breach:
            raise AssertionError(self._breach.message)
        if check and stop.reason == "fault":
            raise MachineFault(stop.message)
        return stop

    def _run_call(self, bound: int) -> Stop:
        __tracebackhide__ = True
        (routine, count, rules), board = self._calling, self.board
        unset = self._fill_with_junk(count) if rules.convention is not None else []
        before, began = board.snapshot(), self.cycles
        if rules == Rules():
            stop = board.run(bound)
        else:
            referee = Referee(board, self._authors, rules, self._warn, unset)
            stop, self._breach = referee.run(lambda: board.run(bound))
        has_returned = self.pc == self._state.return_address
        outcome = outcome_of(self, before.output.total)
        self._made = MadeCall(routine, before, began, self.cycles, stop, has_returned, outcome)
        if self._breach:
            raise AssertionError(self._breach.message)
        return stop

    def _fill_with_junk(self, count: int) -> list[str]:
        """Gives the t and a registers among them. What the check itself has set stays."""
        arguments = [f"a{n}" for n in range(count)]
        filled = [
            name
            for number, name in enumerate(REGISTER_NAMES)
            if name[0] in "sta" and name not in ("sp", "tp", *arguments)
            if number not in self.regs.written
        ]
        for name in filled:
            self._state.x[REGISTERS[name]] = _JUNK + REGISTERS[name]
        return [name for name in filled if name[0] != "s"]

    @property
    def last_call(self) -> MadeCall | None:
        """If nothing has run since."""
        return self._made if self._made and self._made.ended == self.cycles else None

    def write_bytes(self, address: str | int, data: bytes) -> None:
        super().write_bytes(address, data)
        self._unscripted = self._unscripted or "wrote to memory"

    def snapshot(self) -> Snapshot:
        saved = super().snapshot()
        self._scripts_saved.append((saved, self._script))
        return saved

    def restore(self, saved: Snapshot) -> None:
        super().restore(saved)
        self._made = self._breach = None
        scripts = (script for known, script in self._scripts_saved if known is saved)
        if (script := next(scripts, None)) is None:
            self._unscripted = "restored a snapshot of another machine"
        else:
            self._script = script

    def why_no_replay(self) -> str:
        """What the check did that no key script can repeat, to follow "The check". Or nothing."""
        if self._unscripted and not self.last_call:
            return self._unscripted
        self._script = replace(self._script, given=files_to_carry(self.board.given))
        if self._has_own_files and not self._script.given:
            return f"gave the program more than {MOST_CARRIED // MIB} MiB of files"
        if made := self.last_call:
            return "" if self._call_repeats(made) else f"{self._unscripted} after other work"
        if self.regs.written or self.csrs.was_written:
            return "wrote to registers"
        return "" if self._repeats() else "did what a key script cannot repeat"

    def replay(self) -> str:
        """A key script for the run so far. It is faithful only if `why_no_replay` is empty."""
        # An `end` at the cycle of a fault would stop the replay just short of it.
        end = None if self.board.has_ended else self.cycles
        self._script = replace(self._script, given=files_to_carry(self.board.given))
        script, what, began = self._script, "the run", 0
        if made := self.last_call:
            script, what, began = self._call_script(made), "a call", made.began
            end = None if made.stop.reason in ("exit", "fault") else made.ended
            if made.has_returned:  # at the `ret`, which has a line to show
                end = made.ended - BY_MNEMONIC["jalr"].cycles
        if self._breach and self._breach.cycle is not None:
            end = self._breach.cycle
        title = f"Repeats {what} of a check. Written by vmlab."
        return script_text(self, script, title, None if end is None else end - began)

    def _again(self, script: KeyScript) -> "CheckedMachine":
        return CheckedMachine(
            self.rom,
            service_calls=self._limits.calls,
            most_output=self._limits.output,
            offered=self._offered,
            keys=script,
            seed=self.seed,
            ram=self.board.asked_ram_size,
            misaligned="allow" if self._state.allow_misaligned else None,
        )

    def _call_script(self, made: MadeCall) -> KeyScript:
        return script_of(made, self._script, self._again(self._script))

    def _call_repeats(self, made: MadeCall) -> bool:
        """A key script gives the call its memory and registers, but not devices, heap or files."""
        if made.began == 0 and not self.csrs.was_written and made.ended > CLOCK_HZ:
            return True
        try:
            again = self._again(self._call_script(made))
            again.run(until=made.ended - made.began, check=False)
        except Tick32Error:
            return False
        return outcome_of(again, 0) == made.outcome

    def _repeats(self) -> bool:
        if self.board.is_spent or self.cycles - self.idle_cycles > _MOST_VERIFIED:
            return True
        try:
            again = self._again(self._script)
            again.run(until=self.cycles, check=False)
        except Tick32Error:
            return False
        return again._appearance() == self._appearance()

    def _appearance(self) -> tuple[object, ...]:
        return self.pc, self._state.x[:32], self.screen, self.console

    def _schedule(self, action: Action, key: str | int, at: int | None) -> None:
        super()._schedule(action, key, at)
        code = key_code(key, self.rom.machine.has_serial_input)
        event = Event(max(int(at or 0), self.cycles), action, code)
        self._script = replace(self._script, events=(*self._script.events, event))

    def _advice(self) -> str:
        return "look for a loop that never ends, or a missing exit"


def _checked_rules(rules: Mapping[str, Any]) -> Rules:
    try:
        return rules_of(rules)
    except OptionError as error:
        raise LabError(str(error)) from None
