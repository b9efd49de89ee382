# Input: a key acts when it is pressed, and again on some ticks while it is held (repeat.inc).

.text

# Deal with every key and event that has come.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
read_input:
    addi    sp, sp, -16
    sw      ra, 12(sp)
next_event:
    call    game_poll
    beqz    a0, input_done
    li      t0, GAME_NEW
    beq     a0, t0, new_game
    li      t0, GAME_RESTED
    beq     a0, t0, rested
    li      t0, GAME_PAUSE
    beq     a0, t0, pause_changed
    call    repeat_press
    call    obey_key
    j       next_event
new_game:
    call    begin_game
    j       next_event
rested:
    call    play_on
    j       next_event
pause_changed:
    call    sound_stop_all
    call    redraw_scene
    j       next_event
input_done:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Obey every held key whose repeat is due.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
repeat_keys:
    addi    sp, sp, -16
    sw      ra, 12(sp)
next_repeat:
    call    repeat_take
    beqz    a0, repeats_done
    call    obey_key
    j       next_repeat
repeats_done:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Do what a key stands for in the present state, if anything.
# In:       a0 = the key
# Out:      nothing
# Clobbers: all a and t registers
obey_key:
    mv      t2, a0
    lw      t0, state
    li      t1, STATE_PAUSED
    beq     t0, t1, key_ignored
    li      t1, STATE_PLAYING
    bne     t0, t1, key_between_games

    li      t0, KEY_SPACE
    beq     t2, t0, fire
    li      a0, LEFT
    li      t0, KEY_LEFT
    beq     t2, t0, move_player
    li      a0, RIGHT
    li      t0, KEY_RIGHT
    beq     t2, t0, move_player

    lw      t0, arcade
    beqz    t0, key_ignored
    li      a0, UP
    li      t0, KEY_UP
    beq     t2, t0, move_player
    li      a0, DOWN
    li      t0, KEY_DOWN
    beq     t2, t0, move_player
key_ignored:
    ret

key_between_games:
    li      t0, 'a'
    bne     t2, t0, key_ignored
    j       switch_mode

# Switch arcade mode on or off, for the next game.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t3
switch_mode:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t0, arcade
    xori    t0, t0, 1
    sw      t0, arcade, t1
    call    redraw_scene
    la      a0, mode_sound
    call    sound_play
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
