# User mode: a guest tries four things, and the kernel prints the mcause of each trap.
#
#     vmrun sandbox.s --machine virt

.include "virt.inc"
.include "console.inc"

.data
secret:     .word 42
trap_text:  .string "trap "
newline:    .string "\n"

.bss
.balign 16
            .space 64
stack_top:

.text
.globl _start
_start:
    la      t0, on_trap
    csrw    mtvec, t0
    la      t0, stack_top               # the kernel's sp waits in mscratch while the guest runs
    csrw    mscratch, t0

    la      t0, guest                   # user mode can reach only what a PMP entry grants.
    srli    t0, t0, 2                   # Entry 0 is off, and just marks where entry 1 begins
    csrw    pmpaddr0, t0
    la      t0, guest_end
    srli    t0, t0, 2
    csrw    pmpaddr1, t0
    li      t0, (PMP_TOR | PMP_X) << 8  # entry 1: the guest may run its own code, and that is all
    csrw    pmpcfg0, t0

    li      t0, MSTATUS_MPP             # the only way in is to "return" there
    csrc    mstatus, t0
    la      t0, guest
    csrw    mepc, t0
    mret

# Print the cause, and go on after the instruction that trapped. An `ecall` ends the program.
# In:       nothing
# Out:      nothing
# Clobbers: ra, and a and t registers. A real kernel saves them, but this guest keeps nothing
on_trap:
    csrrw   sp, mscratch, sp            # never trust the guest's sp
    la      a0, trap_text
    call    console_text
    csrr    a0, mcause
    call    console_number
    la      a0, newline
    call    console_text

    csrr    t0, mcause
    li      t1, MCAUSE_USER_ECALL
    beq     t0, t1, power_off
    csrr    t0, mepc
    addi    t0, t0, 4
    csrw    mepc, t0
    csrrw   sp, mscratch, sp
    mret                                # the trap left user mode in MPP, so this goes back to it

power_off:
    li      a0, 0
    call    console_exit

guest:
    lw      a0, secret                  # 5: it may not load the kernel's data,
    li      t0, UART
    sb      a0, UART_DATA(t0)           # 7: or store to a device,
    csrw    pmpcfg0, zero               # 2: or change the rules.
    ecall                               # 8: it can only ask
guest_end:
