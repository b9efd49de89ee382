# Lab 8: two tasks share one CPU. Each counts on the screen, and neither knows of the other.
#
#     vmrun tasks.s

.include "machine.inc"

.equ STACK_BYTES,   1024
.equ DIGITS,        5
.equ ROW_BYTES,     40 * CELL_BYTES

.data
slice:      .word CLOCK_HZ / 4          # cycles in one turn
limit_a:    .word 30000                 # how far each task counts
limit_b:    .word 50000
count_a:    .word 0                     # how far it has come; written by that task only
count_b:    .word 0
# TODO: a place to remember the task that is waiting.

.bss
.balign 16
stack_b:    .space STACK_BYTES          # task A uses the stack that the machine starts with
stack_b_top:

.text
.globl _start
_start:
    # TODO steps 1 and 2: get task B ready.
    call    start_timer
    call    task_a
    # TODO step 5: task A has ended, but task B may not have.
    li      a7, ECALL_EXIT
    ecall

# Stop the task that is running, and let the other go on.
# In:       nothing
# Out:      nothing
# Clobbers: nothing, as far as either task can tell
on_timer:
    # TODO steps 1 to 4. For now, it goes back to the task that it stopped.
    addi    sp, sp, -16
    sw      ra, 0(sp)
    sw      t0, 4(sp)
    sw      t1, 8(sp)
    sw      t2, 12(sp)
    call    next_deadline
    lw      t2, 12(sp)
    lw      t1, 8(sp)
    lw      t0, 4(sp)
    lw      ra, 0(sp)
    addi    sp, sp, 16
    mret

# Leave everything from here on as it is.

# Have on_timer run one slice after reset, and switch interrupts on.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
start_timer:
    la      t0, on_timer
    csrw    mtvec, t0
    li      t0, MTIMECMP
    lw      t1, slice
    sw      t1, TIME_LOW(t0)
    li      t0, MIE_TIMER
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE
    ret

# Move the timer's deadline on by one slice. Call it with interrupts off.
# In:       nothing
# Out:      nothing
# Clobbers: t0 to t2, and ra like any call
next_deadline:
    li      t0, MTIMECMP
    lw      t1, TIME_LOW(t0)
    lw      t2, slice
    add     t1, t1, t2
    sw      t1, TIME_LOW(t0)
    sltu    t2, t1, t2                  # the carry
    lw      t1, TIME_HIGH(t0)
    add     t1, t1, t2
    sw      t1, TIME_HIGH(t0)
    ret

# The tasks. Each is an ordinary routine without arguments, which returns when it has finished.
task_a:
    la      a0, count_a
    lw      a1, limit_a
    li      a2, SCREEN + 10 * ROW_BYTES + 17 * CELL_BYTES
    li      a3, COLOR_YELLOW * CELL_INK
    j       count_up

task_b:
    la      a0, count_b
    lw      a1, limit_b
    li      a2, SCREEN + 12 * ROW_BYTES + 17 * CELL_BYTES
    li      a3, COLOR_LIGHT_CYAN * CELL_INK
    j       count_up

# Count from 1 to a limit, in memory and on the screen.
# In:       a0 = the word to count in, a1 = the limit, a2 = the first cell, a3 = the colours
# Out:      nothing
# Clobbers: a4, t0 to t2
count_up:
    addi    sp, sp, -16
    sw      ra, 0(sp)
    sw      s0, 4(sp)
    li      s0, 0
1:  addi    s0, s0, 1
    mv      a4, s0
    call    show_number
    sw      s0, 0(a0)
    bltu    s0, a1, 1b
    lw      s0, 4(sp)
    lw      ra, 0(sp)
    addi    sp, sp, 16
    ret

# Write the last DIGITS digits of a number on the screen.
# In:       a2 = the first cell, a3 = the colours, a4 = the number
# Out:      nothing
# Clobbers: a4, t0 to t2
show_number:
    addi    t0, a2, DIGITS * CELL_BYTES
    li      t1, 10
1:  addi    t0, t0, -CELL_BYTES
    remu    t2, a4, t1
    divu    a4, a4, t1
    addi    t2, t2, '0'
    or      t2, t2, a3
    sh      t2, 0(t0)
    bne     t0, a2, 1b
    ret
