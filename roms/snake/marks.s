# Marks in the field while the snake stands still: the way that it will go, and where it crashed.
#
# They are only on the screen, and only on free cells, so they hide nothing and are in nobody's way.

.equ MARK_STEP,         0               # an entry of arrows or of sparks: two halves
.equ MARK_CHARACTER,    2
.equ MARK_BYTES,        4

.section .rodata
.balign 2
arrows:
    .half UP, ARROW_UP,     DOWN, ARROW_DOWN,   LEFT, ARROW_LEFT,   RIGHT, ARROW_RIGHT
sparks:
    .half UP + LEFT, '\\',  UP, '|',            UP + RIGHT, '/'
    .half LEFT, '-',                            RIGHT, '-'
    .half DOWN + LEFT, '/', DOWN, '|',          DOWN + RIGHT, '\\'
sparks_end:

.text

# Show the snake's first steps as arrows, with the turns that are queued.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a4, t0, t1
draw_arrows:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      a3, segments                # a3 = the position that the arrows have come to
    li      a4, 0                       # a4 = the steps shown
next_arrow:
    lw      t1, last_turn               # t1 = the direction of this step
    lw      t0, turn_count
    bge     a4, t0, choose_arrow
    la      t0, turns
    slli    t1, a4, 2
    add     t0, t0, t1
    lw      t1, 0(t0)
choose_arrow:
    la      a1, arrows - MARK_BYTES
try_arrow:
    addi    a1, a1, MARK_BYTES
    lh      t0, MARK_STEP(a1)
    bne     t0, t1, try_arrow
    mv      a0, a3
    add     a3, a3, t1
    li      a2, ARROW_COLORS
    call    draw_mark
    addi    a4, a4, 1
    li      t0, MOST_TURNS
    bne     a4, t0, next_arrow
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Light up what the snake ran into, and draw sparks around it.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0, t1
draw_crash:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a1, sparks
    li      a2, SPARK_COLORS
next_spark:
    lw      a0, crash_position
    call    draw_mark
    addi    a1, a1, MARK_BYTES
    la      t0, sparks_end
    bne     a1, t0, next_spark
    lw      ra, 12(sp)
    addi    sp, sp, 16
    lw      a0, crash_position
    li      a1, CRASH_COLORS
    tail    paint_cell

# Draw a mark one step from a position, if there is a free cell there.
# In:       a0 = the position, a1 = the mark's entry, a2 = the colours
# Out:      nothing
# Clobbers: a0, t0, t1
draw_mark:
    lh      t0, MARK_STEP(a1)
    add     a0, a0, t0
    li      t0, FIELD_END
    bgeu    a0, t0, mark_left_out
    la      t0, field
    add     t0, t0, a0
    lbu     t0, 0(t0)
    li      t1, FREE
    bne     t0, t1, mark_left_out
    lhu     t0, MARK_CHARACTER(a1)
    or      t0, t0, a2
    slli    a0, a0, 1                   # times CELL_BYTES
    li      t1, SCREEN
    add     t1, t1, a0
    sh      t0, 0(t1)
mark_left_out:
    ret
