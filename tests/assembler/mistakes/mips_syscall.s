main:
    syscall
    ret

# error on line 2: unknown instruction
# help: `ecall`
