main:
    li a1, 9
    sw a1, -4(sp)
    li a2, 5004
    sub a2, sp, a2
    lw a0, 5000(a2)
    ret

# error on line 6: 5000 does not fit
# fix: li a0, 5000
# fix: add a0, a0, a2
# fix: lw a0, 0(a0)
# exit: 9
