# The title screen: the name, the creatures, the keys and the mode.

.equ TITLE_ROW,             2
.equ TITLE_BODY_COLORS,     COLOR_LIGHT_GREEN * CELL_INK
.equ TITLE_MUSHROOM_COLORS, COLOR_LIGHT_RED * CELL_INK

.section .rodata
title_text: .asciz "CENTIPEDE"

.balign 4
title_captions:
    caption  9,  2, TITLE_MUSHROOM_COLORS, "♠          ♠              ♣        ♠"
    caption 11,  5, TITLE_MUSHROOM_COLORS, "♠                        ♠   ♦"
    caption 13,  2, TITLE_MUSHROOM_COLORS, "♣           ♠                   ♠"
    caption  9, 14, TITLE_BODY_COLORS,  "○○○○○○"
    caption 10, 14, TITLE_BODY_COLORS,  "○○○○○○○○○○○"
    caption 10, 25, HEAD_COLORS,        "►"
    caption 12, 21, BULLET_COLORS,      "↑"
    caption 14, 21, PLAYER_COLORS,      "▲"
    caption 16,  5, VALUE_COLORS,       "CENTIPEDE: SHOOT EVERY SEGMENT"

    caption 19,  3, HEAD_COLORS,        "►"
    caption 19,  5, LABEL_COLORS,       "HEAD"
    caption 21,  3, TITLE_BODY_COLORS,  "○"
    caption 21,  5, LABEL_COLORS,       "BODY"
    caption 23,  3, TITLE_MUSHROOM_COLORS, "♠"
    caption 23,  5, LABEL_COLORS,       "TAKES 4 HITS"

    caption 27,  3, FRAME_COLORS,       "──────────────────────────────────"
    caption 29,  3, ACCENT_COLORS,      "ARROWS"
    caption 29, 10, LABEL_COLORS,       "MOVE"
    caption 31,  3, ACCENT_COLORS,      "SPACE"
    caption 31,  9, LABEL_COLORS,       "FIRE"
    caption 29, 22, ACCENT_COLORS,      "P"
    caption 29, 24, LABEL_COLORS,       "PAUSE"
    caption 31, 22, ACCENT_COLORS,      "Q"
    caption 31, 24, LABEL_COLORS,       "QUIT"
    caption 33,  3, ACCENT_COLORS,      "A"
    caption 33,  5, LABEL_COLORS,       "ARCADE MODE:"
    caption 39, 10, ACCENT_COLORS,      "PRESS SPACE TO START"
    caption_end
arcade_on_captions:
    caption 13,  8, SPIDER_COLORS,      "Ω"
    caption 19, 14, LABEL_COLORS,       "100"
    caption 21, 15, LABEL_COLORS,       "10"
    caption 25,  3, ARMOR_COLORS,       "◙"
    caption 25,  5, LABEL_COLORS,       "TAKES 2 HITS"
    caption 19, 22, FLEA_COLORS,        "¥"
    caption 19, 24, LABEL_COLORS,       "FLEA      200"
    caption 21, 22, SPIDER_COLORS,      "Ω"
    caption 21, 24, LABEL_COLORS,       "SPIDER    300"
    caption 23, 22, SCORPION_COLORS,    "§"
    caption 23, 24, LABEL_COLORS,       "SCORPION  500"
    caption 25, 22, POISON_COLORS,      "♠"
    caption 25, 24, LABEL_COLORS,       "POISONED"
    caption 33, 18, NAME_COLORS,        "ON"
    caption 35,  5, MODE_COLORS,        "5 LEVELS, 3 LIVES, ALL CREATURES"
    caption_end
arcade_off_captions:
    caption 33, 18, HEART_COLORS,       "OFF"
    caption 35,  5, MODE_COLORS,        "ONE CENTIPEDE, ONE LIFE"
    caption_end

.text

# Draw the title screen.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_title:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, BLANK + LABEL_COLORS
    call    screen_clear
    li      a0, MIDDLE + TITLE_ROW * ROW_BYTES
    la      a1, title_text
    li      a2, TILE + NAME_COLORS
    call    large_center
    la      a0, title_captions
    call    caption_draw
    la      a0, arcade_on_captions
    lw      t0, arcade
    bnez    t0, mode_chosen
    la      a0, arcade_off_captions
mode_chosen:
    call    caption_draw
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
