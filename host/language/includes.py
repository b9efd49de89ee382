"""Which files make up a program, judged by their text alone, so that it need not assemble."""

import posixpath
import re
from collections.abc import Callable, Mapping

PROGRAM_SUFFIXES = (".s", ".asm")

_REQUEST = re.compile(r'(?im)^[^#\n"]*?\.(?:include|incbin)[ \t]*"([^"\n]+)"')


def reached_from(name: str, text_of: Callable[[str], str | None]) -> list[str]:
    """`name` and all that it includes. `text_of` gives None for a file that is not there."""
    found = {name: text_of(name) or ""}
    waiting = [name]
    while waiting:
        includer = waiting.pop()
        for request in _REQUEST.findall(found[includer]):
            for folder in (posixpath.dirname(includer), ""):
                path = posixpath.normpath(posixpath.join(folder, request))
                if path in found:
                    break
                if (text := text_of(path)) is not None:
                    found[path] = text
                    waiting.append(path)
                    break
    return list(found)


def program_of(name: str, texts: Mapping[str, str], usual: str = "") -> str:
    """The source to assemble for someone who is looking at the file `name`."""
    if usual in texts and name in reached_from(usual, texts.get):
        return usual
    programs = [other for other in sorted(texts) if other.lower().endswith(PROGRAM_SUFFIXES)]
    reach = {other: reached_from(other, texts.get) for other in programs}
    holders = [other for other in programs if name in reach[other]]
    fallback = usual if usual in texts else next(iter(programs), name)
    return max(holders, key=lambda other: len(reach[other]), default=fallback)
