# Placing: the fish of a stage, and where each starts.

.equ RANDOM_TRIES,  32
.equ START_MARGIN,  (REACH + 1) * ONE_CELL  # the player starts this far from the edges, or more

.data
.balign 4
enemies_end:    .word enemies           # after the last enemy of this stage, eaten or not
enemies_left:   .word 0, 0, 0           # of each size

.bss
.balign 4
enemies:        .space (MOST_ENEMIES + MOST_JELLYFISH) * FISH_BYTES
player:         .space FISH_BYTES

.text

# Make the enemies of a stage, in order of size.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
stock_sea:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    la      t0, enemies
    sw      t0, enemies_end, t1
    li      s0, SMALL                   # s0 = the size
next_size:
    slli    t0, s0, 2
    la      t1, count_settings
    add     t1, t1, t0
    lw      t1, 0(t1)
    lw      a1, 0(t1)
    la      t1, enemies_left
    add     t1, t1, t0
    sw      a1, 0(t1)
    mv      a0, s0
    call    add_enemies
    addi    s0, s0, 1
    li      t0, SIZES
    bne     s0, t0, next_size
    li      a0, JELLYFISH
    lw      t0, stage
    lw      a1, STAGE_JELLYFISH(t0)
    call    add_enemies
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Add enemies of one size, each with a random course.
# In:       a0 = the size, a1 = how many
# Out:      nothing
# Clobbers: all a and t registers
add_enemies:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a0                      # s0 = the size
    mv      s1, a1                      # s1 = how many are still to add
next_to_add:
    beqz    s1, all_added
    lw      a0, enemies_end
    addi    t0, a0, FISH_BYTES
    sw      t0, enemies_end, t1
    sw      s0, FISH_SIZE(a0)
    sw      zero, FISH_FACING(a0)       # RIGHT, if it should not move at all
    call    wander
    addi    s1, s1, -1
    j       next_to_add
all_added:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Put the player at a random place where it shows in one piece, and the enemies at safe ones.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
place_all:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, player
    sw      zero, FISH_FACING(a0)       # RIGHT
    call    choose_picture
    li      a1, START_MARGIN
    call    place_anywhere
    la      a0, place_enemy
    call    for_every_enemy
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Put an enemy at a random safe place. Guessing might never end, so after some misses it goes to
# the far side of the sea, which is always safe.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: all a and t registers
place_enemy:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a0                      # s0 = the enemy
    li      s1, RANDOM_TRIES            # s1 = the tries left
guess:
    mv      a0, s0
    li      a1, 0
    call    place_anywhere
    mv      a0, s0
    call    distance_from_player
    lw      t0, safe_distance
    ble     a0, t0, missed
    mv      a0, s0                      # a small safe_distance must not end the game at once
    call    touches_player
    beqz    a0, enemy_placed
missed:
    addi    s1, s1, -1
    bnez    s1, guess

    lw      t0, player + FISH_X
    li      t1, SEA_WIDTH / 2
    add     t0, t0, t1
    li      t1, SEA_WIDTH
    remu    t0, t0, t1
    sw      t0, FISH_X(s0)
enemy_placed:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Put a fish at a random place.
# In:       a0 = the fish, a1 = the least distance from the edges
# Out:      nothing
# Clobbers: a0, t0
place_anywhere:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a0                      # s0 = the fish
    mv      s1, a1                      # s1 = the margin
    li      a0, SEA_WIDTH
    sub     a0, a0, s1
    sub     a0, a0, s1
    call    random_below
    add     a0, a0, s1
    sw      a0, FISH_X(s0)
    li      a0, SEA_HEIGHT
    sub     a0, a0, s1
    sub     a0, a0, s1
    call    random_below
    add     a0, a0, s1
    sw      a0, FISH_Y(s0)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Call a routine for each enemy that has not been eaten.
# In:       a0 = the routine, which gets the enemy in a0
# Out:      nothing
# Clobbers: all a and t registers
for_every_enemy:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    mv      s0, a0                      # s0 = the routine
    la      s1, enemies                 # s1 = the enemy
    lw      s2, enemies_end
next_enemy:
    lw      t0, FISH_PICTURE(s1)
    beqz    t0, enemy_done
    mv      a0, s1
    jalr    s0
enemy_done:
    addi    s1, s1, FISH_BYTES
    bne     s1, s2, next_enemy
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
