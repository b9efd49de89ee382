"""The kinds of note that the core writes for tools, with what `address` and `value` hold.

They are bits, so they make sets. An atomic instruction makes a LOAD, and then a STORE.
"""

INSTRUCTION = 1  # one retired: the next pc, and what it wrote to `register`
# After a float instruction, that note's `size` is fcsr.
LOAD = 2  # the address, and the value
STORE = 4  # the address, and the value
JUMP = 8  # `jal` or `jalr`: the target, and the return address that went to `register`
TRAP = 16  # the handler, and mcause
TRAP_RETURN = 32  # where `mret` went, and mstatus; `size` is 1 if it entered user mode
CSR_WRITE = 64  # the CSR's number, and the value written
IDLE = 128  # nothing, and for how many cycles; a bound cuts one sleep into several notes

SINK = 32  # results for `zero` go to this extra register, so that no write needs a test
FIRST_FLOAT = SINK + 1  # in a note, the number of f0. The value is then its 64 bits, signed
MAX_WATCHES = 64
