main:
    addi sp, sp, –16
    ret

# error on line 2: en dash
# help: a plain `-`
