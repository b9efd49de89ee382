main:
    flw fa0, main
    ret

# error on line 2: needs a spare register
# fix: flw fa0, main, t0
