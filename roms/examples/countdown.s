# A timer interrupt, with nothing hidden: count down from 5, a number a second.
#
#     vmrun countdown.s

.include "machine.inc"

.equ PERIOD, CLOCK_HZ

.data
seconds_left:   .word 5                 # written by the handler only

.text
.globl _start
_start:
    la      t0, on_timer                # 1. where to go,
    csrw    mtvec, t0
    li      t0, MTIMECMP                # 2. when (the high word is 0 at reset),
    li      t1, PERIOD
    sw      t1, TIME_LOW(t0)
    li      t0, MIE_TIMER               # 3. and for which interrupt
    csrs    mie, t0

    # Interrupts are off whenever we look at the count. If one could come between the look and
    # the `wfi`, we would sleep through a number.
next_number:
    lw      s0, seconds_left
    mv      a0, s0
    li      a7, ECALL_PRINT_INT
    ecall
    li      a0, '\n'
    li      a7, ECALL_PRINT_CHAR
    ecall
    beqz    s0, finished
    wfi                                 # a pending interrupt ends this, even with interrupts off
    csrsi   mstatus, MSTATUS_MIE        # 4. the main switch: the handler runs here
    csrci   mstatus, MSTATUS_MIE
    j       next_number
finished:
    li      a7, ECALL_EXIT
    ecall

# Count one second, and set the next deadline. The CPU comes here when the timer is due.
# In:       nothing
# Out:      nothing
# Clobbers: nothing: the interrupted code did not ask for this call
on_timer:
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    sw      t2, 8(sp)
    sw      t3, 12(sp)

    lw      t0, seconds_left
    addi    t0, t0, -1
    sw      t0, seconds_left, t1

    li      t0, MTIMECMP                # the interrupt stays pending until the deadline moves
    lw      t1, TIME_LOW(t0)
    lw      t2, TIME_HIGH(t0)
    li      t3, PERIOD
    add     t1, t1, t3
    sltu    t3, t1, t3                  # the carry
    add     t2, t2, t3
    li      t3, -1
    sw      t3, TIME_LOW(t0)            # so that the half-written deadline is never too early
    sw      t2, TIME_HIGH(t0)
    sw      t1, TIME_LOW(t0)

    lw      t3, 12(sp)
    lw      t2, 8(sp)
    lw      t1, 4(sp)
    lw      t0, 0(sp)
    addi    sp, sp, 16
    mret
