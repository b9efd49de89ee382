main:
    li t0, 6
    sw t0, count
    lw a0, count
    ret
    .data
count: .word 0

# error on line 3: needs a spare register
# fix: sw t0, count, t1
# exit: 6
