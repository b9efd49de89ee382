main:
    li a0, main
    ret

# error on line 2: is an address
# fix: la a0, main
