# In vectored mode, tries to end a software interrupt through mip, which ignores the write.
.include "../kit.inc"

.text
_start:
    interrupts_on vectors + 1, MIE_SOFTWARE
    li      s0, MSIP
    li      t0, 1
    sw      t0, 0(s0)
    lw      s1, 0(s0)
    verdict s1, 0

.balign 64
vectors:
.rept IRQ_SOFTWARE
    j       vectors
.endr
    j       on_software

on_software:
    csrw    mscratch, t0
.ifdef MENDED
    li      t0, MSIP
    sw      zero, 0(t0)
.else
    csrci   mip, MIE_SOFTWARE
.endif
    csrr    t0, mscratch
    mret                                # expect: unacknowledged
