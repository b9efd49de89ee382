main:
    li eax, 1
    ret

# error on line 2: `eax` is not a register
# help: x86
