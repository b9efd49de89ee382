"""What the PMP entries let each mode do."""

from vm import causes
from vm.base.errors import OptionError
from vm.explain.protection import regions
from vm.machine import Machine

_ROW = "{:7}{:12}{:12}{:6}{:9}{}"


def advise_on_refusal(machine: Machine, cause: int) -> list[str]:
    """At the entry to a handler, if user mode was kept from an address."""
    is_access = cause in (causes.FETCH_FAULT, causes.LOAD_FAULT, causes.STORE_FAULT)
    if (
        not (is_access and machine.rom.hardware.has_user_mode)
        or machine.csrs["mstatus"] & causes.MPP
    ):
        return []
    address = machine.rom.name_address(machine.csrs["mtval"])
    return [f"The address was {address}. `info pmp` shows what user mode may touch."]


def describe_protection(machine: Machine) -> str:
    rom = machine.rom
    if not rom.hardware.has_user_mode:
        raise OptionError("this machine has no PMP: it comes with user mode, on `--machine virt`")
    if not (entries := regions(machine.board.state)):
        return "No PMP entry is on, so machine mode may touch everything, and user mode nothing."
    rows = [_ROW.format("entry", "first", "last", "user", "machine", "starts at")]
    for entry in entries:
        rights = "".join(right if right in entry.rights else "-" for right in "rwx")
        last = min(entry.end, 2**32) - 1
        note = rom.label_at(entry.start) or ""
        if entry.start > last:
            span, note = ("none", ""), "it covers no address"
        else:
            span = (f"0x{entry.start:08x}", f"0x{last:08x}")
        note = f"{note} (locked)".strip() if entry.is_locked else note
        own = rights if entry.is_locked else "rwx"
        rows.append(_ROW.format(str(entry.number), *span, rights, own, note))
    rows.append(_ROW.format("", "elsewhere", "", "---", "rwx", ""))
    return "\n".join([*map(str.rstrip, rows), "The first entry that holds an address decides."])
