"""What the debugger costs."""

import statistics
import tempfile

from host.debugger.engine.stops import Stoppoint
from host.scripts.reading import parse_keys
from tests.benchmarks.compute import NAMES, build
from tests.benchmarks.timing import row, seconds
from tests.host.debugger.driving import Driven
from tick32 import Machine, assemble, load_rom
from vm import engine
from vm.base.units import CLOCK_HZ, MIB
from vm.machines.tick32 import TICK32

STRETCH = 30_000_000  # cycles
BILLION = 10**9
# The worst case for history: all of RAM changes between any two checkpoints.
CHURN = (
    "2: li t0, 0x80001000\n1: sw a0, (t0); addi t0, t0, 64; bne t0, sp, 1b; addi a0, a0, 1; j 2b"
)


def share_of_full_speed(rom):
    """`continue` with two breakpoints and two watchpoints that are never hit."""
    plain, session = Machine(rom), Driven(Machine(rom))
    for offset in (0x80000, 0x80100):
        session.stops.add(Stoppoint("break", TICK32.at.RAM + offset))
        session.stops.add(Stoppoint("watch", TICK32.at.RAM + offset))
    bounds = range(STRETCH, 10 * STRETCH, STRETCH)
    return statistics.median(
        seconds(plain.board.run, bound) / seconds(session.resume, bound) for bound in bounds
    )


def going_back(name, machine, has_arrived):
    session = Driven(machine)
    while not has_arrived(machine):
        assert session.resume(machine.cycles + STRETCH).reason == "done"
    size = session.history.checkpoints.size / MIB
    slowest = max(seconds(lambda: session.stepi(backwards=True)) for _ in range(20))
    row(name, round(slowest * 1000), round(size))


def main():
    engine.prepare()
    engine.prepare(observed=True)
    with tempfile.TemporaryDirectory() as folder:
        roms = {name: load_rom(build(name, 100_000, folder)) for name in NAMES}
    row("`continue` with stops set", "of full speed")
    for name, rom in roms.items():
        row(name, share_of_full_speed(rom))

    row("Slowest of 20 `reverse-stepi` after", "ms", "history, MiB")
    keys = parse_keys("+1s press space\n" * 600)
    for game in ("snake.rom", "fish.rom"):
        machine = Machine(load_rom(game), keys=keys)
        going_back(f"ten minutes of {game}", machine, lambda m: m.cycles >= 600 * CLOCK_HZ)
    for name, rom in (("sorting", roms["sorting"]), ("rewriting RAM", assemble(CHURN))):
        going_back(f"10^9 instructions of {name}", Machine(rom), lambda m: m.instructions > BILLION)
