# Marks: small pictures that show what has happened and touch nothing. All but the bite lie behind
# the fish. They rise like bubbles and soon go, but only during play, so the last ones stay through
# a rest or an end.

.equ SPLASH_TICKS,  15
.equ POINTS_TICKS,  45
.equ STILL_TICKS,   1                   # for a mark that goes as soon as play goes on
.equ MARK_RISE,     ONE_CELL / 12       # in a tick

.equ SPOT_COLUMN,   0                   # a spot for the points, from the player's centre
.equ SPOT_ROW,      4
.equ SPOT_BYTES,    8
.equ SPOTS,         4                   # in each list

# The spots, the best first. They are beside the player's way, so it does not swim over them, and
# far enough for the largest player. Those below it leave room to rise.
.section .rodata
.balign 4
spots_if_level:     .word 0, -4,    0, -7,      0, 8,       0, 10
spots_if_upright:   .word 6, 0,     -6, 0,      9, 0,       -9, 0

.data
.balign 4
points_shape:                           # as in shapes.s; build_points fills in the rest
    .word MARK_INK + WATER, 0, 1, RIGHT, RIGHT, points_marks
    .ascii "+"
points_digits:  .space FORMAT_BYTES

.bss
.balign 4
points_marks:   .space SIZES * PICTURE_BYTES
ring:           .space FISH_BYTES       # the three marks: a splash, or the arrows at the start;
points:         .space FISH_BYTES       # what the last meal gave;
bite:           .space FISH_BYTES       # and the cell of a fatal touch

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

# Point at the player from all sides. The other marks go.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0
mark_start:
    sw      zero, points + FISH_PICTURE, t0
    sw      zero, bite + FISH_PICTURE, t0
    la      a0, ring
    la      a1, player
    la      a2, ready_mark
    li      a3, STILL_TICKS
    j       put_mark

# Show a splash where an enemy was eaten, and beside the player the points that it gave.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: a0-a3, t0-t4
mark_gulp:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    lw      s0, FISH_SIZE(a0)
    mv      a1, a0
    la      a0, ring
    la      a2, splash_mark
    li      a3, SPLASH_TICKS
    call    put_mark
    la      a0, points
    la      a1, player
    li      t0, PICTURE_BYTES
    mul     t0, t0, s0
    la      a2, points_marks
    add     a2, a2, t0
    li      a3, POINTS_TICKS
    call    put_mark
    call    choose_spot
    lw      a1, SPOT_COLUMN(a0)
    lw      a2, SPOT_ROW(a0)
    la      a0, points
    call    shift_mark
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Choose the first spot where the points would be in open water, and not beyond an edge of the sea.
# In:       nothing
# Out:      a0 = the spot; the last of the list if none will do
# Clobbers: a1, a2, t0-t4
choose_spot:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    la      s0, spots_if_level          # s0 = the spot
    lw      t0, player + FISH_FACING
    andi    t0, t0, TURNED
    beqz    t0, spots_chosen
    la      s0, spots_if_upright
spots_chosen:
    addi    s1, s0, (SPOTS - 1) * SPOT_BYTES    # s1 = the last
try_spot:
    lw      a1, player + FISH_X
    srli    a1, a1, FINE_BITS
    lw      t0, SPOT_COLUMN(s0)
    add     a1, a1, t0
    li      t0, COLUMNS
    bgeu    a1, t0, next_spot           # unsigned, so a negative column is too large as well
    lw      a2, player + FISH_Y
    srli    a2, a2, FINE_BITS
    lw      t0, SPOT_ROW(s0)
    add     a2, a2, t0
    li      t0, SEA_ROWS
    bgeu    a2, t0, next_spot
    lw      a0, points + FISH_PICTURE
    call    is_open_water
    bnez    a0, spot_chosen
next_spot:
    addi    s0, s0, SPOT_BYTES
    bne     s0, s1, try_spot
spot_chosen:
    mv      a0, s0
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Show the cell where an enemy has caught the player, with a splash round it. The points go.
# In:       a0 = the enemy, a1 = its dot that touches
# Out:      nothing
# Clobbers: a0-a3, t0, t1
mark_bite:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a1                      # s0 = the dot
    sw      zero, points + FISH_PICTURE, t0
    mv      a1, a0
    la      a0, bite
    la      a2, bite_mark
    li      a3, STILL_TICKS
    call    put_mark
    la      a0, bite
    lb      a1, DOT_COLUMN(s0)
    lb      a2, DOT_ROW(s0)
    call    shift_mark
    la      a0, ring
    la      a1, bite
    la      a2, splash_mark
    li      a3, STILL_TICKS
    call    put_mark
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Give a mark a new place, picture and time.
# In:       a0 = the mark, a1 = a fish or a mark, whose place it takes, a2 = the picture,
#           a3 = its time in ticks
# Out:      nothing
# Clobbers: t0
put_mark:
    lw      t0, FISH_X(a1)
    sw      t0, FISH_X(a0)
    lw      t0, FISH_Y(a1)
    sw      t0, FISH_Y(a0)
    sw      a2, FISH_PICTURE(a0)
    sw      a3, FISH_TICKS_LEFT(a0)
    ret

# Move a mark by whole cells.
# In:       a0 = the mark, a1 = columns to the right, a2 = rows down
# Out:      nothing
# Clobbers: a1, a2, t0, t1
shift_mark:
    slli    a1, a1, FINE_BITS
    slli    a2, a2, FINE_BITS
    j       move_fish

# Let the ring and the points age by one tick. The bite is never there during play.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0, t1
age_marks:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, ring
    call    age_mark
    la      a0, points
    call    age_mark
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Let a mark rise for one tick, or go if its time is up.
# In:       a0 = the mark
# Out:      nothing
# Clobbers: a1, a2, t0, t1
age_mark:
    lw      t0, FISH_PICTURE(a0)
    beqz    t0, mark_gone
    lw      t0, FISH_TICKS_LEFT(a0)
    addi    t0, t0, -1
    sw      t0, FISH_TICKS_LEFT(a0)
    beqz    t0, mark_gone
    li      a1, 0
    li      a2, -MARK_RISE
    j       move_fish
mark_gone:
    sw      zero, FISH_PICTURE(a0)
    ret
