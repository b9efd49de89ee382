# A trap handler that calls an ordinary routine for each interrupt, and a safe way to sleep.

.ifndef .Ltrap_included
.equ .Ltrap_included, 1
.include "machine.inc"

.equ .Ltrap_frame_bytes, 16 * 4         # ra, t0-t6 and a0-a7

.pushsection .libdata, "aw"
.balign 4
.Ltrap_routines:    .space 4 * (IRQ_KEYBOARD + 1)   # by interrupt number; written by trap_attach
.Ltrap_count:       .word 0             # interrupts handled; written by the handler only
.Ltrap_count_seen:  .word 0             # that count when trap_wait last returned
.popsection

.pushsection .libtext, "ax"

# Have a routine called for an interrupt, and turn that interrupt on.
# The routine runs with interrupts off, must make its device stop asking, and ends with `ret`.
# In:       a0 = IRQ_SOFTWARE, IRQ_TIMER or IRQ_KEYBOARD, a1 = the routine
# Out:      nothing
# Clobbers: t0, t1
trap_attach:
    la      t0, .Ltrap_routines
    slli    t1, a0, 2
    add     t0, t0, t1
    sw      a1, 0(t0)
    la      t0, trap_handler
    csrw    mtvec, t0
    li      t0, 1                       # the gates open last: the interrupt may be pending already
    sll     t0, t0, a0
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE
    ret

# Sleep until an interrupt has been handled since this routine last returned.
# In:       nothing
# Out:      nothing; interrupts are on
# Clobbers: t0, t1
trap_wait:
    # With interrupts on, one could come between the test and the `wfi`, and we would sleep with
    # its work undone. With them off it stays pending, and a pending interrupt ends a `wfi`.
    csrci   mstatus, MSTATUS_MIE
    lw      t0, .Ltrap_count
    lw      t1, .Ltrap_count_seen
    bne     t0, t1, .Ltrap_woken
    wfi
    csrsi   mstatus, MSTATUS_MIE        # the handler runs here
    j       trap_wait
.Ltrap_woken:
    sw      t0, .Ltrap_count_seen, t1
    csrsi   mstatus, MSTATUS_MIE
    ret

# The CPU comes here on every trap, from between any two instructions, with interrupts off.
# Nobody calls it. The interrupted code expects every register to stay as it was, so we save all
# that a routine may change; the routine itself looks after s0-s11.
# In:       mcause, mepc
# Out:      nothing
# Clobbers: nothing
trap_handler:
    addi    sp, sp, -.Ltrap_frame_bytes # first, so that nothing of ours ever lies below sp
    sw      ra, 0(sp)
    sw      t0, 4(sp)
    sw      t1, 8(sp)
    sw      t2, 12(sp)
    sw      t3, 16(sp)
    sw      t4, 20(sp)
    sw      t5, 24(sp)
    sw      t6, 28(sp)
    sw      a0, 32(sp)
    sw      a1, 36(sp)
    sw      a2, 40(sp)
    sw      a3, 44(sp)
    sw      a4, 48(sp)
    sw      a5, 52(sp)
    sw      a6, 56(sp)
    sw      a7, 60(sp)

    csrr    t0, mcause
    bgez    t0, .Ltrap_unexpected       # MCAUSE_INTERRUPT is the sign bit
    slli    t0, t0, 2                   # to a table offset; the sign bit falls off
    la      t1, .Ltrap_routines
    add     t1, t1, t0
    lw      t1, 0(t1)
    beqz    t1, .Ltrap_unexpected
    jalr    t1

    lw      t0, .Ltrap_count
    addi    t0, t0, 1
    sw      t0, .Ltrap_count, t1
.Ltrap_return:
    lw      ra, 0(sp)
    lw      t0, 4(sp)
    lw      t1, 8(sp)
    lw      t2, 12(sp)
    lw      t3, 16(sp)
    lw      t4, 20(sp)
    lw      t5, 24(sp)
    lw      t6, 28(sp)
    lw      a0, 32(sp)
    lw      a1, 36(sp)
    lw      a2, 40(sp)
    lw      a3, 44(sp)
    lw      a4, 48(sp)
    lw      a5, 52(sp)
    lw      a6, 56(sp)
    lw      a7, 60(sp)
    addi    sp, sp, .Ltrap_frame_bytes
    mret

    # An exception, or an interrupt with no routine. We step aside and return to the same
    # instruction: it traps again with no handler, and the machine reports the fault at its line.
.Ltrap_unexpected:
    csrw    mtvec, zero
    j       .Ltrap_return

.popsection
.endif
