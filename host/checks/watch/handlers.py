"""How handlers begin and end: unacknowledged, overrun, wrong-return and nested-trap.

Where an `mret` goes cannot tell a slip from a plan. So the value of mepc is followed through
registers and memory, which shows what trap the handler meant to resume, if any.
"""

from collections import Counter

from host.checks.scenario import Scenario
from host.checks.watch.clobbers import Clobbers
from host.checks.watch.ledger import Ledger
from host.checks.watch.registers import RA, SP
from host.checks.watch.shadow import MEPC, Opening, Shadow, Thread, Trap
from host.checks.wording import name_handler
from host.follow.flow import Struck, Tasks, returns_to
from vm import causes, isa
from vm.board import Board
from vm.causes import KEYBOARD, SOFTWARE, TIMER
from vm.explain.control import diagnose_straying
from vm.explain.report import add_after, rename
from vm.isa import Op

_DEEPEST = 32  # handlers that never return look like ever deeper nesting
_ENDLESS = 8  # this many of the same trap, with nothing achieved between, will go on for ever
_MRET_CYCLES = isa.BY_MNEMONIC["mret"].cycles

_ACKNOWLEDGE = {
    TIMER: "move MTIMECMP on by a period before `mret`, or clear the timer's bit in mie",
    KEYBOARD: "load from KEY_DATA before `mret`: that takes the key and ends the request",
    SOFTWARE: "store 0 to MSIP before `mret`; writing to mip does nothing",
}
_HOW_TO_NEST = (
    "save mepc and mstatus before enabling interrupts; disable them again, and only then "
    "restore both"
)


