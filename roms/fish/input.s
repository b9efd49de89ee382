# Input: an arrow moves the player at once, without waiting for a tick.

.equ ARROW_KEY,     0                   # an entry of arrows
.equ ARROW_VX,      4
.equ ARROW_VY,      8
.equ ARROW_BYTES,   12

.section .rodata
.balign 4
arrows:
    .word KEY_RIGHT, ONE_CELL,  0
    .word KEY_LEFT,  -ONE_CELL, 0
    .word KEY_DOWN,  0,         ONE_CELL
    .word KEY_UP,    0,         -ONE_CELL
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
    li      t0, GAME_PAUSE
    beq     a0, t0, pause_changed
    call    repeat_press
    call    steer
    j       next_event
new_game:
    call    begin_game
    j       next_event
pause_changed:
    call    request_scene
    j       next_event
next_repeat:
    call    repeat_take
    beqz    a0, input_done
    call    steer
    j       next_repeat
input_done:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Move the player, if the key is an arrow.
# In:       a0 = the key
# Out:      nothing
# Clobbers: all a and t registers
steer:
    la      t0, arrows
    la      t1, arrows_end
try_key:
    lw      t2, ARROW_KEY(t0)
    beq     t2, a0, steering
    addi    t0, t0, ARROW_BYTES
    bne     t0, t1, try_key
    ret
steering:
    lw      a0, ARROW_VX(t0)
    lw      a1, ARROW_VY(t0)
    j       step_player

# Move the player step_size cells, one at a time so that it jumps over nothing. It stops, or never
# starts, if the game is not being played.
# In:       a0, a1 = one cell's move in x and y
# Out:      nothing
# Clobbers: all a and t registers
step_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    la      t0, player
    sw      a0, FISH_VX(t0)
    sw      a1, FISH_VY(t0)
    lw      s0, step_size               # s0 = the cells to go
next_cell:
    lw      t0, state
    li      t1, STATE_PLAYING
    bne     t0, t1, stepped
    la      a0, player
    call    point_fish
    la      a0, player
    call    move_fish
    call    settle_contacts
    call    request_fish
    addi    s0, s0, -1
    bnez    s0, next_cell
stepped:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
