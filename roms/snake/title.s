# The title screen: the name, the keys and what the letters do.

.equ TITLE_ROW,         2
.equ TITLE_WALL,        WALL + COLOR_LIGHT_BLUE * CELL_INK + COLOR_BLUE * CELL_PAPER

.section .rodata
title_text: .asciz "SNAKE"

.balign 4
captions:
    caption  8,  6, BODY_COLORS,   "sssss"
    caption  9, 10, BODY_COLORS,   "sssssssssssssss"
    caption  8, 24, BODY_COLORS,   "sssss"
    caption  8, 29, HEAD_COLORS,   "S"
    caption  8, 33, DIGIT_COLORS,  "1"
    caption 11,  5, VALUE_COLORS,  "SNAKE: EAT 1 TO 9, HIT NOTHING"

    caption 13,  4, ACCENT_COLORS, "I"
    caption 13,  6, LABEL_COLORS,  "UP"
    caption 13, 14, ACCENT_COLORS, "K"
    caption 13, 16, LABEL_COLORS,  "DOWN"
    caption 15,  4, ACCENT_COLORS, "J"
    caption 15,  6, LABEL_COLORS,  "LEFT"
    caption 15, 14, ACCENT_COLORS, "L"
    caption 15, 16, LABEL_COLORS,  "RIGHT"
    caption 17,  4, LABEL_COLORS,  "OR THE"
    caption 17, 11, ACCENT_COLORS, "ARROWS"
    caption 19,  4, ACCENT_COLORS, "P"
    caption 19,  6, LABEL_COLORS,  "PAUSE"
    caption 19, 14, ACCENT_COLORS, "Q"
    caption 19, 16, LABEL_COLORS,  "QUIT"

    caption 13, 27, LETTER_COLORS, "I"
    caption 13, 29, LABEL_COLORS,  "FASTER"
    caption 15, 27, LETTER_COLORS, "D"
    caption 15, 29, LABEL_COLORS,  "SLOWER"
    caption 17, 27, LETTER_COLORS, "W"
    caption 17, 29, LABEL_COLORS,  "WARP"
    caption 19, 27, LETTER_COLORS, "X"
    caption 19, 29, LABEL_COLORS,  "SHORTER"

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
