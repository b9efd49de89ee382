main:
    li a0, 1.5
    ret

# error on line 2: is not a number
# help: whole numbers
