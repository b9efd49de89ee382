# A spin lock, made of one atomic instruction. Two tasks, which the timer switches, each print five
# lines. The lock keeps every line whole, with interrupts on all the time.
#
#     vmrun spinlock.s
#     vmrun spinlock.s --set locking=0      # to see the lines get mixed

.include "machine.inc"

.equ SLICE,     170                     # cycles in one turn: about a line's worth
.equ LINES,     5
.equ REST,      60                      # times round a loop between two lines

.data
locking:    .word 1
lock:       .word 0                     # 1 while a task is printing
running:    .word 2                     # the tasks that have not finished
waiting:    .word task_b, 0, 0, 0, 0    # the other task's pc, and its s0 to s3
text_a:     .string "ping ping ping ping\n"
text_b:     .string "PONG PONG PONG PONG\n"

.text
.globl _start
_start:
    la      t0, on_timer
    csrw    mtvec, t0
    li      t0, MTIMECMP
    li      t1, SLICE
    sw      t1, TIME_LOW(t0)
    li      t0, MIE_TIMER
    csrs    mie, t0
    la      s4, lock                    # these three are the same for both tasks
    lw      s5, locking
    li      s6, UART
    csrsi   mstatus, MSTATUS_MIE

task_a:
    la      s3, text_a
    j       begin
task_b:
    la      s3, text_b
begin:
    li      s0, LINES

# With `lw` and then `sw`, the timer could come between the two, and both tasks would see the lock
# free. `amoswap.w` loads the old value and stores the new one as a single step.
acquire:
    amoswap.w.aq s1, s5, (s4)           # s1 = what the lock was, and now it is 1
    bnez    s1, acquire                 # it was taken already: spin until its holder lets go

    mv      s1, s3
print:
    lbu     s2, 0(s1)
    beqz    s2, release
    sb      s2, 0(s6)
    addi    s1, s1, 1
    j       print

release:
    amoswap.w.rl zero, zero, (s4)
    li      s1, REST                    # a spin lock is not fair: without this pause, the same task
1:  addi    s1, s1, -1                  # would take it again before the other had a turn
    bnez    s1, 1b
    addi    s0, s0, -1
    bnez    s0, acquire

    la      s1, running                 # one word needs no lock: `amoadd.w` changes it in one step
    li      s2, -1
    amoadd.w s2, s2, (s1)               # s2 = what it was before
    addi    s2, s2, -1
1:  bnez    s2, 1b                      # the last to finish ends the program
    li      s1, POWER
    li      s2, POWER_PASS
    sw      s2, 0(s1)

# Swap the running task with the waiting one. Never take a spin lock in a handler: the task that
# holds it could not run, and so could never let go.
# In:       nothing
# Out:      nothing
# Clobbers: t0 and t1, which the tasks leave to it
on_timer:
    la      t0, waiting
    csrr    t1, mepc
    amoswap.w t1, t1, (t0)
    csrw    mepc, t1
    .irp register, s0, s1, s2, s3
    addi    t0, t0, 4
    amoswap.w \register, \register, (t0)
    .endr
    csrr    t1, time
    addi    t1, t1, SLICE
    li      t0, MTIMECMP
    sw      t1, TIME_LOW(t0)
    mret
