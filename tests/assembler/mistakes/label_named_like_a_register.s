main:
    lw a0, s1
    ret
    .data
s1: .word 1

# error on line 2: needs `offset(register)`
# help: rename the label
