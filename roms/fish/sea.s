# The sea behind the fish: waves, weed, sand and bubbles. None of it touches anything.
#
# What stands still is kept in `backdrop`, a copy of the empty sea from which paint.s mends the
# screen. The waves and the weed move without a cell changing: their glyphs are redefined.

.equ BACKDROP_BYTES,    SEA_ROWS * ROW_BYTES
.equ WAVE_COLORS,       COLOR_LIGHT_BLUE * CELL_INK + WATER
.equ WEED_COLORS,       COLOR_GREEN * CELL_INK + WATER
.equ SAND_COLORS,       COLOR_BROWN * CELL_INK + WATER
.equ WATER_CELL,        ' ' + LABEL_INK + WATER
.equ BUBBLE_CELL,       '°' + COLOR_CYAN * CELL_INK + WATER

.equ SEA_STEP_BITS,     3               # the sea moves once in 2^3 ticks
.equ BUBBLE_RISE,       SEA_ROWS - 4    # from over the sand to under the waves
.equ BUBBLE_PLACE,      0               # an entry of bubbles: where it is, as a distance from SEA
.equ BUBBLE_COLUMN,     4
.equ BUBBLE_LEAD,       8               # the rows that it has risen when a game begins
.equ BUBBLE_BYTES,      12

.section .rodata
.balign 4
scenery:
    caption 42,  6, WEED_COLORS, ")                                                           ("
    caption 43,  6, WEED_COLORS, "(                     (                                     )"
    caption 44,  4, WEED_COLORS, "( )                     )                                     ( )"
    caption 45,  4, WEED_COLORS, ") ( )                   ( )                  (              ) ) ("
    caption 46,  4, WEED_COLORS, "( ) (         )       ( ) (                  ) (            ( ( )"
    caption 47,  4, WEED_COLORS, ") ( )         (       ) ( )                  ( )            ) ) ("
    caption 48,  4, WEED_COLORS, "( ) (         )       ( ) (                  ) (            ( ( )"
    caption 48, 10, SAND_COLORS, "░░░░░░"
    caption 48, 34, SAND_COLORS, "░░░░░░░░░░░"
    caption 48, 71, SAND_COLORS, "░░░░░░░"
    caption 47, 37, SAND_COLORS, "░░░░"
    caption_end

.data
.balign 4
sea_step:   .word -1                    # the one that the glyphs show
bubbles:
    .word 0, 11, 5,     0, 12, 8,       0, 24, 30,      0, 38, 17
    .word 0, 39, 21,    0, 40, 19,      0, 57, 38,      0, 73, 10,      0, 74, 13
bubbles_end:

.bss
.balign 4
backdrop:   .space BACKDROP_BYTES

# Copy the sea's cells from t0 to t1. Clobbers t0-t3.
.macro copy_sea
    li      t2, BACKDROP_BYTES
    add     t2, t2, t0
.Lcopy_word_\@:
    lw      t3, 0(t0)
    sw      t3, 0(t1)
    addi    t0, t0, 4
    addi    t1, t1, 4
    bne     t0, t2, .Lcopy_word_\@
.endm

.text

# Draw the empty sea, and keep a copy of it.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
build_backdrop:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, WATER_CELL
    call    screen_clear
    li      a0, SEA
    li      a1, COLUMNS
    li      a2, 1
    li      a3, '~' + WAVE_COLORS
    call    screen_fill
    li      a0, SEA + BACKDROP_BYTES - ROW_BYTES
    li      a1, COLUMNS
    li      a2, 1
    li      a3, '░' + SAND_COLORS
    call    screen_fill
    la      a0, scenery
    call    caption_draw
    li      t0, SEA
    la      t1, backdrop
    copy_sea
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Cover the sea with the backdrop.
# In:       nothing
# Out:      nothing
# Clobbers: t0-t3
draw_backdrop:
    la      t0, backdrop
    li      t1, SEA
    copy_sea
    ret

# Bring the waves, the weed and the bubbles up to the time played.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
animate_sea:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      a0, play_ticks
    srli    a0, a0, SEA_STEP_BITS
    lw      t0, sea_step
    beq     a0, t0, sea_moved
    sw      a0, sea_step, t0
    call    move_bubbles
    lw      a0, sea_step
    call    sway_glyphs
sea_moved:
    la      t0, bubbles                 # every time, as a fish may have rubbed one out
    la      t1, bubbles_end
    li      t2, BUBBLE_CELL
    li      t3, SEA
    li      t5, WATER_CELL
paint_bubble:
    lw      t4, BUBBLE_PLACE(t0)
    add     t4, t4, t3
    lhu     t6, 0(t4)
    bne     t6, t5, bubble_hidden       # bubbles pass behind everything
    sh      t2, 0(t4)
bubble_hidden:
    addi    t0, t0, BUBBLE_BYTES
    bne     t0, t1, paint_bubble
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Rub out the bubbles, and work out their new places.
# In:       a0 = the sea's step
# Out:      nothing
# Clobbers: t0-t3
move_bubbles:
    la      t0, bubbles
move_bubble:
    lw      t1, BUBBLE_PLACE(t0)
    li      t2, SEA
    add     t1, t1, t2
    lhu     t2, 0(t1)
    li      t3, BUBBLE_CELL
    bne     t2, t3, bubble_gone
    li      t2, WATER_CELL
    sh      t2, 0(t1)
bubble_gone:
    lw      t1, BUBBLE_LEAD(t0)
    add     t1, t1, a0
    li      t2, BUBBLE_RISE
    remu    t1, t1, t2
    sub     t1, t2, t1                  # its row
    li      t2, COLUMNS
    mul     t1, t1, t2
    lw      t2, BUBBLE_COLUMN(t0)
    add     t1, t1, t2
    slli    t1, t1, 1                   # times CELL_BYTES
    sw      t1, BUBBLE_PLACE(t0)
    addi    t0, t0, BUBBLE_BYTES
    la      t1, bubbles_end
    bne     t0, t1, move_bubble
    ret
