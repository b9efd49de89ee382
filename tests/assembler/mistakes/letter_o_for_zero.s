main:
    li tO, 1
    ret

# error on line 2: `tO` is not a register
# help: `t0`, with a digit
