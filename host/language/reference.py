"""Everything that can be looked up, as tables of a name and a sentence."""

from collections.abc import Iterator

from host.language import meanings, usage
from host.language.completion import completions
from host.language.reading import Reading
from vm import isa
from vm.machines.description import Description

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
}


def tables(description: Description) -> dict[str, list[tuple[str, str]]]:
    register = description.service_register
    return {
        "Instructions": [
            (f"{name} {usage.operand_lists(name)[0]}".strip(), text)
            for name, text in meanings.INSTRUCTIONS.items()
        ],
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
        "CSRs": list(meanings.CSRS.items()),
        "Devices, as machine.inc names them": [
            (f"{name} 0x{getattr(description.at, name):08x}", text)
            for name, text in _DEVICES.items()
        ],
        "Other constants of machine.inc": list(_constants()),
    }


def _constants() -> Iterator[tuple[str, str]]:
    reading = Reading(["main.s"], {"main.s": b'.include "machine.inc"'})
    for found in completions(reading, "main.s", "li a0, "):
        if found.kind == "constant" and found.label not in _DEVICES:
            yield found.label, f"`{found.detail}`"
