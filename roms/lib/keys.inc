# Keys from the keyboard interrupt, kept in a ring buffer until the program wants them.
#
# The interrupt only adds keys and the main program only takes them. Each side writes its own
# count and just reads the other's, so neither has to turn interrupts off.

.ifndef .Lkeys_included
.equ .Lkeys_included, 1
.include "trap.inc"

.equ .Lkeys_capacity, 32                # a power of two, so that a mask turns a count into a slot

.pushsection .libdata, "aw"
.balign 4
.Lkeys_added:   .word 0                 # written by the interrupt only
.Lkeys_taken:   .word 0                 # written by the main program only
.Lkeys_ring:    .space .Lkeys_capacity  # written by the interrupt only
.popsection

.pushsection .libtext, "ax"

# Start collecting keys.
# In:       nothing
# Out:      nothing; interrupts are on
# Clobbers: a0, a1, t0, t1
keys_start:
    li      t0, KEY_STATUS
    li      t1, KEY_STATUS_ENABLE
    sw      t1, 0(t0)
    li      a0, IRQ_KEYBOARD
    la      a1, .Lkeys_interrupt
    tail    trap_attach

# Take the oldest key, if there is one.
# In:       nothing
# Out:      a0 = its code, or 0
# Clobbers: t0-t2
keys_take:
    li      a0, 0
    lw      t0, .Lkeys_taken
    lw      t1, .Lkeys_added
    beq     t0, t1, .Lkeys_take_done
    andi    t1, t0, .Lkeys_capacity - 1
    la      t2, .Lkeys_ring
    add     t2, t2, t1
    lbu     a0, 0(t2)
    addi    t0, t0, 1
    sw      t0, .Lkeys_taken, t1        # last: from here on the interrupt may reuse the slot
.Lkeys_take_done:
    ret

# Move one key from the keyboard to the ring. trap_handler calls this, once for each key.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t2
.Lkeys_interrupt:
    li      t0, KEY_DATA
    lw      a0, 0(t0)                   # even with the ring full: reading ends the interrupt
    lw      t0, .Lkeys_added
    lw      t1, .Lkeys_taken
    sub     t1, t0, t1
    li      t2, .Lkeys_capacity
    beq     t1, t2, .Lkeys_interrupt_done
    andi    t1, t0, .Lkeys_capacity - 1
    la      t2, .Lkeys_ring
    add     t2, t2, t1
    sb      a0, 0(t2)
    addi    t0, t0, 1
    sw      t0, .Lkeys_added, t1
.Lkeys_interrupt_done:
    ret

.popsection
.endif
