# Uses the timer, turns interrupts off when it has finished, and halts.
# ends: never
.include "../kit.inc"

.data
done:       .word 0
ok:         .asciz "ok"

.text
_start:
    timer_in 1000
    interrupts_on on_timer, MIE_TIMER
    await   done
    csrci   mstatus, MSTATUS_MIE
    csrw    mie, zero
    la      a0, ok
    li      a7, ECALL_PRINT_STRING
    ecall
halt:
    wfi
    j       halt

on_timer:
    save_t0_t3
    timer_off
    add_to  done, 1
    restore_t0_t3
    mret
