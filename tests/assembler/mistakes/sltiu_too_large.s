main:
    li a0, 7
    sltiu a0, a0, 5000
    ret

# error on line 3: does not fit
# fix: li t0, 5000
# fix: sltu a0, a0, t0
# exit: 1
