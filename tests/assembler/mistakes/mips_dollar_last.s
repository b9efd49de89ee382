main:
    add a0, a0, $t1
    ret

# error on line 2: `$t1` is a register
# fix: add a0, a0, t1
