"""The registers and the CSRs as mappings from names to unsigned numbers."""

from collections.abc import Iterator, Mapping
from numbers import Integral

from vm import isa
from vm.base.errors import OptionError
from vm.core import csr
from vm.core.state import State
from vm.isa import WORD


def to_word(value: object, what: str) -> int:
    """A signed or unsigned 32-bit number as an unsigned one."""
    if not isinstance(value, Integral) or not -(2**31) <= int(value) <= WORD:
        raise OptionError(f"{what} must be a whole number that fits in 32 bits, not {value!r}")
    return int(value) & WORD


class _Named(Mapping[str, int]):
    _names: tuple[str, ...]

    def __init__(self, state: State) -> None:
        self._state = state

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name!r}: {value:#x}" for name, value in self.items()) + "}"


class Registers(_Named):
    """By ABI name, by `x5` or by number."""

    _names = isa.REGISTER_NAMES

    def __getitem__(self, name: str | int) -> int:
        return self._state.x[self._number(name)] & WORD

    def __setitem__(self, name: str | int, value: int) -> None:
        number, word = self._number(name), to_word(value, f"register {name}")
        if number:
            self._state.x[number] = word

    @staticmethod
    def _number(name: str | int) -> int:
        return isa.REGISTERS[name if isinstance(name, str) else f"x{name}"]


class Csrs(_Named):
    _names = tuple(isa.CSRS)

    def __getitem__(self, name: str) -> int:
        return csr.read(self._state, isa.CSRS[name])

    def __setitem__(self, name: str, value: int) -> None:
        if csr.is_read_only(isa.CSRS[name]):
            raise OptionError(f"`{name}` is read-only")
        csr.write(self._state, isa.CSRS[name], to_word(value, name), 0)
