"""Everything that can be looked up, as tables of a name and a sentence."""

from collections.abc import Container, Iterator

from assembler.encode.instructions import MNEMONICS
from host.language import extension_meanings, meanings, usage
from host.language.completion import completions
from host.language.reading import Reading
from vm import isa
from vm.machines.description import Description
from vm.memory_map import ABSENT

_SERVICES = {
    "print integer": "Prints `a0` as a signed number.",
    "print string": "Prints the text at the address `a0`, up to its 0 byte.",
    "read integer": "Reads a line, and puts its number in `a0`.",
    "read string": "Reads a line into the `a1` bytes at the address `a0`.",
    "grow heap": "Takes `a0` bytes from the heap, and puts their address in `a0`.",
    "exit": "Ends the program with the code 0.",
    "print character": "Prints the low byte of `a0`.",
    "read character": "Reads one byte into `a0`, or -1 at the end of input.",
    "time": "Puts the milliseconds since reset in `a0`, and their upper word in `a1`.",
    "sleep": "Sleeps for `a0` milliseconds.",
    "print hex": "Prints `a0` in hex.",
    "print binary": "Prints `a0` in binary.",
    "print unsigned": "Prints `a0` as an unsigned number.",
    "seed": "Starts the random numbers again from the seed in `a1`.",
    "random word": "Puts a random word in `a0`.",
    "random below": "Puts a random number below `a1` in `a0`.",
    "read": "Reads up to `a2` bytes to the address `a1`, if `a0` is 0. Puts their count in `a0`.",
    "write": "Prints `a2` bytes from the address `a1`, if `a0` is 1 or 2.",
    "exit with code": "Ends the program with the code in `a0`.",
}
_DEVICES = {
    "RAM": "Your program, its data and its stack.",
    "SCREEN": "Two bytes a cell, row by row: the character, then paper × 16 + ink.",
    "FONT": "Eight bytes for the picture of each character.",
    "POWER": "Store `0x5555` to exit.",
    "MSIP": "Bit 0 asks for the software interrupt.",
    "MTIMECMP": "The timer's deadline. It has two words, the low one first.",
    "MTIME": "The clock, in cycles. It has two words, the low one first.",
    "UART": "A serial port. A byte stored here is printed.",
    "KEY_STATUS": "Bit 0 is 1 while a key waits. Set bit 1 to have the keyboard interrupt.",
    "KEY_DATA": "A load takes the oldest key. Up, down, left and right are `0x80` to `0x83`.",
    "TX_STATUS": "Always 1: ready to print.",
    "TX_DATA": "A store prints its low byte.",
    "KEY_HELD": "Bits 0 to 4 show whether up, down, left, right and space are down.",
    "SCREEN_COLUMNS": "From 1 to 80. It is 40 at reset.",
    "SCREEN_ROWS": "From 1 to 50. It is 25 at reset.",
    "SCREEN_HOLD": "While bit 0 is set, the old picture stays on show.",
    "SEED": "32 bits to make random numbers from.",
    "SERVICES": "Bit 0 keeps the services of `ecall` on when there is a handler.",
    "SOUND": "From sound.inc. Four voices of four words: hertz, volume, wave and time.",
}
_SERIAL_DEVICES = {
    "UART": "A serial port. A byte stored here is printed, and a load takes one that was typed.",
    "PLIC": "Gathers the devices' interrupts into one. The UART is its source 10.",
}
_NOT_LISTED = (".aq", ".rl", ".aqrl", "64", "sret", ".vma")  # endings of what few would look up


def tables(description: Description) -> dict[str, list[tuple[str, str]]]:
    """A table that would be empty on this machine is left out."""
    register = description.service_register
    library = "machine.inc" if description.has_screen else f"{description.name}.inc"
    devices = _DEVICES | (_SERIAL_DEVICES if description.has_serial_input else {})
    found = {
        "Instructions": _instructions("", description),
        "Services of ecall": [
            (f"{register} = {number}: {service.name}", _SERVICES[service.name])
            for number, service in description.services.items()
        ],
        "Directives": [
            (f"{name} {directive.operands}".strip(), directive.text)
            for name, directive in meanings.DIRECTIVES.items()
            if name not in meanings.USELESS_DIRECTIVES and not name.startswith(".cfi_")
        ],
        "Registers": [
            (f"{name} (x{isa.REGISTERS[name]})", f"{text} {saving}")
            for name, (_, text, saving) in meanings.REGISTERS.items()
        ],
        "CSRs": list(meanings.csrs_worth_knowing(description).items()),
        f"Devices, as {library} names them": [
            (f"{name} 0x{getattr(description.at, name):08x}", text)
            for name, text in devices.items()
            if getattr(description.at, name) != ABSENT
        ],
        f"Other constants of {library}": list(_constants(library, description, devices)),
        "Floating point": _instructions("FD", description),
        "Float registers": [
            (f"{name} (f{isa.FLOAT_REGISTERS[name]})", f"{text} {saving}")
            for name, (_, text, saving) in meanings.FLOAT_REGISTERS.items()
        ],
        "Rounding modes": list(extension_meanings.ROUNDING_MODES.items()),
        "Atomic instructions": _instructions("A", description),
        "Compressed instructions": _instructions("C", description),
    }
    return {title: rows for title, rows in found.items() if rows}


def _instructions(letters: str, description: Description) -> list[tuple[str, str]]:
    """Those of these extensions, or with none those of RV32IM."""
    return [
        (
            f"{name} {usage.operand_lists(name)[0]}".strip(),
            meanings.of_instruction(name, description),
        )
        for name in meanings.INSTRUCTIONS
        if next(iter(MNEMONICS[name].values())).extensions[:1] in ([*letters] or [""])
        and not name.endswith(_NOT_LISTED)
    ]


def _constants(
    library: str, description: Description, listed: Container[str]
) -> Iterator[tuple[str, str]]:
    held = {"main.s": f'.include "{library}"'.encode()}
    for found in completions(Reading(["main.s"], held, machine=description), "main.s", "li a0, "):
        if found.kind == "constant" and found.label not in listed:
            yield found.label, f"`{found.detail}`"
