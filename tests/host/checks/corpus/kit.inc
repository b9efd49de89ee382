# Set-up and verdicts for the programs here. No bug is in this file.

.include "machine.inc"

# Point mtvec at a handler, and open the gates in mie and mstatus. Clobbers t0.
.macro interrupts_on handler, sources
    la      t0, \handler
    csrw    mtvec, t0
    li      t0, \sources
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE
.endm

# Clobbers t0, t1.
.macro keyboard_on
    li      t0, KEY_STATUS
    li      t1, KEY_STATUS_ENABLE
    sw      t1, 0(t0)
.endm

# Read the clock, high-low-high. Clobbers t0.
.macro read_clock low, high
99:
    li      t0, MTIME
    lw      \high, TIME_HIGH(t0)
    lw      \low, TIME_LOW(t0)
    lw      t0, TIME_HIGH(t0)
    bne     t0, \high, 99b
.endm

# Set the deadline to some cycles from now. Clobbers t0-t3.
.macro timer_in cycles
    read_clock t1, t2
    li      t0, \cycles
    add     t1, t1, t0
    sltu    t0, t1, t0
    add     t2, t2, t0
    li      t0, MTIMECMP
    li      t3, -1
    sw      t3, TIME_LOW(t0)
    sw      t2, TIME_HIGH(t0)
    sw      t1, TIME_LOW(t0)
.endm

# Move the deadline out of reach. Clobbers t0, t1.
.macro timer_off
    li      t0, MTIMECMP
    li      t1, -1
    sw      t1, TIME_LOW(t0)
    sw      t1, TIME_HIGH(t0)
.endm

# Clobbers t0, t1.
.macro add_to word, amount
    lw      t0, \word
    addi    t0, t0, \amount
    sw      t0, \word, t1
.endm

# Poll until a word is not 0. Clobbers t0.
.macro await word
98:
    lw      t0, \word
    beqz    t0, 98b
.endm

.macro save_t0_t3
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    sw      t2, 8(sp)
    sw      t3, 12(sp)
.endm

.macro restore_t0_t3
    lw      t0, 0(sp)
    lw      t1, 4(sp)
    lw      t2, 8(sp)
    lw      t3, 12(sp)
    addi    sp, sp, 16
.endm

# Exit with 0 if a register other than t0 holds the value, else with 1.
.macro verdict register, value
    li      t0, \value
    sub     t0, \register, t0
    snez    a0, t0
    li      a7, ECALL_EXIT_CODE
    ecall
.endm
