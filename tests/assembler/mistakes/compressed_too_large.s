main:
    c.addi a0, 100
    ret

# error on line 2: (-32 to 31)
# fix: addi a0, a0, 100
