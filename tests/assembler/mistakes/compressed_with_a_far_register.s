main:
    c.lw t0, 0(a0)
    ret

# error on line 2: only s0, s1 and a0 to a5
# fix: lw t0, 0(a0)
