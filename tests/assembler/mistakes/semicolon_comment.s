main:
    li a0, 1 ; the first value
    ret

# error on line 2: unknown instruction `the`
# help: a comment starts with `#`
