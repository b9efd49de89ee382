"""Since when the UART has been asking: for a byte that waits, or because it has sent one."""

from collections import deque

from host.follow.devices import Devices
from host.timeline.lanes import EXTERNAL, Mark
from vm.board import Board
from vm.events import Event, bytes_sent_by


class SerialLine:
    def __init__(self, board: Board, devices: Devices) -> None:
        now = board.state.clock
        self._devices = devices
        self._typed = deque([now] * len(board.schedule.typed))  # when each waiting byte came
        self._piped = board.input.unread  # bytes that come after those
        self._had_room = now  # a piped byte comes as soon as the last one is taken
        self._sent: int | None = None
        self._is_telling = devices.tells_of_sending
        self._marked: Mark | None = None

    def press(self, event: Event) -> None:
        self._typed += [event.cycle] * len(bytes_sent_by(event.value))

    def load(self, done: int, address: int) -> None:
        if not self._devices.is_serial_data(address):
            return
        self._had_room = done
        if self._typed:
            self._typed.popleft()
        elif self._piped:
            self._piped -= 1

    def store(self, done: int, address: int) -> None:
        devices = self._devices
        if not self._is_telling or devices.is_serial_data(address):
            self._sent = done
        self._is_telling = devices.tells_of_sending

    def serve(self) -> tuple[int | None, Mark | None]:
        """Its trap is taken. When was it asked for, and what mark does that still need?

        Of a pipe that is fed during the run, nothing tells when a byte came.
        """
        devices = self._devices
        if devices.awaits_byte and self._typed:
            return self._typed[0], None
        if devices.awaits_byte and self._piped:
            mark = Mark(EXTERNAL, self._had_room, "input")
        elif devices.tells_of_sending and self._sent is not None:
            mark, self._sent = Mark(EXTERNAL, self._sent, "sent"), None
        else:
            return None, None
        is_new, self._marked = mark != self._marked, mark
        return mark.cycle, mark if is_new else None
