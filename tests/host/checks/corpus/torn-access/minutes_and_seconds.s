# Prints the minutes and then reads the seconds: as 0:59 turns to 1:00 it can see 0:00.
# race: timer
.include "../kit.inc"

.data
minutes:    .word 0
seconds:    .word 59

.text
_start:
    timer_in 2000
    interrupts_on on_timer, MIE_TIMER
.ifdef MENDED
    csrci   mstatus, MSTATUS_MIE
.endif
    lw      s0, minutes
    mv      a0, s0
    li      a7, ECALL_PRINT_INT
    ecall
    lw      s1, seconds                 # expect: torn-access
    csrsi   mstatus, MSTATUS_MIE
    li      a0, 1
    li      a7, ECALL_SLEEP
    ecall
    bnez    s0, plausible
    verdict s1, 59
plausible:
    verdict zero, 0

on_timer:
    save_t0_t3
    timer_in 2000
    lw      t0, seconds
    addi    t0, t0, 1
    li      t1, 60
    bne     t0, t1, 1f
    add_to  minutes, 1
    li      t0, 0
1:  sw      t0, seconds, t1
    restore_t0_t3
    mret
