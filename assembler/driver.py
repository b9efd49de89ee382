"""Source files to a Rom: parse each one, link the symbols, lay out, and fill in the bytes."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import NamedTuple

from assembler import limits
from assembler.advice import fixes
from assembler.diagnostics import AssemblyError, Problem, StatementError, StoppedError, unplaced
from assembler.dialects import DIALECTS
from assembler.encode.directives import assign
from assembler.encode.unit import LineBytes, Program, Unit
from assembler.link.image import build_image
from assembler.link.layout import lay_out
from assembler.link.sections import InputSection, Position, Symbol
from assembler.link.symbols import link
from assembler.syntax.expressions import as_number, final_value
from assembler.syntax.lexer import Line, Span, Statement
from assembler.syntax.parser import Reader, parse_file
from assembler.syntax.preprocessor import Budget, Preprocessor
from assembler.syntax.source import Files, SourceFile
from vm.base.diagnostics import Diagnostic
from vm.base.errors import OptionError
from vm.base.units import MIB
from vm.elf import parts
from vm.isa import in_order
from vm.machines.description import Description
from vm.machines.tick32 import TICK32
from vm.memory_map import POWER_FAIL, POWER_PASS
from vm.rom import Rom

Defines = Mapping[str, int | str]
Sources = list[tuple[SourceFile, str]]  # each with its dialect

_TRIED_DIALECTS = {"gnu": ("GNU tools", ".s"), "rars": ("RARS", ".asm")}
# The other dialect is tried only on a program within these, so a slow failure is not repeated.
_TRIAL_LINES = 10_000
_TRIAL_BYTES = MIB
_HARMLESS = ("skipped-entry", "defined-twice")

# This machine resets `sp` to the top of RAM, whatever its size. QEMU resets it to 0.
_START = f"""
    .section .start, "ax"
    .globl _start
_start:
    bnez sp, 1f
    lui sp, %hi(.Lstack)
1:  call .Lmain
    slli a0, a0, 16
    li t0, {POWER_FAIL}
    or a0, a0, t0
    li t0, {{at.POWER}}
    sw a0, 0(t0)
2:  j 2b
"""
# RARS and Venus set `sp` themselves. On Venus, running off the end exits with a0.
_CALL_MAIN = """
    .section .start, "ax"
    .globl _start
_start:
    call .Lmain
"""
_EXIT_WITH_A0 = """
    li a7, 93
    ecall
"""
# After the code of a RARS program. People read its results in the registers, so the service comes
# first: it costs only a7. The rest is for a program that has turned the services off.
_EXIT_SERVICE = """
    li a7, 10
    ecall
"""
_END = f"""
    li t0, {{at.POWER}}
    li t1, {POWER_PASS}
    sw t1, 0(t0)
