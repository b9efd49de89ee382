main:
    ld a0, 0(sp)
    ret

# error on line 2: is RV64 only
# help: `lw`
