# Fish World: eat the fish of your size or smaller, flee the others, and grow.
#
# The timer and keyboard interrupts only note that a tick or a key has come, and play the notes that
# are due (timer.inc, keys.inc and sound.inc). All the rest happens in the main loop below, so no
# variable of the game is shared with a handler. docs/games/fish.md has the rules and a tour of
# these files.

.include "caption.inc"
.include "game.inc"
.include "large.inc"
.include "random.inc"
.include "repeat.inc"
.include "screen.inc"
.include "setting.inc"
.include "sound.inc"

.include "layout.s"                     # sizes, records and colours
.include "stages.s"                     # what each stage of the arcade mode adds

.text
.globl _start
_start:
    call    check_settings
    call    build_pictures
    call    build_points
    call    set_up_screen
    call    keys_start
    li      a0, TICK_CYCLES
    call    sound_start
    call    play_tune

main_loop:
    call    trap_wait
    call    read_input
    call    update
    call    draw
    j       main_loop

.include "settings.s"                   # what `--set` can change
.include "shapes.s"                     # the fish and the marks, as text
.include "pictures.s"                   # each shape, turned every way
.include "input.s"                      # keys, and the player's steps
.include "update.s"                     # time; games, stages and lives
.include "place.s"                      # where the fish start
.include "swim.s"                       # moving and measuring, in a sea that wraps
.include "course.s"                     # where an enemy chooses to go
.include "contact.s"                    # touching, eating and growing
.include "room.s"                       # why turning and growing are safe
.include "marks.s"                      # gulps, points and the fatal touch
.include "sounds.s"                     # the tune and the effects
.include "draw.s"                       # the order of drawing
.include "damage.s"                     # which fish to draw again
.include "paint.s"                      # one picture on the screen
.include "sea.s"                        # waves, weed and bubbles
.include "glyphs.s"                     # the characters that get new pictures
.include "status.s"                     # row 0
.include "panels.s"                     # the message at the end
.include "title.s"                      # the title screen
