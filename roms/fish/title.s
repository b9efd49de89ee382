# The title screen: the name, who eats whom, and the keys.

.equ TITLE_ROW,         4

.equ EXHIBIT_SHAPE,     0               # an entry of exhibits, a byte each
.equ EXHIBIT_FACING,    1
.equ EXHIBIT_COLUMN,    2
.equ EXHIBIT_ROW,       3               # of the sea, so one less than a caption's beside it
.equ EXHIBIT_BYTES,     4

.section .rodata
title_text: .asciz "FISH WORLD"

exhibits:                               # food flees to the right, and hunters come from there
    .byte PLAYER_SHAPES + SMALL,  RIGHT, 11, 17
    .byte SMALL,                  RIGHT, 24, 17
    .byte MEDIUM,                 LEFT,  57, 17
    .byte LARGE,                  LEFT,  68, 17

    .byte PLAYER_SHAPES + MEDIUM, RIGHT, 11, 23
    .byte SMALL,                  RIGHT, 24, 23
    .byte MEDIUM,                 RIGHT, 31, 23
    .byte LARGE,                  LEFT,  68, 23

    .byte PLAYER_SHAPES + LARGE,  RIGHT, 11, 30
    .byte SMALL,                  RIGHT, 24, 30
    .byte MEDIUM,                 RIGHT, 31, 30
    .byte LARGE,                  RIGHT, 42, 30
exhibits_end:

.balign 4
title_captions:
    caption 11, 19, VALUE_INK + WATER,  "EAT, GROW, AND BE THE LAST FISH IN THE SEA"
    caption 14,  9, PLAYER_INK + WATER, "YOU"
    caption 14, 22, ACCENT_INK + WATER, "EAT THESE"
    caption 14, 55, ACCENT_INK + WATER, "AND FLEE THESE"
    caption 31, 63, LABEL_INK + WATER,  "NOBODY!"

    caption 37, 19, ACCENT_INK + WATER, "ARROWS ← ↑ ↓ →"
    caption 37, 34, LABEL_INK + WATER,  "SWIM"
    caption 37, 43, ACCENT_INK + WATER, "P"
    caption 37, 45, LABEL_INK + WATER,  "PAUSE"
    caption 37, 55, ACCENT_INK + WATER, "Q"
    caption 37, 57, LABEL_INK + WATER,  "QUIT"
    caption 40, 30, VALUE_INK + WATER,  "PRESS SPACE TO START"
    caption_end

.text

# Draw the title screen over the empty sea.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_title:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    call    draw_status
    li      a0, MIDDLE + TITLE_ROW * ROW_BYTES
    la      a1, title_text
    li      a2, LARGE_DOT + ACCENT_INK + WATER
    call    large_center
    la      a0, title_captions
    call    caption_draw

    la      s0, exhibits
next_exhibit:
    lbu     a0, EXHIBIT_SHAPE(s0)
    lbu     a1, EXHIBIT_FACING(s0)
    call    find_picture
    lbu     a1, EXHIBIT_COLUMN(s0)
    lbu     a2, EXHIBIT_ROW(s0)
    call    paint_picture
    addi    s0, s0, EXHIBIT_BYTES
    la      t0, exhibits_end
    bne     s0, t0, next_exhibit
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
