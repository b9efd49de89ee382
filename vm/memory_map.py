"""The names of a machine's addresses, and the sizes of the devices behind them."""

from typing import NamedTuple

from vm.base.units import KIB, MIB


class MemoryMap(NamedTuple):
    """Where everything is. The names are those of machine.inc."""

    RAM: int
    SCREEN: int
    FONT: int
    POWER: int
    MSIP: int
    MTIMECMP: int
    MTIME: int
    PLIC: int  # QEMU's interrupt controller; here it reads 0 and ignores writes
    UART: int
    KEY_STATUS: int
    KEY_DATA: int
    TX_STATUS: int
    TX_DATA: int
    KEY_HELD: int
    SCREEN_COLUMNS: int
    SCREEN_ROWS: int
    SCREEN_HOLD: int
    SEED: int
    SERVICES: int


FONT = 0x000A0000
FONT_SIZE = 256 * 8
SCREEN = 0x000B8000
SCREEN_SIZE = 8 * KIB
POWER = 0x00100000
MSIP = 0x02000000
MTIMECMP = 0x02004000
MTIME = 0x0200BFF8
PLIC = 0x0C000000  # QEMU's interrupt controller; here it reads 0 and ignores writes
PLIC_SIZE = 6 * MIB
UART = 0x10000000
UART_SIZE = 8
RAM = 0x80000000
KEY_STATUS = 0xFFFF0000
KEY_DATA = 0xFFFF0004
TX_STATUS = 0xFFFF0008
TX_DATA = 0xFFFF000C
KEY_HELD = 0xFFFF0010
SCREEN_COLUMNS = 0xFFFF0020
SCREEN_ROWS = 0xFFFF0024
SCREEN_HOLD = 0xFFFF0028
SEED = 0xFFFF0030
SERVICES = 0xFFFF0034

DEFAULT_RAM_SIZE = 1 * MIB
MAX_RAM_SIZE = 256 * MIB

POWER_PASS = 0x5555
POWER_FAIL = 0x3333  # with the exit code in the upper half

MAX_COLUMNS = 80
MAX_ROWS = 50
