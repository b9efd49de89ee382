# A leaf keeps a value below sp, where the handler's frame goes.
# race: timer
.include "../kit.inc"

.data
done:       .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    li      a0, 21
    call    double
    await   done
    verdict a0, 42

double:
.ifdef MENDED
    addi    sp, sp, -16
    sw      a0, 12(sp)
    lw      a1, 12(sp)
    addi    sp, sp, 16
.else
    sw      a0, -4(sp)                  # expect: bad-stack
    lw      a1, -4(sp)                  # expect: bad-stack
.endif
    add     a0, a0, a1
    ret

on_timer:
    save_t0_t3
    timer_off
    add_to  done, 1
    restore_t0_t3
    mret
