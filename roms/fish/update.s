# Update: the fish themselves, the passing of time, and the beginning and end of a game.

.equ RANDOM_TRIES, 32

.data
.balign 4
enemies_end:    .word enemies           # after the last enemy of this game, eaten or not
enemies_left:   .word 0, 0, 0           # of each size
play_ticks:     .word 0                 # the time played in this game
best_ticks:     .word 0                 # the fastest win since power-on; 0 before the first

.bss
.balign 4
enemies:        .space MOST_ENEMIES * FISH_BYTES
player:         .space FISH_BYTES

.text

# Play every tick that has come. Outside play, ticks are thrown away.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
update:
    addi    sp, sp, -16
    sw      ra, 12(sp)
next_tick:
    call    timer_take
    beqz    a0, updated
    lw      t0, state
    li      t1, STATE_PLAYING
    bne     t0, t1, next_tick
    lw      t0, play_ticks
    addi    t0, t0, 1
    sw      t0, play_ticks, t1
    call    swim_enemies
    call    settle_contacts
    call    request_fish
    j       next_tick
updated:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Begin a game: a small player, and all the enemies.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
begin_game:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      zero, play_ticks, t0
    la      t0, enemies
    sw      t0, enemies_end, t1

    la      a0, player
    sw      zero, FISH_SIZE(a0)         # SMALL
    sw      zero, FISH_FACING(a0)       # RIGHT
    call    choose_picture
    la      a0, player
    call    place_anywhere

    li      s0, SMALL                   # s0 = the size
next_size:
    slli    t0, s0, 2
    la      t1, count_settings
    add     t1, t1, t0
    lw      t1, 0(t1)
    lw      s1, 0(t1)                   # s1 = how many of it are still to add
    la      t1, enemies_left
    add     t1, t1, t0
    sw      s1, 0(t1)
next_of_size:
    beqz    s1, size_done
    mv      a0, s0
    call    add_enemy
    addi    s1, s1, -1
    j       next_of_size
size_done:
    addi    s0, s0, 1
    li      t0, SIZES
    bne     s0, t0, next_size

    call    request_scene
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Add an enemy at a random safe place. Guessing might never end, so after some misses it goes to
# the far side of the sea, which is always safe.
# In:       a0 = its size
# Out:      nothing
# Clobbers: all a and t registers
add_enemy:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    lw      s0, enemies_end             # s0 = the enemy
    addi    t0, s0, FISH_BYTES
    sw      t0, enemies_end, t1
    sw      a0, FISH_SIZE(s0)
    sw      zero, FISH_FACING(s0)       # RIGHT, if it should not move at all
    mv      a0, s0
    call    change_course

    li      s1, RANDOM_TRIES            # s1 = the tries left
guess:
    mv      a0, s0
    call    place_anywhere
    mv      a0, s0
    call    distance_from_player
    lw      t0, safe_distance
    ble     a0, t0, missed
    mv      a0, s0                      # a small safe_distance must not end the game at once
    call    touches_player
    beqz    a0, enemy_added
missed:
    addi    s1, s1, -1
    bnez    s1, guess

    lw      t0, player + FISH_X
    li      t1, SEA_WIDTH / 2
    add     t0, t0, t1
    li      t1, SEA_WIDTH
    remu    t0, t0, t1
    sw      t0, FISH_X(s0)
enemy_added:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Put a fish at a random place.
# In:       a0 = the fish
# Out:      nothing
# Clobbers: a0, t0
place_anywhere:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    li      a0, SEA_WIDTH
    call    random_below
    sw      a0, FISH_X(s0)
    li      a0, SEA_HEIGHT
    call    random_below
    sw      a0, FISH_Y(s0)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Win the game, and keep the time if it is the best so far.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t2
win_game:
    lw      t0, play_ticks
    lw      t1, best_ticks
    beqz    t1, new_best
    bgeu    t0, t1, best_kept
new_best:
    sw      t0, best_ticks, t1
best_kept:
    li      a0, STATE_WON
    j       end_game

# End the game, and ask for its last scene.
# In:       a0 = STATE_LOST or STATE_WON
# Out:      nothing
# Clobbers: a0, a1, t0-t2
end_game:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    game_end
    call    request_scene
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
