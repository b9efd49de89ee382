"""Read a Venus source, and hand out GNU statements."""

from collections.abc import Callable, Mapping
from functools import partial

from assembler.advice import fixes
from assembler.advice.hints import unknown_statement
from assembler.diagnostics import StatementError
from assembler.encode import fields
from assembler.encode.borrowed import VENUS_MNEMONICS
from assembler.encode.data_directives import count, float_bytes
from assembler.encode.directives import assign
from assembler.encode.unit import Unit
from assembler.rars.data import FLOAT_SIZES
from assembler.rars.literals import java_float
from assembler.rars.tokens import Rewritten, Statements, Token, gnu_statement, span_of
from assembler.syntax.lexer import Span, Statement
from assembler.syntax.preprocessor import Budget, Preprocessor
from assembler.syntax.source import SourceFile
from assembler.venus.instructions import gnu_operands
from assembler.venus.lines import LineSplitter, Words
from assembler.venus.words import as_label, as_value, integer, unescaped

_SIZES = {".byte": 1, ".half": 2, ".word": 4}
_EQUATES = (".equ", ".set", ".equiv")
_OTHERS = (".text", ".data", ".globl", ".global", ".import", ".register_size", *_EQUATES)


class VenusReader(Preprocessor):
    def __init__(self, unit: Unit, budget: Budget, defines: Mapping[str, int | str]) -> None:
        super().__init__(unit, budget)
        unit.mnemonics, unit.minds_case = VENUS_MNEMONICS, True
        unit.follow_on()
        self.directives.clear()
        self._lines = LineSplitter(
            unit.report, budget, {n: str(text) for n, text in defines.items()}
        )
        self._statements: Statements = iter(())
        self._labels: set[str] = set()
        self._segment = ".text"  # where labels go. Code and data each go to their own, regardless
        self._has_warned = False
        self._data: dict[str, Callable[[Statement], None]] = {
            **{name: partial(self._integers, size) for name, size in _SIZES.items()},
            **{name: partial(self._floats, size) for name, size in FLOAT_SIZES.items()},
            **dict.fromkeys((".string", ".asciiz", ".asciz"), self._string),
            ".space": self._space,
            ".align": self._align,
        }

    def start(self, file: SourceFile) -> None:
        lines = list(self._lines.of(file))
        self._unit.lines[file] = [line.source.line for line in lines]
        self._unit.last_order = self._budget.statements
        self._labels = {label.text for line in lines for label in line.labels}
        self._define_constants(lines)
        self._statements = self._translate_all(lines)

    def next_statement(self) -> Statement | None:
        return next(self._statements, None)

    def _define_constants(self, lines: list[Words]) -> None:
        """The last value that a name is given holds for the whole file."""
        equates = [line for line in lines if line.words and line.words[0].text in _EQUATES]
        last = {"".join(word.text for word in line.words[1:2]): line for line in equates}
        for source, _, (name, *rest) in last.values():
            try:
                _as_written(source, name, rest).expect("name, value")
                self._labels.add(rest[0].text)
                value = span_of(source, *as_value(rest[1], self._labels))
                assign(self._unit, span_of(source, as_label(rest[0])), value, fixed=True)
            except StatementError as error:
                self._unit.report.add_failure(error)

    def _translate_all(self, lines: list[Words]) -> Statements:
        unit = self._unit
        for source, labels, words in lines:
            try:
                for label in labels:
                    place = unit.sections[self._segment].here
                    unit.scope.define_label(span_of(source, as_label(label)), place)
                if words:
                    yield from self._translate(source, words[0], words[1:])
            except StatementError as error:
                unit.report.add_failure(error)

    def _translate(self, source: Statement, name: Token, rest: list[Token]) -> Statements:
        unit, word = self._unit, name.text.lower()
        if word in VENUS_MNEMONICS:
            self._enter_section(".text", span_of(source, name))
            yield gnu_statement(source, name, gnu_operands(word, rest, self._labels))
        elif word in self._data:
            statement = _as_written(source, name, rest)
            self._enter_section(".data", statement.name)
            start = unit.section.here
            self._data[word](statement)
            unit.note_bytes(start, source)
        elif word in (".text", ".data"):
            self._segment, self._has_warned = word, False
            if rest:
                message = f"Venus ignores the rest of a line after `{word}`"
                unit.report.add(span_of(source, *rest).warning("unexpected-text", message))
        elif word in (".globl", ".global"):
            for label in rest:
                unit.scope.named(span_of(source, as_label(label))).is_global = True
        elif word == ".import":
            (path,) = _as_written(source, name, rest).expect("file")
            is_enclosed = path.text[0] + path.text[-1] in ('""', "''", "<>")
            unit.imports[path.text[1:-1] if is_enclosed else path.text, path.text[0] != "<"] = path
        elif word.startswith(("0x", "0b")) and not rest:
            self._enter_section(".text", span_of(source, name))
            yield gnu_statement(source, name._replace(text=".insn"), [[name]])
        elif name.text not in (*_EQUATES, ".register_size"):
            unit.scope.get(name.text).is_broken = True  # it may be a label with no colon
            known = (*VENUS_MNEMONICS, *self._data, *_OTHERS)
            raise unknown_statement(Rewritten(source, [name, *rest]).name, known)

    def _enter_section(self, section: str, name: Span) -> None:
        self._unit.section = self._unit.sections[section]
        if section != self._segment and not self._has_warned and name.text != ".align":
            self._has_warned = True
            message = f"Venus puts this in `{section}`, but its label stays in `{self._segment}`"
            help = fixes.above(name, f"put `{section}` before it", section)
            self._unit.report.add(name.warning("wrong-section", message, help))

    def _value(self, span: Span) -> Span:
        word = Token(span.text, span.statement.bounds[span.start])
        name = Token(span.statement.name.text, word.bounds)
        return gnu_statement(span.statement, name, [as_value(word, self._labels)]).rest

    def _integers(self, size: int, statement: Statement) -> None:
        for span in statement.operands():
            number = integer(span.text)
            if number is None:
                span, number = self._value(span), 0
                self._unit.fix_later(size, partial(fields.data, size), self._unit.parse(span), span)
            elif size == 1:
                fields.data(size, number, 0, span)  # for its message
            elif size == 2 and not -(2**15) <= number < 2**16:
                message = f"{number} does not fit in `.half`, so it is cut to {number % 2**16}"
                self._unit.report.add(span.warning("out-of-range", message))
            self._unit.data((number % (1 << 8 * size)).to_bytes(size, "little"), span)

    def _floats(self, size: int, statement: Statement) -> None:
        for span in statement.operands():
            is_bits = span.text.lstrip("+-").startswith(("0x", "0b"))
            if is_bits and (bits := integer(span.text, 8 * size)) is not None:
                data = bits.to_bytes(size, "little", signed=True)
            else:
                text = span.text.replace("Infinity", "Inf")
                data = java_float(text, size) or float_bytes(self._unit, span, size)
            self._unit.data(data, span)

    def _string(self, statement: Statement) -> None:
        (span,) = statement.expect('"text"')
        if span.text[0] != '"':
            raise span.error("bad-string", "expected a string", 'write it in double quotes: "text"')
        text = unescaped(span.text[1:-1])
        if "\\" in text:
            message = "Venus keeps a backslash that is not part of `\\n \\r \\t \\b \\\" \\'`"
            self._unit.report.add(span.warning("bad-string", message))
        self._unit.data(text.encode(errors="replace") + b"\0", span)

    def _space(self, statement: Statement) -> None:
        (span,) = statement.expect("size")
        self._unit.data(b"\0", span, count(self._unit, self._value(span)))

    def _align(self, statement: Statement) -> None:
        """It counts from the start of this file's data, wherever that is."""
        span = self._value(*statement.expect("power"))
        power = fields.within(self._unit.constant(span), 0, 8, span, "`.align 2` is for a word")
        self._unit.data(b"\0", span, -self._unit.section.size % (1 << power))


def _as_written(source: Statement, name: Token, rest: list[Token]) -> Statement:
    return gnu_statement(source, name, ([word] for word in rest))
