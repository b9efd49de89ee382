# Glyphs: in the window, these round the fish off and make the sea move. As plain text the same
# characters still point the right way.

.section .rodata
fish_glyphs:
    .byte '╔'                           # the four slopes
    .byte 0b00000001
    .byte 0b00000111
    .byte 0b00001111
    .byte 0b00011111
    .byte 0b00111111
    .byte 0b01111111
    .byte 0b01111111
    .byte 0b11111111
    .byte '╗'
    .byte 0b10000000
    .byte 0b11100000
    .byte 0b11110000
    .byte 0b11111000
    .byte 0b11111100
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111111
    .byte '╚'
    .byte 0b11111111
    .byte 0b01111111
    .byte 0b01111111
    .byte 0b00111111
    .byte 0b00011111
    .byte 0b00001111
    .byte 0b00000111
    .byte 0b00000001
    .byte '╝'
    .byte 0b11111111
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111100
    .byte 0b11111000
    .byte 0b11110000
    .byte 0b11100000
    .byte 0b10000000
    .byte '►'                           # the four noses
    .byte 0b11100000
    .byte 0b11111000
    .byte 0b11111110
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111110
    .byte 0b11111000
    .byte 0b11100000
    .byte '◄'
    .byte 0b00000111
    .byte 0b00011111
    .byte 0b01111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b01111111
    .byte 0b00011111
    .byte 0b00000111
    .byte '▼'
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b01111110
    .byte 0b01111110
    .byte 0b00111100
    .byte 0b00111100
    .byte 0b00011000
    .byte '▲'
    .byte 0b00011000
    .byte 0b00111100
    .byte 0b00111100
    .byte 0b01111110
    .byte 0b01111110
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte '>'                           # the four tails
    .byte 0b11000000
    .byte 0b11110000
    .byte 0b01111100
    .byte 0b00111111
    .byte 0b00111111
    .byte 0b01111100
    .byte 0b11110000
    .byte 0b11000000
    .byte '<'
    .byte 0b00000011
    .byte 0b00001111
    .byte 0b00111110
    .byte 0b11111100
    .byte 0b11111100
    .byte 0b00111110
    .byte 0b00001111
    .byte 0b00000011
    .byte 'v'
    .byte 0b11000011
    .byte 0b11100111
    .byte 0b01111110
    .byte 0b01111110
    .byte 0b00111100
    .byte 0b00111100
    .byte 0b00011000
    .byte 0b00011000
    .byte '^'
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00111100
    .byte 0b00111100
    .byte 0b01111110
    .byte 0b01111110
    .byte 0b11100111
    .byte 0b11000011
    .byte '┐'                           # the four slanted noses
    .byte 0b11111110
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte '┌'
    .byte 0b01111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte '┘'
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111110
    .byte '└'
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b01111111
    .byte '╖'                           # the four slanted tails
    .byte 0b00000011
    .byte 0b00000111
    .byte 0b11111111
    .byte 0b11111110
    .byte 0b01111100
    .byte 0b00011100
    .byte 0b00011100
    .byte 0b00001100
    .byte '╓'
    .byte 0b11000000
    .byte 0b11100000
    .byte 0b11111111
    .byte 0b01111111
    .byte 0b00111110
    .byte 0b00111000
    .byte 0b00111000
    .byte 0b00110000
    .byte '╜'
    .byte 0b00001100
    .byte 0b00011100
    .byte 0b00011100
    .byte 0b01111100
    .byte 0b11111110
    .byte 0b11111111
    .byte 0b00000111
    .byte 0b00000011
    .byte '╙'
    .byte 0b00110000
    .byte 0b00111000
    .byte 0b00111000
    .byte 0b00111110
    .byte 0b01111111
    .byte 0b11111111
    .byte 0b11100000
    .byte 0b11000000
    .byte '◘'                           # the eye
    .byte 0b11111111
    .byte 0b11111111
    .byte 0b11100111
    .byte 0b11000011
    .byte 0b11000011
    .byte 0b11100111
    .byte 0b11111111
    .byte 0b11111111
    .byte 0

# A strand of weed, two cells high, twice over. ( and ) each show eight rows of
# it, from further down at every step, so a ripple climbs the weed.
.equ WEED_ROWS, 2 * GLYPH_BYTES
weed_rows:
.rept 2
    .byte 0b00011000
    .byte 0b00110000
    .byte 0b01110000
    .byte 0b01110000
    .byte 0b01110000
    .byte 0b00110000
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00011000
    .byte 0b00001100
    .byte 0b00001110
    .byte 0b00001110
    .byte 0b00001110
    .byte 0b00001100
    .byte 0b00011000
    .byte 0b00011000
.endr

# The wave. Each step turns its rows by one dot.
wave_rows:
    .byte 0b00000000
    .byte 0b00000000
    .byte 0b00011000
    .byte 0b00111100
    .byte 0b01111110
    .byte 0b11100111
    .byte 0b11000011
    .byte 0b00000000

.text

# Give the weed and the waves their look for one step of the sea.
# In:       a0 = the step
# Out:      nothing
# Clobbers: a0, a1, t0-t4
sway_glyphs:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a0                      # s0 = the step
    andi    t0, s0, WEED_ROWS - 1
    la      s1, weed_rows
    add     s1, s1, t0                  # s1 = the top row of (
    li      a0, '('
    mv      a1, s1
    call    screen_glyph
    li      a0, ')'
    addi    a1, s1, GLYPH_BYTES
    call    screen_glyph

    andi    t4, s0, GLYPH_BYTES - 1     # t4 = the dots to turn by
    la      t0, wave_rows
    addi    t1, t0, GLYPH_BYTES
    li      a0, FONT + '~' * GLYPH_BYTES
turn_wave_row:
    lbu     t2, 0(t0)
    slli    t3, t2, 8                   # two waves side by side, so what leaves comes in again
    or      t2, t2, t3
    srl     t2, t2, t4
    sb      t2, 0(a0)
    addi    a0, a0, 1
    addi    t0, t0, 1
    bne     t0, t1, turn_wave_row
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
