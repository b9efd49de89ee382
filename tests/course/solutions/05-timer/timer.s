# Lab 5: a metronome. It prints 1, 2, 3 and so on, a number for each timer interrupt.
#
#     vmrun timer.s

.include "machine.inc"

.data
period:     .word CLOCK_HZ / 2          # cycles from one tick to the next
beats:      .word 8                     # how many numbers to print
ticks:      .word 0                     # ticks so far; written by the handler only

.text
.globl _start
_start:
    call    start_timer
    li      s0, 0                       # the last number printed
next_beat:
    csrci   mstatus, MSTATUS_MIE        # no tick may slip in between the look and the `wfi`
    lw      t0, ticks
    bne     t0, s0, print_beat
    wfi
    csrsi   mstatus, MSTATUS_MIE        # the handler runs here
    j       next_beat
print_beat:
    csrsi   mstatus, MSTATUS_MIE
    addi    s0, s0, 1
    mv      a0, s0
    li      a7, ECALL_PRINT_INT
    ecall
    li      a0, '\n'
    li      a7, ECALL_PRINT_CHAR
    ecall
    lw      t0, beats
    bne     s0, t0, next_beat
    li      a7, ECALL_EXIT
    ecall

# Arrange for on_timer to run one period from now.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0
start_timer:
    addi    sp, sp, -16
    sw      ra, 0(sp)
    call    read_clock

    lw      t0, period
    add     a0, a0, t0
    sltu    t0, a0, t0                  # the carry
    add     a1, a1, t0
    li      t0, MTIMECMP
    sw      a0, TIME_LOW(t0)
    sw      a1, TIME_HIGH(t0)

    la      t0, on_timer
    csrw    mtvec, t0
    li      t0, MIE_TIMER
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE

    lw      ra, 0(sp)
    addi    sp, sp, 16
    ret

# Count one tick, and move the deadline on by one period.
# In:       nothing
# Out:      nothing
# Clobbers: nothing: the interrupted code did not ask for this call
on_timer:
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    sw      t2, 8(sp)

    lw      t0, ticks
    addi    t0, t0, 1
    sw      t0, ticks, t1

    li      t0, MTIMECMP
    lw      t1, TIME_LOW(t0)
    lw      t2, period
    add     t1, t1, t2
    sw      t1, TIME_LOW(t0)
    sltu    t2, t1, t2                  # the carry
    lw      t1, TIME_HIGH(t0)
    add     t1, t1, t2
    sw      t1, TIME_HIGH(t0)

    lw      t2, 8(sp)
    lw      t1, 4(sp)
    lw      t0, 0(sp)
    addi    sp, sp, 16
    mret

# Read the 64-bit clock.
# In:       nothing
# Out:      a0 = the low word, a1 = the high word
# Clobbers: t0
read_clock:
    csrr    a1, timeh
    csrr    a0, time
    csrr    t0, timeh
    bne     t0, a1, read_clock          # the low word overflowed in between: try again
    ret
