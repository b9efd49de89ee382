# Polls a flag that the handler would set, with mstatus.MIE still 0.
.include "../kit.inc"

.data
done:       .word 0

.text
_start:
    timer_in 5000
    la      t0, on_timer
    csrw    mtvec, t0
    li      t0, MIE_TIMER
    csrs    mie, t0
.ifdef MENDED
    csrsi   mstatus, MSTATUS_MIE
.endif
    la      s0, done
poll:
    lw      s1, 0(s0)                   # expect: never-enabled
    beqz    s1, poll                    # expect: never-enabled
    verdict s1, 1

on_timer:
    save_t0_t3
    timer_off
    add_to  done, 1
    restore_t0_t3
    mret
