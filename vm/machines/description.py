"""What makes one machine differ from another. A ROM names its machine, and all else asks that."""

from collections.abc import Mapping
from typing import NamedTuple

from vm.memory_map import MemoryMap


class Service(NamedTuple):
    name: str  # vm/services.py has its behaviour under this name
    arguments: tuple[str, ...] = ()  # the registers that it reads


class Description(NamedTuple):
    name: str
    at: MemoryMap
    ram_size: int  # unless the program or the user asks for another
    service_register: str  # holds the number of an `ecall`'s service
    services: Mapping[int, Service]
