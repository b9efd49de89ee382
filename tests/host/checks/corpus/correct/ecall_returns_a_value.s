# One handler for the timer and a system call, which answers in a0 and a1.
.include "../kit.inc"
.equ CALL_DIVIDE, 500

.text
_start:
    timer_in 50
    interrupts_on on_trap, MIE_TIMER
    li      a0, 47
    li      a1, 5
    li      a7, CALL_DIVIDE
    ecall
    mul     a0, a0, a1
    verdict a0, 18

on_trap:
    save_t0_t3
    csrr    t0, mcause
    bltz    t0, tick
    csrr    t0, mepc
    addi    t0, t0, 4
    csrw    mepc, t0
    rem     t0, a0, a1
    div     a0, a0, a1
    mv      a1, t0
    j       leave
tick:
    timer_off
leave:
    restore_t0_t3
    mret
