# What the games have in common: the way from title to play, pause and end, and the score.
#
#   STATE_TITLE --space--> STATE_PLAYING --game_end--> STATE_LOST or STATE_WON --space--> play
#                            |      ^
#               p, game_rest v      | p, or the rest is over
#                          STATE_PAUSED
#
# This file draws nothing. A game calls keys_start and timer_start, then game_poll after every
# trap_wait, and draws the scene that `state` asks for. No interrupt touches anything here.

.ifndef .Lgame_included
.equ .Lgame_included, 1
.include "console.inc"
.include "keys.inc"
.include "timer.inc"

.equ STATE_TITLE,   0
.equ STATE_PLAYING, 1
.equ STATE_PAUSED,  2                   # by the player, or resting between levels
.equ STATE_LOST,    3
.equ STATE_WON,     4

# Events from game_poll. They are greater than any key.
.equ GAME_NEW,      0x100               # set up a new game; the score is 0 already
.equ GAME_RESTED,   0x101               # the time given to game_rest is over
.equ GAME_PAUSE,    0x102               # game_paused has changed

.equ .Lgame_end_ms, 1000                # a last, late space must not wipe the end screen

.pushsection .libdata, "aw"
.balign 4
state:          .word STATE_TITLE
score:          .word 0
game_best:      .word 0                 # the best score since power-on
game_paused:    .word 0                 # 1 while the player has paused
.Lgame_resting: .word 0                 # 1 from game_rest until GAME_RESTED
.Lgame_alarm:   .word 0, 0              # when the rest ends, or space works again
.popsection

.pushsection .libtext, "ax"

# Get the next key or event, and deal with the keys that all games share: space, p and q.
# In:       nothing
# Out:      a0 = a GAME_ event, or a key for the game (letters in lower case), or 0 for no more
# Clobbers: a1, t0-t2
game_poll:
    addi    sp, sp, -16
    sw      ra, 12(sp)
.Lgame_next_key:
    call    keys_take
    beqz    a0, .Lgame_no_key
    addi    t0, a0, -'A'
    li      t1, 'Z' - 'A'
    bgtu    t0, t1, .Lgame_sort_key
    addi    a0, t0, 'a'
.Lgame_sort_key:
    li      t0, 'q'
    beq     a0, t0, .Lgame_quit
    li      t0, 'p'
    beq     a0, t0, .Lgame_toggle_pause
    li      t0, KEY_SPACE
    bne     a0, t0, .Lgame_polled

    lw      t0, state
    beqz    t0, .Lgame_begin            # STATE_TITLE
    li      t1, STATE_LOST
    blt     t0, t1, .Lgame_polled       # in a game, space is a key like any other
    call    .Lgame_alarm_is_due
    beqz    a0, .Lgame_next_key
.Lgame_begin:
    sw      zero, score, t0
    li      t0, STATE_PLAYING
    sw      t0, state, t1
    li      a0, GAME_NEW
    j       .Lgame_polled

.Lgame_toggle_pause:
    lw      t0, state
    beqz    t0, .Lgame_next_key         # STATE_TITLE
    li      t1, STATE_LOST
    bge     t0, t1, .Lgame_next_key
    lw      t0, game_paused
    xori    t0, t0, 1
    sw      t0, game_paused, t1
    lw      t1, .Lgame_resting
    or      t0, t0, t1
    addi    t0, t0, STATE_PLAYING       # STATE_PAUSED if either is 1
    sw      t0, state, t1
    li      a0, GAME_PAUSE
    j       .Lgame_polled

.Lgame_no_key:
    lw      t0, .Lgame_resting
    beqz    t0, .Lgame_polled
    lw      t0, game_paused
    bnez    t0, .Lgame_polled
    call    .Lgame_alarm_is_due
    beqz    a0, .Lgame_polled
    sw      zero, .Lgame_resting, t0
    li      t0, STATE_PLAYING
    sw      t0, state, t1
    li      a0, GAME_RESTED
.Lgame_polled:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

.Lgame_quit:
    li      a0, 0
    call    console_exit

# Add to the score, and keep the best score up to date.
# In:       a0 = the points
# Out:      nothing
# Clobbers: t0, t1
game_award:
    lw      t0, score
    add     t0, t0, a0
    sw      t0, score, t1
    lw      t1, game_best
    ble     t0, t1, .Lgame_awarded
    sw      t0, game_best, t1
.Lgame_awarded:
    ret

# Stop play for a while, as between levels. game_poll gives GAME_RESTED when it goes on.
# In:       a0 = milliseconds
# Out:      nothing
# Clobbers: a0, a1, t0-t2
game_rest:
    li      t0, 1
    sw      t0, .Lgame_resting, t1
    li      t0, STATE_PAUSED
    sw      t0, state, t1
    j       .Lgame_set_alarm

# End the game. From one second later, space starts a new one.
# In:       a0 = STATE_LOST or STATE_WON
# Out:      nothing
# Clobbers: a0, a1, t0-t2
game_end:
    sw      a0, state, t0
    sw      zero, .Lgame_resting, t0
    sw      zero, game_paused, t0
    li      a0, .Lgame_end_ms
    j       .Lgame_set_alarm

# Set the alarm to some time from now.
# In:       a0 = milliseconds
# Out:      nothing
# Clobbers: a0, a1, t0-t2
.Lgame_set_alarm:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    call    timer_now
    li      t0, CYCLES_PER_MS
    mulhu   t1, s0, t0
    mul     t0, s0, t0
    add     a0, a0, t0
    sltu    t2, a0, t0                  # the carry
    add     a1, a1, t1
    add     a1, a1, t2
    la      t0, .Lgame_alarm
    sw      a0, TIME_LOW(t0)
    sw      a1, TIME_HIGH(t0)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Tell whether the clock has reached the alarm.
# In:       nothing
# Out:      a0 = 1 if it has, else 0
# Clobbers: a1, t0, t1
.Lgame_alarm_is_due:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    timer_now
    la      t0, .Lgame_alarm
    lw      t1, TIME_LOW(t0)
    sltu    a0, a0, t1                  # the borrow
    lw      t1, TIME_HIGH(t0)
    sub     a1, a1, t1
    sub     a1, a1, a0                  # the high word of now - alarm
    sltz    a0, a1
    xori    a0, a0, 1
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

.popsection
.endif
