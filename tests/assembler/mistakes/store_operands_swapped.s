main:
    sw 0(sp), a0
    ret

# error on line 2: needs a register here
# fix: sw a0, 0(sp)
