"""An instruction's word as the picture in a textbook: named runs of bits."""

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
}


def fields_of(word: int) -> tuple[tuple[str, str], ...]:
    """Each field's name and bits, left to right. An illegal word has none."""
    op = isa.decode(word)
    if not op.name:
        return ()
    bits, fields = f"{word:0{8 * op.size}b}", []
    for name, width in (field.split("=") for field in _PICTURES[op.format].split()):
        fields.append((name, bits[: int(width)]))
        bits = bits[int(width) :]
    return tuple(fields)
