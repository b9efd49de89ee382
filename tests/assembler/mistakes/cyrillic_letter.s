main:
    li а0, 1
    ret

# error on line 2: is not a register
# help: cyrillic small letter a
