main:
    la a0, 4(sp)
    ret

# error on line 2: needs a number or a name
# fix: addi a0, sp, 4
