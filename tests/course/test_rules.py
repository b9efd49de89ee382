"""Rules for a call or a run, and the replay of a call."""

import pytest

from host.course.lab import LabError
from host.course.machine import CheckedMachine
from host.course.rules import referee
from host.scripts.reading import KeyScriptError, parse_keys
from tick32 import Machine, MachineFault, assemble

ENTER, LEAVE = "addi sp, sp, -16; sw ra, 0(sp)\n", "lw ra, 0(sp); addi sp, sp, 16; ret\n"
DOWN = f"f: beqz a0, 1f\n{ENTER}addi a0, a0, -1\ncall f\n{LEAVE}1: ret\n"
HELPER = "\ng: addi a0, a0, 1\nret\n"


def boot(text, **options):
    return CheckedMachine(assemble(f"_start: call f\nli a7, 10\necall\n{text}"), **options)


def breach(m, *arguments, **rules):
    with pytest.raises(AssertionError) as raised:
        m.call("f", *arguments, seconds=0.1, **rules)
    return " ".join(str(raised.value).split())


def replayed(m):
    assert m.why_no_replay() == ""
    again = Machine(m.rom, keys=parse_keys(m.replay()))
    return again, again.run(check=False)


@pytest.mark.parametrize(
    ("body", "words", "line"),
    [
        ("li s3, 0\nret", "but it changed s3", "ret"),
        ("fmv.w.x fs1, a0\nret", "but it changed fs1", "ret"),
        ("addi sp, sp, -8\nret", "sp ends 8 bytes lower", "ret"),
        ("call g\nret # mine", "`f` does not return to its caller", "ret # mine"),
        ("add a0, a0, t0\nret", "uses t0, but nothing has given it a value", "add a0, a0, t0"),
        ("mv a0, a1\nret", "uses a1, but nothing", "mv a0, a1"),
        (f"{ENTER}li t1, 1\ncall g\nmv a0, t1\n{LEAVE}", "t1, which the call of `g`", "mv a0, t1"),
        ("mv t1, t0\nadd a0, a0, t1\nret", "uses t1, but nothing", "add a0, a0, t1"),
        ("mv a1, sp\nsw t0, -4(a1)\nlw t1, -4(a1)\nneg a0, t1\nret", "uses t1", "neg a0, t1"),
        (f"{ENTER}li t1, 1\ncall g\nmv t2, t1\n{LEAVE}", "t1, which the call of `g`", "mv t2, t1"),
        (f"{ENTER}call g\nmv a0, sp\nsw t1, 4(a0)\n{LEAVE}", "t1, which the call", "sw t1, 4(a0)"),
        (f"{ENTER}li a1, 1\ncall g\nmv a0, a1\n{LEAVE}", "a1, which the call of `g`", "mv a0, a1"),
        (
            f"{ENTER}li t1, 1\ncall g\nsw t1, 4(sp)\nlw t2, 4(sp)\nmv a0, t2\n{LEAVE}",
            "t2, which the call of `g`",
            "mv a0, t2",
        ),
    ],
)
def test_a_broken_convention_is_told_and_replayed_up_to_its_line(body, words, line):
    m = boot(f"f: nop\n{body}{HELPER}")
    assert words in breach(m, 5, convention=["g"])
    again, _ = replayed(m)
    assert m.rom.locate(again.pc).text == line


@pytest.mark.parametrize(
    "body",
    [
        "mv t0, s0\nli s0, 6\nmv a0, s0\nmv s0, t0\nret",
        "xor t0, t0, t0\naddi a0, t0, 6\nret",
        "sw t0, -4(sp)\nli a0, 6\nlw t0, -4(sp)\nret",
        "mv t1, sp\nsw t0, -4(t1)\nli a0, 6\nlw t0, -4(t1)\nret",
        f"{ENTER}call g\ncall own\n{LEAVE}own: mv t1, t0\nli t0, 1\nmv t0, t1\nret",
        "tail g",
        f"{ENTER}li t1, 1\nsw t1, 4(sp)\ncall g\nlw t1, 4(sp)\nmul a0, a0, t1\n{LEAVE}",
        f"{ENTER}li t1, 1\ncall own\nadd a0, a0, t1\n{LEAVE}own: ret",
        f"{ENTER}li t1, 6\n1: beq a0, t1, 2f\naddi a0, a0, 1\njal 1b\n2: {LEAVE}",
        "li a0, 6\njalr ra",
    ],
)
def test_what_the_convention_allows(body):
    assert boot(f"f: {body}{HELPER}").call("f", 5, convention=["g"]) == 6


@pytest.mark.parametrize("name", ["gp", "tp"])
def test_a_changed_gp_or_tp_is_a_warning(name):
    told = []
    m = boot(
        f"f: mv t0, {name}\nli {name}, 3\nbeqz a0, 1f\nmv {name}, t0\n1: ret", warn=told.append
    )
    assert (m.call("f", 1, convention=True), told) == (1, [])
    assert m.call("f", 0, convention=True) == 0
    (warning,) = told
    assert f"changes {name}" in warning.message and warning.location.text == f"li {name}, 3"


def test_a_library_routine_may_change_scratch_registers_without_being_named():
    m = boot(f'f: {ENTER}li t6, 1\ncall random_word\nmv a0, t6\n{LEAVE}.include "random.inc"')
    assert "t6, which the call of `random_word`" in breach(m, convention=True)


def test_a_register_that_the_check_sets_is_an_argument():
    m = boot("f: mv a0, t3\nret")
    m.regs["t3"] = 9
    assert m.call("f", convention=True) == 9


