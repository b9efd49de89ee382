main:
    li a0, 1,000
    ret

# error on line 2: takes 2 operands
# fix: li a0, 1000
