main:
    li a0, 0FFh
    ret

# error on line 2: is not a number
# help: `0xFF`
