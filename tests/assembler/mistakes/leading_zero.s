main:
    li a0, 09
    ret

# error on line 2: is not a number
# help: octal
