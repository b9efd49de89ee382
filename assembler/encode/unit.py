"""The state of one source file while it is assembled: what instructions and directives act on."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from assembler import limits
from assembler.advice import fixes
from assembler.diagnostics import Report, StatementError
from assembler.encode import fields
from assembler.encode.fields import Field, padding
from assembler.link.sections import Align, Branch, InputSection, Kind, Node, Position
from assembler.link.symbols import Scope
from assembler.syntax import expressions
from assembler.syntax.lexer import Line, Span, Statement
from assembler.syntax.source import Files, SourceFile
from vm import isa
from vm.base.units import MIB
from vm.machines.description import Description, Hardware, hardware_of

Mnemonics = dict[str, dict[str, Any]]  # each Form or Sequence by name, then by the operands' shape


class Fixup(NamedTuple):
    """Bits that wait for the layout."""

    position: Position
    size: int
    field: Field
    node: Node
    span: Span


class LineBytes(NamedTuple):
    """The bytes that a line gave. For a macro, the line is its outermost call."""

    start: Position
    end: Position
    line: Line


class AlignmentCheck(NamedTuple):
    position: Position
    boundary: int | None  # None for an instruction: that depends on the whole program
    span: Span


@dataclass(eq=False)
class Program:
    """What the files of one assembly share."""

    files: Files
    machine: Description
    most_bytes: int = limits.IMAGE_BYTES
    # A program that grows large is first only measured, so that refusing it takes no memory.
    is_known_to_fit: bool = False
    is_for_editor: bool = False  # keep what is said of names, and read on when the report closes
    is_trial: bool = False  # only whether it assembles matters, so the first error ends it

    def __post_init__(self) -> None:
        self.report = Report(reads_on=self.is_for_editor, takes_one_error=self.is_trial)
        self.units: list[Unit] = []
        self.fixups: list[Fixup] = []
        self.outputs: list[LineBytes] = []
        self.alignment_checks: list[AlignmentCheck] = []
        self.pcrel_targets: dict[Position, Node] = {}  # of each `%pcrel_hi`
        self.extensions: set[str] = set()  # that its instructions need
        self.size = 0
        self.dialect = "gnu"  # of its first source
        self.has_chosen_address = False  # with `.data 0x10000000`, say
        self.is_only_measured = False
        self.most_pieces = limits.UNMEASURED_PIECES
        self._pieces = 0

    def grow(self, size: int, span: Span) -> None:
        self.is_only_measured = self.would_only_measure(size)
        self.size += size
        if self.size > self.most_bytes:
            raise span.error("over-limit", f"this takes the program over {self.limit}")

    @property
    def hardware(self) -> Hardware:
        return hardware_of(self.machine, "".join(self.extensions))

    def would_only_measure(self, more: int) -> bool:
        is_large = self.size + more > min(limits.UNMEASURED_BYTES, self.most_bytes)
        return self.is_only_measured or (is_large and not self.is_known_to_fit)

    @property
    def limit(self) -> str:
        return f"the limit of {self.most_bytes // MIB} MiB"

    def stay_small(self) -> None:
        """Count a statement or a fixup. Once there are many, drop what only the image needs."""
        self._pieces += 1
        if self._pieces <= self.most_pieces or self.is_known_to_fit:
            return
        self._pieces, self.most_pieces = 0, limits.UNMEASURED_PIECES
        self.is_only_measured = True
        for kept in (self.fixups, self.outputs, self.alignment_checks, self.pcrel_targets):
            kept.clear()
        for unit in self.units:
            unit.scope.forget_details()
            for section in unit.sections.values():
                section.forget_contents()


class Unit:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.report = program.report
        program.units.append(self)
        self.mnemonics: Mnemonics | None = None  # if they are not GNU's
        self.minds_case = False  # `T0` is then a label, and not a register
        self.imports: dict[tuple[str, bool], Span] = {}  # by path, and whether that is relative
        self.last_order = 0  # of its statements so far
        self.scope = Scope([] if program.is_for_editor else None)
        self.lines: dict[SourceFile, list[Line]] = {}  # of each file that it has read
        self.sections: dict[str, InputSection] = {}
        self.section = self.previous = self.section_named(".text", "code")
        self.section_named(".data", "data")
        self.section_named(".bss", "bss")
        self.section_stack: list[tuple[InputSection, InputSection]] = []

    def section_named(self, name: str, kind: Kind | None) -> InputSection:
        if name not in self.sections:
            self.sections[name] = InputSection(name, kind)
        return self.sections[name]

    def common_section(self, name: Span, alignment: int, *, is_local: bool) -> InputSection:
        """Each `.comm` and `.lcomm` has its own, so that the layout can move it or drop it.

        They are placed in the order of the source, where GNU `ld` uses that of its hash table.
        """
        section = self.section_named(f".bss. {len(self.sections)}", "bss")
        if is_local:
            section.follows = bss = self.sections[".bss"]
            bss.alignment = max(bss.alignment, alignment)
        else:
            section.common = self.scope.named(name)
        return section

    def switch_to(self, section: InputSection) -> None:
        self.previous, self.section = self.section, section

    def follow_on(self) -> None:
        """Put the code and the data straight after those of the last file, with no padding."""
        layout, earlier = self.program.machine.layout, self.program.units[:-1]
        assert layout
        for name, start in ((".text", layout.banks.text.start), (".data", layout.data)):
            self.sections[name].start_at(
                earlier[-1].sections[name].here.address if earlier else start
            )

    def move_to(self, name: str, address: int) -> InputSection:
        """From now on `.text` or `.data` goes on at `address`."""
        old = self.sections.pop(name)
        self.sections[f"{name} {len(self.sections)}"] = old
        new = self.section_named(name, old.kind)
        new.start_at(address)
        if self.section is old:
            self.section = new
        return new

    def choose_address(self, name: str, span: Span) -> None:
        address = fields.word(self.constant(span), span)
        if name == ".text" and address % isa.ALIGNMENT:
            message = f"code starts at a multiple of {isa.ALIGNMENT}, and {span.text} is not one"
            raise span.error("misaligned", message)
        self.program.has_chosen_address = True
        self.move_to(name, address)

    def note_bytes(
        self, start: Position, statement: Statement, end: Position | None = None
    ) -> None:
        """The statement has made all from `start` to here, or to `end`."""
        line = (statement.via and statement.via.outermost_call) or statement.line
        self.program.outputs.append(LineBytes(start, end or self.section.here, line))

    def parse(self, span: Span) -> Node:
        return expressions.parse(span, self.scope, self.section)

    def constant(self, span: Span) -> int:
        return expressions.constant(self.parse(span), span)

    def instruction(self, word: int, statement: Statement, size: int = 4) -> None:
        """Add one instruction. A `size` of 2 is a compressed one, and 8 is a pair."""
        section = self.section
        if not section.after_instruction:
            self._begin_instructions(statement.name)
        section.data += word.to_bytes(size, "little")
        section.size += size

    def branch(self, word: int, target: Span) -> None:
        """Add one whose bytes, and whether it needs a jump as well, wait for the layout."""
        node = self.parse(target)
        if self.section.origin is not None:  # nothing there may move
            self.fix_later(4, fields.branch, node, target)
            self.instruction(word, target.statement)
            return
        self.instruction(0, target.statement)
        self.section.gaps.append(Branch(self.section.size, target, word, node))

    def data(self, data: bytes, span: Span, count: int = 1) -> None:
        section = self.section
        self.program.grow(len(data) * count, span)
        if section.kind == "bss":
            if count and any(data):
                raise self.only_zeros(span)
        elif not self.program.is_only_measured:
            section.data += data * count
        section.size += len(data) * count
        if count != 1:
            section.fill_ends.append(section.size)
        section.after_instruction = False

    def fix_later(self, size: int, field: Field, node: Node, span: Span) -> None:
        """Fill in a field of the next `size` bytes when everything has an address."""
        if self.section.kind == "bss":
            raise self.only_zeros(span)
        self.program.stay_small()
        self.program.fixups.append(Fixup(self.section.here, size, field, node, span))

    def align(self, boundary: int, span: Span, fill: int | None = None, most: int = 0) -> None:
        section = self.section
        section.alignment = max(section.alignment, boundary)
        gap = Align(section.size, span, boundary, fill, most or boundary)
        if section.gaps:
            section.gaps.append(gap)
        elif fill is None and section.kind == "code":
            words, rest = divmod(gap.size_at(section.size), 4)
            self.data(padding(section, rest, fill), span)
            self.data(padding(section, 4, fill), span, words)
            section.fill_ends.append(section.size)
        else:
            self.data(bytes([fill or 0]), span, gap.size_at(section.size))

    def expect_alignment(self, boundary: int | None, span: Span) -> None:
        self.program.alignment_checks.append(AlignmentCheck(self.section.here, boundary, span))

    def only_zeros(self, span: Span) -> StatementError:
        return span.error(
            "wrong-section",
            f"`{self.section.name}` can only reserve space, which starts as zeros",
            "put values after `.data`, and instructions after `.text`",
        )

    def _begin_instructions(self, span: Span) -> None:
        section = self.section
        if section.kind == "bss":
            raise self.only_zeros(span)
        if section.kind_is_guess:
            section.kind, section.alignment = "code", max(section.alignment, isa.ALIGNMENT)
        if section.first_instruction is None:
            section.first_instruction = section.here
            if section.kind != "code":
                message = f"this instruction is in `{section.name}`, which is meant for data"
                help = fixes.above(span, "put `.text` before it", ".text")
                self.report.add(span.warning("wrong-section", message, help))
        self.expect_alignment(None, span)
        section.after_instruction = True
