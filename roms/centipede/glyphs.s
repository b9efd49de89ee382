# The pictures. A table has, for each glyph, its character and then its eight rows of dots.
#
# The machine draws every cell from the font, so changing one glyph changes every cell that shows
# it. That is how all the legs move at once, at the cost of three glyphs a step.

.data
.balign 4
stride_drawn: .word 0                   # which legs the font has now

.text

# Give the font all our pictures.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0, t1
load_glyphs:
    la      a0, still_glyphs            # it runs on into first_stride_glyphs
    tail    screen_glyphs

# Change the pictures that have legs, if the centipedes have taken a step.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0, t1
animate_legs:
    lw      t0, stride
    lw      t1, stride_drawn
    bne     t0, t1, stride_changed
    ret
stride_changed:
    sw      t0, stride_drawn, t1
    la      a0, first_stride_glyphs
    beqz    t0, stride_chosen
    la      a0, second_stride_glyphs
stride_chosen:
    tail    screen_glyphs

.section .rodata
still_glyphs:
    .byte PLAYER
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00111100
    .byte 0b01011010
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11011011
    .byte 0b10000001

    .byte BULLET
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00000000
    .byte 0b00000000

    .byte FLEA
    .byte 0b11000011
    .byte 0b11100111
    .byte 0b01111110
    .byte 0b00111100
    .byte 0b01111110
    .byte 0b01011010
    .byte 0b00111100
    .byte 0b00011000

    .byte SCORPION
    .byte 0b00111000
    .byte 0b01000100
    .byte 0b01001110
    .byte 0b01000100
    .byte 0b01100000
    .byte 0b01111101
    .byte 0b00111110
    .byte 0b01010101

    .byte HEAD_LEFT
    .byte 0b10000100
    .byte 0b01011100
    .byte 0b00111110
    .byte 0b01101111
    .byte 0b01111111
    .byte 0b00111110
    .byte 0b01011100
    .byte 0b10000100

    .byte HEAD_RIGHT
    .byte 0b00100001
    .byte 0b00111010
    .byte 0b01111100
    .byte 0b11110110
    .byte 0b11111110
    .byte 0b01111100
    .byte 0b00111010
    .byte 0b00100001

    .byte MUSHROOM_4
    .byte 0b00111100
    .byte 0b01101110
    .byte 0b11111011
    .byte 0b10111111
    .byte 0b11111111
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00111100

    .byte MUSHROOM_3
    .byte 0b00111100
    .byte 0b01101110
    .byte 0b11111011
    .byte 0b10111111
    .byte 0b11101011
    .byte 0b00010000
    .byte 0b00000000
    .byte 0b00000000

    .byte MUSHROOM_2
    .byte 0b00111100
    .byte 0b01101110
    .byte 0b11111011
    .byte 0b10110101
    .byte 0b10000001
    .byte 0b00000000
    .byte 0b00000000
    .byte 0b00000000

    .byte MUSHROOM_1
    .byte 0b00111100
    .byte 0b01101110
    .byte 0b00100100
    .byte 0b00000000
    .byte 0b00000000
    .byte 0b00000000
    .byte 0b00000000
    .byte 0b00000000

    .byte TILE
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b00000000

first_stride_glyphs:
    .byte BODY
    .byte 0b01000000
    .byte 0b00111100
    .byte 0b01111110
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b01111110
    .byte 0b00111100
    .byte 0b01000000

    .byte ARMORED_BODY
    .byte 0b01000000
    .byte 0b01111110
    .byte 0b11000011
    .byte 0b11011011
    .byte 0b11011011
    .byte 0b11000011
    .byte 0b01111110
    .byte 0b01000000

    .byte SPIDER
    .byte 0b01000010
    .byte 0b10100101
    .byte 0b00111100
    .byte 0b11011011
    .byte 0b00111100
    .byte 0b01111110
    .byte 0b10011001
    .byte 0b10000001
    .byte 0

second_stride_glyphs:
    .byte BODY
    .byte 0b00000010
    .byte 0b00111100
    .byte 0b01111110
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b01111110
    .byte 0b00111100
    .byte 0b00000010

    .byte ARMORED_BODY
    .byte 0b00000010
    .byte 0b01111110
    .byte 0b11000011
    .byte 0b11011011
    .byte 0b11011011
    .byte 0b11000011
    .byte 0b01111110
    .byte 0b00000010

    .byte SPIDER
    .byte 0b10000001
    .byte 0b01000010
    .byte 0b00111100
    .byte 0b01011010
    .byte 0b10111101
    .byte 0b00111100
    .byte 0b01011010
    .byte 0b01000010
    .byte 0
