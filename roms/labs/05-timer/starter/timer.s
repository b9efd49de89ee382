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
    # TODO step 6: sleep here instead of spinning.
    lw      t0, ticks
    beq     t0, s0, next_beat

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

    # TODO steps 1 and 5: set the deadline, say where the handler is, and open the gates.

    lw      ra, 0(sp)
    addi    sp, sp, 16
    ret

# Count one tick, and move the deadline on by one period.
# In:       nothing
# Out:      nothing
# Clobbers: nothing: the interrupted code did not ask for this call
on_timer:
    # TODO steps 2 to 5.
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
