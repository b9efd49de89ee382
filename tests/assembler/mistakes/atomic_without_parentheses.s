main:
    lr.w a0, a1
    ret

# error on line 2: needs `(register)`
# fix: lr.w a0, (a1)
