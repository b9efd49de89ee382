# A RARS program with bare numbers: a key gives a life while the main program takes one.
# dialect: rars
# race: key
# keys: 1ms press a
.eqv KEYBOARD 0xffff0000

.data
lives:      .word 3
pressed:    .word 0

.text
main:
    la      t0 handler
    csrw    t0 mtvec
    li      s0 KEYBOARD
    li      t0 2
    sw      t0 (s0)
    li      t0 0x800
    csrrs   zero mie t0
    la      s1 lives
    csrrsi  zero mstatus 8
    csrrci  zero mstatus 8              # only if MENDED
    lw      t1 (s1)
    addi    t1 t1 -1
    sw      t1 (s1)                     # expect: lost-update
    csrrsi  zero mstatus 8              # only if MENDED
wait:
    lw      t0 4(s1)
    beqz    t0 wait
    lw      a0 (s1)
    addi    a0 a0 -3
    snez    a0 a0
    li      a7 93
    ecall

handler:
    csrrw   t0 mscratch t0
    lw      t0 4(s0)
    sw      t0 4(s1)
    lw      t0 (s1)
    addi    t0 t0 1
    sw      t0 (s1)
    csrrw   t0 mscratch t0
    mret
