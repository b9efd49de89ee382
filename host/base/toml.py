"""What lab.toml and tick32.toml share."""

from collections.abc import Iterable, Sequence
from typing import Any

from vm.base.decoding import decode_text
from vm.base.errors import OptionError
from vm.base.spelling import did_you_mean


def read_table(data: bytes) -> dict[str, Any]:
    import tomllib  # here, since most programs have no such file

    try:
        return tomllib.loads(decode_text(data))
    except (ValueError, RecursionError) as error:
        raise OptionError(f"this is not valid TOML: {error}") from None


def unknown_key(given: Iterable[str], keys: Sequence[str]) -> str:
    """What to say of the first one that is not among `keys`, or nothing."""
    for key in given:
        if key not in keys:
            hint = did_you_mean(key[:40], keys) or f"the keys here are {', '.join(keys)}"
            return f"unknown key {key[:80]!r}\nhelp: {hint}"
    return ""
