"""C's variables at the prompt."""

import random
import re

import pytest

from host.debugger.engine import expressions, variables
from host.debugger.engine.session import Session
from tests.host.debugger.programs import CALLS, built_shapes
from tests.host.debugger.programs import shapes_line as line
from tests.host.debugger.test_c_against_gdb import first_visits
from tests.tools import slow_after
from tick32 import Machine, assemble
from vm.elf.reader import read_elf


def printed(out):
    return dict(re.findall(r"(?m)^(?!Watch|Break|\d+:)(\S[^|\n]*?) = (.*)$", out))


def test_members_elements_and_pointers(shapes, vmdbg):
    expected = {
        "p": "{x = -7, y = 9}",
        "f": "{ready = 1, level = -3, wide = 70000, hue = BLUE}",
        "f.level < 0": "1",
        "f.ready - 2": "-1",
        "a": "{7, 8, 9}",
        "a[f.ready + 1]": "9",
        "*(a + 1)": "8",
        "&a[2] - a": "2",
        "*word": "116 't'",
        "m.name": '"box"',
        "m.bytes[2]": "3",
        "ratio * 3": "4.5",
        "shade": "GREEN",
        "shade == GREEN": "1",
        "(enum colour)-1": "NONE",
        "head->next->at": "{x = 3, y = 4}",
        "(*head).at.y": "-2",
        "nodes[2].next": "0",
        "head->next == &nodes[1]": "1",
        "((node_t *)&nodes + 2)->value": "3",
        "sizeof(struct node) + sizeof a": "24",
        "grid": "{{1, 2, 3}, {4, 5, -6}}",
        "cursor[3]": "40",
        "total": "2.5",
        "calls": "4",
        "count": "116",
        "::count": "77",
        "*(::cursor + 1)": "20",
    }
    prints = [f"print {text}" for text in (*expected, "word", "/x p")]
    result = vmdbg(shapes(), f"break {line('kinds')}", "run", *prints, "x/s word", "x/2dw a")
    shown = printed(result.out)
    assert shown.pop("word").endswith(' "tick"') and shown.pop("p") == "{x = 0xfff9, y = 0x9}"
    assert shown | {"p": expected["p"]} == expected and f"p = {expected['p']}" in result.out
    assert "That is the local `count`. The global is `::count`." in result.out
    assert re.search(r':  "tick"\n.*: +7 +8\n$', result.out) and result.err == ""


def test_what_treats_a_global_as_a_label_means_what_it_does_without_types(shapes):
    session = next(first_visits(shapes(), ["bump"]))
    texts = """*(&table + 4); *(cursor + 4); table + 1; table == 10; !table; (&table)[2]; table[3];
        (char)table; *(char *)&table; *cursor; full == -1; count[0]; &nodes; nodes - 1;
        head - cursor; $a0; a0 + count; {int}&total; total & 1; &count + 1; *&table;
        table ? 1 : 2; *head + 1; bump"""
    for text in texts.split(";"):
        assert session.value(text) == expressions.parse(text, session.rom).value(session.machine), (
            text
        )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("print p.z", "`struct point` has no member `z`"),
        ("print letter.x", "`char` has no member `x`"),
        ("print p + 1", "`struct point` is not a number"),
        ("print p.", "a member's name must come after"),
        ("print &f.level", "a bit-field has no address"),
        ("print nodes[2].next->value", "no memory or device at 0x00000000"),
        ("print walked", "`kinds` sees no variable `walked` here"),
        ("print (struct nope *)0", "has no type `struct nope`"),
        ("set f.level = 16", "16 does not fit in 4 bits"),
        ("set a = 1", "`int [3]` cannot be set as a whole"),
        ("break use if letter", "`use` sees no variable `letter`"),
        ("info variables (", "is not a regular expression"),
    ],
)
def test_mistakes(shapes, vmdbg, command, message):
    assert message in vmdbg(shapes(), f"break {line('kinds')}", "run", command).err


