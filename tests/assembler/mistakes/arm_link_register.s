main:
    jr lr
    ret

# error on line 2: `lr` is not a register
# help: `ra`
