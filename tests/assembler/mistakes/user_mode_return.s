main:
    uret
    ret

# error on line 2: unknown instruction `uret`
# fix: mret
