# Lab 8: two tasks share one CPU. Each counts on the screen, and neither knows of the other.
#
#     vmrun tasks.s

.include "machine.inc"

.equ STACK_BYTES,   1024
.equ DIGITS,        5
.equ ROW_BYTES,     40 * CELL_BYTES

# A frame is a stopped task's registers, on its own stack: register xN at 4 * N.
.equ FRAME_PC,      0                   # x0 needs no place
.equ FRAME_RA,      4
.equ FRAME_BYTES,   128

.data
slice:      .word CLOCK_HZ / 4          # cycles in one turn
limit_a:    .word 30000                 # how far each task counts
limit_b:    .word 50000
count_a:    .word 0                     # how far it has come; written by that task only
count_b:    .word 0
waiting_sp: .word 0                     # the frame of the task that waits, or 0 if it has ended

.bss
.balign 16
stack_b:    .space STACK_BYTES          # task A uses the stack that the machine starts with
stack_b_top:

.text
.globl _start
_start:
    la      t0, stack_b_top - FRAME_BYTES       # as if task B had been stopped at its very start
    la      t1, task_b
    sw      t1, FRAME_PC(t0)
    la      t1, task_ended
    sw      t1, FRAME_RA(t0)
    sw      t0, waiting_sp, t1

    call    start_timer
    call    task_a

# A task returns to here. Hand the CPU to the other for good, or exit if that has ended too.
task_ended:
    csrci   mstatus, MSTATUS_MIE
    lw      t0, waiting_sp
    beqz    t0, all_ended
    sw      zero, waiting_sp, t1
    mv      sp, t0
    li      t0, MSTATUS_MPIE            # so that `mret` switches interrupts on
    csrs    mstatus, t0
    j       resume
all_ended:
    li      a7, ECALL_EXIT
    ecall

# Stop the task that is running, and let the other go on.
# In:       nothing
# Out:      nothing
# Clobbers: nothing, as far as either task can tell
on_timer:
    addi    sp, sp, -FRAME_BYTES
    .irp n, 1,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    sw      x\n, 4 * \n(sp)
    .endr
    csrr    t0, mepc
    sw      t0, FRAME_PC(sp)
    call    next_deadline

    lw      t0, waiting_sp
    beqz    t0, resume
    sw      sp, waiting_sp, t1
    mv      sp, t0
resume:
    lw      t0, FRAME_PC(sp)
    csrw    mepc, t0
    .irp n, 1,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    lw      x\n, 4 * \n(sp)
    .endr
    addi    sp, sp, FRAME_BYTES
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
