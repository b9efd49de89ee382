main:
    amoadd.w a0, a1, (a2)
    ret

# error on line 2: is an atomic instruction
# help: `csrci mstatus, 8`
