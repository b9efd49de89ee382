"""`vmasm`: assemble sources into a ROM, or turn a ROM back into assembly."""

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from host.base.outputs import as_inputs, check_outputs, output_of, write_output, write_outputs
from host.cli.common import add_assembly_options, add_machine_option, make_parser, run_command
from host.cli.program import NamedProgram
from vm.base.errors import OptionError

_FAILED = 1
_SOURCE_SUFFIXES = (".s", ".asm", ".inc")
_EXAMPLES = """
    vmasm game.s                         # writes game.rom
    vmasm main.s draw.s -o game.rom      # links two sources
    vmasm game.s -D LEVEL=3 --listing -  # shows each line's address and bytes
    vmasm --disassemble snake.rom        # prints a ROM as assembly
"""


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    others = options.sources[1:] or options.output or options.listing or options.strip
    if options.disassemble and others:
        parser.error("--disassemble takes one ROM and prints it, without -o, --listing or --strip")

    def run() -> int:
        try:
            return _disassemble(options) if options.disassemble else _assemble(options)
        except OptionError as error:
            parser.error(str(error))

    return run_command(run, error_status=_FAILED)


def _parser() -> argparse.ArgumentParser:
    parser = make_parser("vmasm", "Assemble RISC-V sources into a Tick32 ROM.", _EXAMPLES)
    parser.usage = "vmasm SOURCE... [options]\n       vmasm --disassemble ROM"
    parser.add_argument("sources", metavar="SOURCE", nargs="+", help="an assembly file")
    parser.add_argument(
        "-o",
        dest="output",
        metavar="OUT.rom",
        help="the ROM to write (default: the first source's name with .rom, in this folder)",
    )
    parser.add_argument(
        "--listing", metavar="FILE", help="write addresses and bytes beside the source; - prints it"
    )
    parser.add_argument("--strip", action="store_true", help="leave the source text out of the ROM")
    parser.add_argument(
        "--disassemble", action="store_true", help="print a ROM as assembly, and write nothing"
    )
    add_machine_option(parser)
    add_assembly_options(parser)
    return parser


def _assemble(options: argparse.Namespace) -> int:
    from assembler.listing.source_listing import listing

    program = NamedProgram(options.sources, options)
    assembly = program.assemble()
    output = f"{Path(options.sources[0]).stem}.rom" if options.output is None else options.output
    _check_outputs({"-o": output, "--listing": options.listing}, program.files.paths)
    rom = replace(assembly.rom, sources={}) if options.strip else assembly.rom
    outputs = [output_of(output, rom.file_contents)]
    if options.listing:
        outputs.append(output_of(options.listing, lambda: _encode(listing(assembly))))
    write_outputs(outputs)
    return 0


def _check_outputs(outputs: dict[str, str | None], inputs: Iterable[Path]) -> None:
    check_outputs(outputs, as_inputs(inputs))
    if set(outputs.values()) == {"-"}:
        raise OptionError("the ROM and the listing cannot both go to standard output")
    for option, path in outputs.items():
        # `vmasm --listing a.s b.s` names a source that was never read.
        if path and Path(path).suffix.lower() in _SOURCE_SUFFIXES and os.path.isfile(path):
            raise OptionError(f"{option} {path} would overwrite a source file")


def _disassemble(options: argparse.Namespace) -> int:
    from assembler.listing.rom_source import disassembly

    rom = NamedProgram(options.sources, options).load()
    write_output("-", _encode(disassembly(rom)))
    return 0


def _encode(rows: Iterable[str]) -> bytes:
    return "".join(f"{row}\n" for row in rows).encode()


if __name__ == "__main__":
    sys.exit(main())
