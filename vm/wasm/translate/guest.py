"""The guest's registers and clock, as translated code keeps them.

A register is read into a local once, and its new value is written back to the state at the end of
the block. Cycles and instructions add up while translating, and are taken from the fuel at once.
"""

import ast

from vm import isa
from vm.core import traps
from vm.core.hot import FUEL_BITS
from vm.core.state import RUNNING
from vm.wasm import opcodes as wasm
from vm.wasm.arguments import Arguments
from vm.wasm.compile.compiler import inline
from vm.wasm.compile.flow import Flow
from vm.wasm.compile.numbers import (
    SIGNED,
    Integer,
    as_code,
    combine,
    compare,
    from_i32,
    from_i64,
    truth,
)
from vm.wasm.encoder import TRANSLATED, Body, get, i64, put

FUEL, SLOT = 0, 1  # the function's parameters
CYCLE = 1 << FUEL_BITS

# A branch to STEP carries one number: the fuel that is owed, and below it the slot to go on at.
STEP = "step"
SLOT_BITS = 28

_MOST_UNSAVED = 4  # each way out has to save these, so more would make the code long


class Guest:
    def __init__(self, arguments: Arguments) -> None:
        self.body = body = Body(TRANSLATED)
        self.hw, self.state, self.ram, self.observer, self.hot = arguments
        self.at = self.hw.at
        self._variables: list[int] = []
        locals_ = [body.new_local(wasm.I32) for _ in range(32)]
        homes = [self.state.field("x").item(register) for register in range(32)]
        self._values = [from_i32(get(local), SIGNED) for local in locals_]
        self._puts = list(map(put, locals_))
        self._loads = [
            as_code(home.load()).low + put(n) for home, n in zip(homes, locals_, strict=True)
        ]
        self._saves = [home.store(value) for home, value in zip(homes, self._values, strict=True)]
        self.begin_block(set(), 0)

    def begin_block(self, loaded: set[int], owed: int) -> None:
        self.loaded = loaded  # the registers whose locals are up to date
        self.owed = owed  # fuel that has been used, but not yet subtracted
        self._constants = {0: 0}
        self._unsaved: set[int] = set()

    def slot_of(self, pc: int) -> int:
        return (pc - self.at.RAM) >> self.hw.slot_bits

    def read(self, register: int) -> Integer:
        if register in self._constants:
            return self._constants[register]
        if register not in self.loaded:
            self.loaded.add(register)
            self.body.add(self._loads[register])
        return self._values[register]

    def write(self, register: int, value: Integer) -> None:
        if register == 0:
            return
        self.body.add(as_code(value).low + self._puts[register])
        self.loaded.add(register)
        self._unsaved.add(register)
        self._constants.pop(register, None)
        if isinstance(value, int):
            self._constants[register] = isa.sign_extend(value, 32)

    def save(self) -> None:
        self._write_unsaved()
        self._unsaved.clear()

    def retire(self, cycles: int) -> None:
        self.owed += cycles * CYCLE + 1

    def pay(self, fuel: int) -> None:
        if fuel:
            self.body.add(get(FUEL) + i64(fuel) + wasm.I64_SUB + put(FUEL))

    def new_flow(self) -> Flow:
        """For writing out functions of the core. The variables of the last one are used again."""
        return Flow(self.body, self._variables)

    def save_clock(self) -> None:
        """For a function of the core that reads it."""
        left = combine(ast.RShift, combine(ast.Sub, from_i64(get(FUEL)), self.owed), FUEL_BITS)
        now = combine(ast.Sub, self.hot.tally.field("empty_at").load(), left)
        self.body.add(self.state.field("clock").store(now))

    def step_if_interrupt_is_nearer(self, pc: int) -> None:
        """Than it was when the fuel was measured out."""
        due = inline(self.new_flow(), traps.next_interrupt, (self.state,))
        self.step_when(compare(ast.Lt, due, self.hot.tally.field("empty_at").load()), pc)

    @property
    def has_stopped(self) -> Integer:
        return compare(ast.NotEq, self.state.field("stop").load(), RUNNING)

    def step_when(self, condition: Integer, pc: int) -> None:
        if condition != 0:
            self.step_if(truth(as_code(condition)), pc)

    def before_a_way_out(self) -> None:
        if len(self._unsaved) > _MOST_UNSAVED:
            self.save()

    def step_if(self, test: bytes, pc: int) -> None:
        """If the i32 is not 0, stop here, and let the core run the instruction at `pc`."""
        self.body.add(test)
        self.body.open_unlikely_if()
        self.step(pc)
        self.body.close()

    def step(self, pc: int) -> None:
        self._write_unsaved()
        self.body.add(i64(self.owed << SLOT_BITS | self.slot_of(pc)))
        self.body.br(STEP)

    def _write_unsaved(self) -> None:
        for register in self._unsaved:
            self.body.add(self._saves[register])
