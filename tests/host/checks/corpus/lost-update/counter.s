# Both sides add to one word.
# race: timer
.include "../kit.inc"

.data
total:      .word 0
done:       .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    la      s0, total
    li      s1, 5
again:
.ifdef MENDED
    csrci   mstatus, MSTATUS_MIE
.endif
    lw      t0, 0(s0)
    addi    t0, t0, 1
    sw      t0, 0(s0)                   # expect: lost-update
.ifdef MENDED
    csrsi   mstatus, MSTATUS_MIE
.endif
    addi    s1, s1, -1
    bnez    s1, again
    await   done
    lw      s1, 0(s0)
    verdict s1, 105

on_timer:
    save_t0_t3
    timer_off
    add_to  total, 100
    add_to  done, 1
    restore_t0_t3
    mret
