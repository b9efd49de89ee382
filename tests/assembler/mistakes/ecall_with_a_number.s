main:
    ecall 10
    ret

# error on line 2: takes no operands
# fix: li a7, 10
# fix: ecall
# exit: 0
