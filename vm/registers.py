"""The registers and the CSRs as mappings from names to numbers."""

from collections.abc import Iterator, Mapping
from numbers import Integral, Real
from typing import TypeVar

from vm import isa
from vm.base.errors import OptionError
from vm.base.floats import bits_of, float_of
from vm.core import csr
from vm.core.floats.numbers import BOX, widened
from vm.core.state import State
from vm.isa import WORD
from vm.machines.description import Hardware

Value = TypeVar("Value")


def to_word(value: object, what: str) -> int:
    """A signed or unsigned 32-bit number as an unsigned one."""
    if not isinstance(value, Integral) or not -(2**31) <= int(value) <= WORD:
        raise OptionError(f"{what} must be a whole number that fits in 32 bits, not {value!r}")
    return int(value) & WORD


class _Named(Mapping[str, Value]):
    def __init__(self, hardware: Hardware, state: State, names: tuple[str, ...]) -> None:
        self._hardware, self._state, self._names = hardware, state, names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        shown = (
            f"{name!r}: {hex(value) if isinstance(value, int) else value}"
            for name, value in self.items()
        )
        return "{" + ", ".join(shown) + "}"


class Registers(_Named[int]):
    """Unsigned, by ABI name, by `x5` or by number. A float register's name gives its bits."""

    def __init__(self, hardware: Hardware, state: State) -> None:
        super().__init__(hardware, state, isa.REGISTER_NAMES)

    def __getitem__(self, name: str | int) -> int:
        if (number := self._float_number(name)) is not None:
            return self._state.f[number] % (2**64 if self._hardware.has_doubles else 2**32)
        return self._state.x[self._number(name)] & WORD

    def __setitem__(self, name: str | int, value: int) -> None:
        if (number := self._float_number(name)) is None:
            number, word = self._number(name), to_word(value, f"register {name}")
            if number:
                self._state.x[number] = word
        elif not self._hardware.has_doubles:
            self._state.f[number] = BOX | to_word(value, f"register {name}")
        elif isinstance(value, Integral) and -(2**63) <= value < 2**64:
            self._state.f[number] = isa.sign_extend(int(value), 64)
        else:
            raise OptionError(
                f"the bits of {name} must be a whole number that fits in 64, not {value!r}"
            )

    def _float_number(self, name: str | int) -> int | None:
        return isa.FLOAT_REGISTERS.get(str(name)) if self._hardware.has_floats else None

    @staticmethod
    def _number(name: str | int) -> int:
        return isa.REGISTERS[name if isinstance(name, str) else f"x{name}"]


class Floats(_Named[float]):
    """The float registers, each read as a single or as a double."""

    def __init__(self, hardware: Hardware, state: State, is_double: bool) -> None:
        is_there = hardware.has_doubles if is_double else hardware.has_floats
        super().__init__(hardware, state, isa.FLOAT_REGISTER_NAMES if is_there else ())
        self._is_double = is_double

    def __getitem__(self, name: str) -> float:
        bits = self._state.f[self._number(name)]
        return float_of(bits if self._is_double else widened(bits), 8)

    def __setitem__(self, name: str, value: float) -> None:
        number = self._number(name)
        if not isinstance(value, Real):
            raise OptionError(f"{name} takes a number, not {value!r}")
        bits = bits_of(float(value), 8 if self._is_double else 4)
        self._state.f[number] = isa.sign_extend(bits, 64) if self._is_double else bits | BOX

    def _number(self, name: str) -> int:
        if not self._names:
            raise KeyError(
                f"{name}: the program uses no {'doubles' if self._is_double else 'floats'}"
            )
        return isa.FLOAT_REGISTERS[name]


class Csrs(_Named[int]):
    def __init__(self, hardware: Hardware, state: State) -> None:
        self._numbers = isa.csrs_of(hardware.extensions)
        super().__init__(hardware, state, tuple(self._numbers))

    def __getitem__(self, name: str) -> int:
        return csr.read(self._hardware, self._state, self._numbers[name])

    def __setitem__(self, name: str, value: int) -> None:
        if csr.is_read_only(self._numbers[name]):
            raise OptionError(f"`{name}` is read-only")
        csr.write(self._hardware, self._state, self._numbers[name], to_word(value, name), 0)
