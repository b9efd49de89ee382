# No interrupts at all.
# keys: 2ms press a
.include "../kit.inc"

.text
_start:
    li      s0, KEY_STATUS
poll:
    lw      t0, 0(s0)
    andi    t0, t0, KEY_STATUS_READY
    beqz    t0, poll
    lw      a0, KEY_DATA - KEY_STATUS(s0)
    verdict a0, 'a'
