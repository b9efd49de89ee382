main:
SIZE equ 5
    li a0, SIZE
    ret

# error on line 2: unknown instruction
# fix: .equ SIZE, 5
# exit: 5
