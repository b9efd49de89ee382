# Numbers as text.

.ifndef .Lformat_included
.equ .Lformat_included, 1

.equ FORMAT_BYTES, 12                   # room for a sign, ten digits and the final 0

.pushsection .libtext, "ax"

# Write a signed number in decimal, as a string that ends with a 0 byte.
# In:       a0 = a buffer of FORMAT_BYTES, a1 = the number,
#           a2 = the fewest digits, up to 10: zeros fill in front
# Out:      a0 = the buffer
# Clobbers: a1, a2, t0-t3
format_decimal:
    mv      t0, a0                      # t0 = where the digits begin
    bgez    a1, .Lformat_measure
    li      t1, '-'
    sb      t1, 0(t0)
    addi    t0, t0, 1
    neg     a1, a1                      # unsigned from here on, so -2^31 is right too
.Lformat_measure:
    li      t3, 10
    mv      t1, t0                      # t1 = where they end
    mv      t2, a1
.Lformat_count_digit:
    addi    t1, t1, 1
    addi    a2, a2, -1
    divu    t2, t2, t3
    bnez    t2, .Lformat_count_digit
    bgtz    a2, .Lformat_count_digit
    sb      zero, 0(t1)
.Lformat_write_digit:                   # backwards, since division gives the last digit first
    remu    t2, a1, t3
    divu    a1, a1, t3
    addi    t2, t2, '0'
    addi    t1, t1, -1
    sb      t2, 0(t1)
    bne     t1, t0, .Lformat_write_digit
    ret

.popsection
.endif
