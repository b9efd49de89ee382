# Centipede: shoot every segment as it winds down through the mushrooms, and let nothing touch you.
#
# The interrupts only note that a tick or a key has come, and begin the next note of a sound. All
# the rest happens in the main loop below, so no variable of the game is shared with a handler.
# docs/games/centipede.md has the rules and a tour of these files.

.include "caption.inc"
.include "game.inc"
.include "large.inc"
.include "random.inc"
.include "redraw.inc"
.include "repeat.inc"
.include "screen.inc"
.include "setting.inc"
.include "sound.inc"

.include "layout.s"                     # sizes, directions, characters and colours
.include "levels.s"                     # what each level holds

.equ MUSHROOM_ROOM, FIELD_WIDTH * (FIELD_HEIGHT - 2)    # all but the top and the bottom row

setting_word arcade, 1, 0, 1
setting_word length, 15, 1, LONGEST
setting_word mushrooms, 40, 0, MUSHROOM_ROOM
setting_word start_level, 1, 1, LEVEL_COUNT

.text
.globl _start
_start:
    la      a0, arcade
    call    setting_check
    la      a0, length
    call    setting_check
    la      a0, mushrooms
    call    setting_check
    la      a0, start_level
    call    setting_check
    call    keys_start
    li      a0, TICK_MS * CYCLES_PER_MS
    call    sound_start                 # early, so that each tick comes early in its frame
    call    play_tune
    call    set_up_screen

main_loop:
    call    trap_wait
    call    read_input
    call    update
    call    draw
    j       main_loop

.include "input.s"                      # keys, pressed and held
.include "update.s"                     # the order of a tick; games, levels and lives
.include "field.s"                      # the mushrooms and the walls
.include "segments.s"                   # the centipedes
.include "visitors.s"                   # what the spider, the flea and the scorpion share
.include "habits.s"                     # and what each of them does
.include "player.s"                     # moving, and being touched
.include "bullet.s"                     # firing, and what a hit does
.include "marks.s"                      # the burst and the points that show a hit
.include "draw.s"                       # the field and all that is in it
.include "status.s"                     # the frame, and the panel beside it
.include "banners.s"                    # messages: a life lost, a level won, the end
.include "title.s"                      # the title screen
.include "glyphs.s"                     # the pictures
.include "sounds.s"                     # the tune and the effects
