main:
    lw a0, 4(sp
    ret

# error on line 2: unexpected `(`
# fix: lw a0, 4(sp)
