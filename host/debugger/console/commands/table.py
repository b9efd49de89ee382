"""Every command, with its names, help and completion. docs/reference/debugger.md repeats it."""

from collections.abc import Callable
from functools import partial

from host.debugger.console.commands import code, data, machine, moving, reloading, stack, stopping
from host.debugger.console.commands.help import show_help
from host.debugger.console.debugger import Debugger
from host.debugger.console.interpreter import Command, Interpreter


class Quit(Exception):
    def __init__(self, status: int | None) -> None:
        self.status = status


def _quit(debugger: Debugger, text: str) -> None:
    raise Quit(debugger.value(text) & 0xFF if text else None)


def _help(debugger: Debugger, text: str) -> None:
    show_help(TABLE, debugger, text)


def _source(debugger: Debugger, text: str) -> None:
    TABLE.run_file(debugger, text)


def _move(
    name: str, short: str, arguments: str, summary: str, run: Callable[..., None], **how: bool
) -> Command:
    return Command(name, short, arguments, summary, partial(run, **how), repeats="same")


def _key(verb: str, summary: str, short: str = "") -> Command:
    return Command(verb, short, "KEY", summary, partial(machine.keys, verb=verb), "key")


_back = partial(_move, backwards=True)
_WATCHED = "PLACE [if EXPR]"

