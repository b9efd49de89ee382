"""GDB's `monitor` command: the parts of the machine that GDB has no words for."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from host.base.quantities import format_time, quoted
from host.debugger.engine.interrupts import interrupts_of
from host.debugger.engine.session import Session
from vm.base.errors import Tick32Error
from vm.events import key_code
from vm.machine import Machine

NEW_FUTURE = "This changes the past, so the run goes on differently from here."


class _MonitorCommand(NamedTuple):
    run: Callable[..., str]  # takes the session, and the argument if it has one
    argument: str
    help: str


def run_monitor(session: Session, line: str) -> str:
    """What to print in GDB."""
    name, *arguments = line.split() or ["help"]
    if name not in _COMMANDS:
        return f"There is no monitor command {quoted(name)}.\n{_help(session)}"
    command = _COMMANDS[name]
    if len(arguments) != bool(command.argument):
        return f"Usage: monitor {name} {command.argument}".rstrip()
    try:
        return command.run(session, *arguments)
    except Tick32Error as error:
        return f"error: {error}"


def _key(action: Callable[[Machine, int], None], session: Session, key: str) -> str:
    code = key_code(key)
    return NEW_FUTURE if session.change(lambda machine: action(machine, code)) else ""


def _screen(session: Session) -> str:
    return session.machine.screen.text.rstrip("\n") or "The screen is blank."


def _cycles(session: Session) -> str:
    machine = session.machine
    return (
        f"cycle {machine.cycles} ({format_time(machine.cycles)}), {machine.idle_cycles} asleep, "
        f"{machine.instructions} instructions, seed {machine.seed}"
    )


def _help(session: Session) -> str:
    return "\n".join(
        f"monitor {f'{name} {command.argument}':12} {command.help}"
        for name, command in _COMMANDS.items()
    )


_COMMANDS = {
    "press": _MonitorCommand(
        partial(_key, Machine.press), "KEY", "queue a key, such as a, space or up"
    ),
    "hold": _MonitorCommand(partial(_key, Machine.hold), "KEY", "queue a key and keep it down"),
    "release": _MonitorCommand(partial(_key, Machine.release), "KEY", "let it go"),
    "screen": _MonitorCommand(_screen, "", "print the screen as text"),
    "cycles": _MonitorCommand(_cycles, "", "print the clock, the instruction count and the seed"),
    "interrupts": _MonitorCommand(
        lambda session: str(interrupts_of(session)),
        "",
        "say why each interrupt will or will not fire",
    ),
    "help": _MonitorCommand(_help, "", "print this list"),
}
