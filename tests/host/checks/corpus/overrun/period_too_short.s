# The handler takes some 400 cycles, and asks to be called every 100.
.include "../kit.inc"
.ifdef MENDED
.equ PERIOD, 2000
.else
.equ PERIOD, 100
.endif

.data
ticks:      .word 0

.text
_start:
    timer_in PERIOD
    interrupts_on on_timer, MIE_TIMER
    li      s1, 5
wait:
    lw      s0, ticks
    blt     s0, s1, wait
    verdict s0, 5

on_timer:
    save_t0_t3
    timer_in PERIOD
    add_to  ticks, 1
    li      t0, 100
work:
    addi    t0, t0, -1
    bnez    t0, work
    restore_t0_t3
    mret                                # expect: overrun
