"""The checker against corpus/: programs with one known bug, their twins, and correct ones.

corpus/KIND/ holds faulty programs, which MENDED turns into their twins; corpus/correct/ holds
programs with no bug. Each exits with 0 only if its result is right. Comments say the rest:

    expect: KIND    the line to blame; where several are marked, any one of them
    race: HOW       a plain run passes, and a `timer`, `key` or `carry` at the wrong moment fails
    keys: LINE      a line of its key script
    seconds: N      how long to run it
    dialect: rars   it has no .ifdef, so the twin's extra lines end with `only if MENDED`
    ends: never     it does not exit
"""

import re
import shlex
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

import roms
import tick32
from host.checks.finding import Kind
from host.scripts.reading import parse_keys
from tests.addresses import MTIMECMP
from tests.tools import slow_after
from tests.vm.gnu import run
from tick32 import Machine, load_keys, load_rom
from vm.events import Event
from vm.isa import GCC_FLAGS

CORPUS = Path(__file__).parent / "corpus"
ROMS = Path(roms.__file__).parent
KINDS = {path.name for path in CORPUS.iterdir() if path.is_dir()} - {"correct"}
MIE_TIMER = 1 << 7
SWEPT_STEPS = 250
SETTLING_CYCLES = 100_000


@dataclass(frozen=True)
class Program:
    path: Path
    optimize: str = ""

    def __str__(self):
        return f"{self.path.parent.name}/{self.path.name}{self.optimize}"

    def notes(self, name):
        return re.findall(rf"^(?:#|//) {name}: (.*)", self.path.read_text("utf-8"), re.M)

    def note(self, name, default=None):
        return next(iter(self.notes(name)), default)

    @property
    def kind(self):
        return self.path.parent.name

    @property
    def seconds(self):
        return float(self.note("seconds", 0.01))

    @property
    def script(self):
        return parse_keys("\n".join(self.notes("keys")))

    @property
    def blamed_lines(self):
        lines = enumerate(self.path.read_text("utf-8").split("\n"), 1)
        return [number for number, text in lines if text.endswith(f" expect: {self.kind}")]


def programs(*patterns):
    return [
        Program(path, optimize)
        for pattern in patterns
        for path in sorted(CORPUS.glob(pattern))
        for optimize in (("-O0", "-O2") if path.suffix == ".c" else ("",))
    ]


FAULTY = programs(*(f"{kind}/*.[sc]" for kind in sorted(KINDS)))
RACY = [program for program in FAULTY if program.note("race")]
CORRECT = programs("correct/*.[sc]")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @cache
    def build(program, mended=False):
        if program.note("dialect") == "rars":
            text, copy = program.path.read_text("utf-8"), tmp_path_factory.mktemp("rars")
            copy /= program.path.name
            copy.write_text(text if mended else re.sub(".*# only if MENDED", "", text), "utf-8")
            return load_rom(copy, dialect="rars")
        if not program.optimize:
            return load_rom(program.path, defines={"MENDED": 1} if mended else {})
        kit, output = ROMS / "c", tmp_path_factory.mktemp("c") / "program.elf"
        flags = f"{GCC_FLAGS} {program.optimize} -g -Wall -Werror -ffreestanding -nostdlib"
        files = ["-I", kit, "-T", kit / "tick32.ld", kit / "start.s", program.path, "-o", output]
        defines = ["-DMENDED"] if mended else []
        result = run("riscv64-unknown-elf-gcc", *shlex.split(flags), *defines, *files, "-lgcc")
        assert result.returncode == 0, result.stderr
        return load_rom(output)

    return build


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(program, rom):
    keys = program.script if program.notes("keys") else None
    return tick32.check(rom, seconds=program.seconds, keys=keys)


def describe(findings):
    return [f"{f.file}:{f.line}: {f.kind}: {f.message}" for f in findings]


def passes(rom, script, seconds=0):
    """Whether it exits with 0, given time to finish after the script's last event."""
    ends = [e.cycle + (e.value if e.action == "stall" else 0) for e in script.events]
    machine = Machine(rom, keys=replace(script, end=None))
    bound = max([*ends, script.end or 0, int(seconds * 10_000_000)]) + SETTLING_CYCLES
    stop = machine.run(until=bound, check=False)
    return (stop.reason, stop.exit_code) == ("exit", 0)


