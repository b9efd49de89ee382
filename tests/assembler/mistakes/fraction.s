main:
    li a0, 1.5
    ret

# error on line 2: is not a whole number
# help: `.float`
