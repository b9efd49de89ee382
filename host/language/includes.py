"""Which files make up a program, judged by their text alone, so that it need not assemble."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain

from assembler.syntax.lexer import Statement
from host.language.statements import head_of, requested_file, statements_by_row
from vm.base.decoding import normalize_text

PROGRAM_SUFFIXES = (".s", ".asm")

_MAY_REQUEST = re.compile(r"(?i)\.(?:include|incbin|import).*")

Request = tuple[str, bool]  # a path as it is written, and whether it is read as a source


class IncludeGraph:
    """It reads each file once, however many programs reach it."""

    def __init__(
        self, requests_of: Callable[[str], Sequence[Request] | None], folders: Sequence[str] = ("",)
    ) -> None:
        """`requests_of` gives None for no file. `folders` are tried after the includer's own."""
        self._requests_of, self._folders = cache(requests_of), folders
        self._named: dict[str, list[tuple[str, bool]]] = {}

    def reached_from(self, name: str) -> list[str]:
        found, waiting = {name: True}, [name]  # for each, whether it is read as a source
        while waiting:
            for path, is_source in self._named_by(waiting.pop()):
                if not found.get(path):
                    found[path] = is_source
                    waiting += [path] * is_source
        return list(found)

    def _named_by(self, name: str) -> list[tuple[str, bool]]:
        if name not in self._named:
            self._named[name] = []
            for request, is_source in self._requests_of(name) or ():
                for folder in (posixpath.dirname(name), *self._folders):
                    path = posixpath.normpath(posixpath.join(folder, request))
                    if self._requests_of(path) is not None:
                        self._named[name].append((path, is_source))
                        break
        return self._named[name]


def requests_in(text: str) -> tuple[Request, ...]:
    end = max((match.end() for match in _MAY_REQUEST.finditer(text)), default=0)
    lines = chain.from_iterable(statements_by_row(normalize_text(text[:end])).values())
    likely = (Statement(line) for line in lines if _MAY_REQUEST.search(line.text))
    return tuple((path, head_of(it) != ".incbin") for it in likely if (path := requested_file(it)))


def _graph_of(text_of: Callable[[str], str | None]) -> IncludeGraph:
    return IncludeGraph(lambda name: None if (text := text_of(name)) is None else requests_in(text))


def reached_from(name: str, text_of: Callable[[str], str | None]) -> list[str]:
    """`name` and all that it includes. `text_of` gives None for a file that is not there."""
    return _graph_of(text_of).reached_from(name)


def program_of(name: str, texts: Mapping[str, str], usual: str = "") -> str:
    """The source to assemble for someone who is looking at the file `name`."""
    graph = _graph_of(texts.get)
    programs = [other for other in sorted(texts) if other.lower().endswith(PROGRAM_SUFFIXES)]
    reach = {other: graph.reached_from(other) for other in programs}
    holders = [other for other in programs if name in reach[other]]
    is_a_part = any(usual in reach[other][1:] for other in holders)
    if usual in texts and name in graph.reached_from(usual) and not is_a_part:
        return usual
    fallback = usual if usual in texts else next(iter(programs), name)
    return max(holders, key=lambda other: len(reach[other]), default=fallback)