1:  j 1b
"""


class DialectError(AssemblyError):
    """A source that the other dialect would assemble."""

    advice = ""

    def __str__(self) -> str:
        return f"{super().__str__()}\n\nnote: {self.advice}"


class Assembly(NamedTuple):
    rom: Rom
    warnings: tuple[Diagnostic, ...]
    outputs: list[LineBytes]  # for a listing


def assemble_files(
    sources: Iterable[SourceFile],
    files: Files,
    defines: Defines,
    dialect: str | None = None,
    most_bytes: int = limits.IMAGE_BYTES,
    machine: Description = TICK32,
) -> Assembly:
    """Link `sources`, which `files` has opened, into one ROM, or raise AssemblyError.

    Without a `dialect`, the machine decides, or else each name: `.asm` is RARS, and any other GNU.
    """
    chosen = with_dialects(sources, dialect, machine)
    program, budget = Program(files, machine, most_bytes), Budget()
    built = attempt(chosen, program, defines, budget)
    if not built and not program.report.has_errors:
        program = Program(files, machine, most_bytes, is_known_to_fit=True)
        built = attempt(chosen, program, defines, Budget())
    diagnostics = diagnostics_of(program)
    if built:
        return Assembly(built, diagnostics, program.outputs)
    raise failure_of(diagnostics, chosen, program, defines, budget)


def with_dialects(
    sources: Iterable[SourceFile], dialect: str | None, machine: Description = TICK32
) -> Sources:
    if dialect is not None and dialect not in DIALECTS:
        raise OptionError(f"there is no dialect {dialect!r}: choose 'gnu', 'rars' or 'venus'")
    if dialect == "venus" and not machine.layout:
        raise OptionError(f"the venus dialect is not for {machine.name}: use `--machine venus`")
    dialect = dialect or machine.dialect
    return [(s, dialect or ("rars" if s.name.lower().endswith(".asm") else "gnu")) for s in sources]


def failure_of(
    diagnostics: tuple[Diagnostic, ...],
    chosen: Sources,
    failed: Program,
    defines: Defines,
    budget: Budget,
) -> AssemblyError:
    """It names another machine or dialect, if the sources are for that."""
    from assembler.advice.machines import naming_machine

    sources, machine = [source for source, _ in chosen], failed.machine
    is_small = budget.lines <= _TRIAL_LINES and max(budget.characters, failed.size) <= _TRIAL_BYTES
    is_small &= all(diagnostic.code != "over-limit" for diagnostic in diagnostics)

    def assembles(dialect: str, on: Description) -> bool:
        trial = [(source, dialect) for source in sources]
        is_new = (trial, on) != (chosen, machine)
        return is_small and is_new and _passes_quickly(trial, on, failed, defines)

    trial = (lambda on: assembles(on.dialect, on)) if is_small else None
    diagnostics = naming_machine(diagnostics, sources, failed, trial)
    for other, (tools, suffix) in _TRIED_DIALECTS.items():
        if not (machine.dialect and other != "gnu") and assembles(other, machine):
            told = DialectError(diagnostics)
            told.advice = (
                f"this assembles with `--dialect {other}`; if it was written for {tools}, "
                "add that option"
                + f", or end the file's name with {suffix}"
                * (not machine.dialect)
            )
            return told
    return AssemblyError(diagnostics)


def _passes_quickly(
    sources: Sources, machine: Description, failed: Program, defines: Defines
) -> bool:
    program = Program(failed.files, machine, _TRIAL_BYTES, is_trial=True)
    budget = Budget(limits.EXPANDED_LINES - _TRIAL_LINES, limits.EXPANDED_CHARACTERS - _TRIAL_BYTES)
    attempt(sources, program, defines, budget)
    if machine == failed.machine or machine.dialect == failed.dialect:
        return not program.report.has_errors
    # RARS and Venus pass over many a mistake that is made in another dialect, with a warning.
    found = (problem.diagnostic for problem in program.report.found.values())
    return all(d and d.code in _HARMLESS and d.severity == "warning" for d in found)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Nearly all that an assembly makes is kept, and searching it gets slower as it grows."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@_no_garbage_collection()
def attempt(sources: Sources, program: Program, defines: Defines, budget: Budget) -> Rom | None:
    """None if the program's report has errors, or if it is large and so has only been measured."""
    program.files.start_again()
    program.dialect = sources[0][1] if sources else "gnu"
    with suppress(StoppedError):
        try:
            built = _build(sources, program, defines, budget)
            return None if program.report.has_errors else built
        except StatementError as error:
            program.report.add(error)
    return None


def diagnostics_of(program: Program) -> tuple[Diagnostic, ...]:
    """The report from top to bottom, with the help that had to wait until all was read."""
    diagnostics = []
    for problem in sorted(program.report.found.values(), key=lambda problem: problem.order):
        diagnostic = problem.diagnostic
        if diagnostic and isinstance(problem.repairable, Statement):
            from assembler.advice.rewrites import advised

            diagnostic = advised(diagnostic, problem.repairable, program.units)
        if diagnostic and program.machine.layout:
            from assembler.advice.machines import reworded

            diagnostic = reworded(diagnostic, program.dialect)
        diagnostics.append(diagnostic)
    return tuple(filter(None, diagnostics))


