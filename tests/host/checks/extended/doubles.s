# The timer's handler and the main code both add to one double. It exits with 0 if all is right.

.include "../corpus/kit.inc"

.equ ROUNDS, 40

.data
.balign 8
total:  .double 0.0
half:   .double 0.5
ticks:  .word 0

.text
_start:
    timer_in 500
    interrupts_on on_timer, MIE_TIMER
    fsrmi   2                           # round down
    li      s0, ROUNDS
    fld     fs0, half, t0
    la      s1, total
round:
    fsflags zero
    fmv.d   fa0, fs0
    call    twice                       # fa0 = 1
    fadd.d  ft1, fa0, fs0
    fcvt.w.d s2, ft1                    # 1.5, rounded down
    fsflags zero
    fcvt.d.w ft1, s2
    csrci   mstatus, MSTATUS_MIE
    fld     ft0, 0(s1)
    fadd.d  ft0, ft0, ft1
    fsd     ft0, 0(s1)
    csrsi   mstatus, MSTATUS_MIE
    frflags t0                          # all of that was exact
    add     s3, s3, t0
    addi    s0, s0, -1
    bnez    s0, round

    csrci   mstatus, MSTATUS_MIE
    fld     ft2, 0(s1)
    fcvt.w.d s2, ft2
    lw      t0, ticks
    sub     s2, s2, t0
    slli    s3, s3, 8
    add     s2, s2, s3
    verdict s2, ROUNDS

twice:
    addi    sp, sp, -16
    fsd     fs0, 0(sp)
    fmv.d   fs0, fa0
    fadd.d  fs0, fs0, fa0
    fmv.d   fa0, fs0
    fld     fs0, 0(sp)
    addi    sp, sp, 16
    ret

on_timer:
    save_t0_t3
    addi    sp, sp, -32
    fsd     ft0, 0(sp)
    fsd     ft1, 8(sp)
    frcsr   t0
    sw      t0, 16(sp)

    fsrmi   0                           # to the nearest
    li      t0, 1
    fcvt.d.w ft1, t0
    fld     ft0, total, t0
    fadd.d  ft0, ft0, ft1
    fsd     ft0, total, t0
    fsub.d  ft0, ft0, ft0
    fdiv.d  ft1, ft1, ft0               # this raises a flag
    add_to  ticks, 1
    timer_in 500

    lw      t0, 16(sp)
    fscsr   t0
    fld     ft1, 8(sp)
    fld     ft0, 0(sp)
    addi    sp, sp, 32
    restore_t0_t3
    mret
