"""Expressions: what they mean, what they refuse, and that GCC agrees on the arithmetic."""

import random
import re
import subprocess

import pytest

from host.debugger.engine.expression_terms import Assignable
from host.debugger.engine.expressions import assignment, parse
from tests.tools import require
from tick32 import Machine, assemble
from vm.base.errors import Tick32Error

ROM = assemble("""
        .equ WIDTH, 40
        .equ DOWN, -100000
_start:   wfi
again:  li a0, 1000
        li a7, 32
        ecall
last:   li a0, 9
        li a7, 93
        ecall
        .data
score:  .word -7
table:  .word 10, 20, 30
half:   .half 0x1234
flag:   .byte 0xff
other:  .byte 2
text:   .asciz "hello"
""")


@pytest.fixture
def machine():
    machine = Machine(ROM)
    machine.regs["a0"], machine.regs["a1"] = -1, ROM.symbols["text"]
    machine.csrs["mcause"] = 0x80000007
    machine.write_bytes(0xB8000 + 2 * (2 * 40 + 3), b"@\x1e")
    machine.press("k")
    machine.board.state.clock = 6_000_000_000
    return machine


def value(text, machine):
    return parse(text, machine.rom).value(machine)


TRUTHS = r"""
$a0 == -1; $a0 < 0; $a0 == 0xffffffff; a0 == $x10; (unsigned)$a0 > 5; !((unsigned)$a0 < 0)
$sp > 0x80001000; $sp > 0; $a1 > 0x80000000; $a1 == &text; $pc == _start; &_start == _start
$cycle > 5000000000; $cycle > 500 * CLOCK_HZ; $cycle < 700 * CLOCK_HZ; $mtime == $cycle
$mcause < 0; 0 > $mcause; $mcause >> 31 == 1; ($mcause & ~0x80000000) == 7; $mcause > 0
score == -7; *&score == score; table[2] == 30; *(&table + 4) == 20; *((int *)&table + 1) == 20
half == 0x1234; flag == 255; flag == -1; other == 2; flag[1] == 2; &table[2] - &table == 8
*(char *)$a1 == 'h'; ((char *)&text)[4] == 'o'; {short}&half == 0x1234; *(signed char *)&flag == -1
WIDTH == 40; DOWN == -100000; KEY_DATA == 0xffff0004; *KEY_DATA == 'k'; $mtimecmp == 0
screen[2][3] == '@'; screen[2][1 + 2].attr == 0x1e; screen[2][3].cell == 0x1e40
($mtimecmp - $cycle) / 2 == -3000000000
'\n' == 10; '\0' == 0; '\x41' == 'A'; '\'' == 39; '█' == 219; 010 == 8; 0b11 == 3; 1_000 == 1000
-7 / 2 == -3; -7 % 2 == -1; 1 || *0; !(0 && 1 / $zero); (0 ? *0 : 3) == 3; $a0 * $a0 == 1
"""


@pytest.mark.parametrize("text", re.split("[;\n]", TRUTHS.strip()))
def test_it_is_true_and_looking_changes_nothing(text, machine):
    before = machine.snapshot().state
    assert value(text, machine) == 1
    assert machine.snapshot().state == before


def test_a_symbol_wins_over_a_register_or_the_screen():
    machine = Machine(assemble("nop\n.data\ntime: .word 5\nscreen: .word 6, 7"))
    texts = ("time", "$time", "screen", "screen[1]", "screen[0][0]")
    assert [value(text, machine) for text in texts] == [5, 0, 6, 7, ord(" ")]


