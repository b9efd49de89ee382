"""The names of a machine's addresses, and the sizes of the devices behind them."""

from typing import NamedTuple

from vm.base.units import KIB, MIB


class MemoryMap(NamedTuple):
    """Where everything is. The names are those of the library."""

    RAM: int
    SCREEN: int
    FONT: int
    POWER: int
    MSIP: int
    MTIMECMP: int
    MTIME: int
    PLIC: int  # the interrupt controller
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
    SOUND: int


ABSENT = 2**40  # the address of a device that a machine lacks: no access reaches it

FONT_SIZE = 256 * 8
SCREEN_SIZE = 8 * KIB
VOICES = 4
SOUND_SIZE = VOICES * 16
PLIC_SIZE = 6 * MIB
PLIC_SOURCES = 96
UART_SOURCE = 10  # its number in the PLIC
UART_SIZE = 8
MAX_RAM_SIZE = 256 * MIB

POWER_PASS = 0x5555
POWER_FAIL = 0x3333  # with the exit code in the upper half

KEY_QUEUE_SIZE = 16
MAX_COLUMNS = 80
MAX_ROWS = 50


# Where QEMU has devices that `virt` here has not: each start, and then the address after its end.
QEMU_ONLY = (
    *(0x00101000, 0x00102000),  # a real-time clock
    *(0x10001000, 0x10009000),  # virtio, for disks and networks
    *(0x10100000, 0x10101000),  # the firmware's settings
    *(0x20000000, 0x24000000),  # flash memory
    *(0x30000000, 0x40000000),  # PCI
)
