# The handler ends like a routine, so it returns to whatever ra holds, with interrupts off.
.include "../kit.inc"

.data
done:       .word 0

.text
_start:
    timer_in 1000
    interrupts_on on_timer, MIE_TIMER
    call    wait
    csrr    s0, mstatus
    andi    s0, s0, MSTATUS_MIE
    verdict s0, MSTATUS_MIE

wait:
    await   done
    ret

on_timer:
    save_t0_t3
    timer_off
    add_to  done, 1
    restore_t0_t3
.ifdef MENDED
    mret
.else
    ret                                 # expect: wrong-return
.endif
