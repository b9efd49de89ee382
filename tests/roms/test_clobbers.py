"""Each routine of the games and of the library keeps to its `Clobbers` line."""

import pytest

from roms import BUNDLED, LIBRARY
from tests.roms.clobbers import Routines
from tick32 import assemble, load_rom

ROUTINE = """
# In:       nothing
# Out:      a0 = a number
# Clobbers: t0-t1
routine:
    {}
    ret

# In:       nothing
# Out:      nothing
# Clobbers: t1, t2
other:
    ret
bare: ret
"""
KEEPING = "addi sp, sp, -16; sw {0}, 4(sp); {1}; lw {0}, 4(sp); addi sp, sp, 16"


@pytest.mark.parametrize("program", [*BUNDLED, "the library"])
def test_every_routine_keeps_its_promise(program):
    library = "".join(f'.include "{path.name}"\n' for path in sorted(LIBRARY.glob("*.inc")))
    rom = load_rom(program) if program in BUNDLED else assemble(f"{library}nop")
    routines = Routines(rom)
    assert len(routines.names) == sum(text.count("# Clobbers:") for text in rom.sources.values())
    assert routines.broken_promises() == {}


@pytest.mark.parametrize(
    ("body", "faults"),
    [
        ("li a0, 1; li t0, 2; li t1, 3", []),
        ("beqz a0, 1f; li a1, 2; 1:", ["a1"]),
        (KEEPING.format("s0", "1: addi s0, s0, -1; bnez s0, 1b"), []),
        (KEEPING.format("s0", "li s0, 0; sw zero, 4(sp)"), ["s0"]),
        (KEEPING.format("ra", "call other"), ["t2"]),
        ("tail other", ["t2"]),
        ("jal other", ["ra", "t2"]),
        ("addi sp, sp, -16", ["sp"]),
    ],
)
def test_a_broken_promise_is_found(body, faults):
    found = Routines(assemble(ROUTINE.format(body))).broken_promises()
    assert found == ({"routine": faults} if faults else {})


def test_a_routine_with_no_comment_is_found():
    found = Routines(assemble(ROUTINE.format("call bare"))).broken_promises()
    assert "bare has no comment" in found["routine"]


@pytest.mark.parametrize("game", BUNDLED)
def test_the_debugger_knows_where_each_of_a_games_jumps_goes(game):
    rom = load_rom(game)
    own = [text for file, text in rom.sources.items() if not rom.is_library(file)]
    hidden = [line for text in own for line in text.splitlines() if line.startswith(".L")]
    assert [line for line in hidden if "\\@" not in line] == []
