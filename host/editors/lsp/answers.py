"""The answers to an editor's questions about a place in a document."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lsprotocol import types

from assembler.analysis import SourceSymbol
from host.editors.lsp import renaming
from host.editors.lsp.documents import Documents
from host.editors.lsp.markdown import as_markdown, as_plain_text, in_cycles
from host.editors.lsp.shelf import Opened, Shelf
from host.editors.programs import DeskReading
from host.language import completion, lines, navigation
from host.language import hover as hovers
from host.language.words import place_of, symbol_named, token_at
from vm.base.diagnostics import edited

_MOST_SYMBOLS = 1000
_Item, _Symbol = types.CompletionItemKind, types.SymbolKind
_ITEM_KINDS = {
    "instruction": _Item.Keyword,
    "directive": _Item.Keyword,
    "macro": _Item.Method,
    "register": _Item.Variable,
    "csr": _Item.Variable,
    "label": _Item.Function,
    "constant": _Item.Constant,
}
_SYMBOL_KINDS = {
    "code": _Symbol.Function,
    "data": _Symbol.Variable,
    "constant": _Symbol.Constant,
    "macro": _Symbol.Method,
}


def hover(opened: Opened, position: types.Position, is_markdown: bool) -> types.Hover | None:
    text = opened.document.text
    line, column = _on_word(opened, position)
    if not (found := hovers.hover(opened.reading, opened.name, line, column)):
        return None
    kind = types.MarkupKind.Markdown if is_markdown else types.MarkupKind.PlainText
    words = as_markdown(found) if is_markdown else as_plain_text(found)
    return types.Hover(types.MarkupContent(kind, words), text.span(line, found.column, found.width))


def completions(opened: Opened, position: types.Position) -> list[types.CompletionItem]:
    text = opened.document.text
    line, column = text.place(position)
    before = text.row(line)[: column - 1]
    begun = len(re.split(r"[^\w.$]", before)[-1])  # an editor's own words may end at a dot
    span = text.span(line, column - begun, begun)
    return [
        types.CompletionItem(
            label,
            kind=_ITEM_KINDS[kind],
            detail=detail,
            documentation=info,
            text_edit=types.TextEdit(span, label),
        )
        for label, kind, detail, info in completion.completions(opened.reading, opened.name, before)
    ]


def definition(opened: Opened, position: types.Position) -> types.Location | None:
    found = navigation.definition(opened.reading, opened.name, *_on_word(opened, position))
    return found and opened.documents.location(opened.reading, found)


def cycle_hints(opened: Opened, shown: types.Range) -> list[types.InlayHint]:
    """At the ends of the lines, where they move nothing."""
    text = opened.document.text
    return [
        types.InlayHint(
            text.position(line, len(text.row(line)) + 1), f"({in_cycles(cost)})", padding_left=True
        )
        for line, cost in sorted(lines.cost_by_line(opened.reading, opened.name).items())
        if shown.start.line < line <= shown.end.line + 1
    ]


def references(
    shelf: Shelf, opened: Opened, position: types.Position, with_definition: bool
) -> list[types.Location]:
    found = {}
    for reading, symbol in _in_each_program(shelf, opened, position):
        for place in sorted([*symbol.references, *[symbol.definition] * with_definition]):
            shelf.on_work()
            location = opened.documents.location(reading, place)
            found[location.uri, place.line, place.column] = location
    return list(found.values())


def renamed_range(opened: Opened, position: types.Position) -> types.Range:
    line, column = _on_word(opened, position)
    renaming.check_can_be_renamed(opened.reading, _symbol_at(opened, position))
    token = token_at(opened.reading, opened.name, line, column)
    assert token
    return opened.document.text.span(line, *place_of(token))


def rename(shelf: Shelf, opened: Opened, position: types.Position, new: str) -> types.WorkspaceEdit:
    documents = opened.documents
    renaming.check_can_be_renamed(opened.reading, _symbol_at(opened, position))
    changes: dict[str, list[types.TextEdit]] = {}
    for reading, symbol in _in_each_program(shelf, opened, position):
        edits = renaming.edits_to_rename(reading, symbol, new)
        renaming.check_is_not_in(shelf.unread(documents, reading), symbol.name)
        texts = {
            reading.paths[file]: edited(
                reading.texts[file], (edit for edit in edits if edit.location.file == file)
            ).encode()
            for file in {edit.location.file for edit in edits}
        }
        after = DeskReading(reading.origin, documents.desk.afresh(texts), shelf.on_work)
        renaming.check_is_the_same(reading, after, symbol.name, new)
        for uri, more in documents.changes(reading, edits).items():
            known = {repr(edit.range) for edit in changes.setdefault(uri, [])}
            changes[uri] += [edit for edit in more if repr(edit.range) not in known]
    return types.WorkspaceEdit(changes)


def document_symbols(opened: Opened) -> list[types.SymbolInformation]:
    return [
        _as_symbol(opened.documents, opened.document.path, symbol)
        for symbol in navigation.outline(opened.reading)
        if symbol.place.file == opened.name
    ]


def workspace_symbols(
    shelf: Shelf, documents: Documents, query: str
) -> list[types.SymbolInformation]:
    """Those that have the query's letters in order. The closest come first."""
    query = query.lower()

    def matches(name: str) -> bool:
        letters = iter(name.lower())
        return all(letter in letters for letter in query)

    found = {
        (documents.desk.identity(path), symbol.name, symbol.place.line): (path, symbol)
        for path, symbol in shelf.all_symbols(documents)
        if matches(symbol.name)
    }
    best = sorted(found.values(), key=lambda it: (query not in it[1].name.lower(), len(it[1].name)))
    return [_as_symbol(documents, path, symbol) for path, symbol in islice(best, _MOST_SYMBOLS)]


def _as_symbol(
    documents: Documents, path: Path, symbol: navigation.Outlined
) -> types.SymbolInformation:
    return types.SymbolInformation(
        name=symbol.name,
        kind=_SYMBOL_KINDS[symbol.kind],
        location=documents.location_in(path, symbol.place),
    )


def _on_word(opened: Opened, position: types.Position) -> tuple[int, int]:
    """A cursor just after a word is on that word."""
    text = opened.document.text
    line, column = text.place(position)
    around = text.row(line)[max(column - 2, 0) : column] if column > 1 else ""
    return line, column - bool(re.fullmatch(r"[\w.$][^\w.$]?", around))


def _symbol_at(opened: Opened, position: types.Position) -> SourceSymbol | None:
    token = token_at(opened.reading, opened.name, *_on_word(opened, position))
    return symbol_named(opened.reading, opened.name, token) if token else None


def _in_each_program(
    shelf: Shelf, opened: Opened, position: types.Position
) -> Iterator[tuple[DeskReading, SourceSymbol]]:
    """Several programs may share a file, and with it the symbols that it defines or uses."""
    if not (first := _symbol_at(opened, position)):
        return
    documents, found = opened.documents, {opened.reading.origin: (opened.reading, first)}
    waiting, searched = [(opened.reading, first)], set()
    while waiting:
        yield (pair := waiting.pop())
        reading, symbol = pair
        for place in (symbol.definition, *symbol.references):
            file = reading.source_files.get(place.file)
            if not file or not file.path or not file.is_users or file.path in searched:
                continue
            searched.add(file.path)
            for origin in set(shelf.origins(documents, file.path)) - found.keys():
                other = shelf.reading(documents, origin)
                name = other.name_of(documents.desk.identity(file.path)) or ""
                token = token_at(other, name, place.line, place.column)
                if same := token and symbol_named(other, name, token):
                    found[origin] = (other, same)
                    waiting.append(found[origin])
