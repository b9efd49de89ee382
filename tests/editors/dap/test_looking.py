"""Variables, memory, instructions and the console's prompt."""

from base64 import b64decode, b64encode

import pytest

from tests.editors.dap.client import Failed
from tests.editors.dap.sources import SPIN, TICKING
from tests.host.debugger.programs import CALLS, FLOATS, KERNEL, SCALES, compiled


def assign(editor, reference, name, value):
    return editor.ask("setVariable", variablesReference=reference, name=name, value=value)["value"]


def test_registers_and_data(editor, save):
    editor.enter(save(CALLS))
    scopes = editor.scopes()
    assert list(scopes) == ["Registers", "CSRs", "Data"]
    assert assign(editor, scopes["Registers"], "t0", "-2") == "-2 (0xfffffffe)"
    assert assign(editor, scopes["Registers"], "t1", "&table").endswith("<table>")
    data = editor.rows(scopes["Data"])
    assert (data["text"]["value"], data["table"]["indexedVariables"]) == ('"hi\\n"', 8)
    table = data["table"]["variablesReference"]
    assert assign(editor, table, "[2]", "0x10") == "16"
    assert editor.values(table, start=2, count=2) == {"[2]": "16", "[3]": "-4"}
    assert editor.value("text", "hover") == '"hi\\n"'
    assert editor.value("table[2] + $t0") == "14"
    assert editor.value("x5", format={"hex": True}) == "0xfffffffe"
    assert editor.ask("setExpression", expression="total", value="7")["value"] == "7"
    with pytest.raises(Failed, match="no symbol `nope`"):
        assign(editor, scopes["Registers"], "t0", "nope")


def test_csrs_field_by_field(editor, save):
    editor.start(save(TICKING), [14])
    editor.stop()
    csrs = editor.rows(editor.scopes()["CSRs"])
    assert csrs["mcause"]["value"] == "0x80000007 timer interrupt"
    assert csrs["mepc"]["value"].endswith("<wait>")
    assert editor.values(csrs["mcause"]["variablesReference"]) == {"interrupt": "1", "code": "7"}
    status = csrs["mstatus"]["variablesReference"]
    assert editor.values(status) == {"MIE": "0", "MPIE": "1"}
    assert assign(editor, status, "MIE", "1") == "1"
    assert editor.value("$mstatus").endswith("MIE MPIE")
    with pytest.raises(Failed, match="MIE holds 0 to 1, not 2"):
        assign(editor, status, "MIE", "2")


def test_float_registers(editor, save):
    editor.start(save(FLOATS), [8])
    editor.stop()
    floats = editor.scopes()["Float registers"]
    assert editor.values(floats)["fa0"] == "0.1 (single)"
    assert assign(editor, floats, "fa1", "2.5") == "2.5 (double)"


def test_c_locals_and_globals(editor, tmp_path):
    editor.enter(compiled(tmp_path, SCALES, "rv32imfd"))
    editor.break_at({"line": 5, "condition": "n == 1"}, path=tmp_path / "p.c")
    assert editor.go("continue") == ("breakpoint", 5)
    assert editor.frames()[0]["source"]["path"] == str(tmp_path / "p.c")
    scopes = editor.scopes()
    assert editor.values(scopes["Locals"]) == {"x": "0.375", "times": "2", "n": "1"}
    assert editor.values(scopes["Globals"]) == {"total": "0.25"}
    assert [editor.type("n"), editor.type("x * 2")] == ["1", "0.75"]  # not `next`, nor `x`
    assert editor.go("stepOut") == ("step", 9)


def test_memory(editor, save):
    editor.enter(save(CALLS))
    table = editor.rows(editor.scopes()["Data"])["table"]["memoryReference"]
    editor.ask("writeMemory", memoryReference=table, offset=4, data=b64encode(b"\x09").decode())
    read = editor.ask("readMemory", memoryReference=table, count=5)
    assert (b64decode(read["data"]), editor.value("table[1]")) == (b"\1\0\0\0\x09", "9")
    read = editor.ask("readMemory", memoryReference="0x800ffffd", count=10)
    assert (len(b64decode(read["data"])), read["unreadableBytes"]) == (3, 7)


def test_disassembly_keeps_its_count_across_compressed_code_and_the_edge_of_ram(editor, save):
    editor.start(save(KERNEL), [25], machine="virt")
    editor.stop()
    here = editor.frames()[0]["instructionPointerReference"]
    asked = {"memoryReference": here, "instructionOffset": -200, "instructionCount": 400}
    rows = editor.ask("disassemble", **asked)["instructions"]
    assert (len(rows), rows[0]["presentationHint"]) == (400, "invalid")
    assert (rows[200]["address"], rows[200]["symbol"], rows[200]["line"]) == (here, "bump", 25)
    assert [row["line"] for row in rows[195:202]] == [21, 22, 23, 23, 24, 25, 26]
    assert rows[200]["instruction"].startswith("amoadd.w")


def test_commands_and_expressions_at_the_prompt(editor, save):
    editor.start(save(TICKING), [16])
    editor.stop()
    assert "timer" in editor.type("info interrupts")
    assert editor.type("s1 + 1") == "9"
    assert editor.type("p $s1", frameId=3) == "$s1 = 7"
    editor.type("up 2", frameId=1)
    assert [editor.type("s1", frameId=n) for n in (1, 2)] == ["7", "8"]
    editor.type("s1 = 5")
    assert editor.wait("invalidated") and editor.value("s1") == "5"
    with pytest.raises(Failed, match="did you mean `backtrace`"):
        editor.type("bakctrace")
    editor.type("quit 4")
    assert editor.exit_code() == 4


def test_a_command_that_moves_keeps_the_editor_in_step(editor, save):
    editor.enter(save(CALLS))
    editor.type("until double")
    assert (editor.stop(), len(editor.events("continued"))) == (("step", 17), 1)
    assert "double at p.s:17" in editor.printed("console")
    editor.type("set $pc = again")
    assert editor.stop() == ("goto", 9)


def test_a_stops_commands_run_after_the_editors_continue_too(editor, save):
    editor.enter(save(CALLS))
    for line in ("break double", "commands", "silent\np $a0", "continue", "end"):
        editor.type(line)
    assert editor.go("continue")[0] == "exit"
    assert editor.printed("console").startswith("$a0 = 3\n$a0 = 2\n$a0 = 1\n")


def test_an_endless_command_can_be_paused_replaced_or_restarted(editor, save):
    editor.enter(save(SPIN))
    editor.type(f"source {save('continue', 'twice.txt')}")
    assert "timer" in editor.type("info interrupts")
    assert editor.go("pause")[0] == "pause"
    editor.type("continue")
    editor.type("goto start")
    while editor.stop()[0] == "pause":
        pass
    assert editor.value("$cycle") == "0"
    editor.type("continue")
    editor.ask("restart")
    assert editor.wait("stopped", lambda it: it["reason"] == "entry")


def test_completions(editor, save):
    editor.enter(save(CALLS))

    def offered(text):
        found = editor.ask("completions", text=text, column=len(text) + 1)["targets"]
        return [(it["label"], it["length"]) for it in found]

    assert offered("info inte") == [("interrupts", 4)]
    assert offered("break do") == [("double", 2)]
    assert offered("1 + tot") == [("total", 3)]
    assert offered("t")[:2] == [("table", 1), ("tbreak", 1)]