# fmt: off
GROUPS = {
    "Forwards": (
        _move("step", "s", "[N]", "Run to the next line, into calls but not into handlers",
              moving.step),
        _move("next", "n", "[N]", "Run to the next line, over calls", moving.step, over=True),
        _move("stepi", "si", "[N]", "Run one instruction, or enter a handler", moving.stepi),
        _move("nexti", "ni", "[N]", "Run one instruction, over calls and handlers",
              moving.stepi, over=True),
        _move("finish", "fin", "", "Run until this routine or handler returns", moving.finish),
        _move("continue", "c cont", "[N]", "Run to the next stop, or to the Nth", moving.resume),
        Command("until", "u advance", "[LOCATION]", "Run to LOCATION, or out of this loop",
                moving.until, "location", "same"),
        _move("run-for", "", "TIME", "Run for a machine time, such as 20ms", moving.run_for),
        Command("run", "r", "", "Start again from reset, and run", moving.run),
        Command("start", "", "", "Start again, and stop at main or else at reset", moving.start),
        Command("reload", "", "", "Load the program again after an edit, and keep the stops",
                reloading.reload),
    ),
    "Backwards": (
        _back("reverse-step", "rs", "[N]", "Go back a line, into calls", moving.step),
        _back("reverse-next", "rn", "[N]", "Go back a line, over calls", moving.step, over=True),
        _back("reverse-stepi", "rsi", "[N]", "Undo one instruction, or the entry to a handler",
              moving.stepi),
        _back("reverse-nexti", "rni", "[N]", "Undo one instruction, over calls and handlers",
              moving.stepi, over=True),
        _back("reverse-finish", "rf", "", "Go back to the call, or to before the interrupt",
              moving.finish),
        _back("reverse-continue", "rc", "[N]", "Go back to the last stop, or to reset",
              moving.resume),
        Command("goto", "", "CYCLE", "Go to a cycle, a TIME, +N, -N, start or end", moving.goto),
    ),
    "Stops": (
        Command("break", "b br", "[LOCATION] [if EXPR]", "Stop before an instruction",
                stopping.set_break, "location"),
        Command("tbreak", "tb", "[LOCATION] [if EXPR]", "Stop there once",
                partial(stopping.set_break, temporary=True), "location"),
        Command("watch", "wa", _WATCHED, "Stop when its value changes",
                stopping.watch, "expression"),
        Command("rwatch", "", _WATCHED, "Stop when it is read",
                partial(stopping.watch, kind="rwatch"), "expression"),
        Command("awatch", "", _WATCHED, "Stop when it is read or written",
                partial(stopping.watch, kind="awatch"), "expression"),
        Command("catch", "", "EVENT [if EXPR]", "Stop on entering the handler",
                stopping.catch, "event"),
        Command("condition", "", "NUMBER [EXPR]", "Give a stop a condition, or take it away",
                stopping.condition, "expression"),
        Command("ignore", "", "NUMBER N", "Let the next N hits of a stop pass", stopping.ignore),
        Command("commands", "", "[NUMBERS]", "Give a stop commands to run, up to a line `end`",
                stopping.commands),
        Command("delete", "d", "[NUMBERS]", "Delete these stops, or all", stopping.delete),
        Command("clear", "", "[LOCATION]", "Delete the breakpoints there",
                stopping.clear, "location"),
        Command("disable", "dis disa", "[NUMBERS]", "Switch these stops off, or all",
                partial(stopping.enable, enabled=False)),
        Command("enable", "", "[NUMBERS]", "Switch them on again", stopping.enable),
        Command("info breakpoints", "", "[NUMBERS]", "List the stops of every kind",
                stopping.info_breakpoints),
    ),
    "Looking": (
        Command("print", "p", "[/F] EXPR", "Show a value", data.print_value, "expression"),
        Command("x", "", "[/NFU] [ADDRESS]", "Show memory", data.examine, "expression", "onward"),
        Command("set", "", "PLACE = EXPR", "Change a register or memory",
                data.set_value, "expression"),
        Command("display", "disp", "[/NFU] [EXPR]", "Show a value at every stop",
                data.display, "expression"),
        Command("undisplay", "", "[NUMBERS]", "Stop showing these, or all", data.undisplay),
        Command("list", "l", "[LOCATION[, LAST]]", "Show source; - shows the lines before",
                code.list_source, "location", "onward"),
        Command("disassemble", "disas", "[/rs] [LOCATION[, END]]",
                "Show instructions; /r with bits, /s with source", code.disassemble, "location"),
        Command("screen", "", "", "Show the screen", machine.screen),
        Command("cycles", "", "", "A stopwatch: time since reset and since last asked",
                machine.cycles),
        Command("info registers", "", "[NAMES]", "Show the registers and CSRs",
                machine.info_registers, "register"),
        Command("info float", "", "", "Show the float registers, flags and rounding mode",
                machine.info_float),
        Command("info interrupts", "", "", "Say why each interrupt will or will not come",
                machine.info_interrupts),
        Command("info pmp", "", "", "On virt, show which memory each mode may touch",
                machine.info_pmp),
        Command("info variables", "", "[PATTERN]", "List the data labels and C's globals",
                stack.info_variables, "expression"),
        Command("info display", "", "", "List what is shown at every stop", data.info_display),
        Command("info sources", "", "", "List the source files", code.info_sources),
    ),
    "Frames": (
        Command("backtrace", "bt where", "[N]", "Show the calls and interrupts under way",
                stack.backtrace),
        Command("frame", "f", "[N]", "Select frame N, or show the selected one again", stack.frame),
        _move("up", "", "[N]", "Select the caller, or the code that was interrupted", stack.up),
        Command("down", "", "[N]", "Select the frame that this one called",
                partial(stack.up, direction=-1), repeats="same"),
        Command("info stack", "", "[N]", "The same as `backtrace`", stack.backtrace),
        Command("info frame", "", "[N]", "Say how a frame began, and where it returns to",
                stack.info_frame),
        Command("info locals", "", "", "In C, show the frame's local variables", stack.info_locals),
        Command("info args", "", "", "In C, show the frame's parameters",
                partial(stack.info_locals, parameters=True)),
    ),
    "Input": (
        _key("press", "Queue a key"),
        _key("hold", "Queue a key and keep it down"),
        _key("release", "Let a held key go", "rel"),
        Command("type", "", "TEXT", "Press its keys, 10 ms apart",
                partial(machine.keys, verb="type")),
    ),
    "The debugger": (
        Command("help", "h", "[COMMAND]", "List the commands, or explain one", _help, "command"),
        Command("source", "", "FILE", "Run the commands in a file", _source),
        Command("quit", "q exit", "[STATUS]", "Leave", _quit),
    ),
}
# fmt: on

TABLE = Interpreter(GROUPS)
