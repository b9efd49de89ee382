# The handler sets a flag; the main program sees it and clears it.
.include "../kit.inc"

.data
flag:       .word 0

.text
_start:
    timer_in 2000
    interrupts_on on_timer, MIE_TIMER
    li      s0, 5
    la      s1, flag
wait:
    lw      t0, 0(s1)
    beqz    t0, wait
    sw      zero, 0(s1)
    addi    s0, s0, -1
    bnez    s0, wait
    verdict zero, 0

on_timer:
    save_t0_t3
    timer_in 2000
    li      t0, 1
    sw      t0, flag, t1
    restore_t0_t3
    mret
