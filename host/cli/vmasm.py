"""`vmasm`: assemble sources into a ROM, or turn a ROM back into assembly."""

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from host.cli.common import add_assembly_options, make_parser, run_command
from host.programs import assemble_paths, load_rom, print_warning, source_files
from vm.errors import OptionError
from vm.files import write_whole

_FAILED = 1
_SOURCE_SUFFIXES = (".s", ".asm", ".inc")
_EXAMPLES = """
    vmasm game.s                         # writes game.rom
    vmasm main.s draw.s -o game.rom      # links two sources
    vmasm game.s -D LEVEL=3 --listing -  # shows each line's address and bytes
    vmasm --disassemble snake.rom
"""


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if not options.disassemble:
        return run_command(lambda: _assemble(options), error_status=_FAILED)
    if len(options.sources) > 1 or options.output or options.listing or options.strip:
        parser.error("--disassemble takes one ROM and prints it, without -o, --listing or --strip")
    return run_command(lambda: _disassemble(options), error_status=_FAILED)


def _parser() -> argparse.ArgumentParser:
    parser = make_parser("vmasm", "Assemble RISC-V sources into a Tick32 ROM.", _EXAMPLES)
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
    add_assembly_options(parser)
    return parser


def _assemble(options: argparse.Namespace) -> int:
    from vm.elf.writer import write_elf

    files = source_files(options.include)
    assembly = assemble_paths(options.sources, files, options.defines)
    for warning in assembly.warnings:
        print_warning(warning)
    output = options.output or f"{Path(options.sources[0]).stem}.rom"
    targets = [output, options.listing] if options.listing else [output]
    _refuse_to_overwrite(targets, files.paths)
    if options.listing:
        from assembler.listing import listing

        _write(options.listing, "".join(f"{row}\n" for row in listing(assembly)).encode())
    _write(output, write_elf(replace(assembly.rom, sources={}) if options.strip else assembly.rom))
    return 0


def _refuse_to_overwrite(targets: list[str], inputs: Iterable[Path]) -> None:
    if len({os.path.realpath(target) for target in targets}) < len(targets):
        raise OptionError(f"the ROM and the listing cannot both go to {targets[0]}")
    for target in filter(os.path.isfile, targets):
        # `vmasm --listing a.s b.s` names a source that was never read.
        if Path(target).suffix.lower() in _SOURCE_SUFFIXES or any(
            os.path.samefile(target, path) for path in inputs
        ):
            raise OptionError(f"{target} is a source file; choose another name for the output")


def _write(target: str, data: bytes) -> None:
    if target == "-":
        sys.stdout.buffer.write(data)
    else:
        write_whole(target, data)


def _disassemble(options: argparse.Namespace) -> int:
    from assembler.listing import disassembly

    rom = load_rom(options.sources[0], include=options.include, defines=options.defines)
    sys.stdout.writelines(f"{row}\n" for row in disassembly(rom))
    return 0


if __name__ == "__main__":
    sys.exit(main())