def _build(sources: Sources, program: Program, defines: Defines, budget: Budget) -> Rom | None:
    machine, dialects = program.machine, [dialect for _, dialect in sources]
    for source, dialect in chain(sources, _imports(sources, program)):
        unit = Unit(program)
        if dialect != "venus":
            _predefine(unit, defines)
        parse_file(source, unit, budget, _reader(dialect, machine, defines))
    units = program.units.copy()
    exported = link([unit.scope for unit in units], program.report, program.files)
    written = [section for unit in units for section in unit.sections.values()]
    is_rars = [dialect == "rars" for dialect in dialects]
    start = main = None
    if dialects[:1] == ["venus"]:
        start = exported.get("main")
    elif is_rars[:1] != [True]:
        start, main = (_entry_label(name, units, exported) for name in ("_start", "main"))
    elif not machine.layout:
        # A RARS source runs on into the next one, and the last runs on into the exit.
        end_text = _EXIT_SERVICE * bool(machine.services) + _END
        units.insert([*is_rars, False].index(False), _stub(program, end_text, {}))
    if entry := start or main:
        _warn_of_entry_in_data(entry, program)
    stack = Symbol(".Lstack")
    if main and not start:
        layout = machine.layout
        text = _CALL_MAIN + _EXIT_WITH_A0 * (not layout.ends_with_a0) if layout else _START
        units.append(_stub(program, text, {".Lmain": main, ".Lstack": stack}))
        start = units[-1].scope.get("_start")

    inputs = [section for unit in units for section in unit.sections.values()]
    sections, areas = lay_out(inputs, program)
    size = sum(area.size for area in areas)
    if program.would_only_measure(max(size - program.size, 0)):
        return None
    stack.value = machine.at.RAM + size + MIB
    segments = build_image(inputs, areas, program)
    first = as_number(final_value(start)) % 2**32 if start else _first_code(written, program)
    if machine.layout and not start and "gnu" not in dialects:
        first = machine.at.RAM  # even if `.text` has chosen another address
    if is_rars[:1] == [True]:
        _warn_of_skipped_entry(first, exported, program)
    return Rom(
        entry=first,
        segments=tuple(segments),
        sections=tuple(sections),
        symbol_table=tuple(symbol for unit in units for symbol in _symbols(unit)),
        read_lines=partial(_line_table, program.outputs),
        sources={name: file.text for name, file in program.files.sources.items()},
        own_files=program.files.own_files_named_like_the_library(),
        machine=program.machine,
        extensions=in_order("".join(program.extensions)),
    )


def _imports(sources: Sources, program: Program) -> Iterator[tuple[SourceFile, str]]:
    if any(unit.imports for unit in program.units):
        from assembler.venus.imports import imported_files

        for file in imported_files([source for source, _ in sources], program):
            yield file, "venus"


def _reader(dialect: str, machine: Description, defines: Defines) -> Reader:
    if dialect == "gnu":
        return Preprocessor
    if dialect == "venus":
        from assembler.venus.reader import VenusReader

        return partial(VenusReader, defines=defines)
    if machine.layout:
        from assembler.rars.exact import ExactReader

        return ExactReader
    from assembler.rars.reader import RarsReader

    return RarsReader


def _predefine(unit: Unit, defines: Defines) -> None:
    for name, value in defines.items():
        text = f"{name}={value if isinstance(value, str) else int(value)}"
        statement = Statement(Line(SourceFile("", text, shown="-D"), 1, text))
        equals = statement.tokens.index("=") if "=" in statement.tokens else 0
        rest = Span(statement, equals + 1, len(statement.tokens))
        assign(unit, Span(statement, 0, equals), rest)


