# The title screen: the name, who eats whom, and the keys.

.equ TITLE_ROW,         4
.equ MODE_ROW,          39

.equ EXHIBIT_PICTURE,   0               # an entry of exhibits
.equ EXHIBIT_COLUMN,    4
.equ EXHIBIT_ROW,       8               # of the sea, so one less than a caption's beside it
.equ EXHIBIT_BYTES,     12
.equ FACING_LEFT,       LEFT * PICTURE_BYTES

.section .rodata
title_text: .asciz "FISH WORLD"

.balign 4
exhibits:                               # food flees to the right, and hunters come from there
    .word small_player,              10, 17
    .word small_fish,                23, 17
    .word medium_fish + FACING_LEFT, 58, 17
    .word large_fish + FACING_LEFT,  70, 17

    .word medium_player,             10, 23
    .word small_fish,                23, 23
    .word medium_fish,               30, 23
    .word large_fish + FACING_LEFT,  70, 23

    .word large_player,              10, 30
    .word small_fish,                23, 30
    .word medium_fish,               30, 30
    .word large_fish,                41, 30

    .word jellyfish,                 58, 30
exhibits_end:

title_captions:
    caption 11, 19, VALUE_INK + WATER,  "EAT, GROW, AND BE THE LAST FISH IN THE SEA"
    caption 14,  9, PLAYER_INK + WATER, "YOU"
    caption 14, 22, ACCENT_INK + WATER, "EAT THESE"
    caption 14, 55, ACCENT_INK + WATER, "AND FLEE THESE"
    caption 29, 63, LABEL_INK + WATER,  "ARCADE ONLY:"
    caption 31, 63, LABEL_INK + WATER,  "ALWAYS STINGS"

    caption 37, 19, ACCENT_INK + WATER, "ARROWS ← ↑ ↓ →"
    caption 37, 34, LABEL_INK + WATER,  "SWIM"
    caption 37, 43, ACCENT_INK + WATER, "P"
    caption 37, 45, LABEL_INK + WATER,  "PAUSE"
    caption 37, 55, ACCENT_INK + WATER, "Q"
    caption 37, 57, LABEL_INK + WATER,  "QUIT"
    caption 41, 30, VALUE_INK + WATER,  "PRESS SPACE TO START"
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
    li      a0, MIDDLE + TITLE_ROW * ROW_BYTES
    la      a1, title_text
    li      a2, LARGE_DOT + ACCENT_INK + WATER
    call    large_center
    la      a0, title_captions
    call    caption_draw
    li      a0, MIDDLE + MODE_ROW * ROW_BYTES
    li      a1, ACCENT_INK + WATER
    call    draw_mode

    la      s0, exhibits
next_exhibit:
    lw      a0, EXHIBIT_PICTURE(s0)
    lw      a1, EXHIBIT_COLUMN(s0)
    lw      a2, EXHIBIT_ROW(s0)
    call    paint_picture
    addi    s0, s0, EXHIBIT_BYTES
    la      t0, exhibits_end
    bne     s0, t0, next_exhibit
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
