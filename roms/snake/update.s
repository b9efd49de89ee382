# Update: the passing of time, and the beginning and end of levels and games.
#
# The timer ticks TICKS_PER_STEP times for each step of the snake, so a change of speed is a
# change of the timer's period. The ticks between steps keep the letters punctual, and let a pause
# stop in the middle of a step. While the snake stands still, the timer ticks for the tunes.

.equ TICKS_PER_STEP,    10
.equ LONGEST_TICK,      SLOWEST_STEP_MS * CYCLES_PER_MS / TICKS_PER_STEP * EFFECT_SLOW / EFFECT_NONE
.equ SPEED_UP_PERCENT,  110             # a level's speed, against the level before
.equ REST_MS,           2000            # after a level, to read the bonus
.equ READY_MS,          1500            # before a level, to look at it

# The bonus is FULL_BONUS for a level won in no time, and half of it after HALF_BONUS_MS.
.equ FULL_BONUS,        1000
.equ HALF_BONUS_MS,     30000

.data
.balign 4
level:          .word 1
level_record:   .word levels            # its entry in levels.s
level_tick:     .word 0                 # the cycles in a tick on this level, with no effect
effect:         .word EFFECT_NONE
tick_cycles:    .word 0                 # the cycles in a tick now
ready_ticks:    .word 0                 # until a new snake sets off; 0 once it has
ticks_to_step:  .word 0
level_ms:       .word 0                 # the time played on this level,
level_cycles:   .word 0                 # and what is left over of a millisecond
bonus:          .word 0                 # for the level just won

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
    lw      t0, ready_ticks
    bnez    t0, ready_tick
    call    count_level_time
    call    age_gulp
    call    age_letter
    lw      t0, ticks_to_step
    addi    t0, t0, -1
    sw      t0, ticks_to_step, t1
    bnez    t0, next_tick
    li      t0, TICKS_PER_STEP
    sw      t0, ticks_to_step, t1
    call    step_snake
    j       next_tick
ready_tick:
    addi    t0, t0, -1
    sw      t0, ready_ticks, t1
    bnez    t0, next_tick
    call    set_off
    j       next_tick
updated:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Add one tick to the time played on this level.
# In:       nothing
# Out:      nothing
# Clobbers: t0-t2
count_level_time:
    lw      t0, level_cycles
    lw      t1, tick_cycles
    add     t0, t0, t1
    li      t1, CYCLES_PER_MS
    remu    t2, t0, t1
    divu    t0, t0, t1
    sw      t2, level_cycles, t1
    lw      t2, level_ms
    add     t2, t2, t0
    sw      t2, level_ms, t1
    ret

# Begin a game.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
begin_game:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    sound_stop_all
    call    wait_for_letter
    call    get_ready
    lw      a0, start_level
    call    begin_level
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Make the next snake wait before it sets off. The turns that are typed from now on are its own.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
get_ready:
    li      t0, EFFECT_NONE
    sw      t0, effect, t1
    li      t0, READY_MS / TUNE_TICK_MS
    sw      t0, ready_ticks, t1
    tail    forget_turns

# Show a level, with a new snake and the first digit.
# In:       a0 = the level, from 1
# Out:      nothing
# Clobbers: all a and t registers
begin_level:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      a0, level, t0
    sw      zero, level_ms, t0
    sw      zero, level_cycles, t0
    sw      zero, crash_position, t0
    sw      zero, gulp_position, t0
    sw      zero, gulp_clock, t0
    li      t0, TICKS_PER_STEP
    sw      t0, ticks_to_step, t1

    la      a1, levels                  # a1 = the record and a2 = the tick, first of level 1
    lw      a2, step_ms
    li      t0, CYCLES_PER_MS / TICKS_PER_STEP
    mul     a2, a2, t0
    li      t0, 100
    li      t1, SPEED_UP_PERCENT
count_levels:
    addi    a0, a0, -1
    beqz    a0, level_found
    addi    a1, a1, LEVEL_BYTES
    mul     a2, a2, t0
    divu    a2, a2, t1
    j       count_levels
level_found:
    sw      a1, level_record, t0
    sw      a2, level_tick, t0

    addi    a0, a1, LEVEL_MAP
    la      a1, field + FIELD_START
    call    copy_map
    call    redraw_scene
    call    hatch_snake
    call    begin_digits
    la      a0, ready_tune
    call    play_tune
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# End the wait, and let the snake move at the level's speed.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t3
set_off:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, EFFECT_NONE
    call    set_effect
    la      a0, go_sound
    call    sound_play
    call    redraw_scene                # without the arrows
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Set the speed: the level's own, changed by an effect.
# In:       a0 = EFFECT_NONE, EFFECT_FAST or EFFECT_SLOW
# Out:      nothing
# Clobbers: a0, a1, t0, t1
set_effect:
    sw      a0, effect, t0
    lw      t0, level_tick
    mul     a0, a0, t0
    li      t0, EFFECT_NONE
    divu    a0, a0, t0
    sw      a0, tick_cycles, t0
    tail    sound_start

# Pay the bonus, then rest before the next level, or win the game after the last.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
win_level:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t0, level_ms
    li      t1, HALF_BONUS_MS
    add     t0, t0, t1
    li      a0, FULL_BONUS * HALF_BONUS_MS
    divu    a0, a0, t0
    sw      a0, bonus, t0
    call    game_award

    call    remove_letter
    call    get_ready
    call    redraw_scene

    lw      t0, level
    li      t1, LEVEL_COUNT
    beq     t0, t1, win_game
    li      a0, REST_MS
    call    game_rest
    la      a0, clear_tune
    j       level_won
win_game:
    sw      zero, gulp_clock, t0        # it runs only in play, so the points would stay for ever
    li      a0, STATE_WON
    call    game_end
    la      a0, won_tune
level_won:
    call    play_tune
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Lose the game.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t3
lose_game:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      zero, gulp_clock, t0        # as in win_game
    li      a0, STATE_LOST
    call    game_end
    call    redraw_scene
    la      a0, crash_sound
    call    sound_play
    la      a0, lost_tune
    call    play_tune
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
