"""All of the machine but its RAM, as one record. A copy of its bytes is a snapshot."""

from ctypes import Structure, c_int32, c_int64, c_uint8, c_uint32
from typing import Annotated

from vm.core.basics import record
from vm.memory_map import FONT_SIZE, KEY_QUEUE_SIZE, SCREEN_SIZE
from vm.notes import SINK

OUTPUT_SIZE = 2048

# Why the core returned.
RUNNING = 0
AT_BOUND = 1
PAUSED = 2  # its slice is over or a buffer is full; just run it again
STUCK = 3  # asleep, with no bound and no timer to wake it
SERVICE = 4
EXITED = 5
FAULTED = 6
BREAKPOINT = 7
RETURNED = 8  # from a routine that Python called

Integers = list[int]  # what a fixed array of the record behaves like
Address = Annotated[int, c_uint32]


@record
class State(Structure):
    # The CPU. The registers are signed and wrap when stored; all else holds unsigned values.
    x: Annotated[Integers, c_int32 * (SINK + 2)]
    pc: int
    clock: int
    instructions: int
    idle_cycles: int
    asleep: int  # in `wfi`
    nap_until: int  # in the sleep service
    stall_until: int
    interrupts: Annotated[Integers, c_int64 * 32]  # how many were taken, by their bits in mip

    # One run of the core.
    bound: int  # of `clock`
    busy_bound: int  # of `clock - idle_cycles`: sleep is free, so it does not end a slice
    stop: int
    exited: int
    exit_code: int

    # What a fault report needs.
    fault_cause: int
    fault_value: int
    jumped_from: Address  # the last `jalr` or `mret`
    jumped_to: Address
    trapped_at: int  # the last trap's pc
    trapped_from: int  # and the jump that had led there, or 0
    in_handler: int  # between a trap and its `mret`

    # An exception that went to the handler, until the program has got past it. See traps.py.
    unsettled: int  # how often it has struck; 0 if there is none
    unsettled_in_handler: int
    unsettled_cause: int
    unsettled_value: int
    unsettled_pc: int
    unsettled_last: int  # the latest pc, which moves on if a handler skips through empty memory
    unsettled_after: int  # the pc of an exception whose handler this one struck in, or 0
    unsettled_after_clock: int
    unsettled_clock: int
    unsettled_from: int  # the jump that had led there, or 0
    unsettled_x: Annotated[Integers, c_int32 * SINK]

    # Options.
    allow_misaligned: int
    ebreak_stops: int
    ebreaks: int  # how many it has stopped at
    return_address: int  # where a call from Python ends; 0 outside one

    # Control and status registers.
    mstatus: int
    mie: int
    mtvec: int
    mscratch: int
    mepc: int
    mcause: int
    mtval: int
    counter_offsets: Annotated[Integers, c_int32 * 4]  # see csr.py

    # Devices; their files say what these mean.
    mtimecmp_low: int
    mtimecmp_high: int
    msip: int
    seed: int
    services: int
    services_chosen: int  # the program has written to SERVICES
    touched: int  # the program has used the screen or the keyboard

    key_interrupts: int
    keys_held: int
    key_first: int
    key_count: int
    keys: Annotated[Integers, c_uint8 * KEY_QUEUE_SIZE]

    uart: Annotated[Integers, c_uint8 * 16]
    output_length: int
    output: Annotated[Integers, c_uint8 * OUTPUT_SIZE]

    columns: int
    rows: int
    cells: Annotated[Integers, c_int32 * (SCREEN_SIZE // 4)]
    font: Annotated[Integers, c_int32 * (FONT_SIZE // 4)]
    screen_hold: int
    held_columns: int
    held_rows: int
    held_cells: Annotated[Integers, c_int32 * (SCREEN_SIZE // 4)]
    held_font: Annotated[Integers, c_int32 * (FONT_SIZE // 4)]


def bytes_of(field: Integers) -> memoryview:
    """One of the record's arrays as writable bytes. Compiled code cannot call this."""
    return memoryview(field).cast("B")  # type: ignore[arg-type]
