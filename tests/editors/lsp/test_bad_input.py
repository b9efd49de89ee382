"""Nothing that an editor sends ends the server, or keeps it from answering."""

import io
import os

import pytest

from host.editors.framing import FramingError, bodies
from host.editors.programs import programs_holding
from tests.editors.lsp.client import Client, RefusedError, framed, lines
from tests.tools import posix_only

SOUND = framed(b"{}")
CONTEXT = {"includeDeclaration": True, "diagnostics": [], "triggerKind": 1}
EVERYTHING = {"context": CONTEXT, "range": lines(0, 99)}
METHODS = "hover completion definition references codeAction inlayHint documentSymbol"


def ask_everything(editor, file, line, character):
    position = {"line": line, "character": character}
    return {
        method: editor.about(method, file, position=position, **EVERYTHING)
        for method in METHODS.split()
    }


def refusal(editor, number):
    with pytest.raises(RefusedError) as refused:
        editor.answer(number)
    return refused.value.code


@pytest.mark.parametrize(
    "junk",
    [
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: -1\r\n\r\n",
        b"Content-Length: " + b"9" * 30 + b"\r\n\r\n{}",
        b"Content-Type: text\r\n\r\n{}",
        b"\xff\0\r\n\r\n" + b"x" * (2**16 - 5),
    ],
    ids=lambda junk: repr(junk[:20]),
)
def test_the_message_after_a_bad_header_is_read(junk):
    error, *others = bodies(io.BytesIO(junk + SOUND + SOUND.lower().replace(b"\r", b"")))
    assert isinstance(error, FramingError) and others == [b"{}", b"{}"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"Content-Length: x\r\n\r\n{}", -32700),
        (b'Content-Length: 3\r\n\r\n{"jsonrpc": "2.0"}', -32700),
        (framed(b""), -32700),
        (framed(b"\xff{"), -32700),
        (framed(b"[" * 100_000), -32700),
        (framed(b"[]"), -32600),
        (framed(b'{"jsonrpc": "2.0", "id": [], "method": "shutdown"}'), -32600),
    ],
    ids=lambda it: repr(it)[:40],
)
def test_what_is_no_message(editor, folder, data, code):
    editor.write(data)
    assert refusal(editor, None) == code
    assert editor.at("hover", folder / "main.s", "‸nop")


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ({"method": 5}, -32600),
        ({"method": "shutdown", "jsonrpc": "1.0"}, -32600),
        ({"method": "textDocument/didClose"}, -32600),
        ({"method": "no/such"}, -32601),
        ({"method": "textDocument/hover"}, -32602),
        ({"method": "textDocument/hover", "params": [1]}, -32602),
        ({"method": "textDocument/hover", "params": {"textDocument": {"uri": "a"}}}, -32602),
        ({"method": "workspace/executeCommand", "params": {"command": "other"}}, -32602),
        ({"method": "workspace/executeCommand", "params": {"command": "tick32.findBugs"}}, -32602),
    ],
)
def test_a_wrong_request_is_answered(editor, message, code):
    editor.send(id="mine", **message)
    assert refusal(editor, "mine") == code


def test_the_life_of_a_server(folder):
    with Client() as client:
        assert refusal(client, client.start("workspace/symbol", query="")) == -32002
        client.initialize()
        client.tell("textDocument/didOpen", textDocument=5)
        client.tell("$/cancelRequest")
        client.tell("textDocument/didClose", textDocument={"uri": "file://[x"})
        client.send(id=77, result=None)
        client.send(id=[], error=3)
        document = {"uri": "file:///never-opened.s", "version": 1}
        client.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": ""}])
        assert not any(ask_everything(client, document["uri"], 0, 0).values())
        assert client.type("file:///a%00b.s", "oops")
        client.put(folder / "slow.s", ".rept 900000\nnop\n.endr\n")
        assert client.ask("shutdown") is None
        assert refusal(client, client.start("workspace/symbol", query="")) == -32600
        client.tell("exit")
        assert client.process.wait() == 0


@pytest.mark.parametrize(("line", "character"), [(0, 2**31 - 1), (2**31 - 1, 0), (1, 3)])
def test_a_position_out_of_range(editor, folder, line, character):
    editor.put(main := folder / "main.s", "nop # é\n😀😀")
    assert ask_everything(editor, main, line, character)["hover"] is None


def test_each_moment_of_typing(editor, folder):
    text = '.macro m a\nlw \\a, %lo(x)(t0)\n.endm\n/* é */ x: m t1\n.include "a'
    for length in range(0, len(text) + 1, 3):
        editor.put(main := folder / "main.s", typed := text[:length])
        found = ask_everything(editor, main, typed.count("\n"), len(typed.rpartition("\n")[2]))
    assert [symbol["name"] for symbol in found["documentSymbol"]] == ["m", "x"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\x7fELF\x01\0\0", "is a ROM or another ELF file"),
        ("".join(map(chr, range(256))), "is not a text file"),
        ("\ud800 nop", "?"),
        ("nop\n" * 600_000, "too much to check as you type"),
        (".space 100000000", "limit"),
    ],
    ids=["rom", "binary", "surrogate", "huge", "huge program"],
)
def test_what_is_no_source(editor, folder, text, words):
    first, *_ = editor.type(main := folder / "main.s", text)
    assert words in first["message"]
    assert not ask_everything(editor, main, 0, 1)["inlayHint"]


def test_slow_work_is_dropped_at_the_next_key(editor, folder):
    editor.put(main := folder / "main.s", ".rept 900000\nnop\n.endr\n")
    hints = editor.start(
        "textDocument/inlayHint", textDocument={"uri": main.as_uri()}, **EVERYTHING
    )
    assert editor.type(main, "oops\n")
    assert refusal(editor, hints) == -32801


@pytest.mark.slow
def test_a_slow_program_does_not_hold_up_another(editor, folder):
    editor.put(main := folder / "main.s", "nop\n")
    editor.put(slow := folder / "slow.s", ".rept 900000\nli a0, 1+2+3+4+5\n.endr\n")
    assert editor.about("hover", main, position={"line": 0, "character": 0})
    assert slow.as_uri() not in editor.problems


@posix_only
def test_pipes_and_circles_of_links(editor, save, folder):
    os.mkfifo(folder / "pipe.s")
    (folder / "circle.s").symlink_to("circle.s")
    (folder / "again").symlink_to(".")
    (folder / "link.s").symlink_to(part := save("part.s", "oops"))
    editor.put(part, "here: nop\n")
    assert editor.type(main := save("main.s", ""), '.include "link.s"\nj here\n') == []
    assert editor.at("definition", main, '.include "link.s"\nj ‸here\n')["uri"] == part.as_uri()
    assert "pipe" in editor.type(main, '.include "pipe.s"\n')[0]["message"]
    assert [it["name"] for it in editor.ask("workspace/symbol", query="")] == ["here"]


def test_the_search_for_a_program_ends_in_a_huge_folder(save, monkeypatch):
    monkeypatch.setattr("host.editors.programs._NEAREST_ENTRIES", 20)
    part, main = save("game/part.s", ""), save("game/main.s", '.include "part.s"')
    for number in range(40):
        save(f"class/{number}.s", '.include "../game/part.s"')
    found = programs_holding(part)
    assert found[0].main == main and 1 < len(found) < 20
