# Marks: small pictures over the fish, which show what has happened and touch nothing. They rise
# like bubbles and soon go, but only during play, so the last ones stay through a rest or an end.

.equ SPLASH_TICKS,  15
.equ POINTS_TICKS,  45
.equ STILL_TICKS,   1                   # for a mark that goes as soon as play goes on
.equ MARK_RISE,     ONE_CELL / 12       # in a tick

.data
.balign 4
oldest_mark:    .word marks             # the next to be used
points_shape:                           # as in shapes.s; build_points fills in the rest
    .word MARK_INK + WATER, 0, 1, RIGHT, RIGHT, points_marks
    .ascii "+"
points_digits:  .space FORMAT_BYTES

.bss
.balign 4
points_marks:   .space SIZES * PICTURE_BYTES

.text

# Build a picture such as +2 for each size, from the settings.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
build_points:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    la      s0, points_settings         # s0 = the entry for this size
    la      s1, points_marks            # s1 = its picture
next_points:
    la      a0, points_digits
    lw      t0, 0(s0)
    lw      a1, 0(t0)
    li      a2, 1
    call    format_decimal
next_digit:
    addi    a0, a0, 1
    lbu     t0, 0(a0)
    bnez    t0, next_digit
    la      a1, points_shape
    addi    t0, a1, SHAPE_TEXT
    sub     t0, a0, t0
    sw      t0, SHAPE_WIDTH(a1)
    mv      a0, s1
    li      a2, RIGHT
    call    build_picture
    addi    s0, s0, 4
    addi    s1, s1, PICTURE_BYTES
    la      t0, points_settings + 4 * SIZES
    bne     s0, t0, next_points
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take every mark away, and point at the player from all sides.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0-t2
mark_start:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    clear_marks
    la      a0, player
    la      a1, ready_mark
    li      a2, STILL_TICKS
    call    add_mark
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Show a splash where an enemy was eaten, and the points that it gave.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: a0-a2, t0-t2
mark_gulp:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    lw      s0, FISH_SIZE(a0)
    la      a1, splash_mark
    li      a2, SPLASH_TICKS
    call    add_mark
    li      t0, PICTURE_BYTES
    mul     t0, t0, s0
    la      a1, points_marks
    add     a1, a1, t0
    li      a2, POINTS_TICKS
    call    add_mark
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Show the cell where an enemy has caught the player, with a splash round it. The other marks go.
# In:       a0 = the enemy, a1 = its dot that touches
# Out:      nothing
# Clobbers: a0-a2, t0-t2
mark_bite:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a1                      # s0 = the dot
    call    clear_marks
    la      a1, splash_mark
    li      a2, STILL_TICKS
    call    add_mark
    lb      a1, DOT_COLUMN(s0)
    lb      a2, DOT_ROW(s0)
    slli    a1, a1, FINE_BITS
    slli    a2, a2, FINE_BITS
    call    move_fish
    la      a1, bite_mark
    li      a2, STILL_TICKS
    call    add_mark
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Add a mark, in place of the oldest.
# In:       a0 = a fish or a mark, whose place it takes, a1 = the picture, a2 = its time in ticks
# Out:      a0 = the new mark
# Clobbers: t0-t2
add_mark:
    lw      t0, FISH_X(a0)
    lw      t1, FISH_Y(a0)
    lw      a0, oldest_mark
    sw      t0, FISH_X(a0)
    sw      t1, FISH_Y(a0)
    sw      a1, FISH_PICTURE(a0)
    sw      a2, FISH_TICKS_LEFT(a0)
    addi    t0, a0, FISH_BYTES
    la      t1, marks_end
    bne     t0, t1, oldest_found
    la      t0, marks
oldest_found:
    sw      t0, oldest_mark, t2
    ret

# Take every mark away.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
clear_marks:
    la      t0, marks
    la      t1, marks_end
clear_mark:
    sw      zero, FISH_PICTURE(t0)
    addi    t0, t0, FISH_BYTES
    bne     t0, t1, clear_mark
    ret

# Let every mark rise for one tick, or go if its time is up.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0, t1
age_marks:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    la      s0, marks                   # s0 = the mark
next_mark:
    lw      t0, FISH_PICTURE(s0)
    beqz    t0, mark_aged
    mv      a0, s0
    li      a1, 0
    li      a2, -MARK_RISE
    call    move_fish
    lw      t0, FISH_TICKS_LEFT(s0)
    addi    t0, t0, -1
    sw      t0, FISH_TICKS_LEFT(s0)
    bnez    t0, mark_aged
    sw      zero, FISH_PICTURE(s0)
mark_aged:
    addi    s0, s0, FISH_BYTES
    la      t0, marks_end
    bne     s0, t0, next_mark
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
