"""The command, the Python call and the fixture; and what the corpus's short runs cannot show."""

import json
from pathlib import Path

import pytest

import tick32
from host.cli import vmcheck as command
from host.cli import vmdbg, vmrun
from host.scripts.reading import parse_keys
from tests.tools import words_of
from vm.base.errors import Tick32Error

EXIT = "li a7, 10\necall\n"
BURN = "li t5, 200000\n1: addi t5, t5, -1\nbnez t5, 1b\n"  # longer than the part always traced
TIMER_ON = """
    li t0, MTIMECMP
    li t1, 5000
    sw t1, 0(t0)
    la t0, handler
    csrw mtvec, t0
    li t0, MIE_TIMER
    csrs mie, t0
    csrsi mstatus, 8
"""
REARM = "li t0, MTIMECMP\nlw t1, 0(t0)\naddi t1, t1, 2000\nsw t1, 0(t0)\n"
FREE_HANDLER = f"handler:\n{REARM}mret\n"
FAULTY = "li t0, 0\nlw t1, 0(t0)\n"


def found(body, **options):
    """Each finding's kind, and the text of its line."""
    text = f'.include "machine.inc"\n_start:\n{body}'
    findings = tick32.check(tick32.assemble(text), **{"seconds": 0.2, **options})
    return [(f.kind, text.split("\n")[f.line - 1].strip()) for f in findings]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


@pytest.mark.parametrize(
    "body",
    [
        f"{TIMER_ON}spin: j spin\n{FREE_HANDLER}",
        f"{TIMER_ON}idle: wfi\nj idle\n{FREE_HANDLER}",
        "halt: wfi\nj halt\n",
        "wfi\n",
        f"{TIMER_ON}csrci mstatus, 8\ncsrw mie, zero\nhalt: wfi\nj halt\n{FREE_HANDLER}",
        f"li s0, 9000\nloop: addi s0, s0, -1\nbeqz s0, out\njal loop\nout: {EXIT}",
        f"call get\nmv a0, s1\n{EXIT}get: li s1, 5\nret\n",
        f"li s0, 0\ncall bump\nmv a0, s0\n{EXIT}bump: addi s0, s0, 1\nret\n",
        f"li s0, 1\ncall f\n{EXIT}f: li s0, 2\nret\n",
        f"sw a0, -4(sp)\nlw a0, -4(sp)\n{EXIT}",
        "li t0, KEY_HELD\nloop: lw t1, 0(t0)\nj loop\n",
    ],
    ids=[
        *("spin", "idle", "halt", "bare wfi", "shut down", "jal as goto", "result in s1"),
        *("global in s0", "nobody suffers", "below sp with no handler", "held keys only"),
    ],
)
def test_harmless_habits_are_silent(body):
    assert found(body) == []


def test_a_routine_that_outlasts_the_trace_is_still_checked():
    body = f"li s0, 1\ncall slow\nmv a0, s0\n{EXIT}slow: li s0, 2\n{BURN}ret\n"
    assert found(body) == [("calling-convention", "ret")]


def test_a_rare_path_in_a_handler_is_seen_late_in_the_run():
    rare = "addi t2, t2, 1\nli t0, 700\nbne t2, t0, 1f\nli s3, 9\n1: mret\n"
    body = f"li s3, 1\n{TIMER_ON}loop: add s4, s4, s3\nj loop\nhandler:\n{REARM}{rare}"
    assert found(body) == [("clobbered-register", "li s3, 9")]
    assert found(body, seconds=0.1) == []


def test_a_lost_return_address():
    assert found(f"call f\n{EXIT}f: call g\nret # f\ng: ret\n") == [
        ("calling-convention", "ret # f")
    ]


def test_a_cause_hides_the_fault_that_follows():
    body = f"la s0, _start\n{TIMER_ON}loop: lw a0, 0(s0)\nj loop\nhandler: li s0, 0\n{REARM}mret\n"
    assert found(body) == [("clobbered-register", "handler: li s0, 0")]


def test_an_exception_that_the_handler_hides_is_a_fault():
    body = f"{TIMER_ON}lw a0, 0(zero)\n{EXIT}{FREE_HANDLER}"
    assert found(body) == [("fault", "lw a0, 0(zero)")]


