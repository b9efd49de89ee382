main:
    fadd.s f0, f1, f2
    ret

# error on line 2: needs floating point
# help: whole numbers
