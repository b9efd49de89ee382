# Input: keys become turns, which wait in a queue until the snake takes them, one a step.

.equ MOST_TURNS, 3

.equ STEERING_KEY,       0              # an entry of steering_keys
.equ STEERING_DIRECTION, 4
.equ STEERING_BYTES,     8

.section .rodata
.balign 4
steering_keys:
    .word 'i', UP,      KEY_UP, UP
    .word 'k', DOWN,    KEY_DOWN, DOWN
    .word 'j', LEFT,    KEY_LEFT, LEFT
    .word 'l', RIGHT,   KEY_RIGHT, RIGHT
steering_keys_end:

.data
.balign 4
turns:          .space 4 * MOST_TURNS   # directions, oldest first
turn_count:     .word 0
last_turn:      .word 0                 # where the snake will head once the queue is empty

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
    beq     a0, t0, next_level
    li      t0, GAME_PAUSE
    beq     a0, t0, pause_changed
    call    steer
    j       next_event
new_game:
    call    begin_game
    j       next_event
next_level:
    lw      a0, level
    addi    a0, a0, 1
    call    begin_level
    j       next_event
pause_changed:
    call    sound_stop_all
    call    redraw_scene
    j       next_event
input_done:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Queue the turn that a key stands for, if it stands for one, in play or between levels.
# In:       a0 = the key
# Out:      nothing
# Clobbers: a0, t0-t2
steer:
    lw      t0, game_paused
    bnez    t0, not_steering
    lw      t0, state
    beqz    t0, not_steering            # STATE_TITLE
    li      t1, STATE_LOST
    bge     t0, t1, not_steering
    la      t0, steering_keys
    la      t1, steering_keys_end
try_key:
    lw      t2, STEERING_KEY(t0)
    beq     t2, a0, steering
    addi    t0, t0, STEERING_BYTES
    bne     t0, t1, try_key
not_steering:
    ret
steering:
    lw      a0, STEERING_DIRECTION(t0)
    lw      t0, ready_ticks
    beqz    t0, queue_turn
    j       aim

# Queue a turn for a snake that has not set off. Here the opposite of the last turn is no reversal
# but a change of mind, and takes its place. With no turn queued, it is ignored.
# In:       a0 = the direction
# Out:      nothing
# Clobbers: t0-t2
aim:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    redraw_scene                # for the arrows
    lw      ra, 12(sp)
    addi    sp, sp, 16
    lw      t0, last_turn
    add     t0, t0, a0
    bnez    t0, queue_turn
    lw      t0, turn_count
    beqz    t0, aim_ignored
    addi    t0, t0, -1
    sw      t0, turn_count, t1
    j       queue_turn
aim_ignored:
    ret

# Add a turn to the queue, unless it changes nothing or the queue is full.
# In:       a0 = the direction
# Out:      nothing
# Clobbers: t0-t2
queue_turn:
    lw      t0, last_turn
    beq     a0, t0, turn_ignored
    lw      t0, turn_count
    li      t1, MOST_TURNS
    beq     t0, t1, turn_ignored
    la      t1, turns
    slli    t2, t0, 2
    add     t1, t1, t2
    sw      a0, 0(t1)
    sw      a0, last_turn, t1
    addi    t0, t0, 1
    sw      t0, turn_count, t1
turn_ignored:
    ret

# Take the oldest turn from the queue.
# In:       nothing
# Out:      a0 = its direction; with an empty queue, the present direction
# Clobbers: t0-t2
take_turn:
    lw      a0, last_turn
    lw      t0, turn_count
    beqz    t0, turn_taken
    addi    t0, t0, -1
    sw      t0, turn_count, t1
    la      t1, turns
    lw      a0, 0(t1)
close_up:
    beqz    t0, turn_taken
    lw      t2, 4(t1)
    sw      t2, 0(t1)
    addi    t1, t1, 4
    addi    t0, t0, -1
    j       close_up
turn_taken:
    ret

# Empty the queue, for a new snake.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
forget_turns:
    li      t0, START_DIRECTION
    sw      t0, last_turn, t1
    sw      zero, turn_count, t0
    ret
