main:
    j ra
    ret

# error on line 2: `ra` is a register
# fix: jr ra
