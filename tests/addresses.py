"""The addresses of the Tick32 machine, as its manual gives them."""

from vm import memory_map
from vm.base import units

FONT = 0x000A0000
SCREEN = 0x000B8000
POWER = 0x00100000
MSIP = 0x02000000
MTIMECMP = 0x02004000
MTIME = 0x0200BFF8
PLIC = 0x0C000000
UART = 0x10000000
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
SOUND = 0xFFFF0040

# With the sizes and the units of time.
HARDWARE = {
    name: value
    for name, value in (vars(units) | vars(memory_map) | globals()).items()
    if name.isupper() and name not in ("NEVER", "QEMU_ONLY")
}
