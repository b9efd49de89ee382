# Contact: two fish touch when they are drawn on the same cell. Then one eats the other.

.text

# Let the player be eaten, or else eat all that it touches, and grow.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
settle_contacts:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)

    # The enemies stand in order of size. Going from the last to the first, we meet any that can
    # eat the player before any that the player can eat.
check_all:
    lw      s0, enemies_end             # s0 = the enemy
    la      s1, enemies
next_contact:
    beq     s0, s1, all_checked
    addi    s0, s0, -FISH_BYTES
    lw      t0, FISH_PICTURE(s0)
    beqz    t0, next_contact
    mv      a0, s0
    call    touches_player
    beqz    a0, next_contact
    lw      t0, FISH_SIZE(s0)
    lw      t1, player + FISH_SIZE
    bgt     t0, t1, eaten
    mv      a0, s0
    call    eat_enemy
    j       next_contact
eaten:
    mv      a1, a0
    mv      a0, s0
    call    mark_bite
    la      a0, bite_sound
    call    sound_play
    call    lose_life
    j       settled

all_checked:
    call    grow_player
    bnez    a0, check_all               # a larger picture may touch more
    la      t0, enemies_left
    lw      t1, 4 * SMALL(t0)
    lw      t2, 4 * MEDIUM(t0)
    lw      t3, 4 * LARGE(t0)
    or      t1, t1, t2
    or      t1, t1, t3
    bnez    t1, settled
    call    win_stage
settled:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Find a cell that an enemy shares with the player.
# In:       a0 = the enemy
# Out:      a0 = the enemy's dot in that cell, or 0 if there is none
# Clobbers: a1, t0-t5
touches_player:
    lw      a1, player + FISH_PICTURE
    j       touches_picture

# Find a cell that an enemy shares with a picture at the player's place: look up each of its dots
# in the picture's grid.
# In:       a0 = the enemy, a1 = the picture
# Out:      a0 = the enemy's dot in that cell, or 0 if there is none
# Clobbers: a1, t0-t5
touches_picture:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    lw      s0, FISH_PICTURE(a0)        # s0 = the enemy's picture
    mv      s1, a1                      # s1 = the other
    call    way_from_player

    # Most enemies are too far away to be worth it. With an offset added, one unsigned comparison
    # tests both ends of a range.
    lw      t0, PICTURE_REACH(s0)
    lw      t1, PICTURE_REACH(s1)
    add     t1, t1, t0                  # t1 = the furthest apart that they can touch
    slli    t2, t1, 1
    add     t0, a0, t1
    bgtu    t0, t2, apart
    add     t0, a1, t1
    bgtu    t0, t2, apart

    addi    a0, a0, REACH               # a0, a1 = the enemy's centre in the grid
    addi    a1, a1, REACH
    li      t2, GRID_SIDE
    addi    t4, s0, PICTURE_DOTS        # t4 = the dot
    lw      t5, PICTURE_END(s0)
next_dot_to_test:
    beq     t4, t5, apart
    lb      t0, DOT_COLUMN(t4)
    lb      t1, DOT_ROW(t4)
    addi    t4, t4, DOT_BYTES
    add     t0, t0, a0
    bgeu    t0, t2, next_dot_to_test
    add     t1, t1, a1
    bgeu    t1, t2, next_dot_to_test
    mul     t1, t1, t2
    add     t0, t0, t1
    add     t0, t0, s1
    lbu     t0, PICTURE_GRID(t0)
    beqz    t0, next_dot_to_test
    addi    a0, t4, -DOT_BYTES
    j       tested
apart:
    li      a0, 0
tested:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take an enemy out of the sea, and score it.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: all a and t registers
eat_enemy:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      zero, FISH_PICTURE(a0)
    lw      s0, FISH_SIZE(a0)
    slli    s0, s0, 2                   # s0 = its offset in a table of words
    call    mark_gulp
    la      t0, enemies_left
    add     t0, t0, s0
    lw      t1, 0(t0)
    addi    t1, t1, -1
    sw      t1, 0(t0)
    la      t0, points_settings
    add     t0, t0, s0
    lw      t0, 0(t0)
    lw      a0, 0(t0)
    call    game_award
    la      t0, gulp_sounds
    add     t0, t0, s0
    lw      a0, 0(t0)
    call    sound_play
    call    request_status
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Give the player the size that it has earned in this stage: one up for each threshold that its
# points exceed.
# In:       nothing
# Out:      a0 = 1 if the player has grown, else 0
# Clobbers: all a and t registers
grow_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t0, score
    lw      t1, earlier_score
    sub     t0, t0, t1
    lw      t1, threshold_1
    lw      t2, threshold_2
    sgt     t1, t0, t1
    sgt     t2, t0, t2
    add     t1, t1, t2
    lw      t0, player + FISH_SIZE
    li      a0, 0
    beq     t0, t1, sized
    sw      t1, player + FISH_SIZE, t0
    call    reshape_player
    la      a0, grow_sound
    call    sound_play
    li      a0, 1
sized:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
