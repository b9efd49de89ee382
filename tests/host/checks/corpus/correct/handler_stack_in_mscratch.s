# The handler has a stack of its own, among the data.
.include "../kit.inc"

.data
ticks:      .word 0
.balign 16
stack:      .space 64
stack_top:

.text
_start:
    la      t0, stack_top
    csrw    mscratch, t0
    timer_in 300
    interrupts_on on_timer, MIE_TIMER
    li      t1, 0
    li      t2, 500
sum:
    add     t1, t1, t2
    addi    t2, t2, -1
    bnez    t2, sum
    verdict t1, 125250

on_timer:
    csrrw   sp, mscratch, sp
    save_t0_t3
    timer_in 300
    add_to  ticks, 1
    restore_t0_t3
    csrrw   sp, mscratch, sp
    mret
