main:
    lw $t0, 4($sp)
    ret

# error on line 2: `$t0` is not a register
# fix: lw t0, 4(sp)