@pytest.mark.parametrize("flags", ["-O0", "-O2 -fno-optimize-sibling-calls"])
def test_a_condition_holds_from_a_functions_first_instruction(shapes, vmdbg, flags):
    commands = ["break walk if depth == 2 && !q->next", "run", "print q->value", "up 2", "p depth"]
    assert printed(vmdbg(shapes(flags), *commands).out) == {"q->value": "3", "depth": "0"}


@pytest.mark.parametrize("flags", ["-O0", "-O2"])
def test_setting_a_parameter_changes_the_run(shapes, vmdbg, flags):
    out = vmdbg(shapes(flags), "break use", "run", "set value = -5", "finish").out
    assert "use returned, with a0 = -4" in out


def test_setting_parts_and_outer_frames(shapes, vmdbg):
    changes = ["f.level = -8", "shade = BLUE", "ratio *= 2", "a[2] += 1", "p = head->at"]
    sets = [f"set var {change}" for change in changes]
    out = vmdbg(
        shapes(), "break bump", "run", "up", *sets, "finish", "rsi", "info locals", "i args"
    ).out
    assert printed(out).items() >= {
        ("f.level", "-8"),
        ("shade", "BLUE"),
        ("ratio", "3.0"),
        ("a", "{7, 108, 10}"),
        ("p", "{x = 1, y = -2}"),
    }
    assert re.search(r"f = {ready = 1, level = \d, wide = 70000, hue = BLUE}", out)
    refused = vmdbg(shapes("-O2"), "break bump", "run", "up", "set count = 1", "print &count")
    assert "as frame 1 left it, which cannot be changed" in refused.err
    assert "so it has no address" in refused.err


@pytest.mark.parametrize("flags", ["-O0", "-O2"])
def test_a_watch_follows_a_local_both_ways_and_ends_with_its_call(shapes, vmdbg, flags):
    start = [
        "tbreak squares",
        "run",
        "tbreak use",
        "continue",
        "up",
        "watch sum if n == 4 && sum > 1",
    ]
    result = vmdbg(shapes(flags), *start, "c", "c", "rc", "c", "c", "c", "info breakpoints")
    news = re.findall(r"Watchpoint 3:? (?:sum )?(went.*?,|is about.*|is deleted)", result.out)
    assert news[:4] == [
        "went from 1 to 3,",
        "went from 3 to 8,",
        "is about to go from 3 to 8",
        "went from 3 to 8,",
    ]
    assert "is deleted" in news and "No breakpoints" in result.out


def test_a_watch_keeps_to_its_own_call_in_a_recursion(shapes, vmdbg):
    out = vmdbg(shapes(), "tbreak walk", "run", "watch below", "continue", "print depth").out
    assert "below went from 0 to 52" in out and out.endswith("depth = 0\n")


def test_a_watch_that_is_set_from_a_callee_sees_the_result_arrive(shapes, vmdbg):
    start = ["tbreak walk if depth == 1", "run", "up", "watch below"]
    out = vmdbg(shapes("-O1"), *start, "continue").out
    assert "below went from <optimized out> to 52, in walk" in out


def test_a_display_of_a_local_shows_only_in_its_function(shapes, vmdbg):
    commands = ["display count", f"break {line('kinds')}", "run", "display count", "step", "finish"]
    out = vmdbg(shapes(), *commands).out
    assert re.findall(r"(?m)^(\d): count = (\d+)", out) == [
        *[("1", "77"), ("1", "77"), ("2", "116")],
        *[("1", "77"), ("1", "77"), ("2", "116")],
    ]


@pytest.mark.parametrize("flags", ["-O0", "-O2"])
def test_the_interrupted_code_has_the_locals_that_it_had(shapes, vmdbg, flags):
    look = ["info locals", "info args", "info registers a4 a5 sp pc", "print 0"]
    commands = [f"break {line('handler')}", "run", "up", *look, "down", "reverse-finish", *look]
    above, before = re.findall(r"(?ms)^turns = .*?^0 = 0", vmdbg(shapes(flags), *commands).out)
    assert above == before and "seed = 1000" in above


