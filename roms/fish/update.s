# Update: the passing of time, and the beginning and end of games, stages and lives.
#
#   begin_game -> begin_stage -> begin_life -> play -> win_stage or lose_life
#
# Play begins after a rest, and another comes before the next stage or life.

.equ REST_MS,       0                   # a rest's record
.equ REST_SOUND,    4
.equ REST_TEXT,     8                   # for the status row, or 0
.equ REST_THEN,     12                  # the routine to go on with

.section .rodata
.balign 4
ready_rest:     .word 1500, ready_sound,   0,            request_status
caught_rest:    .word 1500, caught_sound,  caught_text,  begin_life
cleared_rest:   .word 2000, cleared_sound, cleared_text, next_stage

.data
.balign 4
level:          .word 1                 # the stage, from 1
lives:          .word 0                 # the one being played included
stage:          .word stages            # the present entry of stages
earlier_score:  .word 0                 # from the stages before this one
rest:           .word ready_rest        # the latest
play_ticks:     .word 0                 # the time played in this game
best_ticks:     .word 0, 0              # the fastest win without and with `arcade`, or 0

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
    call    age_marks
    la      a0, swim
    call    for_every_enemy
    call    settle_contacts
    call    request_fish
    j       next_tick
updated:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Begin a game. Without the arcade mode it has one stage and one life.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
begin_game:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    sound_stop_all
    sw      zero, play_ticks, t0
    li      a0, 1                       # a0 = the level
    li      t1, 1                       # t1 = the lives
    lw      t0, arcade
    beqz    t0, mode_known
    lw      a0, start_level
    li      t1, ARCADE_LIVES
mode_known:
    sw      t1, lives, t0
    call    begin_stage
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Begin the stage after this one, and give a lost life back.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
next_stage:
    lw      t0, lives
    slti    t1, t0, ARCADE_LIVES
    add     t0, t0, t1
    sw      t0, lives, t1
    lw      a0, level
    addi    a0, a0, 1
    j       begin_stage

# Begin a stage: a small player, and all the enemies.
# In:       a0 = the level
# Out:      nothing
# Clobbers: all a and t registers
begin_stage:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      a0, level, t0
    lw      t0, arcade
    mul     a0, a0, t0                  # entry 0 without the arcade mode
    li      t0, STAGE_BYTES
    mul     a0, a0, t0
    la      t0, stages
    add     a0, a0, t0
    sw      a0, stage, t0
    lw      t0, score
    sw      t0, earlier_score, t1
    sw      zero, player + FISH_SIZE, t0    # SMALL
    call    stock_sea
    call    begin_life
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Give every fish a new place, and point the player out. What was eaten stays eaten.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
begin_life:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    place_all
    call    mark_start
    call    request_scene
    la      a0, ready_rest
    call    begin_rest
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take a life, then rest before the next, or lose the game after the last.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t3
lose_life:
    lw      t0, lives
    addi    t0, t0, -1
    sw      t0, lives, t1
    la      a0, caught_rest
    bnez    t0, begin_rest
    li      a0, STATE_LOST
    la      a1, lost_sound
    j       end_game

# Rest before the next stage, or after the last win the game, and keep the time if it is the best.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t3
win_stage:
    lw      t2, arcade
    beqz    t2, win_game
    lw      t0, level
    li      t1, STAGE_COUNT
    la      a0, cleared_rest
    bne     t0, t1, begin_rest
win_game:
    slli    t2, t2, 2
    la      t0, best_ticks
    add     t2, t2, t0                  # t2 = the address of this mode's best
    lw      t0, play_ticks
    lw      t1, 0(t2)
    beqz    t1, new_best
    bgeu    t0, t1, best_kept
new_best:
    sw      t0, 0(t2)
best_kept:
    li      a0, STATE_WON
    la      a1, won_sound
    j       end_game

# Stop play for a while.
# In:       a0 = the rest's record
# Out:      nothing
# Clobbers: a0, a1, t0-t3
begin_rest:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    sw      s0, rest, t0
    lw      a0, REST_MS(s0)
    call    game_rest
    lw      a0, REST_SOUND(s0)
    call    sound_play
    call    request_status
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Go on after a rest.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
end_rest:
    lw      t0, rest
    lw      t1, REST_THEN(t0)
    jr      t1

# End the game, and ask for its last scene.
# In:       a0 = STATE_LOST or STATE_WON, a1 = the sound
# Out:      nothing
# Clobbers: a0, a1, t0-t3
end_game:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a1
    call    game_end
    mv      a0, s0
    call    sound_play
    call    request_scene
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
