main:
    mflo a0
    ret

# error on line 2: unknown instruction
# help: `mul`
