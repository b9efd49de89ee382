"""The core's side of translation: it counts where jumps land, and runs the translated code.

Functions of the core take `hot`, which is None unless they are compiled.
"""

from ctypes import Structure, c_int64, c_uint8, c_uint16, c_uint32
from typing import Annotated, NamedTuple

from vm.causes import MPRV
from vm.core.basics import core, record
from vm.core.pmp import is_guarded, zone_of
from vm.core.printing import Printing
from vm.core.ram import Ram
from vm.core.state import PAUSED, RUNNING, ZONES, Address, Integers, State
from vm.isa import REGISTERS, WORD
from vm.machines.description import Hardware

FUNCTIONS = 256  # translated ones, at one time
CASE_BITS = 16  # an entry is a function's number, and below that the case in it to start at
MOST_WAITING = 16384
MOST_HEAT = 0xFFFF
_SP = REGISTERS["sp"]

# Translated code counts down one number, its fuel. The upper bits are cycles, the lower ones
# instructions, so one subtraction accounts for both.
FUEL_BITS = 22
MOST_FUEL = (1 << FUEL_BITS) - 1


@record
class Landing(Structure):
    """One for each slot."""

    entry: Annotated[int, c_uint32]  # into translated code, or 0
    heat: Annotated[int, c_uint16]  # how often a jump has landed here
    is_called: Annotated[int, c_uint8]  # or returned to: reached from places that cannot be listed
    zone: Annotated[int, c_uint8]  # in which its load or store was last allowed; see pmp.py


@record
class Tally(Structure):
    is_on: int  # it is off while a tool wants notes that translated code does not write
    has_guards: int  # the translations heed memory protection
    code_start: Address  # the zone in which they were entered
    code_size: Address
    stack_start: Address  # the RAM around sp that they may load and store, counted from its start
    stack_size: int

    # From translated code: twice the slot where it stopped, plus 1 if cpu.py must run that one.
    exit: int
    empty_at: int  # the cycle at which its fuel would run out
    instructions: int  # that it has run
    calls: Annotated[Integers, c_int64 * FUNCTIONS]

    threshold: int  # the heat at which a slot joins those waiting
    pause_at: int  # so many waiting slots end the slice
    waiting_count: int
    waiting: Annotated[Integers, c_uint32 * MOST_WAITING]


class Hot(NamedTuple):
    tally: Tally
    landings: list[Landing]
    printing: Printing


def call_translated(fuel: int, slot: int, function: int) -> int:
    """The compiler turns this into a call through its table. It gives back the fuel left."""
    raise NotImplementedError("only the compiled core runs translated code")


@core
def land(state: State, hot: Hot, slot: int, counts: bool) -> bool:
    """The program arrives at a slot. True if there is translated code for it, or soon will be."""
    landing = hot.landings[slot]
    tally = hot.tally
    if landing.entry:
        return True
    if counts and landing.heat < MOST_HEAT and tally.waiting_count < MOST_WAITING:
        landing.heat += 1
        if landing.heat == tally.threshold:
            tally.waiting[tally.waiting_count] = slot
            tally.waiting_count += 1
            if tally.waiting_count == tally.pause_at and state.stop == RUNNING:
                state.stop = PAUSED
                return True
    return False


@core
def _note_zones(hw: Hardware, state: State, ram: Ram, tally: Tally) -> None:
    first = state.is_user * ZONES
    code = state.zones[first + zone_of(state, state.is_user, state.pc)]
    tally.code_start = code.start
    tally.code_size = code.runnable
    stack = state.zones[first + zone_of(state, state.is_user, state.x[_SP] - 1 & WORD)]
    start = max(stack.start + 7 & -8, hw.at.RAM)  # so that what is aligned from it is aligned
    end = min(stack.start + min(stack.loadable, stack.storable), hw.at.RAM + len(ram.bytes))
    tally.stack_start = start - hw.at.RAM
    tally.stack_size = end - start


@core
def run_translated(hw: Hardware, state: State, ram: Ram, hot: Hot, horizon: int) -> None:
    """Run any translated code for `state.pc`. No instruction starts past `horizon`."""
    slot = ((state.pc - hw.at.RAM) & WORD) >> hw.slot_bits
    # An interrupt may return to any instruction of a loop. That is no reason to translate again.
    if not land(state, hot, slot, not ram.decoded[slot].translation):
        return
    if hw.has_user_mode:
        if state.mode_bits & MPRV:
            return
        _note_zones(hw, state, ram, hot.tally)
        ram.stale[0] |= is_guarded(state) and not hot.tally.has_guards
    if ram.stale[0]:
        state.stop = PAUSED
    tally = hot.tally
    cycles = min(horizon - state.clock, MOST_FUEL)
    tally.empty_at = state.clock + cycles
    fuel = cycles << FUEL_BITS | MOST_FUEL
    while state.stop == RUNNING:
        function = hot.landings[slot].entry >> CASE_BITS
        tally.calls[function] += 1
        fuel = call_translated(fuel, slot, function)
        slot = tally.exit >> 1
        if tally.exit & 1 or not land(state, hot, slot, True):
            break
    state.pc = hw.at.RAM + (slot << hw.slot_bits)
    state.clock = tally.empty_at - (fuel >> FUEL_BITS)
    state.instructions += MOST_FUEL - (fuel & MOST_FUEL)
    tally.instructions += MOST_FUEL - (fuel & MOST_FUEL)
