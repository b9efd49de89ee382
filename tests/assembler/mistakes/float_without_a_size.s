main:
    fadd fa0, fa1, fa2
    ret

# error on line 2: unknown instruction `fadd`
# help: `fadd.d` for doubles, or for singles `fadd.s`
