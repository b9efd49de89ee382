main:
    adid a0, a0, 1
    ret

# error on line 2: unknown instruction `adid`
# help: did you mean `addi`?
