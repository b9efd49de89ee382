main:
    li a0, FF
    ret

# error on line 2: is not defined
# help: `0xFF`
