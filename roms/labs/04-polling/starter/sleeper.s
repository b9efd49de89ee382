# Lab 4, for comparison: print each key as it comes, and sleep in between. Ctrl-C ends it.
# You need not understand it yet. Labs 5 and 6 explain every line.

.include "machine.inc"

_start:
    la      t0, on_key                  # where the CPU goes when a key comes
    csrw    mtvec, t0
    li      t0, KEY_STATUS              # three switches turn the interrupt on
    li      t1, KEY_STATUS_ENABLE
    sw      t1, 0(t0)
    li      t0, MIE_KEYBOARD
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE
sleep:
    wfi                                 # wait for an interrupt
    j       sleep

# Print one key. Nothing calls this: the keyboard interrupts the CPU, and the CPU comes here.
on_key:
    addi    sp, sp, -16
    sw      a0, 0(sp)
    sw      a7, 4(sp)
    li      a0, KEY_DATA
    lw      a0, 0(a0)
    li      a7, ECALL_PRINT_CHAR
    ecall
    lw      a7, 4(sp)
    lw      a0, 0(sp)
    addi    sp, sp, 16
    mret
