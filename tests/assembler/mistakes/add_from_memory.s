main:
    add a0, a0, 0(sp)
    ret

# error on line 2: needs a register here
# fix: lw t0, 0(sp)
# fix: add a0, a0, t0