def test_kept_registers_are_compared_after_a_call_too_long_to_follow(monkeypatch):
    monkeypatch.setattr(referee, "MOST_FOLLOWED", 50)
    m = boot("f: addi a0, a0, -1\nbnez a0, f\nli s1, 0\nret")
    assert "but it changed s1" in breach(m, 500, convention=True)


def test_a_run_is_held_to_the_convention_in_the_routines_named():
    with pytest.raises(AssertionError, match="but it changed s2"):
        boot("f: li s2, 1\nret").run(convention="f")
    assert boot("f: li s2, 1\nret").run(seconds=1, convention=True).reason == "exit"


def test_recursion_takes_calls_that_return():
    assert boot(DOWN).call("f", 3, recursion=4, convention=True) == 0
    assert (
        boot(f"f: tail down\n{DOWN.replace('f:', 'down:').replace('call f', 'call down')}").call(
            "f", 1, recursion=True
        )
        == 0
    )
    assert "should go 5 calls deep, but went 4" in breach(boot(DOWN), 3, recursion=5)
    for jump in ("j", "jal"):
        m = boot(f"f: mv t0, ra\n1: beqz a0, 2f\naddi a0, a0, -1\n{jump} 1b\n2: jr t0")
        assert "`f` must use recursion" in breach(m, 3, recursion=True)


def test_only_instructions_that_run_are_forbidden_or_required():
    text = "f: beqz a0, 1f\nremu a0, a0, a0\n1: ret"
    assert boot(text).call("f", 0, forbid=["div", "rem"]) == 0
    assert "`f` may not use `remu`" in breach(boot(text), 1, forbid=["div", "rem"])
    assert boot(text).call("f", 1, require=["rem", "beq"]) == 0
    assert "must use `rem`, but never did" in breach(boot(text), 0, require="rem")


def test_cycles_are_bounded_exactly():
    m = boot(DOWN)
    m.call("f", 3)
    assert boot(DOWN).call("f", 3, most_cycles=m.cycles) == 0
    assert f"but it took {m.cycles}" in breach(boot(DOWN), 3, most_cycles=m.cycles - 1)


def test_a_fault_is_told_in_its_own_words():
    with pytest.raises(MachineFault):
        boot("f: lw a0, 0(zero)").call("f", convention=True, recursion=True, require="mul")


@pytest.mark.parametrize(
    "rules", [{"forbid": ["li"]}, {"recursion": 1}, {"convention": 3}, {"most_cycle": 1}]
)
def test_a_wrong_rule_is_the_labs_mistake(rules):
    with pytest.raises(LabError, match=next(iter(rules))):
        boot(DOWN).call("f", 1, **rules)


def test_arrays_and_text_are_passed_by_address():
    m, numbers = boot("f: lbu t0, 1(a1)\nsw t0, 4(a0)\nlbu a0, 2(a1)\nret"), [-1, 0]
    assert (m.call("f", numbers, b"hi"), numbers) == (0, [-1, ord("i")])
    assert "wrote past the end of the 4 bytes that a0 points to" in breach(m, [1], b"hi")


@pytest.mark.parametrize("machine", ["tick32", "virt", "rars", "venus"])
def test_the_replay_of_a_call_has_what_earlier_calls_left(machine):
    text = "f: la t0, n\nlw t1, 0(t0)\nlw a0, 0(a0)\nadd a0, a0, t1\nsw a0, 0(t0)\nret\n"
    m = CheckedMachine(assemble(f"{text}.data\nn: .word 0", machine=machine))
    m.write_word("n", 100)
    assert (m.call("f", [20]), m.call("f", [3], convention=True)) == (120, 123)
    again, _ = replayed(m)
    assert (again.regs["a0"], m.rom.locate(again.pc).text) == (123, "ret")
    assert again.run(seconds=1)[:2] == ("exit", 0)


def test_the_replay_of_a_call_has_the_screen():
    m = boot("f: li t0, 0xb8000\nadd t0, t0, a0\nli t1, 'x'\nsb t1, 0(t0)\nret")
    m.call("f", 0)
    m.call("f", 4)
    assert replayed(m)[0].screen.text.startswith("x x")


def test_a_call_that_rests_on_the_clock_has_no_replay():
    m = boot("f: rdcycle a0\nret")
    m.call("f")
    m.call("f")
    assert m.why_no_replay() == "called `f` itself after other work"


@pytest.mark.parametrize("line", ["call f 1", "register q=1", "register a0", "memory 8 xyz"])
def test_wrong_lines_of_a_call(line):
    with pytest.raises(KeyScriptError, match=f"`{line.split()[0]}` takes"):
        parse_keys(line)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("sw ra, 8(sp)\nlw ra, 8(sp)", "stores above the 8 bytes of stack that `f` took"),
        ("lw s4, 4(sp)", "restores s4, but `f` never saved it there"),
    ],
)
def test_a_slip_in_a_frame_is_caught_even_if_the_values_are_right(body, words):
    m = boot(f"f: addi sp, sp, -8\n{body}\naddi sp, sp, 8\nret")
    m.regs["sp"] -= 16  # the caller's frame
    with pytest.raises(AssertionError, match=words):
        m.run(seconds=0.1, convention=["f"])


def test_a_result_may_go_to_the_callers_stack():
    text = f"f: {ENTER}call g\nlw a0, 4(sp)\n{LEAVE}g: sw a0, 4(sp)\nret"
    assert boot(text).call("f", 5, convention=["g"]) == 5


def test_recursion_can_be_asked_of_a_routine_by_name():
    m = boot(f"f: {ENTER}call h\n{LEAVE}{DOWN.replace('f:', 'h:').replace('call f', 'call h')}")
    assert m.call("f", 3, recursion=True) == m.call("f", 3, recursion=["h"]) == 0
    assert "`f` never called itself" in breach(m, 3, recursion=["f", "h"])
