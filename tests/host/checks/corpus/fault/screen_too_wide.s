# Asks for more columns than the screen can have.
.include "../kit.inc"

.text
_start:
    li      t0, SCREEN_COLUMNS
.ifdef MENDED
    li      t1, 80
.else
    li      t1, 132
.endif
    sw      t1, 0(t0)                   # expect: fault
    verdict zero, 0
