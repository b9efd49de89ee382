main:
    li a0, "A"
    ret

# error on line 2: expected a number
# fix: li a0, 'A'
# exit: 65
