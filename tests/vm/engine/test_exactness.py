"""Uncompiled, compiled and translated runs agree on every cycle, register, byte and stop."""

import os
import random
import struct

import pytest

from tests.addresses import RAM, SCREEN
from tests.tools import slow_after
from tests.vm.engine.extended_programs import extended_program
from tests.vm.engine.random_programs import RAM_SIZE, random_program
from tests.vm.programs import start, whole_state
from vm import isa
from vm.core.ram import DIRTY
from vm.events import Event, KeyScript
from vm.notes import CSR_WRITE, IDLE, LOAD, STORE, TRAP, TRAP_RETURN
from vm.observer import Observation, Watch
from vm.wasm.translate import translations
from vm.wasm.translate.translations import AT_FIRST_VISIT, Policy

SEEDS = range(int(os.environ.get("TICK32_SEEDS", 16)))
STOPS = 40

POLICIES = {
    "never translated": Policy(first_credit=-float("inf")),
    "at first visit": AT_FIRST_VISIT,
    # Small functions that are soon merged, and a space that is soon worn out.
    "restlessly": AT_FIRST_VISIT._replace(
        hot=4, waiting=2, warm=1, most_size=150, calls_per_credit=0.1, most_garbage=1500
    ),
}


def events(rng):
    keys = [Event(rng.randrange(40_000), "press", rng.randrange(97, 123)) for _ in range(40)]
    return KeyScript((*keys, Event(rng.randrange(40_000), "stall", 500)))


def watch_something(observation, rom, rng):
    """What a debugger does between two runs."""
    code = range(RAM, rom.symbols["near"], 4)
    observation.set_breakpoints(rng.sample(code, rng.randrange(3)))
    start = rng.choice([rom.symbols["near"], rom.symbols["far"], rom.symbols["stack"] - 8, SCREEN])
    start += rng.randrange(16)
    watch = Watch(start, start + rng.randint(1, 4), rng.choice([STORE] * 5 + [LOAD]))
    observation.set_watches([watch] * rng.randrange(2))
    observation.plan.log_kinds = rng.choice([0, TRAP | TRAP_RETURN | IDLE] * 3 + [CSR_WRITE])


def history(machine, seed, is_observed=False, patches=True, longest=4000):
    """The state at each stop of a run that is cut, rewound and patched at random."""
    rng, saved, notes, board = random.Random(seed), [], [], machine.board
    observation = Observation(board.memory, on_notes=lambda batch: notes.append(batch.tobytes()))
    observation.calls.followed = seed % 3 != 0
    for _ in range(STOPS * (1 + 2 * is_observed)):
        cycles = rng.choice([rng.randrange(30), rng.randrange(longest)])
        stop = board.run(board.now + cycles)
        frames = board.memory.array("frames")[: observation.calls.depth + 1].tobytes()
        dirty = bytes(board.memory.array("pages") & DIRTY)
        yield stop, whole_state(machine), dirty, bytes(observation.calls), frames, b"".join(notes)
        notes.clear()
        match rng.randrange(16):
            case 0 | 1:
                saved.append(machine.snapshot())
            case 2 if saved:
                machine.restore(rng.choice(saved))
            case 3 if patches and board.memory.contains(machine.pc, 4):
                machine.write_word(machine.pc, 0x00150513)  # addi a0, a0, 1
            case 4 | 5 if is_observed:
                board.observation = observation if rng.randrange(6) else None
                watch_something(observation, machine.rom, rng)


def compare(boot, seed, monkeypatch, **options):
    """Gives the machine that translated at first visit."""
    monkeypatch.setenv("TICK32_JIT", "0")
    expected, machines = list(history(boot(), seed, **options)), {}
    monkeypatch.setenv("TICK32_JIT", "1")
    for name, policy in POLICIES.items():
        monkeypatch.setattr(translations, "POLICY", policy)
        machines[name] = boot()
        for number, found in enumerate(history(machines[name], seed, **options)):
            assert found == expected[number], f"{name}, stop {number}"
    return machines["at first visit"]


@pytest.mark.parametrize("is_observed", [False, True])
@pytest.mark.parametrize("seed", slow_after(4, SEEDS))
def test_random_programs(seed, is_observed, monkeypatch):
    source, misaligned = random_program(seed), "allow" if seed % 4 == 0 else None

    def boot():
        keys = events(random.Random(seed))
        return start(source, ram=RAM_SIZE, keys=keys, misaligned=misaligned)

    machine = compare(boot, seed, monkeypatch, is_observed=is_observed)
    assert machine.board._engine._compiled.translations.size > 0


