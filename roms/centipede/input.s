# Input: a key acts when it is pressed, and again on some ticks while it is held (repeat.inc).

.text

# Deal with every key and event that has come.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
read_input:
    addi    sp, sp, -16
    sw      ra, 12(sp)
.Lnext_event:
    call    game_poll
    beqz    a0, .Linput_done
    li      t0, GAME_NEW
    beq     a0, t0, .Lnew_game
    li      t0, GAME_RESTED
    beq     a0, t0, .Lrested
    li      t0, GAME_PAUSE
    beq     a0, t0, .Lpause_changed
    call    repeat_press
    call    obey_key
    j       .Lnext_event
.Lnew_game:
    call    begin_game
    j       .Lnext_event
.Lrested:
    call    play_on
    j       .Lnext_event
.Lpause_changed:
    call    request_scene
    j       .Lnext_event
.Linput_done:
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
.Lnext_repeat:
    call    repeat_take
    beqz    a0, .Lrepeats_done
    call    obey_key
    j       .Lnext_repeat
.Lrepeats_done:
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
    li      t1, STATE_TITLE
    beq     t0, t1, .Ltitle_key
    li      t1, STATE_PLAYING
    bne     t0, t1, .Lkey_ignored

    li      t0, KEY_SPACE
    beq     t2, t0, fire
    li      a0, LEFT
    li      t0, KEY_LEFT
    beq     t2, t0, move_player
    li      a0, RIGHT
    li      t0, KEY_RIGHT
    beq     t2, t0, move_player

    lw      t0, arcade
    beqz    t0, .Lkey_ignored
    li      a0, UP
    li      t0, KEY_UP
    beq     t2, t0, move_player
    li      a0, DOWN
    li      t0, KEY_DOWN
    beq     t2, t0, move_player
.Lkey_ignored:
    ret

.Ltitle_key:
    li      t0, 'a'
    bne     t2, t0, .Lkey_ignored
    lw      t0, arcade
    xori    t0, t0, 1
    sw      t0, arcade, t1
    tail    request_scene
