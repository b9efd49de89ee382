main:
    lw a0, 4(table)
    ret
    .data
table: .word 3, 8

# error on line 2: `table` is not a register
# fix: la a0, table
# fix: lw a0, 4(a0)
# exit: 8