def test_places(machine):
    places = {
        "$fp": Assignable("s0"),
        "pc": Assignable("pc"),
        "$mie": Assignable("mie"),
        "(half)": Assignable(None, ROM.symbols["half"], 2),
        "table[1]": Assignable(None, ROM.symbols["table"] + 4, 4),
        "*(char *)$a1": Assignable(None, ROM.symbols["text"], 1),
        "screen[1][2]": Assignable(None, 0xB8000 + 84, 1),
        **dict.fromkeys(("$a0 + 1", "&score", "_start", "$cycle")),
    }
    assert {text: parse(text, ROM).place(machine) for text in places} == places


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "an expression is needed"),
        ("scroe", "did you mean `score`"),
        ("key_data", "did you mean `KEY_DATA`"),
        ("$mcuase", "did you mean `$mcause`"),
        ("$score", "without the `$`"),
        ("$a0 = 1", "use `==`"),
        ("$a0 and 1", "use `&&`"),
        ("4(sp)", "`*($sp + 4)`"),
        ("(1", "a `)` is missing"),
        ("1)", "closes nothing"),
        ("1 +", "missing after `+`"),
        ("1.5", "not a whole number"),
        ("'ab'", "not one character"),
        ('"a"', "single quotes"),
        ("&$a0", "has no address"),
        ("*0", "no memory or device at 0x00000000"),
        ("1 / $zero", "division by zero"),
        ("1 << 9999999999", "0 to 63"),
        ("9" * 5000, "64 bits"),
        ("(" * 100 + "1" + ")" * 100, "at most 64 deep"),
        ("$a0" + "+1" * 5000, "at most 300 parts"),
        ("screen[25][0]", "rows are 0 to 24"),
        ("screen[1]", "`screen[row][col]`"),
        ("__import__('os')", "no symbol"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_are_explained(text, message, machine):
    with pytest.raises(Tick32Error, match=re.escape(message)):
        value(text, machine)


def test_the_longest_expressions_work(machine):
    assert value("$a0" + "+$a0" * 149, machine) == -150
    assert value("(unsigned)$a0" + "/1+$a0*0u" * 49, machine) == 0xFFFFFFFF
    assert value("-" * 64 + "$a0", machine) == -1


def test_any_text_gives_a_number_or_an_error(machine):
    parts = "( ) [ ] { } * & - ~ ! + / % << >> < == && ? : = ' \\ 0 63 0xffffffff ² é int char"
    parts = [*parts.split(), "$a0", "$cycle", "score", "screen", ".attr", "(void *)", "$"]
    chance, numbers = random.Random(1), 0
    for _ in range(5000):
        text = " ".join(chance.choices(parts, k=chance.randint(1, 6)))
        try:
            numbers += isinstance(value(text, machine), int)
        except Tick32Error as error:
            assert str(error)
    assert numbers > 100


def test_gcc_agrees(machine):
    chance = random.Random(2)
    registers = {"a2": -5, "a3": 0x7FFFFFF0, "a4": 12345, "a5": -0x7654321}
    for name, number in registers.items():
        machine.regs[name] = number
    casts = ["", "", "-", "~", "!", "(unsigned)", "(char)", "(short)", "(long long)"]
    operators = [
        "+",
        "-",
        "*",
        "/",
        "%",
        "&",
        "|",
        "^",
        "<",
        "<=",
        ">",
        ">=",
        "==",
        "!=",
        "&&",
        "||",
        "<<",
        ">>",
    ]

    def operand(depth):
        inner = f"({chain(depth - 1)})" if depth else chance.choice(list(registers))
        return chance.choice(casts) + inner

    def chain(depth):
        text = operand(depth)
        for symbol in chance.choices(operators, k=chance.randint(0, 3)):
            if symbol in ("<<", ">>"):
                text = f"({text} {symbol} {chance.randrange(32)})"
            else:
                text += f" {symbol} {operand(depth)}"
        return text

    lines = [f"#define {name} ({number})" for name, number in registers.items()]
    for text in (chain(chance.randrange(3)) for _ in range(1000)):
        try:
            lines.append(f'_Static_assert(({text}) + 0ULL == {value(text, machine)}ULL, "");')
        except Tick32Error as error:
            assert "division by zero" in str(error)
    assert len(lines) > 700
    gcc = [require("riscv64-unknown-elf-gcc"), "-march=rv32im", "-mabi=ilp32", "-fwrapv", "-w"]
    command = [*gcc, "-fsyntax-only", "-xc", "-"]
    result = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("text", "afterwards"),
    [
        ("$a0 = $a0 + 5", "$a0 == 4"),
        ("score += 10", "score == 3"),
        ("flag = 1", "flag == 1 && other == 2"),
        ("$mie |= 0x80", "$mie == 0x80"),
        ("screen[0][1] = '#'", "*(short *)(SCREEN + 2) == 0x0723"),
        ("$mtimecmp = $cycle + 5", "$mtimecmp == 6000000005"),
        ("table[table[0] / 10] = $a0 == -1", "table[1] == 1"),
    ],
)
def test_an_assignment_is_worked_out_once(text, afterwards, machine):
    before = machine.snapshot()
    action = assignment(text, ROM, machine)
    assert not value(afterwards, machine)
    action(machine)
    action(machine)
    assert value(afterwards, machine)
    machine.restore(before)
    action(machine)
    assert value(afterwards, machine)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("$a0", "such as `set $a0 = 5`"),
        ("WIDTH = 3", "`WIDTH` is a value"),
        ("$zero = 1", "read-only"),
        ("$time = 1", "read-only"),
        ("$pc = _start + 2", "multiple of 4"),
        ("flag = 256", "8 bits"),
        ("*4 = 1", "no memory"),
    ],
)
def test_bad_assignments(text, message, machine):
    with pytest.raises(Tick32Error, match=re.escape(message)):
        assignment(text, ROM, machine)


def test_setting_pc_ends_either_kind_of_sleep():
    machine = Machine(ROM)
    for label in ("again", "last"):
        machine.run(cycles=100)
        assignment(f"$pc = {label}", ROM, machine)(machine)
    assert machine.run(cycles=100).exit_code == 9
    assert machine.board.services.naps == ()
