main:
#define SIZE 5
    li a0, SIZE
    ret

# error on line 3: `SIZE` is not defined
# help: `.equ SIZE, 5`
