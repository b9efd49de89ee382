"""Hover, completion, definition, references, symbols and cycles."""

import pytest

from host.editors.lsp.markdown import as_markdown
from host.language.hover import Hover
from tests.editors.lsp.client import Client, lines

EVERY_PLACE = {"context": {"includeDeclaration": True}}
AWKWARD = "/* é€😀\f\u2028\x85\t*/"


def check_positions(editor, folder, end):
    part = folder / "part.s"
    part.write_bytes(f"\ufeff{AWKWARD} j größe{end}".encode())
    rows = [f"\ufeff{AWKWARD} größe: nop", f"{AWKWARD} j ‸größe", '.include "part.s"', ""]
    main, text = folder / "main.s", end.join(rows)
    assert editor.covered(main, editor.at("hover", main, text)["range"]) == "größe"
    places = editor.at("references", main, text, **EVERY_PLACE)
    assert [editor.covered(it["uri"], it["range"]) for it in places] == ["größe"] * 3
    assert editor.edited(editor.at("rename", main, text, newName="size")) == {
        "main.s": text.replace("‸", "").replace("größe", "size"),
        "part.s": f"{AWKWARD} j size{end}",
    }
    first_line = f"\ufeff{AWKWARD} j ‸b; b: mov a0, a1"
    assert editor.covered(main, editor.at("definition", main, first_line)["range"]) == "b"
    (problem,) = editor.type(main, first_line.replace("‸", ""))
    assert editor.covered(main, problem["range"]) == "mov"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_positions_in_utf_16(editor, folder, end):
    check_positions(editor, folder, end)


@pytest.mark.parametrize("encoding", ["utf-8", pytest.param("utf-32", marks=pytest.mark.slow)])
def test_positions_in_the_other_encodings(folder, encoding):
    with Client() as client:
        assert client.initialize(folder, encoding).encoding == encoding
        check_positions(client, folder, "\r\n")


def test_a_change_to_a_range(editor, folder):
    editor.type(main := folder / "main.s", "# \f\u2028\r\n/*😀*/ mov a0, a1\r\n")
    span = {"start": {"line": 1, "character": 8}, "end": {"line": 1, "character": 9}}
    document, changes = {"uri": main.as_uri(), "version": 10**6}, [{"range": span, "text": ""}]
    editor.tell("textDocument/didChange", textDocument=document, contentChanges=changes)
    assert editor.until(main, lambda found: not found) == []


def test_hover_has_the_meaning_the_expansion_and_the_encoding(editor, folder):
    words = editor.at("hover", folder / "main.s", "li‸ a0, 100000\n")["contents"]["value"]
    assert words.startswith("```tick32\nli rd, imm\n```\n\nPuts the number `imm` in `rd`.")
    assert "80000000  00018537  lui a0, 0x18       1 cycle\n" in words
    assert "00000000000000011000  01010  0110111" in words


@pytest.mark.parametrize(
    ("comment", "shown"),
    [
        ("![x](command:a) <b>", r"!\[x\](command:a) \<b>"),
        ("> a * b < c & d &lt;", r"\> a * b < c & d \&lt;"),
        ("*a* _b_ two_words `*c*`", r"\*a\* \_b\_ two_words `*c*`"),
        ("`a``<i>` `", r"\`a\`\`\<i>` `"),
        ("\\`<i>`", "\\\\`<i>`"),
        ("# big", r"\# big"),
        ("1. first", r"1\. first"),
    ],
)
def test_a_comment_stays_text_in_a_hover(comment, shown):
    assert as_markdown(Hover(1, 1, "```", (comment,))) == f"````tick32\n```\n````\n\n{shown}"


def test_completion_replaces_the_word_with_its_dot(editor, folder):
    main = folder / "main.s"
    items = {item["label"]: item for item in editor.at("completion", main, "nop\n  .wo‸")}
    assert editor.covered(main, items[".word"]["textEdit"]["range"]) == ".wo"
    items = editor.at("completion", main, "# Waits.\nloop: nop\n  j lo‸\n")
    assert [(item["label"], item["documentation"]) for item in items] == [("loop", "Waits.")]
    assert editor.at("completion", main, "nop # a‸") == []


def test_definition_leads_into_the_library_and_on_from_there(editor, folder):
    found = editor.at("definition", folder / "main.s", '.include "machine.inc"\nli a0, ‸KEY_DATA')
    assert editor.covered(found["uri"], found["range"]) == "KEY_DATA"
    editor.put(found["uri"], editor.text_of(found["uri"]))
    uses = editor.about("references", found["uri"], position=found["range"]["start"], **EVERY_PLACE)
    assert (folder / "main.s").as_uri() in [use["uri"] for use in uses]


def test_ones_own_lib_folder_is_not_the_library(editor, save):
    own = save("lib/machine.inc", "mine: nop\n")
    text = '.include "machine.inc"\n.include "lib/machine.inc"\nj ‸mine\n'
    assert editor.at("definition", save("main.s", ""), text)["uri"] == own.as_uri()


def test_references_with_and_without_the_definition(editor, folder):
    text = "top: j top\n.if 0\nj ‸top\n.endif\n# top\n"
    for is_included, wanted in ((True, [0, 0, 2]), (False, [0, 2])):
        context = {"includeDeclaration": is_included}
        found = editor.at("references", folder / "main.s", text, context=context)
        assert [it["range"]["start"]["line"] for it in found] == wanted


def test_symbols_of_a_document_and_of_the_workspace(editor, save):
    save("week2/other.s", '.include "machine.inc"\ndraw_score: nop\n')
    text = ".equ SIZE, 4\n.macro go\n.endm\nmain: nop\n1: nop\n.data\nscore: .word 0\n"
    editor.put(main := save("main.s", ""), text)
    found = [(it["name"], it["kind"]) for it in editor.about("documentSymbol", main)]
    assert found == [("SIZE", 14), ("go", 6), ("main", 12), ("score", 13)]
    found = [it["location"] for it in editor.ask("workspace/symbol", query="SCre")]
    assert [editor.covered(it["uri"], it["range"]) for it in found] == ["score", "draw_score"]


def test_cycles_are_hints_at_the_ends_of_the_lines_in_view(editor, folder):
    editor.put(main := folder / "main.s", "nop\ntop: lw a0, 0(sp) # 😀\n\nbeqz a0, top\nnop\n")
    found = editor.about("inlayHint", main, range=lines(1, 3))
    assert [(*it["position"].values(), it["label"]) for it in found] == [
        (1, 22, "(2 cycles)"),
        (3, 12, "(1/3 cycles)"),
    ]
