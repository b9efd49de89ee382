main:
    li a0, 5009
    subi a0, a0, 5000
    ret

# error on line 3: unknown instruction
# fix: li t0, 5000
# fix: sub a0, a0, t0
# exit: 9
