main:
    slli a0, a0, -1
    ret

# error on line 2: (0 to 31)
# help: `srli`
