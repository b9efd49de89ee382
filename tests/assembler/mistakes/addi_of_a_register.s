main:
    addi a0, a0, a1
    ret

# error on line 2: needs a number
# fix: add a0, a0, a1
