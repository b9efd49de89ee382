"""A session whose moves are methods that run to their end."""

from host.debugger.driver import Driver
from host.debugger.engine import moves
from host.debugger.engine.session import Session


class Driven(Session):
    def __init__(self, machine, lines=()):
        lines, self.printed = list(lines), bytearray()
        super().__init__(machine, on_output=lambda _, data: self.printed.extend(data))
        self.driver = Driver(self, lambda: lines.pop(0) if lines else None)

    def __getattr__(self, name):
        move = getattr(moves, name)
        return lambda *args, **options: self.driver.run(move(self, *args, **options))