def test_a_handler_with_no_mret():
    body = f"{TIMER_ON}spin: j spin\nhandler:\n{REARM}"
    assert found(body) == [("wrong-return", "sw t1, 0(t0)")]


def test_a_critical_section_that_is_never_left():
    wait = "wait: lw a0, flag\nbeqz a0, wait\n"
    body = f"{TIMER_ON}wfi\ncsrci mstatus, 8\n{wait}{EXIT}{FREE_HANDLER}.data\nflag: .word 0\n"
    assert found(body) == [("never-enabled", "wait: lw a0, flag")]


@pytest.mark.parametrize(
    ("comment", "count"),
    [("ignore fault", 0), ("ignore overrun, fault: on purpose", 0), ("ignore overrun", 1)],
)
def test_a_comment_silences_only_the_kinds_it_names(comment, count):
    assert len(found(f"lw t1, 0(zero)  # vmcheck: {comment}\n")) == count


def test_trial_keys_come_only_when_none_are_given():
    body = f"li t0, KEY_DATA\nwait: lw t1, 0(t0)\nbeqz t1, wait\n{FAULTY}"
    assert found(body) == [("fault", "lw t1, 0(t0)")]
    assert found(body, keys=parse_keys("")) == []


@pytest.mark.parametrize("seconds", [0, -1, float("inf"), float("nan"), "5"])
def test_a_bad_length_is_refused(seconds):
    with pytest.raises(Tick32Error, match="seconds"):
        found(EXIT, seconds=seconds)


def test_exit_codes_and_json(tmp_path, capsys):
    (tmp_path / "good.s").write_text(EXIT)
    (tmp_path / "bad.s").write_text(FAULTY)
    assert command.main(["good.s"]) == 0
    assert "no findings" in capsys.readouterr().out
    assert command.main(["missing.s"]) == command.main(["good.s", "--for", "0s"]) == 2
    assert command.main(["bad.s", "--json", "--witness-dir", "seen"]) == 1
    (finding,) = json.loads(capsys.readouterr().out)["findings"]
    assert list(finding) == ["kind", "file", "line", "cycle", "message", "witness"]
    assert (finding["kind"], finding["file"], finding["line"]) == ("fault", "bad.s", 2)
    assert (tmp_path / finding["witness"]).parent == tmp_path / "seen"


def test_the_printed_commands_show_the_bug_with_its_input(tmp_path, capsys, monkeypatch):
    (tmp_path / "reads.s").write_text("li a7, 5\necall\nlw t0, OFFSET(a0)\n")
    (tmp_path / "input").write_text("64\n")
    with open("input") as given, monkeypatch.context() as patch:
        patch.setattr("host.base.console.STDIN", given.fileno())
        assert command.main(["reads.s", "-D", "OFFSET=4"]) == 1
    rows = capsys.readouterr().out.replace("see it:", "").splitlines()
    run, debug = (words_of(row)[1:] for row in rows if "--keys" in row)
    assert vmrun.main([*run, "--headless"]) == 125
    assert "0x00000044" in capsys.readouterr().err
    assert vmdbg.main([*debug, "--batch"]) == 0
    assert "OFFSET(a0)" in capsys.readouterr().out


@pytest.mark.parametrize("program", ["torn-access/clock_high_then_low.s", "lost-update/counter.s"])
def test_the_printed_command_shows_the_wrong_result_even_minutes_on(program):
    (finding,) = tick32.check(Path(__file__).parent / "corpus" / program, seconds=0.01)
    run = words_of(str(finding).partition("see it: vmrun")[2].splitlines()[0])
    assert vmrun.main(run) == 1


def test_the_fixture_fails_with_the_report(vmcheck):
    vmcheck(tick32.assemble(EXIT), seed=3, limit=1)
    with pytest.raises(pytest.fail.Exception, match=r"deadline_not_moved\.s:\d+: unacknowledged"):
        vmcheck("corpus/unacknowledged/deadline_not_moved.s", include="corpus", seconds=0.01)
