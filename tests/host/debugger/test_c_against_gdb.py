"""C's variables at every instruction: as real GDB reads them, and as the source says."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from host.debugger.engine import expressions, variables
from host.debugger.engine.c.model import OptimizedOut
from host.debugger.engine.stops import Stoppoint
from tests.host.debugger.driving import Driven
from tests.tools import posix_only, require, slow_after
from tick32 import Machine, load_rom

FUNCTIONS = ("use", "bump", "twice", "walk", "kinds", "squares", "on_timer", "spin", "main")
HARD_FLOAT = "-march=rv32imafdc -mabi=ilp32d"
BUILDS = ["-O2", "-O0 -gdwarf-4", "-O1 -gdwarf-4", f"-Os {HARD_FLOAT}"]
# GCC gives each one place for the whole function, and GDB shows what is there even before it is.
UNTRACKED = re.compile(r"kinds::(p|m|precise)\b")


def first_visits(path, functions=FUNCTIONS):
    """The session, at the first run of each instruction of those functions."""
    session = Driven(Machine(load_rom(path)))
    for symbol in session.rom.symbol_table:
        if symbol.name in functions:
            code = session.machine.board.memory.instructions(
                symbol.value, symbol.value + symbol.size
            )
            for address, _ in code:
                session.stops.add(Stoppoint("break", address, temporary=True))
    while session.resume().reason == "hit":
        yield session


def ours(session, level, text):
    term = expressions.parse(text, session.rom, session.scope(level))
    try:
        return term.real(session.machine).value if term.real else term.value(session.machine)
    except OptimizedOut:
        return None


def in_prologue(session):
    line = session.rom.line_at(session.machine.pc)
    return "+" not in session.rom.label_at(line.address)


@posix_only
@pytest.mark.parametrize("flags", slow_after(1, BUILDS))
def test_gdb_sees_the_same_in_every_frame(shapes, launch, tmp_path, flags):
    gdb, path, is_plain = require("gdb-multiarch"), shapes(flags), "-O0" in flags
    places = [
        session.machine.pc
        for session in first_visits(path)
        if not is_plain
        or (
            session.rom.line_at(session.machine.pc).address == session.machine.pc
            and not in_prologue(session)
        )
    ]
    (tmp_path / "stops.json").write_text(json.dumps(places))
    server = launch(path, "--gdb", 0, "--headless")
    address = re.search(r"127\.0\.0\.1:\d+", server.stderr.readline().decode())[0]
    script = Path(__file__).with_name("variables.gdb")
    command = [gdb, "-nx", "-batch", path, "-ex", f"target remote {address}", "-x", script]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=120, stdin=subprocess.DEVNULL)

    seen, differences, compared = dict(json.loads((tmp_path / "seen.json").read_text())), [], 0
    for session in first_visits(path):
        for level, text, theirs in seen.pop(session.machine.pc, ()):
            value, compared = ours(session, level, text), compared + 1
            if repr(value) != repr(theirs) and not (value is None and UNTRACKED.match(text)):
                differences.append((hex(session.machine.pc), level, text, value, theirs))
    assert (differences, seen) == ([], {}) and compared > 1000


@pytest.mark.parametrize(
    "flags", slow_after(2, ["-O0", "-O2", f"-O0 {HARD_FLOAT}", "-Og", "-O3", *BUILDS[2:]])
)
def test_a_parameter_is_never_wrong_from_the_first_instruction_to_the_last(shapes, flags):
    given = {
        "letter": "107 'k'",
        "p": "{x = -7, y = 9}",
        "big": str(1 << 40),
        "ratio": "1.5",
        "m": '{name = "box", {whole = 67305985, bytes = {1, 2, 3, 4}}, weight = 0.75}',
        "yes": "true",
        "precise": "-0.125",
    }
    shown = set()
    for session in first_visits(shapes(flags), ["kinds"]):
        for variable in variables.arguments(session.scope()):
            if "optimized out" not in variable.value or ("-O0" in flags and variable.name != "m"):
                assert variable.value == given[variable.name], hex(session.machine.pc)
                shown.add(variable.name)
    assert shown >= given.keys() - {"p", "m", "precise"}
