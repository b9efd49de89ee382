# Reads a handler's two-word counter with interrupts on, and tries again if it carried.
.include "../kit.inc"

.data
count:      .word 0xFFFFFFFF, 0
done:       .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    la      s2, count
again:
    lw      s1, 4(s2)
    lw      s0, 0(s2)
    lw      t0, 4(s2)
    bne     t0, s1, again
    await   done
    sub     s0, s1, s0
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
