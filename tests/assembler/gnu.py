"""Compare the assembler with GNU `as` and `ld`."""

import subprocess
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

from assembler.driver import assemble_files
from assembler.syntax.source import Files
from tests.tools import require

_INPUTS = {
    ".text": ".text .text.*",
    ".rodata": ".rodata .rodata.* .srodata .srodata.*",
    ".data": ".data .data.* .sdata .sdata.*",
    ".bss": ".bss .bss.* .sbss .sbss.*) *(COMMON",
}


def build(*texts, include=(), defines=None, **options):
    """Our Assembly of one file for each text."""
    files = Files(include)
    sources = [files.add_text(text, f"{'abcd'[index]}.s") for index, text in enumerate(texts)]
    return assemble_files(sources, files, defines or {}, **options)


def contents(rom, name):
    (section,) = (section for section in rom.sections if section.name == name)
    (segment,) = rom.segments
    start = section.address - segment.address
    return segment.data[start : start + section.size].ljust(section.size, b"\0")


def assert_same_as_gnu(*texts, include=()):
    """Every section is equal, when `ld` is told our addresses. Many lines cost the same as one."""
    rom = build(*texts, include=include).rom
    sections = [section for section in rom.sections if section.name != ".start"]  # our stub
    theirs = _gnu_sections(texts, sections, include)
    assert theirs, "nothing was compared"
    assert {section.name for section in sections} == set(theirs)
    for section in sections:
        ours, expected = contents(rom, section.name), theirs[section.name]
        for offset in range(0, max(len(ours), len(expected)), 4):
            word = slice(offset, offset + 4)
            assert ours[word] == expected[word], (
                f"{section.name}+{offset}: ours {ours[word].hex()}, GNU {expected[word].hex()} "
                + _source_at(rom, section.address + offset)
            )


def _source_at(rom, address):
    for start, size, file, line in rom.read_lines():
        if start <= address < start + size:
            return rom.sources[file].split("\n")[line - 1]
    return ""


def _gnu_sections(texts, sections, include):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        flags = ["-march=rv32imafd_zicsr_zifencei", "-mabi=ilp32", "-mno-relax"]
        flags += ["-mpriv-spec=1.12", *(f"-I{path}" for path in include)]
        objects = [f"{index}.o" for index in range(len(texts))]
        for text, output in zip(texts, objects, strict=True):
            (folder / "in.s").write_text(text + "\n", encoding="utf-8")
            run_tool(folder, "as", *flags, "in.s", "-o", output)
        rules = [
            f"{s.name} {s.address:#x} : {{ *({_INPUTS.get(s.name, s.name)}) }}" for s in sections
        ]
        (folder / "link.ld").write_text("SECTIONS {\n" + "\n".join(rules) + "\n}\n")
        run_tool(
            folder, "ld", "-melf32lriscv", "--no-relax", "-Tlink.ld", *objects, "-o", "out.elf"
        )
        with (folder / "out.elf").open("rb") as stream:
            loaded = (s for s in ELFFile(stream).iter_sections() if s["sh_addr"] and s["sh_size"])
            return {section.name: section.data() for section in loaded}


def run_tool(folder, tool, *arguments, status=0):
    command = [require(f"riscv64-unknown-elf-{tool}"), *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, done.stderr[:2000]
    return done.stdout + done.stderr
