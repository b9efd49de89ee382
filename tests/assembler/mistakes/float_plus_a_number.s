main:
    fadd.s fa0, fa0, 1.5
    ret

# error on line 2: `1.5` is not a float register
# help: `.float`
