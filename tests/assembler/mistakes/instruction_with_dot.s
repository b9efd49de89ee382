main:
    .addi a0, a0, 1
    ret

# error on line 2: unknown directive
# help: did you mean `addi`?
