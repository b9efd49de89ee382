main:
    call printf
    ret

# error on line 2: `printf` is not defined
# help: `ecall`
