"""Arguments that several commands take."""

import re

from host.base.quantities import quoted
from host.debugger.console.debugger import Debugger
from vm.base.errors import OptionError

_MAX_RANGE = 10_000


def count(debugger: Debugger, text: str) -> int:
    """How many times: 1 if not given."""
    times = debugger.value(text) if text else 1
    if times < 1:
        raise OptionError(f"a count is 1 or more, not {times}")
    return times


def numbers(text: str) -> list[int]:
    """Such as `1 3 5-7`."""
    found: list[int] = []
    for word in text.replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", word)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(span) <= _MAX_RANGE:
            raise OptionError(f"{quoted(word)} is not a number such as 2, or a range such as 2-4")
        found += span
    return list(dict.fromkeys(found))
