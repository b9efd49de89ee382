main:
again
    j again
    ret

# error on line 2: unknown instruction `again`
# fix: again:
