main:
    call a0
    ret

# error on line 2: `a0` is a register
# fix: jalr a0
