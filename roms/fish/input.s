# Input: an arrow moves the player at once, without waiting for a tick. Of the arrows that are
# held, only the newest repeats.

.equ ARROW_KEY,     0                   # an entry of arrows
.equ ARROW_HELD,    4                   # its bit in KEY_HELD
.equ ARROW_FACING,  8
.equ ARROW_X,       12                  # one cell's move
.equ ARROW_Y,       16
.equ ARROW_PRESS,   20                  # what `presses` was at its last press
.equ ARROW_BYTES,   24

.data
.balign 4
presses:    .word 0                     # of arrows, since power-on
arrows:
    .word KEY_RIGHT, KEY_HELD_RIGHT, RIGHT, ONE_CELL,  0,         0
    .word KEY_LEFT,  KEY_HELD_LEFT,  LEFT,  -ONE_CELL, 0,         0
    .word KEY_DOWN,  KEY_HELD_DOWN,  DOWN,  0,         ONE_CELL,  0
    .word KEY_UP,    KEY_HELD_UP,    UP,    0,         -ONE_CELL, 0
arrows_end:

.text

# Deal with every key, repeat and event that has come.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
read_input:
    addi    sp, sp, -16
    sw      ra, 12(sp)
next_event:
    call    game_poll
    beqz    a0, next_repeat
    li      t0, GAME_NEW
    beq     a0, t0, new_game
    li      t0, GAME_RESTED
    beq     a0, t0, rested
    li      t0, GAME_PAUSE
    beq     a0, t0, pause_changed
    li      t0, 'a'
    beq     a0, t0, mode_key
    call    repeat_press
    call    find_arrow
    beqz    a0, next_event
    call    press_arrow
    j       next_event
new_game:
    call    begin_game
    j       next_event
rested:
    call    end_rest
    j       next_event
pause_changed:
    call    sound_stop_all
    call    request_status
    j       next_event
mode_key:
    call    switch_mode
    j       next_event
next_repeat:
    call    repeat_take
    beqz    a0, input_done
    call    find_arrow
    beqz    a0, next_repeat
    call    repeat_arrow
    j       next_repeat
input_done:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Switch the arcade mode on or off, unless a game is under way.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t3
switch_mode:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t0, state
    li      t1, STATE_PLAYING
    beq     t0, t1, mode_set
    li      t1, STATE_PAUSED
    beq     t0, t1, mode_set
    lw      t0, arcade
    xori    t0, t0, 1
    sw      t0, arcade, t1
    call    request_scene
    la      a0, switch_sound
    call    sound_play
mode_set:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Look a key up among the arrows.
# In:       a0 = the key
# Out:      a0 = its entry of arrows, or 0
# Clobbers: t0-t2
find_arrow:
    mv      t0, a0
    la      a0, arrows
    la      t1, arrows_end
try_arrow:
    lw      t2, ARROW_KEY(a0)
    beq     t2, t0, arrow_found
    addi    a0, a0, ARROW_BYTES
    bne     a0, t1, try_arrow
    li      a0, 0
arrow_found:
    ret

# Make an arrow the newest, and obey it.
# In:       a0 = its entry of arrows
# Out:      nothing
# Clobbers: all a and t registers
press_arrow:
    lw      t0, presses
    addi    t0, t0, 1
    sw      t0, presses, t1
    sw      t0, ARROW_PRESS(a0)
    j       step_player

# Obey a held arrow again, unless a newer one is held too.
# In:       a0 = its entry of arrows
# Out:      nothing
# Clobbers: all a and t registers
repeat_arrow:
    li      t0, KEY_HELD
    lw      t3, 0(t0)                   # t3 = the keys that are down
    lw      t4, ARROW_PRESS(a0)
    la      t0, arrows                  # t0 = a rival
    la      t1, arrows_end
next_rival:
    lw      t2, ARROW_HELD(t0)
    and     t2, t2, t3
    beqz    t2, rival_done
    lw      t2, ARROW_PRESS(t0)
    bgtu    t2, t4, overruled
rival_done:
    addi    t0, t0, ARROW_BYTES
    bne     t0, t1, next_rival
    j       step_player
overruled:
    ret

# Move the player step_size cells, one at a time so that it jumps over nothing. It stops, or never
# starts, if the game is not being played.
# In:       a0 = an entry of arrows
# Out:      nothing
# Clobbers: all a and t registers
step_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a0                      # s0 = the arrow
    lw      s1, step_size               # s1 = the cells to go
next_cell:
    lw      t0, state
    li      t1, STATE_PLAYING
    bne     t0, t1, stepped
    la      a0, player
    lw      t0, ARROW_FACING(s0)
    sw      t0, FISH_FACING(a0)
    lw      a1, ARROW_X(s0)
    lw      a2, ARROW_Y(s0)
    call    move_fish
    call    reshape_player
    call    settle_contacts
    call    request_fish
    addi    s1, s1, -1
    bnez    s1, next_cell
stepped:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
