main:
    lui a0, 0x12345678
    ret

# error on line 2: does not fit in `lui`
# fix: li a0, 0x12345678
