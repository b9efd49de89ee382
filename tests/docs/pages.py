"""The manual's pages, and the fenced blocks in them."""

import re
from textwrap import dedent
from typing import NamedTuple

from tests.host.samples import ROOT

PATHS = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = {path.name: path.read_text(encoding="utf-8") for path in PATHS}
FENCE = re.compile(r"^( *)(`{3,}|~{3,})(.*?)\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"`([\w/-]+\.\w+)`:$")


class Block(NamedTuple):
    page: str
    line: int
    language: str
    text: str
    lead: str  # the paragraph before it

    @property
    def file(self):
        """The name to save it under, if the paragraph before it ends with one and a colon."""
        found = FILE_NAME.search(self.lead)
        return found and found[1]

    def __str__(self):
        return f"{self.page}:{self.line}"


def blocks_of(page, text):
    for found in FENCE.finditer(text):
        before = text[: found.start()]
        lead = before.rstrip().rpartition("\n\n")[2]
        yield Block(page, before.count("\n") + 1, found[3].strip(), dedent(found[4]), lead)


BLOCKS = [b for page, text in PAGES.items() for b in blocks_of(page, text)]


def files_of(page):
    """What the page tells its reader to save, by name."""
    return {b.file: b.text for b in BLOCKS if b.page == page and b.file}


def block(page, start):
    """The one block of the page that starts so."""
    found = [b for b in BLOCKS if b.page == page and b.text.lstrip().startswith(start)]
    assert len(found) == 1, f"{len(found)} blocks of {page} start with {start!r}"
    return found[0]


WEB_BLOCKS = [b for b in BLOCKS if b.language == "sh" and b.text.startswith("vmweb")]
