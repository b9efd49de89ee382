"""The program as one level of the backtrace sees it: its registers, and its C variables."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from host.debugger.engine.c import places
from host.debugger.engine.c.dwarf import CProgram
from host.debugger.engine.c.model import VOID, CBlock, CType, Declared, OptimizedOut, array_of
from host.debugger.engine.c.places import Piece, Surroundings
from host.debugger.engine.c.prologue import Prologue
from host.debugger.engine.c.untracked import is_in_place
from host.debugger.engine.c.values import Datum
from host.debugger.engine.history import History
from host.debugger.engine.registers import read_register
from host.follow.call_stack import StackFrame
from vm.base.errors import OptionError
from vm.isa import Op
from vm.machine import Machine
from vm.rom import Rom


@dataclass(frozen=True)
class FrameScope:
    history: History
    program: CProgram
    level: int = 0
    names_at: int | None = None  # names mean what they do there, and not at the level's own pc
    # If given, variables are those of this call, at whatever level it has come to be.
    call: StackFrame | None = None
    sees_locals: bool = True

    @property
    def machine(self) -> Machine:
        return self.history.machine

    @property
    def rom(self) -> Rom:
        return self.machine.rom

    @property
    def left_by(self) -> StackFrame | None:
        """The call or trap that left this level for the next one in."""
        return self.history.calls.at_level(self.level - 1)

    @property
    def begun_by(self) -> StackFrame | None:
        return self.history.calls.at_level(self.level)

    @property
    def pc(self) -> int:
        return left.pc if (left := self.left_by) else self.machine.pc

    def register(self, name: str) -> int:
        """An outer level's are as they were when it was left. The CSRs belong to no level."""
        value = read_register(self.machine, name)  # which refuses a name that is not here
        if (left := self.left_by) is None:
            return value
        return left.pc if name == "pc" else self.history.registers_before(left).get(name, value)

    @cached_property
    def blocks(self) -> list[CBlock]:
        """Those around the place, innermost first. The last is the function that was called."""
        file = self.program.file_at(self._place)
        return file.top.around(self._place) if file and self.sees_locals else []

    @property
    def function(self) -> str | None:
        """The C function whose line this is, which may have been inlined."""
        return next((block.function for block in self.blocks if block.function), None)

    def functions(self) -> Iterator[tuple[str, list[Declared]]]:
        """That function, then each that it was inlined into, with the variables in sight."""
        variables: list[Declared] = []
        for block in self.blocks:
            variables += block.variables
            if block.function:
                yield block.function, variables
                variables = []

    def local(self, name: str, function: str | None = None) -> Declared | None:
        named = (found for owner, found in self.functions() if function in (None, owner))
        return next((v for found in islice(named, 1) for v in found if v.name == name), None)

    def global_variable(self, name: str) -> Declared | None:
        """A static of this file comes before those of others."""
        here, address = self.program.file_at(self._place), self.rom.symbols.get(name)
        for file in self.program.files(self._place):
            for found in file.top.variables:
                if found.name == name and (file is here or found.address == address):
                    return found
        return None

    def named_type(self, name: str) -> CType | None:
        files = self.program.files(self._place)
        return next((file.types[name] for file in files if name in file.types), None)

    def enum_of(self, name: str) -> CType | None:
        files = self.program.files(self._place)
        return next((file.enumerators[name] for file in files if name in file.enumerators), None)

    def datum(self, variable: Declared) -> Datum:
        """Where it is now."""
        kind = variable.type
        if (address := variable.address) is not None:
            is_kept = address or self.rom.section_at(0)  # the linker puts what it drops at 0
            return Datum(kind, (Piece(kind.size, address if is_kept else None),))
        if not variable.homes:
            data = variable.constant
            data = data[: kind.size] if data and len(data) >= kind.size else None
            return Datum(kind, (Piece(kind.size, data=data),), local=variable)
        if self.call:
            if (level := self.history.calls.level_of(self.call)) is None:
                raise OptionError(f"the call that `{variable.name}` belongs to is not under way")
            return replace(self, level=level, call=None, names_at=self._place).datum(variable)
        if kind.last_index and not (last := self.datum(kind.last_index)).is_gone:
            kind = array_of(kind.target or VOID, max(last.number(self.machine) + 1, 0))
        return Datum(kind, self._pieces(variable, kind.size), local=variable)

    def code(self) -> list[tuple[int, Op]]:
        """The instructions of the function that was called, from its entry on."""
        memory, spans = self.machine.board.memory, self.blocks[-1].spans
        return [row for span in spans for row in memory.instructions(span.start, span.stop)]

    @property
    def _place(self) -> int:
        return self.pc if self.names_at is None else self.names_at

    def _pieces(self, variable: Declared, size: int) -> tuple[Piece, ...]:
        board, pc, left = self.machine.board, self.pc, self.left_by
        function = self.blocks[-1] if self.blocks else CBlock([])
        around = Surroundings(
            # A compiler marks what a call destroys by ending its span on the call's last byte.
            board.memory.after(pc) - 1 if left and not left.is_trap else pc,
            self.register,
            self._register_at_entry,
            board.peek,
            self.program.entry_sp_rule,
            function.frame_base,
        )
        file, first = self.program.file_at(pc), self.rom.line_at(pc)
        if self.blocks and not function.holds(pc):
            return (Piece(size),)
        is_first = first and function.spans and first.address == function.spans[0].start
        is_optimized = bool(file and file.is_optimized)
        if first and is_first and not is_optimized:
            with suppress(OptimizedOut):
                prologue = Prologue(board.memory, around, pc, first.address + first.size)
                return prologue.locate(variable.homes, size)
            if variable.is_parameter:
                return (Piece(size),)
        is_untracked = (
            variable.is_parameter and variable in function.variables and not variable.moves
        )
        if is_untracked and not is_in_place(
            variable.homes[0].steps, size, self.code, pc, is_optimized
        ):
            return (Piece(size),)
        return places.locate(variable.homes, size, around)

    def _register_at_entry(self, name: str) -> int:
        """Not if a tail call has led here, or may have led away and back."""
        begun, function = self.begun_by, self.blocks[-1]
        if not begun or begun.entry != function.spans[0].start or function.has_tail_calls:
            raise OptimizedOut
        return self.history.registers_before(begun)[name]
