main:
    .data
    .word 1, 2
    3, 4

# error on line 4: cannot start with `3`
# help: `.word`
