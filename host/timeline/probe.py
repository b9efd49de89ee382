"""Watching a machine for several listeners at once, and only while there is one."""

from typing import Protocol

from vm import engine
from vm.board import Board
from vm.events import Event
from vm.observer import Notes, Observation

# Uncompiled, a noted instruction is several times as slow as a plain one, so compiling pays sooner.
_COMPILE_AFTER = 25_000  # notes


class Listener(Protocol):
    kinds: int  # the notes that it needs; it may be given others too

    def start(self, board: Board, events: list[Event]) -> None:
        """Watch this machine from now on, and forget any other. `events` are yet to come."""

    def add_event(self, event: Event) -> None:
        """A key that was typed just now."""

    def add_notes(self, notes: Notes, now: int) -> None:
        """All that happened since the last call, up to `now`. The notes are only lent."""


class Probe(Observation):
    def __init__(self, board: Board, events: tuple[Event, ...]) -> None:
        """`events` are those of the script that the machine plays."""
        super().__init__(board.memory)
        self._board, self._events = board, events
        self._listeners: list[Listener] = []
        self._notes_seen = 0

    def attach(self, listener: Listener) -> None:
        first_due = self._board.schedule.next_cycle
        listener.start(self._board, [event for event in self._events if event.cycle >= first_due])
        self._listen([*self._listeners, listener])

    def detach(self, listener: Listener) -> None:
        self._listen([other for other in self._listeners if other is not listener])

    def add_event(self, event: Event) -> None:
        for listener in self._listeners:
            listener.add_event(event)

    def hand_over(self) -> None:
        """Time passes for the listeners even if there are no notes."""
        if self._listeners:
            with self.batch() as notes:
                for listener in self._listeners:
                    listener.add_notes(notes, self._board.state.clock)
            self._notes_seen += len(notes)
            if len(notes) and self._notes_seen >= _COMPILE_AFTER:
                engine.prepare(True, self._board.memory)

    def _listen(self, listeners: list[Listener]) -> None:
        self._listeners = listeners
        self.plan.log_kinds = 0
        for listener in listeners:
            self.plan.log_kinds |= listener.kinds
        self._board.observation = self if listeners else None
