"""Selecting frames, ignoring hits, and the commands of a stop."""

import re

import pytest

from host.debugger.console.commands.table import TABLE
from tests.docs.pages import blocks_of
from tests.host.debugger.programs import CALLS, COUNTDOWN
from tests.host.samples import ROOT
from vm.base.errors import OptionError

NESTED = """\
_start: li s0, 1
        li a0, 10
        call outer
        li a7, 10
        ecall
outer:  addi sp, sp, -16
        sw ra, 0(sp)
        li s0, 2
        li a0, 20
        call inner
        lw ra, 0(sp)
        addi sp, sp, 16
        ret
inner:  li s0, 3
        li a0, 30
bottom: ret
"""
COUNTING = (
    "_start: li s0, 0\nloop: addi s0, s0, 1\n li t0, 1500\n bne s0, t0, loop\n li a7, 10\n ecall\n"
)

# Every beginning of these that only one of them has must go on meaning it.
WORDS = """step next stepi nexti finish continue until run-for run start reverse-step reverse-next
    reverse-stepi reverse-nexti reverse-finish reverse-continue goto break tbreak watch rwatch
    awatch catch condition delete clear disable enable print x set display undisplay list
    disassemble backtrace frame screen cycles press hold release type help source quit info"""
SUBJECTS = "breakpoints registers float interrupts pmp display sources watchpoints all-registers"


def beginnings(words):
    starts = {word[:n] for word in words for n in range(1, len(word) + 1)}
    owners = {start: [word for word in words if word.startswith(start)] for start in starts}
    return {start: found[0] for start, found in owners.items() if len(found) == 1}


def values(out, name):
    return [int(value) for value in re.findall(rf"(?m)^{re.escape(name)} = (\d+)", out)]


def test_released_abbreviations_keep_their_meaning():
    short = {"u": "until", "d": "delete", "f": "frame", "c": "continue", "i": "info", "r": "run"}
    for start, word in (beginnings(WORDS.split()) | short).items():
        assert TABLE.full_word(start) == word
    for start, subject in beginnings(SUBJECTS.split()).items():
        assert TABLE.find("i", start) == TABLE.find("info", subject)
    with pytest.raises(OptionError, match="could be"):
        TABLE.full_word("co")


def test_each_frame_has_its_own_registers_and_a_move_forgets_the_choice(vmdbg):
    look = "print $s0 * 100 + $a0"
    commands = ["up", look, "up", look, "down", look, "frame 0", look, "up 9", look, "rsi", look]
    out = vmdbg(NESTED, "break bottom", "run", *commands).out
    assert values(out, "$s0 * 100 + $a0") == [220, 110, 220, 330, 110, 320]
    assert "#1  outer at p.s:10\n" in out and "->  10 |" in out


def test_looking_at_a_frame_leaves_the_run_as_it_was(vmdbg):
    start, end = ["catch timer", "continue 2", "stepi 5"], ["continue", "cycles", "i r"]
    plain = vmdbg(COUNTDOWN, *start, *end).out
    looked = vmdbg(COUNTDOWN, *start, "up", "i r", "info frame", *end).out
    assert looked.endswith(plain[plain.rindex("\n3\n") :])
    assert "Stopped by a trap (timer interrupt), which went to on_timer." in looked


def test_the_selected_frame_counts_for_places_and_finish(vmdbg):
    start = ["tbreak bottom", "run", "up"]
    assert "    5 |" in (out := vmdbg(NESTED, *start, "list", "break", "break +1").out)
    assert "Breakpoint 2 in outer at p.s:10\nBreakpoint 3 in outer at p.s:11" in out
    assert "outer returned, with a0 = 30.\n_start at p.s:4" in vmdbg(NESTED, *start, "finish").out
    assert "Back at the call of outer." in vmdbg(NESTED, *start, "reverse-finish").out
    assert vmdbg(NESTED, *start, "info stack").out == vmdbg(NESTED, *start, "backtrace").out
    assert "On entry sp was 0x80100000, 16 bytes higher." in vmdbg(NESTED, *start, "i fr").out


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        (["down"], "this is the innermost frame"),
        (["up 2", "up"], "this is the outermost frame"),
        (["frame 3"], "there is no frame 3: the frames are 0 to 2"),
        (["up 2", "finish"], "this is the outermost frame"),
        (["up", "set $s0 = 1"], "`$s0` as frame 1 left it, which cannot be changed"),
        (["ignore 1"], "needs a count too"),
        (["ignore 7 1"], "there is no breakpoint number 7"),
        (["end"], "`end` goes on a line of its own"),
        (["commands", "print 1"], "`commands` has no `end`"),
        (["commands", "prnt 1", "end"], "did you mean `print`"),
        (["commands", "p nope", "c", "end", "run"], "in the commands of breakpoint 1: p nope"),
    ],
)
def test_mistakes(vmdbg, commands, message):
    result = vmdbg(NESTED, "break bottom", "run", *commands)
    assert result.status == 1 and message in result.err


