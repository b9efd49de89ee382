main:
    li a1, 5
    sw a1, -4(sp)
    addi a1, sp, -4
    lw a0, a1
    ret

# error on line 5: needs `offset(register)`
# fix: lw a0, 0(a1)
# exit: 5
