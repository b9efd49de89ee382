# Takes 32 bytes of stack and gives back 16.
.include "../kit.inc"

.data
done:       .word 0

.text
_start:
    addi    sp, sp, -16
    li      t0, 42
    sw      t0, 12(sp)
    timer_in 1000
    interrupts_on on_timer, MIE_TIMER
    await   done
    lw      s0, 12(sp)
    verdict s0, 42

on_timer:
    addi    sp, sp, -32
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    timer_off
    add_to  done, 1
    lw      t0, 0(sp)
    lw      t1, 4(sp)
.ifdef MENDED
    addi    sp, sp, 32
.else
    addi    sp, sp, 16                  # expect: clobbered-register
.endif
    mret
