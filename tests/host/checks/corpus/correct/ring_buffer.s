# The handler writes the head and the slots; the main program writes the tail.
# keys: 1ms type "123456"
# seconds: 0.06
.include "../kit.inc"
.equ SLOTS, 4

.data
head:       .word 0
tail:       .word 0
ring:       .space SLOTS

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
    li      s0, 0
    li      s1, 6
next:
    lw      t0, tail
    lw      t1, head
    beq     t0, t1, next
    la      t1, ring
    add     t1, t1, t0
    lbu     t1, 0(t1)
    addi    t1, t1, -'0'
    add     s0, s0, t1
    addi    t0, t0, 1
    andi    t0, t0, SLOTS - 1
    sw      t0, tail, t1
    addi    s1, s1, -1
    bnez    s1, next
    verdict s0, 21

on_key:
    save_t0_t3
    li      t0, KEY_DATA
    lw      t3, 0(t0)
    lw      t0, head
    addi    t1, t0, 1
    andi    t1, t1, SLOTS - 1
    lw      t2, tail
    beq     t1, t2, full
    la      t2, ring
    add     t2, t2, t0
    sb      t3, 0(t2)
    sw      t1, head, t0
full:
    restore_t0_t3
    mret
