main:
    amoadd.w a0, a1, 4(a2)
    ret

# error on line 2: takes no offset
# fix: addi t0, a2, 4
# fix: amoadd.w a0, a1, (t0)