class Handlers:
    def __init__(
        self, scenario: Scenario, board: Board, cpu: Shadow, ledger: Ledger, clobbers: Clobbers
    ) -> None:
        self._rom, self._board, self._memory = scenario.rom, board, board.memory
        self._tasks = Tasks[None](board.memory)
        self._cpu, self._ledger, self._clobbers = cpu, ledger, clobbers
        self._stalls = [event for event in scenario.script.events if event.action == "stall"]
        self.switches_tasks = False
        self._retried: dict[int, tuple[Trap, int]] = {}  # by pc: the trap, and its `mret`
        self._repeats: Counter[int] = Counter()
        self.forget()

    def forget(self) -> None:
        self._in_mepc: Trap | None = None
        self.in_registers: dict[int, Trap] = {}  # whose return address each holds
        self.in_memory: dict[int, Trap] = {}
        self._deadline_stayed = False

    def enter(self, cause: int, struck: Struck, previous_pc: int) -> None:
        cpu, outer = self._cpu, self._cpu.trap
        if outer and outer.depth == _DEEPEST:
            outer = None
        depth = outer.depth + 1 if outer else 1
        trap = Trap(
            cause,
            struck,
            previous_pc,
            cpu.cycle,
            cpu.x[:],
            cpu.deadline,
            cpu.thread,
            outer,
            depth,
            cpu.is_user,
            cpu.devices.floats_are_on,
        )
        if outer and not trap.is_interrupt:
            outer.exposed, outer.enabled_at = True, trap.pc
        if outer and outer.cause == cause and depth >= _ENDLESS:
            self._check_descent(trap, outer)
        cpu.trap = self._in_mepc = trap
        cpu.thread = Thread()
        cpu.devices.enter_trap()
        cpu.update_gates()

    def follow(self, op: Op, address: int) -> None:
        """Follow return addresses through an instruction. `address` is a load's or a store's."""
        source = None
        if op.format == isa.STORE:
            self.in_memory.pop(address, None)
            if op.rs2 in self.in_registers:
                self.in_memory[address] = self.in_registers[op.rs2]
        elif op.format == isa.LOAD:
            source = self.in_memory.get(address)
        elif op.name in ("addi", "add"):
            source = self.in_registers.get(op.rs1) or self.in_registers.get(op.rs2)
        elif op.csr is not None:
            source = self._follow_csr(op)
        if source and op.rd:
            self.in_registers[op.rd] = source
        else:
            self.in_registers.pop(op.rd, None)

    def _follow_csr(self, op: Op) -> Trap | None:
        trap, given = self._cpu.trap, self.in_registers.get(op.rs1)
        if op.csr != MEPC:  # such as mscratch; no address in RAM is as low as a CSR's number
            number = op.csr or 0
            held = self.in_memory.pop(number, None) if op.name == "csrrw" else None
            if given:
                self.in_memory[number] = given
            return held or (self.in_memory.get(number) if op.name != "csrrw" else None)
        held = self._in_mepc
        if trap and op.rd and not trap.exposed:
            trap.saved_in_time = True
        if op.name == "csrrw":
            self._in_mepc = given
            if trap:
                trap.mepc_written_at = self._cpu.pc
                if not self._cpu.open and (trap.saved_in_time or not given):
                    trap.exposed = False
        return held

    def serve(self, served: int) -> None:
        """The handler deals with the device of the source that has this bit."""
        trap = self._cpu.trap
        while trap and served:
            trap.served |= served
            trap = trap.outer

    def gates_opened(self) -> None:
        if trap := self._cpu.trap:
            trap.exposed, trap.enabled_at = True, self._cpu.pc
            trap.window = self._cpu.window(after=True)

    def jump(self, op: Op, target: int) -> None:
        """A `jalr` that links nothing, in a handler."""
        cpu, trap = self._cpu, self._cpu.trap
        if not trap or cpu.thread.calls:
            return
        to_mepc = self.in_registers.get(op.rs1) is trap
        stale = op.is_ret and target in (trap.x[RA], cpu.thread.returned_to)
        # A kernel may leave its user for good, and go on where it was on a stack of its own.
        stale &= not trap.from_user or cpu.x[SP] == trap.x[SP]
        if stale or (to_mepc and not cpu.devices.state.mstatus & causes.MIE):
            what = "`ret`" if op.is_ret else "a jump"
            message = (
                f"{name_handler(self._rom, trap.cause)} ends with {what}, which goes to "
                f"{self._rom.name_address(target)} and does not turn interrupts back on"
            )
            fix = "end a handler with `mret`: it goes to mepc, and restores mstatus.MIE"
            others = [(trap.pc, "the trap struck here")]
            edits = rename(self._rom, cpu.pc, "ret", "mret")
            self._ledger.add(
                "wrong-return", cpu.pc, cpu.cycle, message, fix, others, "control", edits=edits
            )

    def leave(self, target: int, mstatus: int, to_user: int) -> None:
        cpu, trap, resumed = self._cpu, self._cpu.trap, self._in_mepc
        last = cpu.window()
        cpu.devices.leave_trap(mstatus, to_user)
        cpu.update_gates()
        if trap:
            if trap.exposed:
                self._report_exposure(trap, last, overwritten=resumed is not trap)
            if self._rom.machine.sources.get(trap.cause) in _ACKNOWLEDGE:  # serial.py has the PLIC
                self._check_source(trap)
            turn = self._tasks.after_mret(trap.struck, target, cpu.x[SP], None)
            self.switches_tasks |= turn.kind != "back"
        if trap and resumed:
            self._check_target(resumed, trap, target)
        goes_back = resumed is not None and returns_to(self._memory, resumed.struck, target)
        if trap and resumed and goes_back:
            self._clobbers.resume(resumed, self._memory.instruction_at(resumed.pc), trap)
        cpu.thread = resumed.interrupted if resumed and goes_back else Thread()
        ended = resumed or trap
        cpu.trap = ended.outer if ended and not to_user else None
        self.in_registers.clear()

    def finish(self, has_run: set[int]) -> None:
        """An `ecall` may be made again on purpose, so only the whole run can tell."""
        for pc, (trap, mret) in self._retried.items():
            if self._repeats[pc] < _ENDLESS or pc in has_run or self._memory.after(pc) in has_run:
                continue
            if trap.cause not in (causes.ENVIRONMENT_CALL, causes.USER_CALL, causes.BREAKPOINT):
                self._report_endless(trap)
                continue
            what = causes.name_culprit(trap.cause)
            message = f"`mret` goes back to the {what} itself, which traps again, for ever"
            size = self._memory.instruction_at(pc).size
            fix = f"step over it first: `csrr t0, mepc`, `addi t0, t0, {size}`, `csrw mepc, t0`"
            others = [(pc, "mepc points here")]
            self._ledger.add("wrong-return", mret, trap.cycle, message, fix, others, "control")

    def _check_target(self, resumed: Trap, trap: Trap, target: int) -> None:
        cpu = self._cpu
        if not resumed.is_interrupt:
            if target == resumed.pc:
                self._retried.setdefault(target, (resumed, cpu.pc))
                self._repeats[target] += 1
            else:
                self._repeats.pop(resumed.pc, None)
        elif trap.mepc_written_at and target in (resumed.pc + 4, self._memory.after(resumed.pc)):
            what = self._rom.machine.describe_cause(resumed.cause)
            what = f"an {what}" if what[0] in "aeiou" else f"a {what}"
            message = (
                f"mepc is moved on by {target - resumed.pc} after {what}, so the "
                f"instruction at {self._rom.name_address(resumed.pc)} never runs"
            )
            fix = "add 4 only after an exception such as `ecall`, when mcause is not negative"
            others = [(resumed.pc, "this is skipped")]
            at = trap.mepc_written_at
            self._ledger.add("wrong-return", at, cpu.cycle, message, fix, others, "control")

    def _check_source(self, trap: Trap) -> None:
        cpu = self._cpu
        if trap.bit == causes.TIMER_BIT:
            stayed, self._deadline_stayed = self._deadline_stayed, False
            if not cpu.open & trap.bit or cpu.deadline > cpu.cycle + _MRET_CYCLES:
                return
            if cpu.deadline > trap.deadline:
                self._check_length(trap)
                return
            # Once may be a request to be called again, or the serving of another source first.
            self._deadline_stayed = True
            if trap.served and not stayed:
                return
            state = f"MTIMECMP is {cpu.deadline} and MTIME is already {cpu.cycle}"
        elif trap.served or not cpu.open & trap.bit:
            return
        elif trap.bit == causes.KEYBOARD_BIT:
            state = "the key still waits in KEY_DATA"
        else:
            state = "MSIP is still 1"
        message = (
            f"{name_handler(self._rom, trap.cause)} returns with its interrupt still pending: "
            f"{state}. It is entered again at once, and the interrupted code cannot go on"
        )
        fix = _ACKNOWLEDGE[self._rom.machine.sources[trap.cause]]
        self._ledger.add("unacknowledged", cpu.pc, cpu.cycle, message, fix, harm="control")

    def _check_length(self, trap: Trap) -> None:
        cpu = self._cpu
        length, period = cpu.cycle + _MRET_CYCLES - trap.cycle, cpu.deadline - trap.deadline
        stalled = any(trap.cycle <= stall.cycle <= cpu.cycle for stall in self._stalls)
        if length >= period and not stalled:
            message = (
                f"the timer handler takes {length} cycles but moves MTIMECMP on by only {period}, "
                "so the next interrupt is due before it returns"
            )
            fix = "make the period longer, or set a flag here and do the work in the main loop"
            self._ledger.add("overrun", cpu.pc, cpu.cycle, message, fix)

    def _report_exposure(self, trap: Trap, last: Opening, overwritten: bool) -> None:
        cpu, handler = self._cpu, name_handler(self._rom, trap.cause)
        culprit = self._memory.instruction_at(trap.enabled_at)
        why = "before mepc is saved"
        if trap.saved_in_time:
            why = "and they are still on when mepc is restored"
            if not trap.mepc_written_at:
                why = "and does not restore mepc"
        message, fix = f"{handler} enables interrupts {why}", _HOW_TO_NEST
        if culprit.csr is None and not (culprit.format == isa.STORE and trap.window):
            message = f"this instruction traps inside {handler}, which does not keep mepc safe"
            fix = "save mepc and mstatus before it, and restore them after it"
        verb = "has overwritten" if overwritten else "would overwrite"
        message += f". A second trap {verb} the way back to {self._rom.name_address(trap.pc)}"
        others = [(cpu.pc, "this `mret` needs mepc")]
        at = trap.enabled_at
        if overwritten or not trap.window:
            self._ledger.add("nested-trap", at, cpu.cycle, message, fix, others, "control")
            return
        # If mepc was saved in time, it is lost only to a trap that comes after it is restored.
        window = last if trap.saved_in_time and trap.mepc_written_at else trap.window
        event = window.event()
        self._ledger.add("nested-trap", at, window.cycle, message, fix, others, event=event)

    def _check_descent(self, trap: Trap, outer: Trap) -> None:
        """The same trap has struck in its own handler several times over."""
        cpu, handler = self._cpu, name_handler(self._rom, trap.cause)
        if trap.pc != outer.pc:
            return
        if trap.is_interrupt:
            if not outer.served and cpu.devices.state.mie & trap.bit:
                message = (
                    f"{handler} enables interrupts while its own is still pending, so it "
                    "interrupts itself without end"
                )
                fix = f"first end the request, or mask it in mie\n{_HOW_TO_NEST}"
                at = outer.enabled_at
                self._ledger.add("nested-trap", at, cpu.cycle, message, fix, harm="control")
        elif (
            trap.pc == self._memory.after(trap.previous_pc)
            and not self._memory.instruction_at(trap.pc).name
        ):
            message = "the handler runs on past its last instruction"
            fix = "end it with `mret`"
            at, edits = trap.previous_pc, add_after(self._rom, trap.previous_pc, "mret")
            self._ledger.add(
                "wrong-return", at, cpu.cycle, message, fix, harm="control", edits=edits
            )
        elif outer.interrupted.calls == trap.interrupted.calls == [] or trap.depth == _DEEPEST:
            self._report_endless(trap)

    def _report_endless(self, trap: Trap) -> None:
        if stray := diagnose_straying(self._board, trap.previous_pc, trap.pc):
            message = (
                f"{stray.headline}. That traps into the handler (mcause {trap.cause}), for ever"
            )
            self._ledger.add("fault", stray.pc, trap.cycle, message, stray.advice, harm="control")
            return
        message = (
            f"{causes.name_culprit(trap.cause)} traps here (mcause {trap.cause}), and after the "
            "handler it traps again, for ever"
        )
        fix = "exceptions go to mtvec too. Mend this instruction, and have the handler test mcause"
        self._ledger.add("fault", trap.pc, trap.cycle, message, fix, harm="control")
