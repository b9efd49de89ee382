# Update: what happens in a tick, and the beginning and end of games, levels and lives.

.equ ARCADE_LIVES,  3
.equ READY_TICKS,   SECOND              # to look at the field before the creatures move
.equ LIFE_REST_MS,  1500
.equ LEVEL_REST_MS, 2000

.data
.balign 4
arcade_played:  .word 0                 # this game's mode; after its end, `arcade` is the next's
level:          .word 1
level_record:   .word levels            # its entry in levels.s
first_length:   .word 0                 # of this level's first centipede
lives:          .word 0                 # the one being played included
life_lost:      .word 0                 # 1 from a touch until the next life begins
killer:         .word 0                 # the words that name what touched the player,
killer_cell:    .word 0                 # and its character and colours
ready_ticks:    .word 0                 # left until the creatures move
bonus:          .word 0                 # for the level just cleared

.text

# Play every tick that has come. Outside play a tick only notes which keys were let go.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
update:
    addi    sp, sp, -16
    sw      ra, 12(sp)
next_tick:
    call    timer_take
    beqz    a0, updated
    call    repeat_keys
    lw      t0, state
    li      t1, STATE_PLAYING
    bne     t0, t1, next_tick
    lw      t0, ready_ticks
    bnez    t0, not_ready
    call    play_tick
    j       next_tick
not_ready:
    call    count_down
    j       next_tick
updated:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Spend one of the ticks before a life, in which the player may move but nothing else does.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t2
count_down:
    lw      t0, ready_ticks
    addi    t0, t0, -1
    sw      t0, ready_ticks, t1
    beqz    t0, counted_down
    ret
counted_down:                           # the notice goes, and the player's colours change
    li      t0, 1
    sw      t0, status_changed, t1
    lw      a0, player
    tail    redraw_cell

# Play one tick; the player has moved already. We look for a hit after the bullet moves and again
# after its targets do. With one look, a bullet and a segment could swap cells and miss.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
play_tick:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    li      a0, 1
    call    age_marks
    call    move_bullet
    call    check_hit
    call    tick_centipedes
    mv      s0, a0                      # s0 = whether any creature moved
    call    tick_visitors
    or      s0, s0, a0
    beqz    s0, hits_checked
    call    check_hit
hits_checked:
    lw      t0, segments_left
    beqz    t0, none_left               # before contact: a cleared level cannot be lost
    beqz    s0, tick_played
    call    check_contact
    j       tick_played
none_left:
    call    win_level
tick_played:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Begin a game. Without arcade mode it is level 1 and one life.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
begin_game:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, 1                       # a0 = the level
    li      t1, 1                       # t1 = the lives
    lw      t0, arcade
    sw      t0, arcade_played, t2
    beqz    t0, mode_known
    lw      a0, start_level
    li      t1, ARCADE_LIVES
mode_known:
    sw      t1, lives, t0
    call    choose_level
    call    reset_visitors
    lw      a0, length
    lw      a1, mushrooms
    call    begin_level
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Go on after a rest: with the next level if this one is cleared, or else with the next life.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
play_on:
    lw      t0, life_lost
    bnez    t0, begin_life
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      a0, level
    addi    a0, a0, 1
    call    choose_level
    lw      a1, LEVEL_MUSHROOMS(a0)
    lw      a0, LEVEL_LENGTHS(a0)
    call    begin_level
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Make a level the present one.
# In:       a0 = the level, from 1
# Out:      a0 = its entry in levels.s
# Clobbers: t0
choose_level:
    sw      a0, level, t0
    li      t0, LEVEL_BYTES
    mul     a0, a0, t0
    la      t0, levels - LEVEL_BYTES
    add     a0, a0, t0
    sw      a0, level_record, t0
    ret

# Begin the present level, on a new field.
# In:       a0 = the length of its first centipede, a1 = how many mushrooms
# Out:      nothing
# Clobbers: all a and t registers
begin_level:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      a0, first_length, t0
    mv      a0, a1
    call    plant_field
    call    begin_life
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Put the player and the level's centipedes at their starts, and get ready. The mushrooms stay.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
begin_life:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      zero, life_lost, t0
    sw      zero, bullet, t0
    sw      zero, trigger, t0
    sw      zero, hit_points, t0
    li      t0, READY_TICKS
    sw      t0, ready_ticks, t1
    li      t0, PLAYER_START
    sw      t0, player, t1
    call    hatch_centipedes
    call    dismiss_visitors
    li      a0, POINTS_TICKS            # no mark lasts longer
    call    age_marks
    call    redraw_scene
    call    sound_stop_all
    la      a0, ready_sound
    call    sound_play
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take a life, then rest before the next, or lose the game after the last.
# In:       a0 = the words that name the killer, a1 = the cell that shows it
# Out:      nothing
# Clobbers: a0-a3, t0-t3
lose_life:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      a0, killer, t0
    sw      a1, killer_cell, t0
    call    sound_stop_all
    la      a0, crash_sound
    call    sound_play
    lw      a0, player
    call    mark_burst
    call    redraw_scene
    li      t0, 1
    sw      t0, life_lost, t1
    lw      t0, lives
    addi    t0, t0, -1
    sw      t0, lives, t1
    beqz    t0, lose_game
    li      a0, LIFE_REST_MS
    call    game_rest
    j       life_taken
lose_game:
    la      a0, lost_sound
    call    sound_play
    li      a0, STATE_LOST
    call    game_end
life_taken:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Pay for the mushrooms, then rest before the next level, or win the game after the last.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t3
win_level:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    redraw_scene
    lw      t0, arcade
    beqz    t0, win_game
    call    count_mushrooms
    li      t0, BONUS_POINTS
    mul     a0, a0, t0
    sw      a0, bonus, t0
    call    game_award
    lw      t0, level
    li      t1, LEVEL_COUNT
    beq     t0, t1, win_game
    la      a0, clear_sound
    call    sound_play
    li      a0, LEVEL_REST_MS
    call    game_rest
    j       level_won
win_game:
    call    play_tune
    li      a0, STATE_WON
    call    game_end
level_won:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
