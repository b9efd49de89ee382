# The handler carries into the high word between the main program's two loads.
# race: timer
.include "../kit.inc"

.data
count:      .word 0xFFFFFFFF, 0
done:       .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    la      s2, count
.ifdef MENDED
    csrci   mstatus, MSTATUS_MIE
.endif
    lw      s0, 0(s2)
    lw      s1, 4(s2)                   # expect: torn-access
.ifdef MENDED
    csrsi   mstatus, MSTATUS_MIE
.endif
    await   done
    sub     s0, s1, s0                  # 1 both before the tick and after it
    verdict s0, 1

on_timer:
    save_t0_t3
    timer_off
    la      t2, count
    lw      t0, 0(t2)
    lw      t1, 4(t2)
    addi    t0, t0, 1
    seqz    t3, t0
    add     t1, t1, t3
    sw      t0, 0(t2)
    sw      t1, 4(t2)
    add_to  done, 1
    restore_t0_t3
    mret
