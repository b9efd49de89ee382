"""GDB's `monitor` command: the parts of the machine that GDB has no words for."""

from operator import methodcaller

from host.base.quantities import format_time, quoted
from host.debugger.engine.expression_names import require_screen
from host.debugger.engine.interrupts import interrupts_of
from host.debugger.engine.protection import describe_protection
from host.debugger.engine.session import Session
from vm.base.errors import Tick32Error
from vm.events import key_code

NEW_FUTURE = "This changes the past, so the run goes on differently from here."
_HELP = {
    "press KEY": "queue a key, such as a, space or up",
    "hold KEY": "queue a key and keep it down",
    "release KEY": "let it go",
    "screen": "print the screen as text",
    "cycles": "print the clock, the instruction count and the seed",
    "interrupts": "say why each interrupt will or will not fire",
    "pmp": "on virt, show which memory each mode may touch",
    "help": "print this list",
}


def run_monitor(session: Session, line: str) -> str:
    """What to print in GDB."""
    try:
        return _answer(session, line)
    except Tick32Error as error:
        return f"error: {error}"


def _answer(session: Session, line: str) -> str:
    machine, words = session.machine, line.split()
    listing = "\n".join(f"monitor {usage:12} {meaning}" for usage, meaning in _HELP.items())
    match words:
        case ["press" | "hold" | "release" as action, key]:
            code = key_code(key, session.rom.machine.has_serial_input)
            return NEW_FUTURE if session.change(methodcaller(action, code)) else ""
        case ["screen"]:
            require_screen(session.rom)
            return machine.screen.text.rstrip("\n") or "The screen is blank."
        case ["cycles"]:
            return (
                f"cycle {machine.cycles} ({format_time(machine.cycles)}), {machine.idle_cycles} "
                f"asleep, {machine.instructions} instructions, seed {machine.seed}"
            )
        case ["interrupts"]:
            return str(interrupts_of(session))
        case ["pmp"]:
            return describe_protection(machine)
        case ["help"] | []:
            return listing
    if usage := next((usage for usage in _HELP if usage.split()[0] == words[0]), None):
        return f"Usage: monitor {usage}"
    return f"There is no monitor command {quoted(words[0])}.\n{listing}"
