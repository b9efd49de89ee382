main:
    li t0, 7
    li a0, -4990
    addi a0, a0, 5000
    add a0, a0, t0
    ret

# error on line 4: 5000 does not fit
# fix: li t1, 5000
# fix: add a0, a0, t1
# exit: 17
