# Swimming: velocities, the way a fish points, and a sea whose opposite edges are joined.

.equ CHANCES, 1000                      # change_frequency counts in these

# Bring a register into 0 to size - 1, from at most one size outside. `size` is a register too.
.macro wrap value, size
    bltu    \value, \size, .Lwrapped_\@ # unsigned, a negative value is too large as well
    bltz    \value, .Lbelow_\@
    sub     \value, \value, \size
    j       .Lwrapped_\@
.Lbelow_\@:
    add     \value, \value, \size
.Lwrapped_\@:
.endm

# Make a register positive.
.macro absolute value
    bgez    \value, .Lpositive_\@
    neg     \value, \value
.Lpositive_\@:
.endm

.text

# Let every enemy swim for one tick.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t3
swim_enemies:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    la      s0, enemies                 # s0 = the enemy
next_swimmer:
    lw      t0, FISH_PICTURE(s0)
    beqz    t0, swimmer_done
    li      a0, CHANCES
    call    random_below
    lw      t0, change_frequency
    bge     a0, t0, course_set
    mv      a0, s0
    call    change_course
course_set:
    mv      a0, s0
    call    move_fish
swimmer_done:
    addi    s0, s0, FISH_BYTES
    lw      t0, enemies_end
    bne     s0, t0, next_swimmer
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Give an enemy a new random velocity, and point it that way.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: a0, a1, t0-t3
change_course:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    call    random_speed
    sw      a0, FISH_VX(s0)
    call    random_speed
    sw      a0, FISH_VY(s0)
    mv      a0, s0
    call    point_fish
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw one component of a velocity.
# In:       nothing
# Out:      a0 = -speed_bound to speed_bound
# Clobbers: t0
random_speed:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t0, speed_bound
    slli    a0, t0, 1
    addi    a0, a0, 1
    call    random_below
    lw      t0, speed_bound
    sub     a0, a0, t0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Point a fish along the larger component of its velocity. At rest, it points as it did.
# In:       a0 = the fish
# Out:      nothing
# Clobbers: a0, a1, t0-t3
point_fish:
    lw      t0, FISH_VX(a0)
    lw      t1, FISH_VY(a0)
    or      t2, t0, t1
    beqz    t2, pointed
    sltz    t2, t0                      # RIGHT or LEFT
    sltz    t3, t1
    addi    t3, t3, DOWN                # DOWN or UP
    absolute t0
    absolute t1
    sw      t2, FISH_FACING(a0)
    bge     t0, t1, pointed
    sw      t3, FISH_FACING(a0)
pointed:
    tail    choose_picture

# Move a fish by its velocity.
# In:       a0 = the fish
# Out:      nothing
# Clobbers: t0, t1
move_fish:
    lw      t0, FISH_X(a0)
    lw      t1, FISH_VX(a0)
    add     t0, t0, t1
    li      t1, SEA_WIDTH
    wrap    t0, t1
    sw      t0, FISH_X(a0)
    lw      t0, FISH_Y(a0)
    lw      t1, FISH_VY(a0)
    add     t0, t0, t1
    li      t1, SEA_HEIGHT
    wrap    t0, t1
    sw      t0, FISH_Y(a0)
    ret

# Find the shortest way from the player's centre to a fish's, which may cross an edge.
# In:       a0 = the fish
# Out:      a0 = columns to the right, a1 = rows down; either may be negative
# Clobbers: t0-t2
way_from_player:
    la      t2, player
    lw      a1, FISH_Y(a0)
    lw      t0, FISH_Y(t2)
    srli    a1, a1, FINE_BITS           # whole cells, as they are drawn
    srli    t0, t0, FINE_BITS
    sub     a1, a1, t0
    addi    a1, a1, SEA_ROWS / 2        # wrap as if the player were in the middle
    li      t1, SEA_ROWS
    wrap    a1, t1
    addi    a1, a1, -(SEA_ROWS / 2)

    lw      a0, FISH_X(a0)
    lw      t0, FISH_X(t2)
    srli    a0, a0, FINE_BITS
    srli    t0, t0, FINE_BITS
    sub     a0, a0, t0
    addi    a0, a0, COLUMNS / 2
    li      t1, COLUMNS
    wrap    a0, t1
    addi    a0, a0, -(COLUMNS / 2)
    ret

# Measure how far a fish is from the player, in columns or in rows, whichever is more.
# In:       a0 = the fish
# Out:      a0 = the distance
# Clobbers: a1, t0-t2
distance_from_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    way_from_player
    absolute a0
    absolute a1
    bge     a0, a1, measured
    mv      a0, a1
measured:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
