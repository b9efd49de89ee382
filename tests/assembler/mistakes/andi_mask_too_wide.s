main:
    li t0, 0x5123
    andi t0, t0, 0xFFF
    srli a0, t0, 4
    ret

# error on line 3: (-2048 to 2047)
# fix: li t1, 0xFFF
# fix: and t0, t0, t1
# exit: 18
