# Lab 10: a kernel, and a task that it does not trust. handout.md sets the work.
#
#     vmrun kernel.s

.include "virt.inc"
.include "console.inc"

.equ SYS_EXIT,      1                   # a0 = the exit code
.equ SYS_WRITE,     2                   # a0 = an address, a1 = how many bytes
.equ REFUSED,       -1
.equ STACK_BYTES,   512

.bss
.balign 16
kernel_stack:       .space STACK_BYTES
kernel_stack_top:

.text
.globl _start
_start:
    la      sp, kernel_stack_top
    la      t0, on_trap
    csrw    mtvec, t0
    call    protect
    csrw    mscratch, sp                # the kernel's sp waits here while the task runs
    li      t0, MSTATUS_MPP
    csrc    mstatus, t0
    la      t0, task
    csrw    mepc, t0
    la      sp, task_stack_top
    mret

# Say what user mode may reach.
# In:       nothing
# Out:      nothing
# Clobbers: t0
protect:
    la      t0, task_code
    srli    t0, t0, 2
    csrw    pmpaddr0, t0
    la      t0, task_code_end
    srli    t0, t0, 2
    csrw    pmpaddr1, t0
    la      t0, task_data
    srli    t0, t0, 2
    csrw    pmpaddr2, t0
    la      t0, task_data_end
    srli    t0, t0, 2
    csrw    pmpaddr3, t0
    li      t0, (PMP_TOR | PMP_X) << 8 | (PMP_TOR | PMP_R | PMP_W) << 24
    csrw    pmpcfg0, t0
    ret

# Serve a system call, or stop a task that has broken a rule.
# In:       a7 = the number of the call, a0 and a1 = its arguments
# Out:      a0 = its result
# Clobbers: nothing else, as far as the task can tell
on_trap:
    csrrw   sp, mscratch, sp
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    sw      t2, 8(sp)

    csrr    t0, mcause
    li      t1, MCAUSE_USER_ECALL
    bne     t0, t1, stop_task
    csrr    t0, mepc
    addi    t0, t0, 4
    csrw    mepc, t0

    li      t0, SYS_EXIT
    beq     a7, t0, sys_exit
    li      t0, SYS_WRITE
    beq     a7, t0, sys_write
refuse:
    li      a0, REFUSED
resume:
    lw      t2, 8(sp)
    lw      t1, 4(sp)
    lw      t0, 0(sp)
    addi    sp, sp, 16
    csrrw   sp, mscratch, sp
    mret

sys_exit:
    call    console_exit

sys_write:
    la      t0, task_data
    bltu    a0, t0, refuse
    la      t0, task_data_end
    bgtu    a0, t0, refuse
    sub     t0, t0, a0                  # the room that is left. a0 + a1 could wrap around
    bgtu    a1, t0, refuse

    li      t0, UART
    add     t1, a0, a1
1:  beq     a0, t1, 2f
    lbu     t2, 0(a0)
    sb      t2, UART_DATA(t0)
    addi    a0, a0, 1
    j       1b
2:  mv      a0, a1
    j       resume

# Leave everything from here on as it is.

# Say why the task is stopped, and exit with 99.
# In:       mcause, and sp in the kernel's stack
# Out:      does not return
stop_task:
    la      a0, stopped_text
    call    console_text
    csrr    a0, mcause
    call    console_number
    la      a0, newline
    call    console_text
    li      a0, 99
    call    console_exit

# The task. It does one deed, which the word `deed` chooses, and then exits with 0.
task_code:
task:
    lw      t0, deed
    slli    t0, t0, 2
    la      t1, deeds
    add     t1, t1, t0
    lw      a0, address
    jr      t1
deeds:
    j       greet                       # 0
    j       try_load                    # 1
    j       try_store                   # 2
    j       try_jump                    # 3
    j       try_csr                     # 4
    j       prepare_call                # 5

greet:
    la      a0, greeting
    la      a1, greeting_end
    sub     a1, a1, a0
    li      a7, SYS_WRITE
    ecall
    j       finish
try_load:
    lbu     a0, 0(a0)
    j       finish
try_store:
    sb      zero, 0(a0)
    j       finish
try_jump:
    jr      a0
try_csr:
    csrw    mtvec, zero
    j       finish
prepare_call:
    .irp n, 1,3,4,5,6,7,8,9,12,13,14,15,16,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    li      x\n, 1000 + \n              # something to lose, in every register
    .endr
    lw      a1, length
    lw      a7, number
    lw      sp, stack
try_call:
    ecall
finish:
    li      a0, 0
    li      a7, SYS_EXIT
    ecall
task_code_end:

.data
stopped_text:   .string "task stopped: mcause "
newline:        .string "\n"
.balign 16
secret:         .ascii "password: tulips"       # the kernel's, right below the task's data

task_data:
deed:           .word 0
address:        .word secret            # for deeds 1 to 3, and a0 in deed 5
length:         .word 16                # a1 in deed 5
number:         .word SYS_WRITE         # a7 in deed 5
stack:          .word task_stack_top    # sp in deed 5
greeting:       .ascii "Hello from the task!\n"
greeting_end:
.balign 16
task_stack:     .space STACK_BYTES
task_stack_top:
task_data_end:

other_secret:   .ascii "door code: 31415"       # the kernel's, right above it
