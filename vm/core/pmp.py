"""Physical memory protection: which addresses a program may load from, store to and run.

    pmpcfg   a byte for each entry: the rights R, W and X, how it matches, and the lock L
    pmpaddr  an address, shifted right by 2

The first entry that covers an address decides. User mode may use only what an entry grants.
Machine mode may use everything, but for what a locked entry denies.

Searching the entries at each access would be slow. So whenever they change, memory is cut into
zones, in each of which one entry decides.
"""

from vm.causes import MPRV
from vm.core.basics import apart, core
from vm.core.state import ZONES, State
from vm.isa import PMP_ENTRIES, WORD
from vm.notes import LOAD, STORE

R, W, X, LOCKED = 1, 2, 4, 0x80
OFF, TOR, NA4, NAPOT = range(4)  # TOR reaches down to the entry before; NAPOT is a power of two


@core
def matching(state: State, entry: int) -> int:
    return state.pmpcfg[entry] >> 3 & 3


@core
def start_of(state: State, entry: int) -> int:
    address = state.pmpaddr[entry]
    if matching(state, entry) == TOR:
        return state.pmpaddr[entry - 1] << 2 if entry else 0
    return (address & address + 1 if matching(state, entry) == NAPOT else address) << 2


@core
def end_of(state: State, entry: int) -> int:
    """The address after its last. It covers nothing unless this is past its start."""
    address = state.pmpaddr[entry]
    if matching(state, entry) == NAPOT:  # the ones at the end of the address give its size
        return (address | address + 1) + 1 << 2
    if matching(state, entry) == NA4:
        return address + 1 << 2
    return address << 2 if matching(state, entry) == TOR else 0


@core
def read_settings(state: State, number: int) -> int:
    """The four entries in pmpcfg0, 1, 2 or 3."""
    value = 0
    for byte in range(4):
        value |= state.pmpcfg[4 * number + byte] << 8 * byte
    return value


@core
def write_settings(state: State, number: int, value: int) -> None:
    for byte in range(4):
        entry = 4 * number + byte
        if not state.pmpcfg[entry] & LOCKED:
            state.pmpcfg[entry] = value >> 8 * byte & 0x9F
            state.has_locks |= state.pmpcfg[entry] >= LOCKED
    cut_into_zones(state)


@core
def write_address(state: State, entry: int, value: int) -> None:
    above = min(entry + 1, PMP_ENTRIES - 1)
    starts_locked_range = state.pmpcfg[above] & LOCKED and matching(state, above) == TOR
    if not state.pmpcfg[entry] & LOCKED and not starts_locked_range:
        state.pmpaddr[entry] = value
        cut_into_zones(state)


@apart
def cut_into_zones(state: State) -> None:
    start = 0
    for zone in range(ZONES):
        end = WORD
        settings = 0
        if start < WORD:
            state.zone_count = zone + 1
            for entry in range(PMP_ENTRIES):
                first = start_of(state, entry)
                last = end_of(state, entry)
                if first <= start < last:
                    end = min(end, last)
                    settings = state.pmpcfg[entry]
                    break
                if start < first < last:
                    end = min(end, first)
        _set_zone(state, ZONES + zone, start, end - start, settings)
        if state.has_locks:
            _set_zone(state, zone, start, end - start, settings if settings & LOCKED else R | W | X)
        else:
            _set_zone(state, zone, 0, WORD, R | W | X)
        start = end


@core
def _set_zone(state: State, number: int, start: int, size: int, rights: int) -> None:
    zone = state.zones[number]
    zone.start = start
    zone.loadable = size if rights & R else 0
    zone.storable = size if rights & W else 0
    zone.runnable = size if rights & X else 0


@core
def accesses_as_user(state: State) -> int:
    return state.is_user or (state.mode_bits & MPRV and state.was_user)


@core
def is_guarded(state: State) -> bool:
    """Whether anything could be denied now."""
    return accesses_as_user(state) | state.has_locks != 0


@core
def zone_of(state: State, as_user: int, address: int) -> int:
    zone = state.zone_count - 1
    while state.zones[as_user * ZONES + zone].start > address:
        zone -= 1
    return zone


@apart
def may_access(state: State, kinds: int, address: int, size: int) -> bool:
    """`kinds` is LOAD, STORE or both. All of the bytes must lie in one zone."""
    as_user = accesses_as_user(state)
    zone = state.zones[as_user * ZONES + zone_of(state, as_user, address)]
    reach = address - zone.start + size
    if kinds & LOAD and reach > zone.loadable:
        return False
    return not kinds & STORE or reach <= zone.storable


@core
def may_run(state: State, pc: int, length: int) -> bool:
    """An instruction is fetched in halves."""
    return may_fetch(state, pc) and (length != 4 or may_fetch(state, pc + 2))


@apart
def may_fetch(state: State, address: int) -> bool:
    return state.zones[state.is_user * ZONES + zone_of(state, state.is_user, address)].runnable != 0
