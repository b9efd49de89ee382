# Snake: eat the digits 1 to 9 in order, level after level, and hit nothing.
#
# The timer and keyboard interrupts only note that a tick or a key has come (timer.inc and
# keys.inc), and begin the next note of a sound (sound.inc). All the rest happens in the main loop
# below, so no variable of the game is shared with a handler.
# docs/games/snake.md has the rules and a tour of these files.

.include "caption.inc"
.include "game.inc"
.include "large.inc"
.include "random.inc"
.include "redraw.inc"
.include "screen.inc"
.include "setting.inc"
.include "sound.inc"

.include "layout.s"                     # sizes, directions and colours
.include "levels.s"                     # the maps

.equ SLOWEST_STEP_MS, 2000
.equ TUNE_TICK_MS,    20

setting_word step_ms, 150, 40, SLOWEST_STEP_MS
setting_word start_level, 1, 1, LEVEL_COUNT

.text
.globl _start
_start:
    la      a0, step_ms
    call    setting_check
    la      a0, start_level
    call    setting_check
    call    set_up_screen
    call    keys_start
    li      a0, TUNE_TICK_MS * CYCLES_PER_MS
    call    sound_start
    la      a0, title_bass
    call    sound_play
    la      a0, title_tune
    call    play_tune

main_loop:
    call    trap_wait
    call    read_input
    call    update
    call    draw
    j       main_loop

.include "input.s"                      # keys, and the queue of turns
.include "update.s"                     # time, levels and the score
.include "move.s"                       # one step of the snake
.include "items.s"                      # digits and letters
.include "field.s"                      # what is in each cell
.include "reach.s"                      # where the snake can get to in time
.include "sounds.s"                     # tunes and effects
.include "draw.s"                       # the field
.include "marks.s"                      # arrows at the start, sparks at a crash
.include "status.s"                     # the status row
.include "panels.s"                     # messages: level won, the end
.include "title.s"                      # the title screen
