main:
    li t0, 6
    sw t0, count, t0
    lw a0, count
    ret
    .data
count: .word 0

# warning on line 3: the value to store is lost
# fix: sw t0, count, t1
# exit: 6
