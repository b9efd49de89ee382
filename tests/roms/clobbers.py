"""Follows every path through each routine, to see which registers it can leave changed.

A call counts as changing all that the callee's comment allows, so no caller relies on luck.
"""

import re

from tick32 import Machine
from vm import isa
from vm.isa import REGISTER_NAMES, REGISTERS

RA, SP = REGISTERS["ra"], REGISTERS["sp"]
TEMPORARIES = {number for number, name in enumerate(REGISTER_NAMES) if re.match(r"[at]\d", name)}
HEADER = re.compile(
    r"^# In: .*\n(?:#.*\n)*?# Out: ((?:.*\n)+?)# Clobbers: (.*)\n(?:#.*\n)*(\S+):", re.M
)
RESULT = re.compile(r"\b(a\d)(?= =|,)(?! = the same \w+$)", re.M)


def named_in(clobbers):
    if clobbers == "all a and t registers":
        return TEMPORARIES
    named = set()
    for part in [] if clobbers.startswith("nothing") else clobbers.split(", "):
        letter, first, last = re.fullmatch(r"([ast])(\d+)(?:-\1(\d+))?", part).groups()
        named |= {REGISTERS[f"{letter}{n}"] for n in range(int(first), int(last or first) + 1)}
    return named


class Routines:
    def __init__(self, rom):
        self.rom, self._memory = rom, Machine(rom).board.memory
        self.names, self._may_change, self._endless = {}, {}, set()
        for file, text in rom.sources.items():
            for header in HEADER.finditer(text):
                out, clobbers, name = header.groups()
                row = text.count("\n", 0, header.end()) + 1
                entry = min(at.address for at in rom.lines if at.file == file and at.line >= row)
                results = {REGISTERS[result] for result in RESULT.findall(out)}
                self.names[entry], self._may_change[entry] = name, named_in(clobbers) | results
                self._endless |= {entry} if "does not return" in out else set()

    def broken_promises(self):
        """By routine: the registers that it changes unannounced, and callees with no comment."""
        found = {name: sorted(self._faults(entry)) for entry, name in self.names.items()}
        return {name: faults for name, faults in found.items() if faults}

    def _faults(self, entry):
        # What is known at an instruction: for a register, or a word of the stack by its offset,
        # the register whose first value it holds. `sp` holds its own offset.
        known, waiting = {entry: {n: n for n in range(32) if n != SP} | {"sp": 0}}, [entry]
        faults = set()
        while waiting:
            pc = waiting.pop()
            op, values = self._memory.instruction_at(pc), dict(known[pc])
            target = self._target(pc, op)
            following = [pc + op.size] if op.format != isa.BRANCH else [pc + op.size, target]
            if op.format in (isa.JUMP, isa.JUMP_REGISTER) and not op.is_ret:
                is_routine = target is None or (target in self.names and target != entry)
                if op.is_call and target is not None and target not in self.names:
                    faults.add(f"{self.rom.label_at(target)} has no comment")
                if op.is_call or is_routine:
                    for register in {op.rd, *self._may_change.get(target, TEMPORARIES)}:
                        values.pop(register, None)
                following = [] if target in self._endless else following
                following = following if op.is_call else [] if is_routine else [target]
                leaves = not op.is_call and is_routine and target not in self._endless
            else:
                _apply(op, values)
                leaves = op.is_ret or op.name == "mret"
            if leaves:
                kept = set(range(1, 32)) - {SP} - self._may_change[entry]
                faults |= {REGISTER_NAMES[n] for n in kept if values.get(n) != n}
                faults |= set() if values.get("sp") == 0 else {"sp"}
                continue
            for to in following:
                merged = dict(known.get(to, values).items() & values.items())
                if merged != known.get(to):
                    known[to] = merged
                    waiting.append(to)
        return faults

    def _target(self, pc, op):
        before = self._memory.instruction_at(pc - 4)
        if op.name == "jalr" and before.name == "auipc" and before.rd == op.rs1:
            return (pc - 4 + before.imm + op.imm) & isa.WORD
        return op.target(pc)


def _apply(op, values):
    word = ("stack", values["sp"] + op.imm) if op.rs1 == SP and "sp" in values else None
    if op.rd == SP:
        values["sp"] = word[1] if word and op.name == "addi" else None
        return
    sources = {"sw": op.rs2, "lw": word, "addi": None if op.imm else op.rs1}
    value, place = values.get(sources.get(op.name)), word if op.stores else op.rd
    values.pop(place, None)
    if place and value is not None:
        values[place] = value