def disturbances(program, rom):
    """Key scripts that bring the program's race about at each of its first boundaries."""
    how, script = program.note("race"), program.script
    machine = Machine(rom, keys=script)
    for _ in range(SWEPT_STEPS):
        now = machine.cycles
        if how == "key":
            if any(now >= event.cycle for event in script.events):
                return
            yield replace(script, events=(Event(now, "press", ord("z")), *script.events))
        elif how == "carry":
            yield replace(script, events=(Event(now, "stall", 2**32 - 1 - now),))
        elif machine.csrs["mie"] & MIE_TIMER:
            deadline = machine.read_word(MTIMECMP) % 2**32 | machine.read_word(MTIMECMP + 4) << 32
            if deadline <= now:
                return
            yield replace(script, events=(Event(now, "stall", deadline - now),))
        if machine.step().reason == "exit":
            return


# The corpus itself, with no checker.


def test_every_kind_has_three_programs_with_a_line_to_blame():
    assert set(get_args(Kind)) == KINDS
    assert all(len(list(CORPUS.glob(f"{kind}/*"))) >= 3 for kind in KINDS)
    assert [str(program) for program in FAULTY if not program.blamed_lines] == []


@pytest.mark.parametrize("program", FAULTY, ids=str)
def test_a_plain_run_fails_only_with_a_bug_that_is_no_race(program, build):
    assert passes(build(program, mended=True), program.script, program.seconds)
    assert passes(build(program), program.script, program.seconds) == (program in RACY)


@pytest.mark.parametrize("program", RACY, ids=str)
def test_the_race_is_real_and_the_twin_is_sound(program, build):
    faulty, twin = build(program), build(program, mended=True)
    assert not all(passes(faulty, script) for script in disturbances(program, faulty))
    assert {passes(twin, script) for script in disturbances(program, twin)} == {True}


@pytest.mark.parametrize("program", CORRECT, ids=str)
def test_a_correct_program_runs_right(program, build):
    rom = build(program)
    if program.note("ends") == "never":
        machine = Machine(rom, keys=program.script)
        assert machine.run(seconds=program.seconds).reason == "time"
        assert machine.console == "ok"
    else:
        assert passes(rom, program.script, program.seconds)


# The checker.


@pytest.mark.parametrize("program", FAULTY, ids=str)
def test_the_bug_is_found_once_at_its_line(program, build):
    rom = build(program)
    findings = check(program, rom)
    assert [finding.kind for finding in findings] == [program.kind], describe(findings)
    (finding,) = findings
    assert Path(finding.file).name == program.path.name, describe(findings)
    assert finding.line in program.blamed_lines, describe(findings)
    if program in RACY:
        assert finding.witness, "a race needs a witness"
        witness = load_keys(finding.witness)
        assert not passes(rom, witness), Path(finding.witness).read_text("utf-8")


@pytest.mark.parametrize("program", FAULTY, ids=str)
def test_the_twin_is_silent(program, build):
    assert describe(check(program, build(program, mended=True))) == []


@pytest.mark.parametrize("program", CORRECT, ids=str)
def test_a_correct_program_is_silent(program, build):
    assert describe(check(program, build(program))) == []


@pytest.mark.parametrize("name", ["colors.s", "countdown.s", "hello.s", "typewriter.s"])
def test_an_example_is_silent(name):
    assert describe(tick32.check(load_rom(ROMS / "examples" / name))) == []


@pytest.mark.parametrize("optimize", ["-O0", "-O2"])
def test_the_c_example_is_silent(optimize, build):
    assert describe(tick32.check(build(Program(ROMS / "c" / "ticks.c", optimize)))) == []


def test_the_example_with_a_bug_on_purpose():
    rom = load_rom(ROMS / "examples" / "squares.s")
    (finding,) = tick32.check(rom)
    line = (ROMS / "examples" / "squares.s").read_text("utf-8").split("\n")[finding.line - 1]
    assert (finding.kind, line.split()) == ("clobbered-register", ["sw", "t0,", "ticks,", "t1"])


@pytest.mark.parametrize(
    "keys", slow_after(1, ["50ms press space\n+100ms press up\n+100ms hold left", None])
)
@pytest.mark.parametrize("game", sorted(roms.BUNDLED))
def test_a_game_is_silent(game, keys):
    findings = tick32.check(load_rom(game), seconds=0.5, keys=keys and parse_keys(keys))
    assert describe(findings) == []
