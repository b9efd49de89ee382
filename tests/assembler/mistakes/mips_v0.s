main:
    li $v0, 10
    ret

# error on line 2: `$v0` is not a register
# help: `a7`