@pytest.mark.parametrize("machine", ["tick32", "virt"])
@pytest.mark.parametrize("seed", slow_after(3, SEEDS[: len(SEEDS) // 2]))
def test_random_programs_with_extensions(seed, machine, monkeypatch):
    source = extended_program(seed, machine)

    def boot():
        keys = events(random.Random(seed))
        return start(source, ram=RAM_SIZE, keys=keys, machine=machine, stdin=b"piped")

    translated = compare(boot, seed, monkeypatch, is_observed=seed % 3 == 2)
    assert translated.instructions > 500
    assert translated.board._engine._compiled.translations.size > 0


SKIPPING = """
    la t0, handler; csrw mtvec, t0; li t0, 0x888; csrw mie, t0
    li t0, MTIMECMP; li t1, -1; sw t1, (t0); csrsi mstatus, 8
    {}
    .balign 4096
handler:
    csrr t5, mcause; add s2, s2, t5; csrr t6, mcycle; xor s3, s3, t6; bltz t5, 1f
    csrr t6, mepc; addi t6, t6, 4; csrw mepc, t6; mret
1:  li t5, MSIP; sw zero, (t5); li t5, KEY_STATUS; sw zero, (t5)
    li t5, MTIMECMP; li t6, -1; sw t6, (t5); mret
"""
# Three accesses under one check creep over an edge, a byte at a time.
CREEPING = """2: la s0, {edge} - 24; addi s1, s0, 40
    1: addi a0, a0, 1; s{width} a0, -4(s0); l{width} a1, (s0); s{width} a0, 4(s0); add a2, a2, a1
    addi s0, s0, 1; bne s0, s1, 1b; j 2b"""
STORING = "li s0, {}; 1: addi a0, a0, 1; {}; sw a1, (s0); addi a2, a2, 1; addi a3, a3, 1; j 1b"
ENDS = ["RAM", f"RAM + {RAM_SIZE}", "SCREEN", "SCREEN + SCREEN_SIZE", "FONT + FONT_SIZE"]
CORNERS = {
    f"{width} over {edge}": CREEPING.format(edge=edge, width=width)
    for edge in ENDS
    for width in "bhw"
} | {
    "into clean pages": """li s0, RAM + 0x1ffc; li s1, 0x1000
        1: sw s0, (s0); sw s0, 4(s0); add s0, s0, s1; li a0, 500
        2: addi a0, a0, -1; bnez a0, 2b; j 1b""",
    "raising an interrupt": STORING.format("MSIP", "srli a1, a0, 3"),
    "bringing the timer near": STORING.format("MTIMECMP", "andi a1, a0, 7; neg a1, a1"),
    "letting keys interrupt": STORING.format("KEY_STATUS", "srli a1, a0, 3"),
    "switching off": STORING.format("POWER", "li a1, 0x5555 - 900; add a1, a1, a0"),
    "a refused size": STORING.format("SCREEN_COLUMNS", "andi a1, a0, 127"),
    "filling the console": "li s0, UART; 1: .rept 60\nsb s0, (s0)\n.endr\nj 1b",
}


@pytest.mark.parametrize("name", CORNERS)
def test_corners_that_chance_seldom_finds(name, monkeypatch):
    def boot():
        return start(SKIPPING.format(CORNERS[name]), ram=RAM_SIZE, keys=events(random.Random(0)))

    machine = compare(boot, 1, monkeypatch, patches=False, longest=6000)
    assert machine.board._engine._compiled.translations.size > 0


# Whatever the noise does, the handler goes on with the next word, or else with the first.
AROUND_NOISE = """
    la t0, handler; csrw mtvec, t0; j noise
handler:
    csrr t6, mepc; addi t6, t6, 4; la t5, noise; sub t6, t6, t5; andi t6, t6, 0x3fc
    add t6, t6, t5; csrw mepc, t6; mret
noise: .space 1024
"""


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_noise_run_as_code(seed, monkeypatch):
    rng = random.Random(seed)
    entries = rng.choices(isa.BASE, k=256)
    words = [entry.bits | rng.getrandbits(32) & ~entry.mask for entry in entries]
    places = [RAM + rng.randrange(-64, RAM_SIZE + 64) for _ in range(32)]

    def boot():
        machine = start(AROUND_NOISE, ram=RAM_SIZE)
        machine.write_bytes("noise", struct.pack("<256I", *words))
        for register in range(1, 32):
            machine.regs[register] = places[register] & -4
        return machine

    assert compare(boot, seed, monkeypatch).instructions > 0
