# Interrupts go on before the pointer that the handler uses is set.
# race: timer
.include "../kit.inc"

.data
pointer:    .word 0
done:       .word 0

.text
_start:
    timer_in 50000
    la      s0, done
.ifdef MENDED
    sw      s0, pointer, t1
.endif
    interrupts_on on_timer, MIE_TIMER
    sw      s0, pointer, t1                 # expect: timing
    await   done
    verdict zero, 0

on_timer:
    save_t0_t3
    timer_off
    lw      t0, pointer
    sw      t0, 0(t0)
    restore_t0_t3
    mret
