# The timer's handler lets a software interrupt in, which overwrites mepc.
.include "../kit.inc"

.data
done:       .word 0

.text
_start:
    addi    sp, sp, -64
    timer_in 1000
    interrupts_on vectors + 1, MIE_TIMER | MIE_SOFTWARE
    await   done
    verdict zero, 0

.balign 64
vectors:
.rept IRQ_SOFTWARE
    j       vectors
.endr
    j       on_software
.rept IRQ_TIMER - IRQ_SOFTWARE - 1
    j       vectors
.endr
    j       on_timer

on_timer:
    save_t0_t3
    timer_off
    li      t0, MSIP
    li      t1, 1
    sw      t1, 0(t0)
.ifdef MENDED
    csrr    t2, mepc
    csrr    t3, mstatus
.endif
    csrsi   mstatus, MSTATUS_MIE        # expect: nested-trap
    csrci   mstatus, MSTATUS_MIE
.ifdef MENDED
    csrw    mepc, t2
    csrw    mstatus, t3
.endif
    restore_t0_t3
    mret

on_software:
    save_t0_t3
    li      t0, MSIP
    sw      zero, 0(t0)
    add_to  done, 1
    restore_t0_t3
    mret
