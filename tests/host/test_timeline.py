"""Timelines, profiles and traces, against programs whose cycles can be counted from the table."""

import json
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import roms
from host.display.interface import Control, Key
from host.timeline import history, lanes
from host.timeline.history import Timeline
from host.timeline.profile import Profile

# Asleep from cycle 13. Each deadline is 1000 after the last; the handler takes 2 + 1 + 2 + 2.
TICKS = """\
_start: la t0, handler
        csrw mtvec, t0
        li s0, 0x02004000
        li t0, 1000
        sw t0, 0(s0)
        li t0, 0x80
        csrs mie, t0
        csrsi mstatus, 8
        nop
        nop
rest:   wfi
        j rest
handler:
        lw t0, 0(s0)
        addi t0, t0, 1000
        sw t0, 0(s0)
        mret
"""
# The timer's handler lets the keyboard's in while it counts down from 50.
NESTED = """\
_start: la t0, vectors + 1
        csrw mtvec, t0
        li s0, 0x02004000
        li s1, 0xFFFF0000
        li t0, 2
        sw t0, 0(s1)
        li t0, 1000
        sw t0, 0(s0)
        li t0, 0x880
        csrs mie, t0
        csrsi mstatus, 8
rest:   wfi
        j rest
vectors:
        .space 28
        j tick
        .space 12
        j key
tick:   lw t0, 0(s0)
        addi t0, t0, 1000
        sw t0, 0(s0)
        csrr s2, mepc
        csrrsi s3, mstatus, 8
        li t1, 50
count:  addi t1, t1, -1
        bnez t1, count
        csrw mstatus, s3
        csrw mepc, s2
        mret
key:    lw t2, 4(s1)
        mret
"""
TASKS = TICKS.replace("rest:   wfi", "la s1, second\naddi s2, sp, -256\nrest:").replace(
    "mret", "csrrw s1, mepc, s1\nmv t0, sp\nmv sp, s2\nmv s2, t0\nmret\nsecond: j second"
)
CALLS = """\
_start: li s0, 3
again:  jal square
        addi s0, s0, -1
        bnez s0, again
        li a7, 1
        ecall
        li a7, 10
        ecall
square: mul a0, s0, s0
        ret
"""
# On virt. The handler takes one byte in 2 + 2 + 2 + 2.
SERIAL = """\
.include "virt.inc"
_start: la t0, handler
        csrw mtvec, t0
        li s0, UART
        li s1, PLIC_CLAIM
        li t0, PLIC
        li t1, 1
        sw t1, 40(t0)
        li t0, PLIC_ENABLE
        li t1, 1 << 10
        sw t1, 0(t0)
        li t0, MIE_EXTERNAL
        csrs mie, t0
        csrsi mstatus, 8
        li t0, UART_IER_RECEIVE
        sb t0, UART_IER(s0)
rest:   wfi
        j rest
handler:
        lw t0, 0(s1)
        lbu t1, UART_DATA(s0)
        sw t0, 0(s1)
        mret
"""
EXTENDED = """\
_start: c.li a0, 3
        fcvt.d.w fa0, a0
        c.addi16sp sp, -16
        c.jal half
        c.fsdsp fa0, 0(sp)
        amoadd.w a1, a0, (sp)
        li a7, 10
        ecall
half:   c.li a0, 2
        fcvt.d.w ft0, a0
        fdiv.d fa0, fa0, ft0
        c.jr ra
"""


def rows(report, table):
    return [re.split(r"\s+", row.strip()) for row in report.split("\n\n")[table].splitlines()[1:]]


def total(report, table=1):
    return sum(int(row[0].replace(",", "")) for row in rows(report, table))


def slices(name):
    events = json.loads(Path("t.json").read_text())["traceEvents"]
    found = [e for e in events if e["name"] == name and e["ph"] == "X"]
    assert all(e["ts"] == e["args"]["cycle"] / 10 for e in found)
    return [(e["args"]["cycle"], e["args"]["cycles"]) for e in found]


def marks():
    events = json.loads(Path("t.json").read_text())["traceEvents"]
    return sorted((e["args"]["cycle"], e["name"]) for e in events if e["ph"] == "i")


