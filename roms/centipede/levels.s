# The levels. Centipedes keep one pace throughout: they get more, and harder to kill.

.equ LONGEST,           FIELD_WIDTH     # a centipede starts on one row
.equ MOST_CENTIPEDES,   5               # at the start of a level

.equ LEVEL_MUSHROOMS,       0           # an entry of levels
.equ LEVEL_ARMOR,           4           # one segment in so many takes two hits
.equ LEVEL_HASTE,           8           # how many ticks sooner a visitor takes each step
.equ LEVEL_BODY_COLORS,     12
.equ LEVEL_MUSHROOM_COLORS, 16
.equ LEVEL_LENGTHS,         20          # a word for each centipede, then 0
.equ LEVEL_BYTES,           LEVEL_LENGTHS + 4 * (MOST_CENTIPEDES + 1)

.equ NO_ARMOR,          LONGEST + 1
.equ LEVEL_COUNT,       5

.macro level_entry mushrooms, armor, haste, body, mushroom, first, second, third, fourth, fifth
    .word \mushrooms, \armor, \haste, COLOR_\body * CELL_INK, COLOR_\mushroom * CELL_INK
    .irp length, \first, \second, \third, \fourth, \fifth
        .if \length > LONGEST
            .error "a centipede must fit on one row"
        .endif
        .word \length
    .endr
    .word 0
.endm

# On the first level played, the settings replace the mushrooms and the first length.
# Bodies are always green and mushrooms red or brown, so the title's legend holds on every level.
.section .rodata
.balign 4
levels:
    #    mushrooms, armor,  haste, body,      mushroom,    lengths
    level_entry 40, NO_ARMOR, 0, LIGHT_GREEN, LIGHT_RED,   15,  0, 0, 0, 0
    level_entry 45, 6,        0, LIGHT_GREEN, BROWN,       13,  6, 0, 0, 0
    level_entry 50, 5,        1, GREEN,       LIGHT_RED,   14,  8, 3, 0, 0
    level_entry 55, 4,        1, GREEN,       BROWN,       15,  8, 4, 1, 0
    level_entry 60, 3,        2, LIGHT_GREEN, LIGHT_RED,   17, 10, 6, 3, 1
levels_end:
.if levels_end - levels != LEVEL_COUNT * LEVEL_BYTES
    .error "LEVEL_COUNT does not match the table of levels"
.endif
