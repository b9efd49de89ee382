main:
    mv a0, zeor
    ret

# error on line 2: `zeor` is not a register
# help: did you mean `zero`?
