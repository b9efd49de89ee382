main:
    .equ SIZE 5
    li a0, SIZE
    ret

# error on line 2: a comma is missing
# fix: .equ SIZE, 5
# exit: 5
