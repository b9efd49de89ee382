main:
    jr main
    ret

# error on line 2: `main` is not a register
# fix: j main
