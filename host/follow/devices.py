"""The devices and the interrupt gates as they were at a note.

Notes arrive after the machine has moved on, so a tool keeps a copy of its state. The core's own
code acts on that copy: there is no second model of a device.
"""

from vm import causes
from vm.board import Board
from vm.core import bus, csr, traps
from vm.core.devices import keyboard, timer
from vm.core.state import State


class Devices:
    def __init__(self, board: Board) -> None:
        self._hardware = board.hardware
        self._at = at = board.at
        self.state = State.from_buffer_copy(board.state)
        # Stores elsewhere can neither start nor end an interrupt.
        self.registers = (at.MTIMECMP, at.MTIMECMP + 4, at.MSIP, at.KEY_STATUS)

    @property
    def deadline(self) -> int:
        return timer.deadline(self.state)

    @property
    def open(self) -> int:
        """The bits of the sources that could interrupt now."""
        state = self.state
        return traps.armed(state) & state.mie if traps.are_on(state) else 0

    @property
    def waiting_keys(self) -> list[int]:
        return keyboard.waiting(self.state)

    def source_served(self, is_store: bool, address: int, value: int) -> int:
        """The bit of the source whose request such an access is meant to end, or 0."""
        at = self._at
        if not is_store:
            return causes.KEYBOARD_BIT if address == at.KEY_DATA else 0
        if address in (at.MTIMECMP, at.MTIMECMP + 4):
            return causes.TIMER_BIT
        return causes.SOFTWARE_BIT if address == at.MSIP and not value & 1 else 0

    def store(self, address: int, value: int) -> None:
        """To one of `registers`."""
        bus.store(self._hardware, self.state, address, 4, value)

    def press(self, key: int) -> bool:
        """False if the key is dropped."""
        return keyboard.queue(self.state, key)

    def take_key(self) -> None:
        keyboard.drop_oldest(self.state)

    def write_csr(self, number: int, value: int) -> None:
        csr.write(self._hardware, self.state, number, value, 0)

    def enter_trap(self) -> None:
        traps.enter_machine_mode(self.state)
