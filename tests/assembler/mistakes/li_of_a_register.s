main:
    li a0, a1
    ret

# error on line 2: needs a number
# fix: mv a0, a1
