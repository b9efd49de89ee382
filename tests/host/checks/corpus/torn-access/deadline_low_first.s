# Puts off a watchdog, low word first: half written, the deadline is earlier than either.
# race: timer
.include "../kit.inc"
.equ FIRST, 100000
.equ NEW_LOW, 5000
.equ NEW_HIGH, 1

.text
_start:
    timer_in FIRST
    interrupts_on on_timer, MIE_TIMER
    li      s0, MTIMECMP
    li      s1, NEW_LOW
    li      s2, NEW_HIGH
.ifdef MENDED
    li      t0, -1
    sw      t0, TIME_LOW(s0)
    sw      s2, TIME_HIGH(s0)
    sw      s1, TIME_LOW(s0)
.else
    sw      s1, TIME_LOW(s0)
    sw      s2, TIME_HIGH(s0)           # expect: torn-access
.endif
    verdict zero, 0

on_timer:
    read_clock a0, a1
    li      t1, FIRST
    sltu    a0, a0, t1
    seqz    a1, a1
    and     a0, a0, a1                  # 1 if neither deadline has come
    verdict a0, 0
