# The slow timer handler saves mepc and mstatus on the stack, and lets a key in.
# keys: 150us press a
.include "../kit.inc"

.data
done:       .word 0
key:        .word 0

.text
_start:
    keyboard_on
    timer_in 1000
    interrupts_on on_trap, MIE_TIMER | MIE_KEYBOARD
    await   done
    lw      s0, key
    verdict s0, 'a'

on_trap:
    save_t0_t3
    csrr    t0, mcause
    andi    t0, t0, 15
    li      t1, IRQ_TIMER
    beq     t0, t1, tick
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    sw      t0, key, t1
    j       leave
tick:
    timer_off
    addi    sp, sp, -16
    csrr    t0, mepc
    sw      t0, 0(sp)
    csrr    t0, mstatus
    sw      t0, 4(sp)
    csrsi   mstatus, MSTATUS_MIE
    li      t0, 300
work:
    addi    t0, t0, -1
    bnez    t0, work
    add_to  done, 1
    csrci   mstatus, MSTATUS_MIE
    lw      t0, 4(sp)
    csrw    mstatus, t0
    lw      t0, 0(sp)
    csrw    mepc, t0
    addi    sp, sp, 16
leave:
    restore_t0_t3
    mret
