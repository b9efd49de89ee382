# Saves mepc, one instruction after it turned interrupts on.
# race: key
.include "../kit.inc"

.data
done:       .word 0

.text
_start:
    keyboard_on
    timer_in 200
    interrupts_on on_trap, MIE_TIMER | MIE_KEYBOARD
    await   done
    verdict zero, 0

on_trap:
    save_t0_t3
    csrr    t0, mcause
    andi    t0, t0, 15
    li      t1, IRQ_TIMER
    beq     t0, t1, tick
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    j       leave
tick:
    timer_off
    csrr    t3, mstatus
.ifdef MENDED
    csrr    t2, mepc
    csrsi   mstatus, MSTATUS_MIE
.else
    csrsi   mstatus, MSTATUS_MIE        # expect: nested-trap
    csrr    t2, mepc
.endif
    add_to  done, 1
    csrw    mstatus, t3
    csrw    mepc, t2
leave:
    restore_t0_t3
    mret
