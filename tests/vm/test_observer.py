import signal

import pytest

from tests.addresses import RAM, SCREEN
from tests.vm.programs import BUSY, EXIT, start
from vm import notes as kinds
from vm.observer import Observation, Watch

pytestmark = pytest.mark.usefixtures("either_core")

LOOP = f"""
    li s0, 3; la s1, word; li s2, SCREEN
top: lw t0, (s1)
loaded: sb s0, 1(s1)
stored: sh s0, (s2)
shown: addi s0, s0, -1
counted: bnez s0, top
    mv a0, s1; li a1, 3; li a7, 8; ecall
served: {EXIT}
.data
word: .word 0
"""


def watched(source, **plan):
    machine, log = start(source, stdin=b"hi\n"), []
    machine.board.observation = Observation(machine.board.memory, on_notes=log.extend, **plan)
    return machine, machine.board.observation, log


def stops(machine):
    labels = []
    while machine.run().reason == "breakpoint":
        labels.append(machine.rom.label_at(machine.pc))
    return labels


def test_breakpoints_stop_before_the_instruction_each_time():
    m, observation, _ = watched(LOOP)
    observation.set_breakpoints([m.rom.symbols["top"], m.rom.symbols["stored"]])
    assert stops(m) == ["top", "stored"] * 3


def test_watches_stop_after_the_access_whoever_makes_it():
    m, observation, log = watched(LOOP)
    word = m.rom.symbols["word"]
    observation.set_watches(
        [Watch(word + 1, word + 2, kinds.STORE), Watch(SCREEN + 1, SCREEN + 2, kinds.STORE)]
    )
    assert stops(m) == ["stored", "shown"] * 3 + ["served"]
    assert [note["value"] for note in log[:6]] == [3, 3, 2, 2, 1, 1]


def test_a_register_can_be_watched():
    m, observation, _ = watched(LOOP)
    m.step()
    observation.plan.stop_registers = 1 << 8
    assert stops(m) == ["counted"] * 3


def test_the_log_accounts_for_every_instruction_and_idle_cycle():
    m, _, log = watched(BUSY, log=-1)
    m.run(cycles=1_500_000)
    assert len(log) > 20_000
    assert sum(note["kind"] == kinds.INSTRUCTION for note in log) == m.instructions
    assert sum(note["value"] for note in log if note["kind"] == kinds.IDLE) == m.idle_cycles
    assert [note["cycle"] for note in log] == sorted(note["cycle"] for note in log)


def test_calls_traps_and_returns_are_noted():
    source = f"la t0, h; csrw mtvec, t0; jal f; {EXIT}\n f: ebreak; ret\n h: csrw mepc, ra; mret"
    m, _, log = watched(source, log=kinds.JUMP | kinds.TRAP | kinds.TRAP_RETURN)
    m.run()
    assert [(note["kind"], note["address"]) for note in log] == [
        (kinds.JUMP, m.rom.symbols["f"]),
        (kinds.TRAP, m.rom.symbols["h"]),
        (kinds.TRAP_RETURN, RAM + 16),
    ]


def test_under_a_debugger_ebreak_is_a_breakpoint():
    m = start(f"ebreak\n after: {EXIT}")
    m.board.state.ebreak_stops = 1
    assert stops(m) == ["after"]


@pytest.mark.parametrize(("presses", "kept"), [(1, True), (2, False)])
def test_ctrl_c_waits_for_a_batch_but_a_second_one_breaks_in(presses, kept):
    m, observation, log = watched(LOOP, log=kinds.INSTRUCTION)

    def interrupted(notes):
        for _ in range(presses):
            signal.raise_signal(signal.SIGINT)
        log.extend(notes)

    observation.on_notes = interrupted
    with pytest.raises(KeyboardInterrupt):
        m.run()
    assert bool(log) == kept
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