def _entry_label(name: str, units: list[Unit], exported: dict[str, Symbol]) -> Symbol | None:
    """Beginners leave out `.globl`, so a local label counts too."""
    local = (unit.scope.get(name) for unit in units if unit.scope.is_defined(name))
    return exported.get(name) or next(local, None)


def _warn_of_entry_in_data(entry: Symbol, program: Program) -> None:
    place, span, name = entry.value, entry.definition, entry.name
    if not isinstance(place, Position) or not span or place.section.kind == "code":
        return
    if place.section.first_instruction is None:  # else that instruction has the warning
        message = f"the program starts at `{name}`, but it is in `{place.section.name}`"
        help = fixes.above(span, f"put `.text` before `{name}:`", ".text")
        program.report.add(
            span.warning("wrong-section", f"{message}, which is meant for data", help)
        )


def _warn_of_skipped_entry(first: int, exported: dict[str, Symbol], program: Program) -> None:
    """Venus starts at a global `main`, and so does RARS with one of its settings."""
    for name in ("main", "_start", "__start"):
        entry, scopes = exported.get(name), [unit.scope.symbols for unit in program.units]
        if not entry or any(symbols[name].first_use for symbols in scopes if name in symbols):
            continue
        if entry.definition and isinstance(entry.value, Position) and entry.value.address != first:
            message = f"a RARS program starts at its first instruction, not at `{name}`"
            help = f"use `--start {name}`, or make `j {name}` the first instruction"
            program.report.add(entry.definition.warning("skipped-entry", message, help))


def _stub(program: Program, text: str, given: Mapping[str, Symbol]) -> Unit:
    unit, written = Unit(program), len(program.outputs)
    for name, symbol in given.items():
        unit.scope.get(name).value = symbol
    parse_file(SourceFile("", text.format(at=program.machine.at)), unit, Budget())
    del program.outputs[written:]  # it is nobody's source, so it has no line numbers
    return unit


def _first_code(inputs: list[InputSection], program: Program) -> int:
    firsts = [section.first_instruction.address for section in inputs if section.first_instruction]
    has_code = firsts or any(section.size and section.kind == "code" for section in inputs)
    if not has_code and not program.report.has_errors:
        empty = unplaced("no-instructions", "the program has no instructions")
        program.report.add(Problem(empty._replace(severity="warning")))
    return min(firsts, default=program.machine.at.RAM)


def _symbols(unit: Unit) -> Iterator[parts.ElfSymbol]:
    """In the order of the source. Of two labels at one address, tools then name the later."""
    for name, symbol in sorted(unit.scope.symbols.items(), key=lambda pair: _order_of(pair[1])):
        if symbol.definition is None or (name.startswith(".L") and not symbol.is_global):
            continue
        try:
            value, size = final_value(symbol), as_number(final_value(symbol.size))
        except StatementError as error:
            unit.report.add(error)
            continue
        file = "" if symbol.is_global else symbol.definition.statement.line.file.name
        details = (symbol.is_global, size % 2**32, file)
        if not isinstance(value, Position):
            yield parts.ElfSymbol(name, value % 2**32, "constant", *details)
        elif value.section.kind == "code":
            yield parts.ElfSymbol(name, value.address % 2**32, "code", *details)
        elif value.section.kind:
            yield parts.ElfSymbol(name, value.address % 2**32, "data", *details)


def _order_of(symbol: Symbol) -> int:
    return symbol.definition.statement.order if symbol.definition else 0


def _line_table(outputs: list[LineBytes]) -> list[parts.SourceLine]:
    table: list[parts.SourceLine] = []
    previous = None
    for start, end, line in outputs:
        address, size = start.address, end.address - start.address
        if not size or not (start.section.kind == "code" or start.section.first_instruction):
            continue
        if line is previous and table[-1].address + table[-1].size == address:
            table[-1] = table[-1]._replace(size=table[-1].size + size)
        else:
            table.append(parts.SourceLine(address, size, line.file.name, line.number))
        previous = line
    return table
