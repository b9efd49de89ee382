# Under the library's handler, a routine loads a word where it meant its address.
.include "../kit.inc"
.include "trap.inc"

.data
done:       .word 0

.text
_start:
    li      t0, MSIP
    li      t1, 1
    sw      t1, 0(t0)
    li      a0, IRQ_SOFTWARE
    la      a1, on_software
    call    trap_attach
    lw      a0, done
    verdict a0, 1

on_software:
    li      t0, MSIP
    sw      zero, 0(t0)
.ifdef MENDED
    la      t0, done
.else
    lw      t0, done
.endif
    li      t1, 1
    sw      t1, 0(t0)                   # expect: fault
    ret
