"""An instruction's word as the picture in a textbook: named runs of bits."""

from itertools import groupby

from vm import isa

_LOW = "rs1=5 funct3=3 rd=5 opcode=7"
# Each field's name and width, from the top bit down.
_PICTURES = {
    isa.R_TYPE: f"funct7=7 rs2=5 {_LOW}",
    isa.SHIFT: f"funct7=7 shamt=5 {_LOW}",
    **dict.fromkeys((isa.I_TYPE, isa.LOAD, isa.JUMP_REGISTER), f"imm[11:0]=12 {_LOW}"),
    isa.STORE: "imm[11:5]=7 rs2=5 rs1=5 funct3=3 imm[4:0]=5 opcode=7",
    isa.BRANCH: "imm[12|10:5]=7 rs2=5 rs1=5 funct3=3 imm[4:1|11]=5 opcode=7",
    isa.UPPER: "imm[31:12]=20 rd=5 opcode=7",
    isa.JUMP: "imm[20|10:1|11|19:12]=20 rd=5 opcode=7",
    isa.CSR_REGISTER: f"csr=12 {_LOW}",
    isa.CSR_IMMEDIATE: "csr=12 imm[4:0]=5 funct3=3 rd=5 opcode=7",
    isa.FENCE: f"fm=4 pred=4 succ=4 {_LOW}",
    isa.BARE: f"funct12=12 {_LOW}",
    isa.ATOMIC: f"funct5=5 aq=1 rl=1 rs2=5 {_LOW}",
    isa.FLOAT: f"funct5=5 fmt=2 rs2=5 {_LOW}",
}


def fields_of(word: int, extensions: str = "") -> tuple[tuple[str, str], ...]:
    """Each field's name and bits, left to right. An illegal word has none."""
    op = isa.decode(word, extensions)
    if not op.name:
        return ()
    picture = _picture(op) if op.size == 4 else _compressed_picture(word & 0xFFFF, op.format)
    bits, fields = f"{word:032b}"[-8 * op.size :], []
    for name, width in (field.split("=") for field in picture.split()):
        fields.append((name, bits[: int(width)]))
        bits = bits[int(width) :]
    return tuple(fields)


def _picture(op: isa.Op) -> str:
    picture = _PICTURES[op.format]
    floats = {"rd": op.fd, "rs1": op.fs1, "rs2": op.fs2}
    renamed = {name: f"f{name}" for name, number in floats.items() if number is not None}
    if op.fs3 is not None:
        renamed["funct5"] = "frs3"
    if op.rm is not None:
        renamed["funct3"] = "rm"
    if op.format in (isa.ATOMIC, isa.FLOAT) and not {"rs2", "fs2"} & {
        *isa.BY_MNEMONIC[op.name].fields
    }:
        renamed["rs2"] = "funct"  # it is part of the instruction's name
    for old, new in renamed.items():
        picture = picture.replace(f"{old}=", f"{new}=")
    return picture


def _compressed_picture(half: int, format: int) -> str:
    """Worked out from where each bit goes in the expansion."""
    row = isa.row_of(half)
    registers = isa.BY_MNEMONIC[row.expansion].fields

    def role(move: int) -> str:
        named = [field.replace("f", "fr") for field in registers if move >> isa.FIELDS[field] & 31]
        return "/".join(named) or ("imm" if move else "funct")

    parts = ["funct3=3"]
    for name, group in groupby(reversed(row.moves), role):
        moves = list(group)
        if name == "imm":
            name += f"[{_places(moves, format)}]"
        elif name != "funct" and len(moves) == 3:
            name += "′"  # the register is this number plus 8
        parts.append(f"{name}={len(moves)}")
    return " ".join([*parts, "op=2"])


def _places(moves: list[int], format: int) -> str:
    """Which bits of the number they are, as in `5:3|2`."""
    worths = [isa.immediate(move, format) for move in moves]
    places = [(worth & -worth).bit_length() - 1 for worth in worths]
    runs = [[n for _, n in run] for _, run in groupby(enumerate(places), sum)]
    return "|".join(f"{run[0]}:{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
