# Takes a count and then zeroes it, with whatever was added in between.
# race: timer
.include "../kit.inc"

.data
pending:    .word 3
done:       .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    call    collect
    mv      s0, a0
    await   done
    call    collect
    add     s0, s0, a0
    verdict s0, 4

collect:
    la      t0, pending
.ifdef MENDED
    csrrci  t1, mstatus, MSTATUS_MIE
.endif
    lw      a0, 0(t0)
    sw      zero, 0(t0)                 # expect: lost-update
.ifdef MENDED
    csrw    mstatus, t1
.endif
    ret

on_timer:
    save_t0_t3
    timer_off
    add_to  pending, 1
    add_to  done, 1
    restore_t0_t3
    mret