def test_an_array_of_variable_length_and_inlined_code(shapes, vmdbg):
    out = vmdbg(shapes(), f"break {line('squared')}", "run", "print row", "print sizeof row").out
    assert printed(out) == {"row": "{0, 1, 4, 9}", "sizeof row": "16"}
    out = vmdbg(
        shapes("-O2"), "break use if value == 9", "ignore 1 1", "run", "up", "info args"
    ).out
    assert printed(out).keys() == {"half", "squares::n"} and printed(out)["squares::n"] == "4"


def test_each_variable_and_part_is_what_its_expression_gives(shapes):
    def check(variable, scope, depth):
        again = variables.evaluate(variable.expression, scope)
        if variable.elements:
            assert again.address == variable.address
        else:
            assert again.address == variable.address
            assert variable.value in (again.value, f"{again.value} {variable.value.split()[-1]}")
        children = variable.children()
        assert len(children) == variable.child_count
        return 1 + sum(check(child, scope, depth - 1) for child in children[:4] if depth)

    session = next(
        s for s in first_visits(shapes(), ["kinds"]) if s.rom.locate(s.machine.pc).line == 64
    )
    scope, plain = session.scope(), Session(Machine(assemble(CALLS))).scope()
    own = [*variables.arguments(scope), *variables.local_variables(scope)]
    assert [v.value for v in own if v.name == "count"] == ["2", "116"]
    assert sum(check(v, scope, 3) for v in (*own, *variables.c_globals(scope))) > 80
    labels = variables.data_labels(plain)
    assert [v.value for v in labels[:2]] == ["0", "{1, 2, 3, -4, 5, 6, 7, 8}"]
    assert labels[2].value == '"hi\\n"' and check(labels[2], plain, 1) == 5


def test_info_variables(shapes, vmdbg):
    rows = vmdbg(shapes(), "info variables ^(gr|head)").out.splitlines()
    assert [row[12:] for row in rows[1:]] == [
        "const char *greeting",
        "short int grid[2][3]",
        "node_t *head",
    ]
    assert re.fullmatch(
        r"p.s:\n0x\w{8}  int total\n0x\w{8}  int table\[8\]\n", vmdbg(CALLS, "i v ^t[oa]").out
    )
    assert "is not C that was compiled with -g" in vmdbg(CALLS, "info locals").err


def test_statics_of_one_name_belong_to_their_files(tmp_path, vmdbg):
    (tmp_path / "other.c").write_text("static short n = 2;\nint other(void) { return n; }\n")
    text = "static int n = 1;\nint other(void);\nint main(void) { return other() + n; }\n"
    elf = built_shapes(tmp_path, "-O0 other.c", text)
    out = vmdbg(elf, "break other", "run", "print n", "up", "print n").out
    assert re.findall(r"(?m)^n = (\d+)", out) == ["2", "1"]


@pytest.mark.parametrize("seed", slow_after(3, range(25)))
def test_damaged_tables_cost_only_the_variables(shapes, seed):
    from elftools.elf.elffile import ELFFile

    path, chance = shapes("-O2"), random.Random(seed)
    data = bytearray(path.read_bytes())
    with path.open("rb") as stream:
        name = chance.choice(["info", "info", "info", "abbrev", "loclists", "rnglists", "frame"])
        table = ELFFile(stream).get_section_by_name(f".debug_{name}")
    for _ in range(6):
        data[table["sh_offset"] + chance.randrange(min(table["sh_size"], 2500))] = chance.randrange(
            256
        )
    session = Session(Machine(read_elf(bytes(data), "a.elf")))
    for _ in session.forward(bound=200):
        pass
    for level in range(session.calls.depth + 1):
        scope = session.scope(level)
        for variable in (*variables.arguments(scope), *variables.local_variables(scope)):
            assert variable.value and variable.type_name is not None
    assert session.value("$cycle") >= 200
