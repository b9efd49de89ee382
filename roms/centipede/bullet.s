# The bullet: firing it, moving it, and what it does to the cell that it hits.

.data
.balign 4
bullet:     .word NOWHERE               # its position
trigger:    .word NOWHERE               # where the player fired from, until the next tick
hit_points: .word 0                     # what the last hit gave

.text

# Fire, unless a bullet is in flight or play is yet to begin. The next tick puts the bullet just
# above the player.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t3
fire:
    lw      t0, bullet
    bnez    t0, cannot_fire
    lw      t0, ready_ticks
    bnez    t0, cannot_fire
    lw      t0, player
    sw      t0, trigger, t1
    la      a0, shot_sound
    tail    sound_play
cannot_fire:
    ret

# Move the bullet up one cell, from where it is or from where it was fired. The top wall ends it.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t2
move_bullet:
    lw      a0, bullet
    bnez    a0, fly
    lw      a0, trigger
    sw      zero, trigger, t0
    bnez    a0, fly
    ret
fly:
    addi    t1, a0, UP
    li      t0, TOP_START
    bge     t1, t0, flown
    li      t1, NOWHERE
flown:
    sw      t1, bullet, t0
    tail    redraw_cell

# If the bullet's cell holds anything, hit it and end the bullet. A visitor shields a mushroom,
# and a mushroom shields the segments inside it.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t3
check_hit:
    lw      a0, bullet
    bnez    a0, bullet_flies
    ret
bullet_flies:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a0                      # s0 = the position
    lw      s1, score                   # s1 = the score before
    call    find_visitor
    bnez    a0, shoot_visitor
    load_field t0, s0
    bnez    t0, hit_mushroom
    mv      a0, s0
    call    find_segment
    beqz    a0, hit_checked
    call    hit_segments
    j       bullet_spent
hit_mushroom:
    mv      a0, s0
    call    damage_mushroom
    li      a0, MUSHROOM_POINTS
    call    score_hit
    la      a0, mushroom_sound
    j       bullet_spent
shoot_visitor:
    call    hit_visitor
    la      a0, prize_sound
bullet_spent:                           # a0 = the sound of the hit
    call    sound_play
    sw      zero, bullet, t0
    mv      a0, s0
    call    redraw_cell
    call    mark_burst
    lw      t0, score
    sub     t0, t0, s1
    sw      t0, hit_points, t1
    beqz    t0, hit_checked
    mv      a0, s0
    call    mark_points
hit_checked:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Hit every segment in a cell. Any that dies leaves a mushroom there. Going backwards through the
# array, we score each segment before the death of the one ahead can make it a head.
# In:       a0 = the last entry that is in the cell
# Out:      a0 = the sound to play: that of armour, unless a segment died
# Clobbers: a1, t0-t2
hit_segments:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    lw      s1, SEGMENT_POSITION(a0)    # s1 = the position
    la      s2, armor_sound             # s2 = the result
hit_segment:
    mv      s0, a0                      # s0 = the entry
    li      a0, BODY_POINTS
    lw      t0, POSITION_AHEAD(s0)
    bnez    t0, points_known
    li      a0, HEAD_POINTS
points_known:
    call    score_hit
    lw      t0, SEGMENT_HEALTH(s0)
    addi    t0, t0, -1
    sw      t0, SEGMENT_HEALTH(s0)
    bnez    t0, segment_hit
    sw      zero, SEGMENT_POSITION(s0)  # a gap, which makes a head of the segment behind
    lw      t0, segments_left
    addi    t0, t0, -1
    sw      t0, segments_left, t1
    mv      a0, s1
    li      a1, FULL_HEALTH
    call    put_field
    la      s2, segment_sound
segment_hit:
    mv      a0, s1
    mv      a1, s0
    call    find_segment_before
    bnez    a0, hit_segment
    mv      a0, s2
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Kill a visitor. Another of its kind comes after a wait.
# In:       a0 = the visitor
# Out:      nothing
# Clobbers: a0, t0, t1
hit_visitor:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    lw      s0, VISITOR_POINTS(a0)
    call    dismiss_visitor
    mv      a0, s0
    call    score_hit
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Have the status show a hit, and in arcade mode score it.
# In:       a0 = the points
# Out:      nothing
# Clobbers: t0, t1
score_hit:
    li      t0, 1
    sw      t0, status_changed, t1
    lw      t0, arcade
    beqz    t0, no_score
    tail    game_award
no_score:
    ret
