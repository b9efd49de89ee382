# The clock, and a steady tick from the timer interrupt.

.ifndef .Ltimer_included
.equ .Ltimer_included, 1
.include "trap.inc"

.pushsection .libdata, "aw"
.balign 4
.Ltimer_period: .word 0                 # in cycles; written by timer_start, with the timer masked
.Ltimer_ticks:  .word 0                 # ticks so far; written by the interrupt only
.Ltimer_taken:  .word 0                 # ticks dealt with; written by the main program only
.popsection

.pushsection .libtext, "ax"

# Read the clock.
# In:       nothing
# Out:      a0 = the low word of the cycles since reset, a1 = the high word
# Clobbers: t0, t1
timer_now:
    li      t0, MTIME
.Ltimer_read:
    lw      a1, TIME_HIGH(t0)
    lw      a0, TIME_LOW(t0)
    lw      t1, TIME_HIGH(t0)
    bne     a1, t1, .Ltimer_read        # the low word wrapped between our loads
    ret

# Tick once every period from now on, and forget the ticks that were not taken.
# In:       a0 = the period in cycles, at least 200
# Out:      nothing; interrupts are on
# Clobbers: a0, a1, t0, t1
timer_start:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      t0, MIE_TIMER
    csrc    mie, t0                     # the interrupt must not move the deadline while we do
    sw      a0, .Ltimer_period, t0
    lw      t0, .Ltimer_ticks
    sw      t0, .Ltimer_taken, t1
    call    timer_now
    call    .Ltimer_schedule
    li      a0, IRQ_TIMER
    la      a1, .Ltimer_interrupt
    call    trap_attach
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take one tick, if one has come. Ticks wait to be taken, so a busy program loses none.
# In:       nothing
# Out:      a0 = 1 if there was a tick, else 0
# Clobbers: t0, t1
timer_take:
    lw      t0, .Ltimer_ticks
    lw      t1, .Ltimer_taken
    sub     a0, t0, t1
    snez    a0, a0
    add     t1, t1, a0
    sw      t1, .Ltimer_taken, t0
    ret

# Count a tick and move the deadline on, which also ends the interrupt. trap_handler calls this.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0, t1
.Ltimer_interrupt:
    lw      t0, .Ltimer_ticks
    addi    t0, t0, 1
    sw      t0, .Ltimer_ticks, t1
    li      t0, MTIMECMP                # from the last deadline, not from now, or every
    lw      a0, TIME_LOW(t0)            # late interrupt would delay all the later ones
    lw      a1, TIME_HIGH(t0)
    j       .Ltimer_schedule

# Set the deadline to one period after a time.
# In:       a0, a1 = the time, low and high
# Out:      nothing
# Clobbers: a0, a1, t0, t1
.Ltimer_schedule:
    lw      t0, .Ltimer_period
    add     a0, a0, t0
    sltu    t0, a0, t0                  # the carry
    add     a1, a1, t0
    li      t0, MTIMECMP
    li      t1, -1
    sw      t1, TIME_LOW(t0)            # so that the half-written deadline is never too early
    sw      a1, TIME_HIGH(t0)
    sw      a0, TIME_LOW(t0)
    ret

.popsection
.endif