def test_cycles_by_routine_and_by_line(vmrun):
    status, out, err = vmrun("--headless --profile", CALLS)
    assert (status, out) == (0, "1")
    assert "36 cycles" in err
    assert rows(err, 1) == [["21", "58.3%", "_start"], ["15", "41.7%", "3", "square"]]
    assert rows(err, 2)[0][:4] == ["9", "25.0%", "3", "p.s:9"]
    assert rows(err, 2)[1][:4] == ["7", "19.4%", "3", "p.s:4"]
    assert total(err, 2) == 36


def test_a_timer_that_wakes_the_cpu(vmrun):
    err = vmrun("--headless --for 350us --profile --timeline t.json", TICKS).err
    assert rows(err, 3) == [["timer", "3", "3", "3.0", "3", "7", "7.0", "7"]]
    assert total(err) == 3500
    assert slices("timer") == [(1000, 10), (2000, 10), (3000, 10)]
    assert slices("latency") == [(1000, 3), (2000, 3), (3000, 3)]
    assert slices("sleep") == [(13, 987), (1013, 987), (2013, 987), (3013, 487)]
    assert marks() == [(1000, "deadline"), (2000, "deadline"), (3000, "deadline")]


def test_latency_includes_the_instruction_under_way(vmrun):
    # A round is 40 cycles from cycle 12, so the `div` from 972 ends at 1010.
    vmrun("--headless --for 150us --timeline t.json", TICKS.replace("wfi", "div t1, s0, s0"))
    assert slices("latency") == [(1000, 13)]


def test_a_nested_handler_is_not_counted_in_the_outer_one(vmrun):
    keys = "1050cycles press a\n1500cycles press b\n1500cycles press c"
    err = vmrun("--headless --for 190us --profile --timeline t.json", NESTED, keys).err
    timer, keyboard = rows(err, 3)
    assert timer == ["timer", "1", "3", "3.0", "3", "212", "212.0", "212"]
    assert keyboard == ["keyboard", "3", "3", "6.0", "12", "6", "6.0", "6"]  # c waits for b
    assert slices("timer") == [(1000, 50), (1059, 165)]
    assert {"tick", "key"} <= {row[-1] for row in rows(err, 1)}


def test_a_software_interrupt_and_an_ecall(vmrun):
    source = """
        la t0, handler
        csrw mtvec, t0
        li s0, 0x02000000
        csrwi mie, 8
        li t0, 1
        sw t0, 0(s0)
        nop
        csrsi mstatus, 8
        li a7, 999
        ecall
handler: sw zero, 0(s0)
        mret
    """
    software, ecall = rows(vmrun("--headless --for 25cycles --profile", source).err, 3)
    assert software == ["software", "1", "5", "5.0", "5", "4", "4.0", "4"]
    assert ecall == ["ecall", "1", "-", "-", "-", "4", "4.0", "4"]