def test_ignored_hits_count_once_in_either_direction(vmdbg):
    look = "print $s0"
    commands = ["break loop if $s0 % 2", "ignore 1 3", "i b", "run", look, "ignore 1 2", "rc", look]
    commands += ["ignore 1 2", "stepi 6", "i b", "continue", look]
    out = vmdbg(COUNTING, *commands).out
    assert values(out, "$s0") == [7, 1, 7]
    assert "It lets 3 more hits pass." in out and "y    8     loop" in out
    assert "went from 4 to 5" in vmdbg(COUNTING, "watch $s0", "ignore 1 4", "run").out


LIST = [
    "break loop",
    "commands",
    "  silent",
    "print $s0 # a comment",
    "continue",
    "print 99",
    "end",
]


def test_a_silent_list_that_continues_goes_deeper_than_recursion_could(vmdbg):
    result = vmdbg(COUNTING, *LIST, "run")
    assert values(result.out, "$s0") == list(range(1500)) and "99 = " not in result.out
    assert result.out.count("Breakpoint 1") == 1 and "exited" in result.out and result.err == ""


def test_the_manuals_list(vmdbg):
    blocks = blocks_of("debugger.md", (ROOT / "docs/reference/debugger.md").read_text("utf-8"))
    (shown,) = (block for block in blocks if "silent" in block.text)
    out = vmdbg(COUNTDOWN, *shown.text.splitlines()).out
    assert values(out, "seconds_left") == [4, 3, 2, 1, 0]


def test_a_list_from_a_file_or_one_option_is_the_same(vmdbg, tmp_path):
    source = COUNTING.replace("1500", "3")
    (tmp_path / "list.x").write_text("\r\n".join([*LIST, "run", "print 5"]))
    expected = vmdbg(source, *LIST, "run", "print 5")
    assert vmdbg(source, options=["-x", "list.x"]) == expected
    assert vmdbg(source, "\n".join(LIST), "run", "print 5") == expected
    (tmp_path / "list.x").write_text("break loop\ncommands\n")
    assert "list.x: error: `commands` has no `end`" in vmdbg(source, "source list.x", "p 1").err


def test_lists_nest_are_listed_and_can_be_emptied(vmdbg):
    inner = ["watch total", "commands", "print total", "continue", "end"]
    out = vmdbg(CALLS, "tbreak double", "commands", *inner, "continue", "end", "i b", "run").out
    assert values(out, "total") == [6, 4, 2] and "    > watch total\n" in out
    out = vmdbg(CALLS, "b double", "commands 1", "print $a0", "end", "commands", "end", "run").out
    assert values(out, "$a0") == []


def test_screen_shows_a_bitmap(vmdbg):
    source = ".data\npicture: .word 0xffffff, 0, 0, 0\n.text\nnop\n"
    for machine in ("tick32", "venus"):
        options = ["--machine", machine, "--bitmap", "2x2@picture"]
        heading, first, *rest = vmdbg(source, "screen", options=options).out.splitlines()
        assert (
            heading.startswith("The bitmap, 2 x 2 at ") and set(first) == {"@"} and rest[-1] == ""
        )


def test_a_line_number_at_reset_is_in_the_file_of_main(vmdbg):
    result = vmdbg("main: li a0, 1\nli a0, 2\nret\n", "break 2", "run", "print $a0")
    assert values(result.out, "$a0") == [1] and result.err == ""
