main:
    beq main, a0, a1
    ret

# error on line 2: `main` is not a register
# fix: beq a0, a1, main
