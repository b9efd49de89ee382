# Courses: now and then an enemy takes a new velocity, and points that way. An enemy that can eat
# the player is a hunter.

.equ SLANT_RISE,    5                   # 5 in 12 is about 22.5 degrees: halfway from a straight
.equ SLANT_RUN,     12                  # facing to a slanted one
.equ CHASE_EIGHTHS, 6                   # of the top speed

.text

# Let an enemy swim for one tick.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: all a and t registers
swim:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    li      a0, CHANCES
    call    random_below
    lw      t0, change_frequency
    bge     a0, t0, course_set
    mv      a0, s0
    call    change_course
course_set:
    mv      a0, s0
    lw      a1, FISH_VX(s0)
    lw      a2, FISH_VY(s0)
    call    move_fish
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Give an enemy a new course. A hunter may make for the player, but once near it, it holds on.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: all a and t registers
change_course:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    lw      t0, FISH_SIZE(s0)
    lw      t1, player + FISH_SIZE
    ble     t0, t1, go_anywhere
    call    is_near_player
    bnez    a0, course_chosen
    li      a0, CHANCES
    call    random_below
    lw      t0, stage
    lw      t0, STAGE_HUNGER(t0)
    lw      t1, player + FISH_SIZE      # a larger player has fewer hunters, so they are keener:
    sll     t0, t0, t1                  # twice as keen for each size
    bge     a0, t0, go_anywhere
    mv      a0, s0
    call    chase
    j       course_chosen
go_anywhere:
    mv      a0, s0
    call    wander
course_chosen:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Send an enemy towards the place where the player is now.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: all a and t registers
chase:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    call    top_speed
    li      t0, CHASE_EIGHTHS
    mul     a0, a0, t0
    srli    a0, a0, 3                   # divided by 8
    neg     a1, a0
    mv      a0, s0
    call    away_from_player
    sw      a0, FISH_VX(s0)
    sw      a1, FISH_VY(s0)
    mv      a0, s0
    call    point_enemy
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Give an enemy a random velocity.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: a0, t0-t4
wander:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    call    random_speed
    sw      a0, FISH_VX(s0)
    call    random_speed
    sw      a0, FISH_VY(s0)
    mv      a0, s0
    call    point_enemy
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw one component of a velocity.
# In:       nothing
# Out:      a0 = from minus the top speed to the top speed
# Clobbers: t0
random_speed:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    call    top_speed
    mv      s0, a0
    slli    a0, a0, 1
    addi    a0, a0, 1
    call    random_below
    sub     a0, a0, s0
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Find the limit of each component of a velocity in this stage.
# In:       nothing
# Out:      a0 = the limit; at most a cell a tick, so that no fish jumps over another
# Clobbers: t0
top_speed:
    lw      a0, speed_bound
    lw      t0, stage
    lw      t0, STAGE_HASTE(t0)
    add     a0, a0, t0
    li      t0, ONE_CELL
    ble     a0, t0, speed_limited
    mv      a0, t0
speed_limited:
    ret

# Give an enemy the facing that is nearest to its velocity. At rest it points as it did, and a
# jellyfish never turns.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: t0-t4
point_enemy:
    lw      t0, FISH_SIZE(a0)
    li      t1, JELLYFISH
    beq     t0, t1, pointed
    lw      t0, FISH_VX(a0)
    lw      t1, FISH_VY(a0)
    or      t2, t0, t1
    beqz    t2, pointed
    absolute t0
    absolute t1
    li      t2, SLANT_RISE
    li      t3, SLANT_RUN
    mul     t4, t1, t3
    mul     t3, t0, t3
    mul     t0, t0, t2
    mul     t1, t1, t2
    sgt     t4, t4, t0                  # t4 = 1 if it climbs or dives enough to show
    sgt     t3, t3, t1                  # t3 = 1 if it goes sideways enough to show
    lw      t0, FISH_VX(a0)
    lw      t1, FISH_VY(a0)
    sltz    t2, t0                      # RIGHT or LEFT
    beqz    t4, facing_found
    bnez    t3, slant
    sltz    t2, t1
    addi    t2, t2, DOWN                # DOWN or UP
    j       facing_found
slant:
    addi    t2, t2, SLANTED             # UP_RIGHT or UP_LEFT
    bltz    t1, facing_found
    addi    t2, t2, TURNED              # DOWN_RIGHT or DOWN_LEFT
facing_found:
    sw      t2, FISH_FACING(a0)
pointed:
    tail    choose_picture
