"""Holding one call or one run to its rules."""

from collections.abc import Callable, Collection
from functools import cache

from host.course.rules.code import Authors, Breach
from host.course.rules.convention import Convention
from host.course.rules.returns import Recursion
from host.course.rules.rules import Rules, family_of
from vm import notes
from vm.base.diagnostics import Diagnostic
from vm.board import Board, Stop
from vm.isa import REGISTERS, WORD
from vm.observer import Notes, Observation

# Python looks at each of these, so an endless loop must not be followed to its end.
MOST_FOLLOWED = 200_000  # instructions for the convention, and jumps for a recursion

_OF_CONVENTION = notes.INSTRUCTION | notes.TRAP | notes.TRAP_RETURN
_FIELDS = ["kind", "cycle", "pc", "address", "value", "register"]


class Referee:
    def __init__(
        self,
        board: Board,
        authors: Authors,
        rules: Rules,
        warn: Callable[[Diagnostic], None],
        unset: Collection[str] | None = None,
    ) -> None:
        """For a call, the board is at its start, and the registers `unset` hold no argument."""
        self._board, self._authors, self._rules = board, authors, rules
        state, self._is_call = board.state, unset is not None
        self._began = state.clock
        self._who = authors.name(state.pc) if self._is_call else "the program"
        self._breach: Breach | None = None
        self._instructions = self._jumps = 0
        self._op_at = cache(board.memory.instruction_at)
        self._convention = None
        if rules.convention is not None:
            named = {board.rom.find_symbol(name).value for name in rules.convention}
            named |= {state.pc} if self._is_call else set()
            self._convention = Convention(board, authors, named, self._is_call, unset or (), warn)
        back = state.x[REGISTERS["ra"]] & WORD if self._is_call else -2
        self._recursive = {board.rom.find_symbol(name).value: name for name in rules.recursive}
        self._recursion = Recursion(authors, state.pc, back, self._recursive)
        self._missing = list(rules.require)
        self._observation = Observation(board.memory, on_notes=self._follow)

    def run(self, go_on: Callable[[], Stop]) -> tuple[Stop, Breach | None]:
        """`go_on` runs the board to the same bound each time."""
        board, rules = self._board, self._rules
        self._observation.plan.log_kinds = self._kinds_wanted()
        if rules._replace(most_cycles=None) != Rules():
            board.observation = self._observation
        places = self._places_of([*rules.forbid, *rules.require])
        try:
            while True:
                sought = (places[name] for name in (*rules.forbid, *self._missing))
                self._observation.set_breakpoints(pc for some in sought for pc in some)
                stop = go_on()
                if self._breach or stop.reason != "breakpoint" or self._has_returned:
                    return stop, self._breach or self._at_the_end(stop)
                self._meet(board.state.pc)
                if self._breach:
                    return stop, self._breach
        finally:
            board.observation = None

    @property
    def _has_returned(self) -> bool:
        return self._is_call and self._board.state.pc == self._board.state.return_address

    def _places_of(self, instructions: list[str]) -> dict[str, list[int]]:
        memory, places = self._board.memory, {name: list[int]() for name in instructions}
        for line in self._board.rom.lines if instructions else ():
            if self._authors.is_students(line.address):
                for pc in range(line.address, line.address + line.size, memory.alignment):
                    found = memory.instruction_at(pc).name
                    for name in places:
                        if found in family_of(name):
                            places[name].append(pc)
        return places

    def _meet(self, pc: int) -> None:
        found = self._op_at(pc).name
        self._missing = [name for name in self._missing if found not in family_of(name)]
        if any(found in family_of(name) for name in self._rules.forbid):
            message = f"{self._who} may not use `{found}`"
            help = f"this task is to be done without {_listed(self._rules.forbid, 'or')}"
            self._breach = self._authors.breach(message, pc, self._board.state.clock, help)

    def _kinds_wanted(self) -> int:
        follows = self._convention is not None and self._instructions < MOST_FOLLOWED
        counts = self._recursion.depth < self._rules.recursion and self._jumps < MOST_FOLLOWED
        return _OF_CONVENTION * follows | notes.JUMP * counts

    def _follow(self, batch: Notes) -> None:
        for kind, cycle, pc, target, value, register in batch[_FIELDS].tolist():
            if self._breach:
                break
            if kind == notes.JUMP:
                self._jumps += 1
                if self._jumps <= MOST_FOLLOWED:
                    self._recursion.follow(self._op_at(pc), pc, target)
            elif self._convention and self._instructions < MOST_FOLLOWED:
                self._instructions += 1
                self._breach = self._convention.follow(kind, cycle, pc, target, value, register)
        plan = self._observation.plan
        plan.log_kinds, plan.stop_kinds = (
            self._kinds_wanted(),
            notes.INSTRUCTION * bool(self._breach),
        )

    def _at_the_end(self, stop: Stop) -> Breach | None:
        rules, who, took = self._rules, self._who, self._board.state.clock - self._began
        is_done = self._has_returned or stop.reason == "exit"
        if not is_done and (self._is_call or stop.reason == "fault"):
            return None  # that is told in its own words
        was_lost = self._has_returned and self._instructions >= MOST_FOLLOWED
        if was_lost and self._convention and (found := self._convention.after_unfollowed_return()):
            return found
        if (depth := self._recursion.depth) < rules.recursion:
            if depth < 2:
                reached = self._recursion.reached
                flat = [f"`{name}`" for at, name in self._recursive.items() if reached[at] < 2]
                culprit = f"{flat[0]} never" if flat else "no routine"
                return Breach(
                    f"{who} must use recursion, but {culprit} called itself\n"
                    "help: use `call`, and return from each call. A jump to the start is a loop"
                )
            return Breach(
                f"the recursion in {who} should go {rules.recursion} calls deep, but went {depth}"
            )
        if self._missing:
            return Breach(f"{who} must use {_listed(self._missing, 'and')}, but never did")
        if rules.most_cycles is not None and took > rules.most_cycles:
            return Breach(f"{who} may take {rules.most_cycles:,} cycles, but it took {took:,}")
        return None


def _listed(names: Collection[str], word: str) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} {word} {last}" if others else last
