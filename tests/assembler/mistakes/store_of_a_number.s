main:
    sw 5, -4(sp)
    lw a0, -4(sp)
    ret

# error on line 2: `5` is not a register
# fix: li t0, 5
# fix: sw t0, -4(sp)
# exit: 5
