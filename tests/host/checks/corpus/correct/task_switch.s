# The timer's handler swaps two tasks, each with its own stack and registers.
.include "../kit.inc"
.equ FRAME, 32

.data
other_sp:   .word 0
progress:   .word 0
.balign 16
stack:      .space 256
stack_top:

.text
_start:
    la      t0, stack_top - FRAME
    la      t1, second_task
    sw      t1, 24(t0)
    sw      t0, other_sp, t1
    timer_in 500
    interrupts_on on_timer, MIE_TIMER
    li      s0, 0
first_task:
    mv      a0, s0
    call    step
    mv      s0, a0
    li      t1, 1000
    bne     s0, t1, first_task
    await   progress
    verdict s0, 1000

second_task:
    mv      a0, s0
    call    step
    mv      s0, a0
    sw      s0, progress, t0
    j       second_task

step:
    addi    sp, sp, -16
    sw      a0, 0(sp)
    lw      t2, 0(sp)
    addi    a0, t2, 1
    addi    sp, sp, 16
    ret

on_timer:
    addi    sp, sp, -FRAME
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    sw      t2, 8(sp)
    sw      t3, 12(sp)
    sw      s0, 16(sp)
    sw      ra, 20(sp)
    sw      a0, 28(sp)
    csrr    t0, mepc
    sw      t0, 24(sp)
    timer_in 500
    lw      t0, other_sp
    sw      sp, other_sp, t1
    mv      sp, t0
    lw      t0, 24(sp)
    csrw    mepc, t0
    lw      t0, 0(sp)
    lw      t1, 4(sp)
    lw      t2, 8(sp)
    lw      t3, 12(sp)
    lw      s0, 16(sp)
    lw      ra, 20(sp)
    lw      a0, 28(sp)
    addi    sp, sp, FRAME
    mret
