#define SAVED 1,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    .section .text.boot, "ax"
    .globl _start, trap_entry, resume
_start:
    csrr    tp, mhartid
    bnez    tp, park
    la      sp, stack_top
    la      t0, bss_start
    la      t1, bss_end
1:  sw      zero, 0(t0)
    addi    t0, t0, 4
    bltu    t0, t1, 1b
    call    kernel_main
park:
    wfi
    j       park

/* A frame is the task's registers by number, with its pc in the place of x0. */
trap_entry:
    addi    sp, sp, -128
    .irp n, SAVED
    sw      x\n, 4*\n(sp)
    .endr
    csrr    t0, mepc
    sw      t0, 0(sp)
    mv      a0, sp
    csrrw   sp, mscratch, sp
    call    on_trap
resume:
    csrw    mscratch, sp
    mv      sp, a0
    lw      t0, 0(sp)
    csrw    mepc, t0
    .irp n, SAVED
    lw      x\n, 4*\n(sp)
    .endr
    addi    sp, sp, 128
    mret
