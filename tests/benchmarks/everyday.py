"""What people wait for: starting, replaying and snapshots; and the memory that it takes."""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import medians, row, run_process, seconds
from tick32 import Machine, load_keys, load_rom
from vm import engine
from vm.base.units import MIB

TEN_THOUSAND = "li s0, 5000\n1: addi s0, s0, -1\nbnez s0, 1b\nli a7, 10\necall\n"
# Steers the snake round a square, and starts again whenever it is over.
LAP = "".join(f"+600ms press {key}\n+0ms press space\n" for key in "ijkl")
# Linux's own figure for the process. The one from `wait` would count the benchmark's memory too.
PRINT_PEAK = 'print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])'
PEAK = f"from host.cli.vmrun import main\nassert main() == 0\n{PRINT_PEAK}"
MANY = f"""
import sys, tick32
rom = tick32.assemble("1: addi a0, a0, 1; sw a0, -4(sp); j 1b")
for _ in range(int(sys.argv[1])):
    tick32.Machine(rom).run(seconds=1)
{PRINT_PEAK}
"""


def against_numpy(name, *arguments):
    """Tick32 keeps nothing between runs, so every start is like the first."""
    commands = {
        "ours": ["vmrun", "--headless", *arguments],
        "numpy": [sys.executable, "-c", "import numpy"],
    }
    time = medians({k: lambda c=c: run_process(c).seconds for k, c in commands.items()}, 15)
    row(f"{name} / `import numpy`", time["ours"] / time["numpy"])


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

    def snapshot_and_restore():
        """With a second of play between, so that there is something to save and to undo."""
        machine.run(seconds=1)
        saved = []
        spent = seconds(lambda: saved.append(machine.snapshot()))
        machine.run(seconds=1)
        return spent + seconds(machine.restore, saved[0])

    time = medians({"ours": snapshot_and_restore, "copy": lambda: seconds(bytes, ram)}, 201)
    row("snapshot and restore / one copy of 1 MiB", time["ours"] / time["copy"])


def many_machines():
    peaks = [run_process([sys.executable, "-c", MANY, str(n)]).printed for n in (100, 1000)]
    row("Peak MiB: 100 and 1,000 machines", *(int(peak) // 1024 for peak in peaks))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (source := folder / "short.s").write_text(TEN_THOUSAND)
        (keys := folder / "laps.keys").write_text(LAP * 1500)
        (minute := folder / "minute.keys").write_text(LAP * 25)
        against_numpy("10,000 instructions", source)
        against_numpy("a minute of Snake", "snake.rom", "--keys", minute, "--for", "60s")
        from_python(keys)
        many_machines()
        long_games(keys)
