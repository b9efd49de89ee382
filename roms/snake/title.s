# The title screen: the name, the keys and what the letters do.

.equ TITLE_ROW,         2
.equ TITLE_WALL,        WALL + COLOR_LIGHT_BLUE * CELL_INK + COLOR_BLUE * CELL_PAPER

# A letter in front of a snake, so that nobody takes it for a key.
.macro food_caption row, letter, meaning
    caption \row, 23, BODY_COLORS,   "ss"
    caption \row, 25, HEAD_COLORS,   "S"
    caption \row, 27, LETTER_COLORS, "\letter"
    caption \row, 29, LABEL_COLORS,  "\meaning"
.endm

.macro key_caption row, column, key, meaning
    caption \row, \column,   ACCENT_COLORS, "\key"
    caption \row, \column+2, LABEL_COLORS,  "\meaning"
.endm

.section .rodata
title_text: .asciz "SNAKE"

.balign 4
captions:
    caption  8,  3, BODY_COLORS,   "sssss"
    caption  8,  8, HEAD_COLORS,   "S"
    caption  8, 10, DIGIT_COLORS,  "1"
    caption  8, 13, VALUE_COLORS,  "EAT 1 TO 9, HIT NOTHING"

    caption 11,  3, VALUE_COLORS,  "KEYS"
    key_caption 13,  3, "I", "UP"
    key_caption 13, 12, "K", "DOWN"
    key_caption 15,  3, "J", "LEFT"
    key_caption 15, 12, "L", "RIGHT"
    caption 17,  3, LABEL_COLORS,  "OR THE"
    caption 17, 10, ACCENT_COLORS, "ARROWS"
    key_caption 19,  3, "P", "PAUSE"
    key_caption 19, 12, "Q", "QUIT"

    caption 11, 23, VALUE_COLORS,  "SNAKE FOOD"
    food_caption 13, "I", "FAST"
    food_caption 15, "D", "SLOW"
    food_caption 17, "W", "WARP"
    food_caption 19, "X", "SHORT"

    caption 21, 10, ACCENT_COLORS, "PRESS SPACE TO START"
    caption_end

.text

# Draw the title screen.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_title:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, TITLE_WALL
    call    screen_clear
    li      a0, SCREEN + ROW_BYTES + CELL_BYTES
    li      a1, COLUMNS - 2
    li      a2, ROWS - 2
    li      a3, FREE + FREE_COLORS
    call    screen_fill
    li      a0, MIDDLE + TITLE_ROW * ROW_BYTES
    la      a1, title_text
    li      a2, TILE + BODY_COLORS
    call    large_center
    la      a0, captions
    call    caption_draw
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
