main:
    jalr ra, a0, 5000
    ret

# error on line 2: does not fit
# fix: li t0, 5000
# fix: add t0, t0, a0
# fix: jalr ra, 0(t0)
