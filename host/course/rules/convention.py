"""The calling convention, followed instruction by instruction."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import NamedTuple

from host.course.rules.code import Authors, Breach
from host.course.rules.returns import Returns
from vm import notes
from vm.base.diagnostics import Diagnostic
from vm.base.floats import SAVE_IT_WHOLE, is_cut_to_single
from vm.board import Board
from vm.isa import FLOAT_REGISTER_NAMES, REGISTER_NAMES, WORD, Op
from vm.notes import FIRST_FLOAT

# By the numbers that notes have.
NAMES = (*REGISTER_NAMES, "", *FLOAT_REGISTER_NAMES)
_RA, _SP, _A1 = map(NAMES.index, ("ra", "sp", "a1"))
_KEPT = [n for n, name in enumerate(NAMES) if name.startswith(("s", "fs"))]
_POINTERS = [NAMES.index("gp"), NAMES.index("tp")]
_SCRATCH = [
    n
    for n, name in enumerate(NAMES)
    if name.startswith(("t", "a", "ft", "fa")) and name not in ("tp", "a0", "fa0", "fa1")
]
_LARGEST_FRAME = 4096
_SAVE_RA = "a routine that makes a call must save ra on the stack first, and load it before `ret`"


class _Entered(NamedTuple):
    entry: int
    call: int | None  # where it was made; None for the check's own
    cycle: int
    kept: list[int]  # the registers that must come back
    pointers: list[int]

    def had(self, register: int) -> int:
        return self.kept[_KEPT.index(register)]

    @property
    def sp(self) -> int:
        return self.had(_SP)


def _parks(op: Op) -> bool:
    """Whether it copies a t register to one that holds no argument or result."""
    is_copy = (op.name == "addi" and not op.imm) or (op.name == "add" and not (op.rs1 and op.rs2))
    return is_copy and NAMES[op.rs1 or op.rs2][0] == "t" and NAMES[op.rd][0] != "a"


class Convention:
    def __init__(
        self,
        board: Board,
        authors: Authors,
        named: Collection[int],
        called: bool,
        unset: Iterable[str],
        warn: Callable[[Diagnostic], None],
    ) -> None:
        """`named` are routines to judge whoever calls them. If `called`, a check's call begins."""
        self._board, self._authors, self._named = board, authors, named
        self._warn = warn
        self._values = self._registers_now()
        self._written: dict[int, tuple[int, int]] = {}  # the student's last pc and cycle for each
        # What holds no value to rely on, with the call that is to blame, if any.
        self._stale: dict[int, _Entered | None] = dict.fromkeys(map(NAMES.index, unset))
        self._stale_slots: dict[int, _Entered | None] = {}
        self._stored_at: dict[int, int] = {}  # by address: the cycle of the last store
        self._loaded: dict[int, tuple[int, int, int]] = {}  # by register: cycle, address, stored at
        self._calls = Returns[_Entered | None]()
        self._entry_cycles = Returns[int]()  # of every call, judged or not
        self._entry_cycles.push(-1, -1)
        self._is_in_trap = False
        self._op_at, self._reads_at = cache(board.memory.instruction_at), cache(self._reads)
        self._sets_a1 = cache(
            lambda entry: any(op.rd == _A1 for op in board.memory.reachable(entry))
        )
        self._outermost = None
        if called:
            self._outermost = self._entered(board.state.pc, None, board.state.clock)
            self._calls.push(self._values[_RA], self._outermost)

    def follow(
        self, kind: int, cycle: int, pc: int, target: int, value: int, register: int
    ) -> Breach | None:
        if kind != notes.INSTRUCTION:
            self._is_in_trap = kind == notes.TRAP
            return None
        op = self._op_at(pc)
        if self._is_in_trap or op.ends_trap:  # a handler has to save registers that it never set
            self._values[register] = value
            return None
        if (self._stale or self._stale_slots) and (found := self._use(op, pc, cycle, register)):
            return found
        if op.width and (found := self._access(op, pc, cycle, register)):
            return found
        self._values[register] = value
        if self._authors.is_students(pc):
            self._written[register] = pc, cycle
        return self._jump(op, pc, cycle, target) if op.name in ("jal", "jalr") else None

    def after_unfollowed_return(self) -> Breach | None:
        """For a call that was too long to follow to its end."""
        assert self._outermost
        now = self._registers_now()
        self._warn_of_pointers(self._outermost, now)
        changed = [n for n, old in zip(_KEPT, self._outermost.kept, strict=True) if now[n] != old]
        if not changed:
            return None
        return Breach(self._not_kept(self._outermost, changed, now, None, 0).message)

    def _registers_now(self) -> list[int]:
        state = self._board.state
        return [*(value & WORD for value in state.x[:FIRST_FLOAT]), *state.f[:32]]

    def _entered(self, entry: int, call: int | None, cycle: int) -> _Entered:
        kept, pointers = ([self._values[n] for n in some] for some in (_KEPT, _POINTERS))
        return _Entered(entry, call, cycle, kept, pointers)

    def _reads(self, pc: int) -> list[int]:
        op = self._op_at(pc)
        if op.name == "ecall":
            return [NAMES.index(self._board.rom.machine.service_register)]
        clears = op.name in ("xor", "sub") and op.rs1 == op.rs2
        if clears or (op.name in ("and", "andi") and not (op.rs1 and (op.rs2 or op.imm))):
            return []
        floats = (FIRST_FLOAT + n for n in (op.fs1, op.fs2, op.fs3) if n is not None)
        return [*(n for n in range(32) if op.reads >> n & 1), *floats]

    def _use(self, op: Op, pc: int, cycle: int, register: int) -> Breach | None:
        """Saving a register is no use of it, so what is stale stays so wherever it is put."""
        stale, slots = self._stale, self._stale_slots
        used = [n for n in self._reads_at(pc) if n in stale]
        slot = self._values[op.rs1] + op.imm
        if op.stores:
            slots.pop(slot, None)
            is_whole = op.width >= 4 and op.rs1 not in stale and not op.loads
            if used and (op.on_stack or (is_whole and self._is_inherited(used[0]))):
                slots[slot] = stale[used[0]]
                return None
        elif used and _parks(op) and self._is_inherited(used[0]):
            if register in _SCRATCH:
                stale[register] = stale[used[0]]
            return None
        for number in used:
            if (cause := stale[number]) or self._authors.is_students(pc):
                return self._relied(NAMES[number], cause, pc, cycle)
        stale.pop(register, None)
        if op.loads and slot in slots and register in _SCRATCH:
            stale[register] = slots[slot]
        elif op.name == "ecall":
            stale.pop(_A1, None)  # a few services answer in two registers
        return None

    def _is_inherited(self, register: int) -> bool:
        """Whether it was stale when this routine began, which may save it for its caller."""
        cause = self._stale[register]
        return cause is None or cause.cycle < self._entry_cycles.top()

    def _access(self, op: Op, pc: int, cycle: int, register: int) -> Breach | None:
        """A slip in a frame's offsets often leaves every value right, by luck."""
        address = self._values[op.rs1] + op.imm & WORD
        if op.loads:
            self._loaded[register] = cycle, address, self._stored_at.get(address, -1)
            return None
        self._stored_at[address] = cycle
        if not (op.on_stack and self._authors.is_students(pc)):
            return None
        entered = self._calls.innermost()
        if entered is None or address < entered.sp:
            return None
        # A harness may want results on the stack. But nobody saves a register there.
        is_save = op.rs2 == _RA or (op.rs2 in _KEPT and entered.had(op.rs2) == self._values[op.rs2])
        if entered.call is not None and not is_save:
            return None
        taken = entered.sp - self._values[_SP]
        message = f"this stores above the {taken} bytes of stack that {self._name(entered)} took"
        help = "that memory is its caller's. Take more room, or keep the offsets below that size"
        return self._authors.breach(message, pc, cycle, help)

    def _name(self, entered: _Entered) -> str:
        return self._authors.name(entered.entry)

    def _never_saved(self, entered: _Entered) -> Breach | None:
        for number in _KEPT:
            pc, cycle = self._written.get(number, (0, -1))
            loaded, address, stored = self._loaded.get(number, (-1, 0, 0))
            is_own_frame = 0 < entered.sp - address <= _LARGEST_FRAME
            if loaded == cycle >= entered.cycle > stored and is_own_frame:
                name = NAMES[number]
                message = f"this restores {name}, but {self._name(entered)} never saved it there"
                return self._authors.breach(message, pc, cycle, f"store {name} at the same offset")
        return None

    def _jump(self, op: Op, pc: int, cycle: int, target: int) -> Breach | None:
        is_students = self._authors.is_students
        if self._calls.is_return(op, target):
            if self._entry_cycles.is_return(op, target):
                self._entry_cycles.pop(target)
            entered = self._calls.pop(target)[0]
            return self._returned(entered, pc, cycle) if entered else None
        if op.rd == _RA:
            has_author = self._authors.rom.line_at(pc) is not None  # `main` owes its caller nothing
            is_judged = target in self._named or is_students(pc) != is_students(target)
            entered = self._entered(target, pc, cycle) if is_judged and has_author else None
            self._calls.push(pc + op.size, entered)
            self._entry_cycles.push(pc + op.size, cycle)
        elif op.is_ret and is_students(pc) and (owing := self._calls.innermost()):
            return self._went_astray(owing, pc, cycle, target)
        return None

    def _warn_of_pointers(self, entered: _Entered, now: list[int]) -> None:
        """It costs no points, since many courses state the convention without gp and tp."""
        for number, old in zip(_POINTERS, entered.pointers, strict=True):
            pc, cycle = self._written.get(number, (0, -1))
            if now[number] != old and cycle >= entered.cycle:
                name, place = NAMES[number], self._authors.rom.locate(pc)
                message = f"this changes {name}, and the routine returns without putting it back"
                help = f"{name} belongs to the whole program, and C code needs it. Use a t register"
                self._warn(Diagnostic("warning", "broken-rule", message, place, help))

    def _returned(self, entered: _Entered, pc: int, cycle: int) -> Breach | None:
        self._warn_of_pointers(entered, self._values)
        changed = [
            n
            for n, old in zip(_KEPT, entered.kept, strict=True)
            if self._values[n] != old and self._written.get(n, (0, -1))[1] >= entered.cycle
        ]
        if changed:
            writer = self._written[changed[0]][0]
            return self._not_kept(entered, changed, self._values, writer, cycle)
        if found := self._never_saved(entered):
            return found
        if entered.call is not None and self._authors.is_students(entered.call):
            lost = (n for n in _SCRATCH if n != _A1 or not self._sets_a1(entered.entry))
            self._stale.update(dict.fromkeys(lost, entered))
        else:
            self._stale.clear()
        return None

    def _not_kept(
        self, entered: _Entered, changed: list[int], now: list[int], pc: int | None, cycle: int
    ) -> Breach:
        name, registers = self._authors.name(entered.entry), ", ".join(NAMES[n] for n in changed)
        message = f"{name} must leave sp and the s registers as they were, but it changed "
        help = "save an s register on the stack before you first write it, and load it before `ret`"
        if changed[0] == _SP:
            moved = now[_SP] - entered.sp
            way = "higher" if moved > 0 else "lower"
            help = f"sp ends {abs(moved)} bytes {way}: on every path, add back just what you took"
        elif is_cut_to_single(entered.had(changed[0]), now[changed[0]]):
            help = SAVE_IT_WHOLE
        return self._authors.breach(message + registers, pc, cycle, help)

    def _relied(self, register: str, cause: _Entered | None, pc: int, cycle: int) -> Breach:
        if cause is None or cause.call is None:
            message = f"this uses {register}, but nothing has given it a value"
            help = "a routine can count only on its arguments. Set any other register first"
            return self._authors.breach(message, pc, cycle, help)
        name = self._authors.name(cause.entry)
        message = f"this uses {register}, which the call of {name} was free to change"
        help = (
            "any call may change every t and a register. Keep what you need afterwards on the "
            "stack, or in an s register that you have saved"
        )
        return self._authors.breach(message, pc, cycle, help, ("the call", cause.call))

    def _went_astray(self, owing: _Entered, pc: int, cycle: int, target: int) -> Breach:
        where = self._authors.rom.name_address(target)
        name = self._authors.name(owing.entry)
        message = f"{name} does not return to its caller: here ra is {where}"
        writer = self._written.get(_RA)
        asides = [("ra was last set here", writer[0])] if writer else []
        return self._authors.breach(message, pc, cycle, _SAVE_RA, *asides)
