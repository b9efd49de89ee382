# On virt, the timer switches two tasks in user mode, and the UART's handler counts keys.
# All three add to `total`. It exits with 0 if no addition was lost.

.include "../corpus/kit.inc"
.include "virt.inc"

.equ ROUNDS,    60
.equ SYS_ADD,   1                       # adds a0 to `calls`, and returns the sum
.equ SYS_DONE,  2

.data
total:      .word 0
keys:       .word 0
calls:      .word 0
done:       .word 0
frame_a:    .word task, 0, 0, 0, 0, 0, 0, 0, 0, frame_b     # pc, t0-t3, s0, a0, a7, sp, the other
frame_b:    .word task, 0, 0, 0, 0, 0, 0, 0, 1024, frame_a

.text
_start:
    li      t0, -1
    csrw    pmpaddr0, t0
    csrwi   pmpcfg0, PMP_NAPOT | PMP_R | PMP_W | PMP_X
    la      t0, on_trap
    csrw    mtvec, t0
    li      t0, UART
    li      t1, UART_IER_RECEIVE
    sb      t1, UART_IER(t0)
    li      t0, PLIC_PRIORITY
    sw      t1, 4 * PLIC_SOURCE_UART(t0)
    li      t0, PLIC_ENABLE
    li      t1, 1 << PLIC_SOURCE_UART
    sw      t1, 0(t0)
    li      t0, MIE_TIMER | MIE_EXTERNAL
    csrs    mie, t0
    li      t0, MSTATUS_MPP
    csrc    mstatus, t0
    la      tp, frame_a
    j       begin_turn

task:
    li      s0, ROUNDS
round:
    la      t0, total
    li      t1, 1
    amoadd.w zero, t1, (t0)
retry:
    lr.w    t2, (t0)
    addi    t2, t2, 1
    sc.w    t3, t2, (t0)
    bnez    t3, retry
    addi    s0, s0, -1
    andi    t0, s0, 15
    bnez    t0, round
    li      a0, 1
    li      a7, SYS_ADD
    ecall
    bnez    s0, round
    li      a7, SYS_DONE
    ecall
1:  j       1b

on_trap:
    csrrw   tp, mscratch, tp
    sw      t0, 4(tp)
    sw      t1, 8(tp)
    sw      t2, 12(tp)
    sw      t3, 16(tp)
    sw      s0, 20(tp)
    sw      a0, 24(tp)
    sw      a7, 28(tp)
    sw      sp, 32(tp)
    csrr    t0, mepc
    sw      t0, 0(tp)
    csrr    t1, mcause
    bgez    t1, on_call
    andi    t1, t1, 31
    li      t2, IRQ_EXTERNAL
    beq     t1, t2, on_key
    lw      tp, 36(tp)
begin_turn:
    timer_in 400
resume:
    lw      t0, 0(tp)
    csrw    mepc, t0
    lw      t0, 4(tp)
    lw      t1, 8(tp)
    lw      t2, 12(tp)
    lw      t3, 16(tp)
    lw      s0, 20(tp)
    lw      a0, 24(tp)
    lw      a7, 28(tp)
    lw      sp, 32(tp)
    csrrw   tp, mscratch, tp
    mret

on_key:
    li      t2, PLIC_CLAIM
    lw      t3, 0(t2)
    li      t0, UART
    lbu     t0, UART_DATA(t0)
    sw      t3, 0(t2)
    add_to  keys, 1
    add_to  total, 1
    j       resume

on_call:
    addi    t0, t0, 4
    sw      t0, 0(tp)
    li      t0, SYS_DONE
    beq     a7, t0, on_done
    lw      t0, calls
    add     a0, a0, t0
    sw      a0, calls, t0
    sw      a0, 24(tp)
    j       resume
on_done:
    add_to  done, 1
    li      t1, 2
    bne     t0, t1, resume
    lw      t0, total
    lw      t1, keys
    sub     t0, t0, t1
    addi    t0, t0, -4 * ROUNDS
    snez    t0, t0
    slli    t0, t0, 16
    li      t1, POWER_FAIL              # with a code of 0, it is a success too
    or      t0, t0, t1
    li      t1, POWER
    sw      t0, 0(t1)
