"""A still picture of the text screen."""

import codecs
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from vm.base.cp437 import CHARACTERS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, repr=False)
class Screen:
    """An immutable copy. Two are equal when they look the same: size, cells and font."""

    columns: int
    rows: int
    cells: bytes  # a character and an attribute for each cell, row by row
    font: bytes  # 256 glyphs of 8 bytes

    def __repr__(self) -> str:
        return f"<Screen {self.columns} x {self.rows}>"

    def __str__(self) -> str:
        return self.text

    @property
    def chars(self) -> "NDArray[np.uint8]":
        """Character codes, rows x columns."""
        return self._plane(0)

    @property
    def attrs(self) -> "NDArray[np.uint8]":
        """Attributes, rows x columns: ink in the low nibble, paper in the high one."""
        return self._plane(1)

    @property
    def lines(self) -> list[str]:
        """Each row as Unicode, at full width."""
        flat, _ = codecs.charmap_decode(self.cells[::2], "strict", CHARACTERS)
        return [flat[start : start + self.columns] for start in range(0, len(flat), self.columns)]

    @cached_property
    def text(self) -> str:
        """The text screenshot: a line for each row, without trailing spaces."""
        return "".join(line.rstrip(" ") + "\n" for line in self.lines)

    def _plane(self, byte: int) -> "NDArray[np.uint8]":
        import numpy as np  # this late, since most runs never need it

        return np.frombuffer(self.cells, np.uint8).reshape(self.rows, self.columns, 2)[:, :, byte]