def test_each_task_has_a_lane(vmrun):
    err = vmrun("--headless --for 450us --timeline t.json --profile", TASKS).err
    assert [start // 1000 for start, _ in slices("main")] == [0, 2, 4]
    assert [start // 1000 for start, _ in slices("task 2")] == [1, 3]
    assert "second" in {row[-1] for row in rows(err, 1)}


def test_user_mode_has_a_lane_and_a_colour_of_its_own(vmrun):
    source = (Path(roms.__file__).parent / "examples" / "virt" / "sandbox.s").read_text("utf-8")
    err = vmrun("--machine virt --timeline t.json --profile", source).err
    assert [row[:-6] for row in rows(err, 3)] == [["system", "call", "1"], ["exception", "3"]]
    assert [cycles for _, cycles in slices("user")] == [1, 1]  # all else that it tries traps
    vmrun("--machine virt --timeline t.svg", source)
    colours, lane = {}, None
    for part in ElementTree.parse("t.svg").getroot():
        lane = part.text or lane
        if part.get("height") == "24" and not part.get("fill-opacity"):
            colours.setdefault(lane, part.get("fill"))
    assert len({colours[name] for name in ("main", "user", "system call", "exception")}) == 4


def test_each_byte_of_a_key_waits_from_when_it_was_typed(vmrun):
    keys = "100us press a\n200us press up"
    err = vmrun("--machine virt --for 300us --timeline t.json --profile", SERIAL, keys).err
    assert marks() == [(1000, "a"), (2000, "up")]
    assert slices("external") == [(1000, 11), (2000, 33)]
    assert rows(err, 3) == [["external", "4", "3", "11.2", "25", "8", "8.0", "8"]]


def test_input_asks_as_soon_as_the_uart_has_room(vmrun):
    vmrun("--machine virt --for 100us --timeline t.json", SERIAL, 'input "ab"')
    (start, _), *_ = slices("external")
    assert marks() == [(0, "input"), (start + 3 + 2 + 2, "input")]


def test_the_uart_asks_from_the_end_of_the_store_that_lets_it_tell_of_sending(vmrun):
    source = SERIAL.replace("IER_RECEIVE", "IER_TRANSMIT").replace("UART_DATA", "UART_IIR")
    err = vmrun("--machine virt --for 100us --timeline t.json --profile", source).err
    assert marks() == [(slices("external")[0][0], "sent")]
    assert rows(err, 3)[0][:3] == ["external", "1", "3"]


def test_floats_atomics_and_compressed_code_in_a_trace_and_a_profile(vmrun):
    _, out, err = vmrun("--headless --trace - --profile", EXTENDED)
    lines = [" ".join(line.split()).partition(" p.s")[0] for line in out.splitlines()]
    assert lines[7:11] == [
        "11 8000001e fdiv.d fa0, fa0, ft0 fa0=1.5",
        "41 80000022 c.jr ra",
        "43 8000000a c.fsdsp fa0, 0(sp) [0x800ffff0]=1.5",
        "46 8000000c amoadd.w a1, a0, (sp) a1=0x00000000 [0x800ffff0]=0x00000002",
    ]
    assert rows(err, 1)[0] == ["36", "69.2%", "1", "half"]


def test_keys_that_nobody_takes_are_marked(vmrun):
    vmrun("--headless --for 200us --timeline t.json", "x: j x", "100us press a\n" * 17)
    assert marks() == [(1000, "a")] * 16 + [(1000, "a (dropped)")]
    assert slices("main") == [(0, 2000)]


@pytest.mark.parametrize(
    ("source", "options"),
    [(None, "snake.rom"), (NESTED, ""), ("nop\nlw a0, 0(zero)", ""), (".word 0", ""), ("wfi", "")],
)
def test_watching_changes_nothing_and_misses_no_cycle(vmrun, source, options):
    options += " --headless --for 30ms --report - --record - --screenshot -"
    keys = "1ms press space\n2ms stall 1ms\n20ms press up"
    plain = vmrun(options, source, keys)
    watched = vmrun(f"{options} --profile --timeline t.svg --trace t.txt", source, keys)
    assert watched[:2] == plain[:2]
    profile = watched.err.removeprefix(plain.err)
    assert total(profile) == int(re.search(r'"cycles": (\d+)', plain.out)[1])
    ElementTree.parse("t.svg")


def test_a_short_run_shows_its_latency_and_a_long_one_a_close_up(vmrun):
    for length, close_up in (("150us", True), ("2ms", True), ("5us", False)):
        picture = vmrun(f"--headless --for {length} --timeline -", TICKS).out
        texts = list(ElementTree.fromstring(picture).itertext())
        assert ("latency 3" in texts) == ("7 cycles" in texts) == close_up


def test_a_crowded_run_stays_small_and_exact(vmrun, monkeypatch):
    monkeypatch.setattr(history, "MAX_DETAIL", 100)
    source = TICKS.replace("1000", "100")
    err = vmrun("--headless --for 1000050cycles --timeline t.svg --profile", source).err
    assert rows(err, 3)[0][:2] == ["timer", "10,000"]
    assert total(err) == 1_000_050
    assert Path("t.svg").stat().st_size < 100_000
    assert "holds only the first" in vmrun("--headless --for 0.1s --timeline t.json", source).err


def test_tally_agrees_with_counting_each_cycle():
    dice = np.random.default_rng(1)
    owners, lengths = dice.integers(0, lanes.LANE_COUNT, 300), dice.integers(1, 40, 300)
    ends = np.cumsum(lengths)
    spans = list(map(lanes.Stay, owners, ends - lengths, ends))
    busy, _ = lanes.tally(lanes.Stretch(spans), 100, 7, 500)
    by_cycle = np.repeat(owners, lengths)[100:3600].reshape(500, 7)
    assert all((busy[n] == (by_cycle == n).sum(axis=1)).all() for n in range(lanes.LANE_COUNT))


def test_the_trace(vmrun):
    out = vmrun("--headless --for 1011cycles --trace -", TICKS, "500cycles press a").out
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert lines[-9:-4] == [
        "13 -- idle for 487 cycles",
        "500 -- press a",
        "500 -- idle for 500 cycles",
        "1000 -- trap: timer, from 0x80000030 (p.s:12) to handler",
        "1003 80000034 lw t0, 0(s0) t0=0x000003e8 p.s:14 lw t0, 0(s0)",
    ]
    assert lines[-3].startswith("1006 8000003c sw t0, 0(s0) [0x02004000]=0x000007d0 p.s:16")


def test_what_is_printed_follows_its_instruction_on_a_line_of_its_own(vmrun):
    lines = vmrun("--headless --trace -", CALLS).out.splitlines()
    assert "ecall" in lines[lines.index("1") - 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--timeline t.png", "end the name with .svg"),
        ("--trace p.s", "would overwrite the program"),
        ("--timeline no/t.svg", "there is no folder"),
        ("--trace old.txt --set nothing=1", "no symbol"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_keeps_the_files(vmrun, options, message):
    Path("old.txt").write_text("old")
    status, _, err = vmrun(f"--headless {options}", CALLS)
    assert (status, message in err, Path("old.txt").read_text()) == (2, True, "old")


def test_ctrl_c_in_the_middle_of_a_batch_loses_nothing(vmrun, monkeypatch):
    add_notes, presses = Profile.add_notes, [signal.SIGINT]

    def interrupted(*arguments):
        if presses:
            signal.raise_signal(presses.pop())
        add_notes(*arguments)

    monkeypatch.setattr(Profile, "add_notes", interrupted)
    status, out, err = vmrun("--headless --profile --report -", "x: j x")
    assert status == 130
    assert total(err[err.index("Profile") :]) == json.loads(out)["cycles"] > 0


def test_live_keys_count_and_a_reset_starts_over(stage):
    watched, key = Timeline(), Key("press", 97)
    cues = (0.01, key), (0.03, Control.RESET), (0.07, key), (0.12, Control.CLOSE)
    machine = stage.run(NESTED.replace("0x880", "0x800"), *cues, listeners=(watched,))
    watched.finish()
    assert watched.latencies[lanes.KEYBOARD] == lanes.Spread(1, 3, 3, 3)
    assert watched.cycles_in(lanes.SLEEP) == machine.idle_cycles
    assert watched.columns[0].sum() == machine.cycles


@pytest.mark.parametrize("presses", [1, 2])
def test_the_machine_is_watched_only_while_the_strip_is_up(stage, presses):
    cues = [(0.1, Control.TIMELINE), (0.5, Control.TIMELINE)][:presses]
    source = NESTED.replace("0x880", "0x800")
    machine = stage.run(source, cues[0], (0.3, Key("press", 97)), *cues[1:], (0.7, Control.CLOSE))
    strips = [status.strip for _, status in stage.shown]
    assert strips[0] is None
    assert (strips[-1] is None) == (machine.board.observation is None) == (presses == 2)
    assert [strip for strip in strips if strip][-1].colours.count(15) == 1  # the key's white dot


def test_the_strip_never_waits_for_a_core(stage, monkeypatch):
    prepared = []
    monkeypatch.setattr(
        "vm.engine.prepare", lambda *call: prepared.append((call[0], stage.shown[:]))
    )
    stage.run(NESTED.replace("0x880", "0x800"), (0.1, Control.TIMELINE), (0.5, Control.CLOSE))
    assert prepared == [(False, []), (True, [])]  # both, before the first picture
    assert stage.shown[-1][1].strip
    assert not any(status.banner for _, status in stage.shown)


def test_perfetto_reads_every_time_exactly(vmrun):
    storm = "la t0, h; csrw mtvec, t0; li t0, 0x80; csrw mie, t0; csrsi mstatus, 8; h: nop; mret"
    vmrun("--headless --for 1ms --timeline t.json", storm)
    slices = [e for e in json.loads(Path("t.json").read_text())["traceEvents"] if e["ph"] == "X"]
    ends = {}
    for event in slices:  # it cuts each number down to whole nanoseconds
        start, length = int(event["ts"] * 1000), int(event["dur"] * 1000)
        assert start == event["args"]["cycle"] * 100 >= ends.get(event["tid"], 0)
        assert length % 100 == 0
        ends[event["tid"]] = start + length
    assert len(slices) > 1000
