# A keyboard interrupt, with nothing hidden: what you type appears on the screen. Enter exits.
#
#     vmrun typewriter.s

.include "machine.inc"

.equ SCREEN_END,    SCREEN + 40 * 25 * CELL_BYTES       # at the size that it has at reset
.equ COLORS,        COLOR_LIGHT_GREEN * CELL_INK
.equ CURSOR,        '_' + COLORS

.data
cursor:     .word SCREEN                # the next cell; written by the handler only

.text
.globl _start
_start:
    li      t0, SCREEN
    li      t1, CURSOR
    sh      t1, 0(t0)

    la      t0, on_key                  # a key has four gates to pass: mtvec,
    csrw    mtvec, t0
    li      t0, KEY_STATUS              # the keyboard's own switch,
    li      t1, KEY_STATUS_ENABLE
    sw      t1, 0(t0)
    li      t0, MIE_KEYBOARD            # its bit in mie,
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE        # and the main switch
sleep:
    wfi                                 # the handler does all the work
    j       sleep

# Show one key. The CPU comes here while a key is waiting.
# In:       nothing
# Out:      nothing
# Clobbers: nothing: the interrupted code did not ask for this call
on_key:
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)

    li      t0, KEY_DATA
    lw      t0, 0(t0)                   # taking the key is what ends the interrupt
    li      t1, KEY_ENTER
    beq     t0, t1, power_off
    li      t1, COLORS
    or      t0, t0, t1
    lw      t1, cursor
    sh      t0, 0(t1)

    addi    t1, t1, CELL_BYTES
    li      t0, SCREEN_END
    bne     t1, t0, move_cursor
    li      t1, SCREEN
move_cursor:
    sw      t1, cursor, t0
    li      t0, CURSOR
    sh      t0, 0(t1)

    lw      t1, 4(sp)
    lw      t0, 0(sp)
    addi    sp, sp, 16
    mret

power_off:
    li      t0, POWER
    li      t1, POWER_PASS
    sw      t1, 0(t0)
