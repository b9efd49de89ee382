main:
    li a0, 5
    beq a0, 5, done
    li a0, 0
done:
    ret

# error on line 3: `5` is not a register
# fix: li t0, 5
# fix: beq a0, t0, done
# exit: 5
