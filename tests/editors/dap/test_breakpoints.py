import pytest

from roms import LIBRARY
from tests.editors.dap.sources import SPIN, TICKING
from tests.host.debugger.programs import CALLS, ECHO, KERNEL, USER_TICKS


def test_a_breakpoint_moves_to_code_or_says_why_it_cannot(editor, save):
    found = editor.start(save(CALLS), [8, 99, {"line": 7, "condition": "nope"}])
    assert [it.get("line") for it in found] == [9, None, None]
    assert "no code at line 99" in found[1]["message"]
    assert "no symbol `nope`" in found[2]["message"]
    assert editor.stop() == ("breakpoint", 9)
    assert editor.stopped["hitBreakpointIds"] == [found[0]["id"]]
    assert "not a part of p.s" in editor.break_at(1, path=save("nop", "q.s"))[0]["message"]


def test_one_on_the_first_line_that_is_set_before_the_launch(editor, save):
    path = save(CALLS)
    assert editor.break_at(7, path=path)[0]["reason"] == "pending"
    editor.start(path)
    assert editor.wait("breakpoint")["breakpoint"]["verified"]
    assert editor.stop() == ("breakpoint", 7)


@pytest.mark.parametrize(
    ("rule", "stops"),
    [
        ({"condition": "s0 == 2"}, ["2"]),
        ({"hitCondition": "2"}, ["2"]),
        ({"hitCondition": ">= 2"}, ["2", "1"]),
        ({"hitCondition": "%3"}, ["1"]),
        ({"hitCondition": "2", "condition": "s0 != 2"}, ["1"]),
    ],
)
def test_conditions_and_counts_stop_at_the_same_passes_both_ways(editor, save, rule, stops):
    editor.start(save(CALLS), [{"line": 17, **rule}], stopOnEntry=True, stopOnExit=True)
    editor.stop()
    for move, wanted in (("continue", stops), ("reverseContinue", stops[::-1])) * 2:
        seen = []
        while editor.go(move)[0] == "breakpoint":
            seen.append(editor.value("s0"))
        assert seen == wanted


def test_a_log_message_neither_stops_a_step_nor_comes_again_going_back(editor, save):
    point = {"line": 17, "logMessage": "a0 is {a0}, {oops}"}
    editor.start(save(CALLS), [10, point], stopOnExit=True)
    editor.stop()
    assert editor.go("next") == ("step", 11)
    editor.break_at(point)
    editor.go("continue")
    editor.go("reverseContinue")
    logged = [row for row in editor.printed("console").splitlines() if row.startswith("a0")]
    assert logged == [f"a0 is {n}, <p.s has no symbol `oops`>" for n in (3, 2, 1)]


def test_function_and_instruction_breakpoints(editor, save):
    editor.enter(save(CALLS))
    wanted = [{"name": "double"}, {"name": "total"}, {"name": ""}]
    found = editor.ask("setFunctionBreakpoints", breakpoints=wanted)["breakpoints"]
    assert [it["verified"] for it in found] == [True, False, False]
    assert editor.go("continue") == ("function breakpoint", 17)
    here = editor.frames()[0]["instructionPointerReference"]
    wanted = [{"instructionReference": here, "offset": 4}]
    editor.ask("setInstructionBreakpoints", breakpoints=wanted)
    assert editor.go("continue") == ("instruction breakpoint", 18)


def watch(editor, scope, name, access="write"):
    info = editor.ask("dataBreakpointInfo", variablesReference=editor.scopes()[scope], name=name)
    wanted = [{"dataId": info["dataId"], "accessType": access}]
    assert editor.ask("setDataBreakpoints", breakpoints=wanted)["breakpoints"][0]["verified"]


def test_data_breakpoints_on_memory_and_registers(editor, save):
    editor.enter(save(CALLS))
    watch(editor, "Data", "total")
    assert editor.go("continue") == ("data breakpoint", 12)
    assert "total went from 0 to 6" in editor.printed("console")
    watch(editor, "Registers", "s0")
    assert editor.go("continue") == ("data breakpoint", 13)
    watch(editor, "Registers", "a0", "read")
    assert editor.go("reverseContinue") == ("data breakpoint", 11)
    assert editor.ask("dataBreakpointInfo", name="1 + 1")["dataId"] is None


def test_a_data_breakpoint_covers_a_whole_array_or_a_range(editor, save):
    editor.enter(save(".data\nrow: .word 0, 0, 0\n.text\nla t0, row\nsw t0, 8(t0)\nnop\nnop\n"))
    watch(editor, "Data", "row")
    assert editor.go("continue") == ("data breakpoint", 6)
    start = editor.ask("evaluate", expression="row")["memoryReference"]
    for size, stop in ((12, ("data breakpoint", 5)), (8, ("entry", 4))):
        info = editor.ask("dataBreakpointInfo", name=start, asAddress=True, bytes=size)
        editor.ask("setDataBreakpoints", breakpoints=[{"dataId": info["dataId"]}])
        editor.type("until 7")
        editor.stop()
        assert editor.go("reverseContinue") == stop


@pytest.mark.parametrize(
    ("source", "machine", "event", "routine"),
    [
        (TICKING, "tick32", "timer", "on_timer"),
        (TICKING, "tick32", "trap", "on_timer"),
        (USER_TICKS, "rars", "timer", "handler"),
        (KERNEL, "virt", "ecall", "handler"),
        (ECHO.read_text(), "virt", "keyboard", "on_external"),
    ],
    ids=["timer", "trap", "rars", "ecall", "keyboard"],
)
def test_exception_filters(editor, save, source, machine, event, routine):
    editor.enter(save(source), machine=machine)
    editor.ask("setExceptionBreakpoints", filters=[event])
    editor.ask("continue")
    if event == "keyboard":
        editor.ask("tick32/key", stroke="press", key="a")
    assert (editor.stop()[0], editor.frames()[0]["name"]) == ("exception", routine)
    cause = editor.ask("exceptionInfo")["exceptionId"]
    assert cause in editor.stopped["description"]
    assert cause.removesuffix(" interrupt") in editor.frames()[1]["name"]


@pytest.mark.parametrize("move", ["continue", "next"])
def test_one_that_is_set_during_a_move_counts(editor, save, move):
    editor.enter(save(f"call spin\n{SPIN}"))
    editor.ask(move)
    editor.break_at(3)
    assert editor.stop() == ("breakpoint", 3)


def test_the_library_has_its_real_files(editor, save):
    editor.enter(save('_start: call screen_clear\n.include "screen.inc"\n'))
    editor.go("stepIn")
    frame = editor.frames()[0]
    assert frame["source"]["path"].startswith(str(LIBRARY))
    assert editor.break_at(frame["line"], path=frame["source"]["path"])[0]["verified"]


def test_the_editor_hears_when_a_command_deletes_its_breakpoint(editor, save):
    editor.enter(save(CALLS))
    (point,) = editor.break_at(17)
    editor.type("delete")
    news = editor.wait("breakpoint")["breakpoint"]
    assert (news["id"], news["verified"]) == (point["id"], False)
