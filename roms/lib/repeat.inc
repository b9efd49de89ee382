# Auto-repeat for the arrows and space. The keyboard queues one code for each press, however long
# the key stays down; KEY_HELD tells which are down now. Each key repeats on its own clock, so
# pressing a second one does not stop the first. No interrupt touches anything here.

.ifndef .Lrepeat_included
.equ .Lrepeat_included, 1
.include "machine.inc"

.equ .Lrepeat_delay,    150 * CYCLES_PER_MS     # from the press to the first repeat
.equ .Lrepeat_interval, 60 * CYCLES_PER_MS

# An entry of the table.
.equ .Lrepeat_code,     0               # a byte
.equ .Lrepeat_bit,      1               # a byte: its bit in KEY_HELD
.equ .Lrepeat_armed,    2               # a half: not 0 from its press until it is seen to be up
.equ .Lrepeat_due,      4               # a word: the low word of the clock at its next repeat
.equ .Lrepeat_bytes,    8

.pushsection .libdata, "aw"
.balign 4
.Lrepeat_table:
.irp key, UP, DOWN, LEFT, RIGHT, SPACE
    .byte   KEY_\key, KEY_HELD_\key
    .half   0
    .word   0
.endr
.Lrepeat_table_end:
.popsection

.pushsection .libtext, "ax"

# Note that a key has been pressed, so that it will repeat if it stays down.
# In:       a0 = the key; any but the arrows and space is ignored
# Out:      a0 = the same key
# Clobbers: t0-t2
repeat_press:
    la      t0, .Lrepeat_table
    la      t1, .Lrepeat_table_end
.Lrepeat_find:
    lbu     t2, .Lrepeat_code(t0)
    beq     t2, a0, .Lrepeat_arm
    addi    t0, t0, .Lrepeat_bytes
    bne     t0, t1, .Lrepeat_find
    ret
.Lrepeat_arm:
    sh      a0, .Lrepeat_armed(t0)
    rdtime  t1
    li      t2, .Lrepeat_delay
    add     t1, t1, t2
    sw      t1, .Lrepeat_due(t0)
    ret

# Take the next repeat that is due. Call it on every tick, until it gives 0.
# In:       nothing
# Out:      a0 = the key, or 0
# Clobbers: t0-t5
repeat_take:
    li      t0, KEY_HELD
    lw      t2, 0(t0)
    rdtime  t3
    la      t0, .Lrepeat_table
    la      t1, .Lrepeat_table_end
.Lrepeat_test:
    lbu     t4, .Lrepeat_bit(t0)
    and     t4, t4, t2
    lhu     t5, .Lrepeat_armed(t0)
    beqz    t4, .Lrepeat_disarm
    beqz    t5, .Lrepeat_next

    # The low word wraps every seven minutes, but differences stay right. A repeat that is still
    # to come is at most the delay away; any other is overdue.
    lw      t4, .Lrepeat_due(t0)
    sub     t4, t4, t3
    addi    t5, t4, -1
    li      a0, .Lrepeat_delay
    bltu    t5, a0, .Lrepeat_next

    li      t5, .Lrepeat_interval
    neg     t4, t4                      # how late we are
    bltu    t4, t5, .Lrepeat_keep_pace
    li      t4, 0                       # after a pause, start afresh rather than catch up
.Lrepeat_keep_pace:
    sub     t3, t3, t4
    add     t3, t3, t5
    sw      t3, .Lrepeat_due(t0)
    lbu     a0, .Lrepeat_code(t0)
    ret

.Lrepeat_disarm:
    sh      zero, .Lrepeat_armed(t0)
.Lrepeat_next:
    addi    t0, t0, .Lrepeat_bytes
    bne     t0, t1, .Lrepeat_test
    li      a0, 0
    ret

.popsection
.endif
