"""Every tool reads a switch of tasks the same way, however far apart the stacks are."""

import pytest

from host.cli import vmdbg
from host.follow.batches import WhoRuns
from host.timeline.history import Timeline
from host.timeline.probe import Probe
from tick32 import Machine, check, load_rom
from vm.notes import TRAP, TRAP_RETURN
from vm.observer import Observation

PROGRAM = """.include "machine.inc"
.bss
.balign 16
        .space {gap}
top_b:  .space {gap}
top_a:
.text
_start: la sp, top_a
        la t0, handler
        csrw mtvec, t0
        li t0, MTIMECMP
        li t1, 100
        sw t1, 0(t0)
        li t0, MIE_TIMER
        csrs mie, t0
        csrsi mstatus, 8
        call task_a
task_a: j task_a
task_b: j task_b
pick:   la sp, top_b
        ret
handler:
        csrw mie, zero
        {body}
        mret
"""
GO_TO_B = "la t0, task_b; csrw mepc, t0"
HANDLERS = {
    "other code, another stack": (f"la sp, top_b; {GO_TO_B}", True),
    "the same code, another stack": ("la sp, top_b", True),
    "the same code, a stack chosen by a routine": ("call pick", True),
    "a plain return": ("nop", False),
    "a frame that is not given back": ("addi sp, sp, -16", False),
    "a large frame that is not given back": ("addi sp, sp, -1024", False),
    "other code, the same stack": (GO_TO_B, False),
}


@pytest.fixture(params=[4, 16, 128, 256, 272, 65536], ids="gap {}".format)
def gap(request):
    return request.param


@pytest.fixture(params=HANDLERS)
def case(request, gap, tmp_path):
    body, switches = HANDLERS[request.param]
    (tmp_path / "p.s").write_text(PROGRAM.format(gap=gap, body=body))
    return tmp_path / "p.s", switches


def test_a_backtrace_has_only_the_calls_of_its_task(case, capsys):
    path, switches = case
    assert vmdbg.main([str(path), "--batch", "-ex", "goto 200", "-ex", "backtrace"]) == 0
    assert ("_start" in capsys.readouterr().out.partition("#0")[2]) != switches


def test_a_task_has_its_own_lane(case):
    path, switches = case
    machine, timeline = Machine(load_rom(path)), Timeline()
    Probe(machine.board, ()).attach(timeline)
    machine.run(cycles=200)
    timeline.finish()
    assert (timeline.cycles_in(1) > 0) == switches
    assert timeline.tracker.task_entries == ({machine.pc} if switches else set())


@pytest.mark.parametrize("slices", [1, 200])
def test_the_search_for_races_sees_the_same_switch(case, slices):
    path, switches = case
    board = Machine(load_rom(path)).board
    who = WhoRuns(board.memory)
    board.observation = Observation(board.memory, log=TRAP | TRAP_RETURN, on_notes=who.split)
    for part in range(1, slices + 1):
        board.run(200 * part // slices)
    assert who.switches_tasks == switches


def test_a_switch_is_no_bug(gap, tmp_path):
    body = HANDLERS["other code, another stack"][0]
    (tmp_path / "p.s").write_text(PROGRAM.format(gap=gap, body=body))
    assert check(tmp_path / "p.s", seconds=0.001, witness_dir=tmp_path) == []
