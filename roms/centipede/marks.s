# Marks: the burst and the points that show a hit for a moment. The rules take no notice of them.
#
# A mark is a short text at a position. draw.s paints it only on empty cells, and before all that
# moves, so it never hides anything.

.equ MARK_POSITION,     0               # an entry of marks: where its text begins, or NOWHERE
.equ MARK_TICKS,        4               # until it goes
.equ MARK_TEXT,         8               # the address of a string
.equ MARK_BYTES,        12

.equ BURST_TICKS,       8
.equ POINTS_TICKS,      30

.section .rodata
.balign 4
points_places:                          # steps from a hit to its points, the best first
    .word 2 * UP + LEFT, 2 * RIGHT, 5 * LEFT, 2 * UP + 3 * LEFT, 2 * UP
    .word 2 * DOWN + LEFT, 2 * DOWN + 3 * LEFT, 2 * DOWN, 0

top_text:       .asciz "\\ /"
middle_text:    .asciz "*"
bottom_text:    .asciz "/ \\"

.data
.balign 4
marks:
burst_top:      .word NOWHERE, 0, top_text
burst:          .word NOWHERE, 0, middle_text
burst_bottom:   .word NOWHERE, 0, bottom_text
points_marks:   .word NOWHERE, 0, points_text_1     # four at once; one more replaces the oldest
                .word NOWHERE, 0, points_text_2
                .word NOWHERE, 0, points_text_3
                .word NOWHERE, 0, points_text_4
marks_end:
newest_points:  .word points_marks

points_text_1:  .space 1 + FORMAT_BYTES             # a plus sign and a number
points_text_2:  .space 1 + FORMAT_BYTES
points_text_3:  .space 1 + FORMAT_BYTES
points_text_4:  .space 1 + FORMAT_BYTES

.text

# Show a burst round a position, in place of the last burst.
# In:       a0 = the position
# Out:      nothing
# Clobbers: a0-a3, t0-t2
mark_burst:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    li      a3, BURST_TICKS
    la      a0, burst_top
    addi    a2, s0, UP + LEFT
    call    move_mark
    la      a0, burst
    mv      a2, s0
    call    move_mark
    la      a0, burst_bottom
    addi    a2, s0, DOWN + LEFT
    call    move_mark
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Show hit_points near a position, in the first of points_places that has room, if any has.
# In:       a0 = the position
# Out:      nothing
# Clobbers: a0-a3, t0-t3
mark_points:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a0                      # s0 = the position
    lw      s1, newest_points
    addi    s1, s1, MARK_BYTES          # s1 = the oldest mark
    la      t0, marks_end
    bne     s1, t0, oldest_found
    la      s1, points_marks
oldest_found:
    sw      s1, newest_points, t0
    mv      a0, s1
    call    erase_mark
    lw      a0, MARK_TEXT(s1)
    li      t0, '+'
    sb      t0, 0(a0)
    addi    a0, a0, 1
    lw      a1, hit_points
    li      a2, 1
    call    format_decimal

    la      a3, points_places           # a3 = the next to try
try_place:
    lw      a2, 0(a3)
    beqz    a2, points_marked
    addi    a3, a3, 4
    add     a2, a2, s0                  # a2 = where the text would begin
    mv      a0, a2
    lw      a1, MARK_TEXT(s1)
    call    text_fits
    beqz    a0, try_place
    mv      a0, s1
    li      a3, POINTS_TICKS
    call    move_mark
points_marked:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Tell whether a text would lie inside the field, on cells where the screen shows nothing.
# In:       a0 = where it would begin, perhaps off the screen, a1 = the text
# Out:      a0 = 1 if so, else 0
# Clobbers: a1, t0, t1
text_fits:
    li      t0, POSITIONS
    bgeu    a0, t0, no_room             # unsigned, so a negative position is too large as well
    load_field t0, a0
    bnez    t0, no_room
    load_place t0, a0, t1
    lbu     t0, 0(t0)                   # the character
    li      t1, BLANK
    bne     t0, t1, no_room
    addi    a0, a0, RIGHT
    addi    a1, a1, 1
    lbu     t0, 0(a1)
    bnez    t0, text_fits
    li      a0, 1
    ret
no_room:
    li      a0, 0
    ret

# Put a mark at a position for a while, and take it from where it was.
# In:       a0 = the mark, a2 = the position, a3 = the ticks
# Out:      nothing
# Clobbers: a0, a1, t0-t2
move_mark:
    lw      t0, MARK_POSITION(a0)
    sw      a2, MARK_POSITION(a0)
    sw      a3, MARK_TICKS(a0)
    lw      a1, MARK_TEXT(a0)
    mv      a0, t0
    j       rub_out_text

# Take a mark off the field.
# In:       a0 = the mark
# Out:      nothing
# Clobbers: a0-a3, t0-t2
erase_mark:
    li      a2, NOWHERE
    li      a3, 0
    j       move_mark

# Ask for the cells under a text to be drawn again, except those of the frame.
# In:       a0 = where it begins, or NOWHERE, a1 = the text
# Out:      nothing
# Clobbers: a0, a1, t0-t2
rub_out_text:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    beqz    a0, rubbed_out
rub_out_cell:
    load_field t0, a0
    li      t1, WALL
    beq     t0, t1, cell_rubbed_out
    call    redraw_cell
cell_rubbed_out:
    addi    a0, a0, RIGHT
    addi    a1, a1, 1
    lbu     t0, 0(a1)
    bnez    t0, rub_out_cell
rubbed_out:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Let some ticks pass for every mark, and erase those whose time is up.
# In:       a0 = the ticks
# Out:      nothing
# Clobbers: a0-a3, t0-t2
age_marks:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    la      s0, marks                   # s0 = the mark
    mv      s1, a0                      # s1 = the ticks
age_mark:
    lw      t0, MARK_TICKS(s0)
    beqz    t0, mark_aged
    sub     t0, t0, s1
    sw      t0, MARK_TICKS(s0)
    bgtz    t0, mark_aged
    mv      a0, s0
    call    erase_mark
mark_aged:
    addi    s0, s0, MARK_BYTES
    la      t0, marks_end
    bne     s0, t0, age_mark
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
