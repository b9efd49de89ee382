import pytest

from tests.editors.lsp.client import RefusedError

PROGRAM = """\
.include "machine.inc"
.macro twice
.endm
.macro make name
\\name\\()_end: nop
.endm
helper: nop
main: j loop
loop: li a0, KEY_DATA
1:  make row
    j row_end
    j 1b
"""


def pointing(word):
    return PROGRAM.replace(word, f"‸{word}", 1)


def test_it_reaches_every_program_that_shares_the_file(editor, save):
    save("util.s", "draw: ret\n")
    save("week2/b.s", 'call draw # draw\n.include "../util.s"\n')
    save("unrelated.s", "draw: j draw\n")
    text = 'call ‸draw\n.string "draw"\n.include "util.s"\n'
    main = save("a.s", text.replace("‸", ""))
    assert editor.covered(main, editor.at("prepareRename", main, text)) == "draw"
    assert editor.edited(editor.at("rename", main, text, newName="paint")) == {
        "a.s": 'call paint\n.string "draw"\n.include "util.s"\n',
        "util.s": "paint: ret\n",
        "b.s": 'call paint # draw\n.include "../util.s"\n',
    }
    save("week2/b.s", 'paint: call draw\n.include "../util.s"\n')
    with pytest.raises(RefusedError, match=r"`paint` is already a label, on line 1 of b\.s"):
        editor.at("rename", main, text, newName="paint")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.s", ".macro old\nnop\n.endm\n‸old\n"),
        ("main.s", ".equ old, 4\nli a0, old‸+1\noops old\n"),
        ("lab.asm", ".eqv old t0\nli ‸old 4\n"),
        ("lab.asm", ".macro go (%to)\nj %to\n.end_macro\nold: go (‸old)\n"),
    ],
)
def test_kinds_of_names(editor, folder, name, text):
    edit = editor.at("rename", folder / name, text, newName="fresh")
    assert editor.edited(edit) == {name: text.replace("‸", "").replace("old", "fresh")}


@pytest.mark.parametrize(
    ("word", "new", "why"),
    [
        *[("loop", new, "cannot be a name") for new in ("", "2nd", "a b", "a\nnop", "a-b", ".")],
        ("loop", "x" * 201, "at most 200 characters"),
        ("loop", "T0", "already means a register"),
        ("loop", "add", "already means an instruction"),
        ("loop", "helper", "`helper` is already a label, on line 7 of main.s"),
        ("loop", "KEY_DATA", "already a constant, on line .* of lib/machine.inc"),
        ("twice", "MAKE", "already a macro"),
        ("main", "begin", "would change what the program does: it starts at `main`"),
        ("loop", "_start", "would change what the program does"),
    ],
)
def test_a_bad_name_is_refused(editor, folder, word, new, why):
    with pytest.raises(RefusedError, match=why):
        editor.at("rename", folder / "main.s", pointing(word), newName=new)


@pytest.mark.parametrize(
    ("word", "why"),
    [
        ("KEY_DATA", "it belongs to the library's lib/machine.inc"),
        ("row_end", "a macro builds"),
        ("1b", "numeric label"),
        ("a0", "only a label, a constant or a macro"),
    ],
)
@pytest.mark.parametrize("method", ["prepareRename", "rename"])
def test_what_cannot_be_renamed(editor, folder, method, word, why):
    with pytest.raises(RefusedError, match=why):
        editor.at(method, folder / "main.s", pointing(word), newName="fresh")


def test_the_label_that_tick32_toml_starts_at(editor, save):
    save("tick32.toml", 'start = "go"')
    with pytest.raises(RefusedError, match="would cause an error: cannot start at `go`"):
        editor.at("rename", save("main.s", ""), "nop\n‸go: nop\n", newName="run")


@pytest.mark.parametrize("middle", ["oops\n" * 600 + "{}", ".if 0\n{}\n.endif"], ids=len)
def test_a_use_in_a_file_that_was_not_read_is_not_left_behind(editor, save, middle):
    save("debug.s", "j top\n")
    text = "‸top: nop\n" + middle.format('.include "debug.s"')
    with pytest.raises(RefusedError, match=r"`top` is also in debug\.s"):
        editor.at("rename", save("main.s", ""), text, newName="start")
