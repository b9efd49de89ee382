# Fills the screen on every tick, through a routine, and falls ever further behind.
.include "../kit.inc"
.equ PERIOD, 3000
.equ CELLS, 40 * 25

.data
ticks:      .word 0

.text
_start:
    timer_in PERIOD
    interrupts_on on_timer, MIE_TIMER
    await   ticks
.ifdef MENDED
    call    fill
.endif
    verdict zero, 0

on_timer:
    save_t0_t3
.ifndef MENDED
    mv      t3, ra
    call    fill
    mv      ra, t3
.endif
    add_to  ticks, 1
    li      t0, MTIMECMP
    lw      t1, TIME_LOW(t0)
    lw      t2, TIME_HIGH(t0)
    li      t3, PERIOD
    add     t1, t1, t3
    sltu    t3, t1, t3
    add     t2, t2, t3
    sw      t2, TIME_HIGH(t0)
    sw      t1, TIME_LOW(t0)
    restore_t0_t3
    mret                                # expect: overrun

fill:
    li      t0, SCREEN
    li      t1, SCREEN + CELLS * CELL_BYTES
    li      t2, '*'
next_cell:
    sb      t2, 0(t0)
    addi    t0, t0, CELL_BYTES
    bne     t0, t1, next_cell
    ret
