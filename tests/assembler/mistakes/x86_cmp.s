main:
    cmp a0, a1
    ret

# error on line 2: unknown instruction
# help: a branch compares by itself
