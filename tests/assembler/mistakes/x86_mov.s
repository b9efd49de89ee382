main:
    mov a0, 5
    ret

# error on line 2: unknown instruction
# fix: li a0, 5
# exit: 5
