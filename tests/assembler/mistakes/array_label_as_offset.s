main:
    li a1, 4
    lw a0, table(a1)
    ret
    .data
table: .word 3, 8

# error on line 3: `table` is an address
# fix: la a0, table
# fix: add a0, a0, a1
# fix: lw a0, 0(a0)
# exit: 8
