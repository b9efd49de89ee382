"""What people wait for: starting, replaying, a test's loop, snapshots and the first compilation."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.timing import medians, row, run_process, seconds
from tick32 import Machine, load_keys, load_rom
from vm import engine
from vm.base.units import FRAME_CYCLES, MIB

TEN_THOUSAND = "li s0, 5000\n1: addi s0, s0, -1\nbnez s0, 1b\nli a7, 10\necall\n"
# Steers the snake round a square, and starts again whenever it is over.
LAP = "".join(f"+600ms press {key}\n+0ms press space\n" for key in "ijkl")
# Linux's own figure for the process. The one from `wait` would count the benchmark's memory too.
PEAK = """
from host.cli.vmrun import main
assert main() == 0
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def start_up(source):
    commands = {
        "ours": ["vmrun", "--headless", source],
        "numpy": [sys.executable, "-c", "import numpy"],
    }
    time = medians({k: lambda c=c: run_process(c).seconds for k, c in commands.items()}, 15)
    row("10,000 instructions / `import numpy`", time["ours"] / time["numpy"])


def long_games(keys):
    def play(game, time, command=("vmrun",), **environment):
        options = ("--headless", "--keys", keys, "--for", time)
        return run_process([*command, game, *options], **environment)

    time = medians({"snake": lambda: play("snake.rom", "600s").seconds})["snake"]
    row("ten minutes of Snake, times real time", round(600 / time))
    uncompiled = play("snake.rom", "60s", TICK32_JIT="0").seconds
    row("one minute uncompiled, times real time", round(60 / uncompiled))
    row("Peak memory in MiB after", "a minute", "an hour")
    for game in ("snake.rom", "centipede.rom", "fish.rom"):
        runs = (play(game, time, (sys.executable, "-c", PEAK)) for time in ("60s", "3600s"))
        row(game, *(int(run.printed) // 1024 for run in runs))


def from_python(keys):
    engine.prepare()
    machine = Machine(load_rom("snake.rom"), keys=load_keys(keys))
    ram = bytearray(machine.read_bytes(0x80000000, MIB))

    def frames():
        for _ in range(2000):
            machine.run(cycles=FRAME_CYCLES)
            assert machine.screen.text

    def snapshot_and_restore():
        """With a second of play between, so that there is something to save and to undo."""
        machine.run(seconds=1)
        saved = []
        spent = seconds(lambda: saved.append(machine.snapshot()))
        machine.run(seconds=1)
        return spent + seconds(machine.restore, saved[0])

    row("frames run and read a second", round(2000 / medians({0: lambda: seconds(frames)})[0]))
    time = medians({"ours": snapshot_and_restore, "copy": lambda: seconds(bytes, ram)}, 201)
    row("snapshot and restore / one copy of 1 MiB", time["ours"] / time["copy"])


def first_compilation(source, folder):
    def compile_into(cache):
        command = ["vmrun", "--headless", source]
        return run_process(command, TICK32_JIT="1", NUMBA_CACHE_DIR=str(folder / cache)).seconds

    row("first compilation, s", compile_into("alone"))
    with ThreadPoolExecutor() as pool:
        together = max(pool.map(compile_into, ["shared"] * 4))
    row("four at once into one cache, then a fifth, s", together, compile_into("shared"))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (source := folder / "short.s").write_text(TEN_THOUSAND)
        (keys := folder / "laps.keys").write_text(LAP * 1500)
        start_up(source)
        from_python(keys)
        first_compilation(source, folder)
        long_games(keys)
