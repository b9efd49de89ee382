main:
    ret 3

# error on line 2: takes no operands
# fix: li a0, 3
# fix: ret
# exit: 3
