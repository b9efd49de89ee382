# Draw: bring the screen up to date with the game. Nothing here changes the game.
#
# The other files only ask: for one cell after a change, or for the whole scene.

.equ MOST_REQUESTS,     16
.equ SCORE_DIGITS,      5

.equ LEVEL_PLACE,       SCREEN + 1 * CELL_BYTES
.equ SCORE_PLACE,       SCREEN + 10 * CELL_BYTES
.equ BEST_PLACE,        SCREEN + 23 * CELL_BYTES
.equ EFFECT_PLACE,      SCREEN + 35 * CELL_BYTES

.section .rodata
level_label:    .asciz "LEVEL "
score_label:    .asciz "SCORE "
best_label:     .asciz "BEST "
fast_label:     .asciz "FAST"
slow_label:     .asciz "SLOW"
no_label:       .asciz "    "

glyphs:
    .byte WALL
    .byte 0b00000000
    .byte 0b00010000
    .byte 0b01010100
    .byte 0b00111000
    .byte 0b00111000
    .byte 0b01010100
    .byte 0b00010000
    .byte 0b00000000
    .byte BODY                          # a bead with an s cut out, so all text is in capitals
    .byte 0b01111110
    .byte 0b11100011
    .byte 0b11011111
    .byte 0b11100111
    .byte 0b11111011
    .byte 0b11000111
    .byte 0b11111111
    .byte 0b01111110
    .byte TILE
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b11111110
    .byte 0b00000000
    .byte 0                             # the end of the table

.data
.balign 4
scene_requested:    .word 0
request_count:      .word 0
requests:           .space 4 * MOST_REQUESTS    # positions to draw

.text

# Give the screen its size and glyphs, and show the title.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
set_up_screen:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    screen_hold
    li      a0, COLUMNS
    li      a1, ROWS
    call    screen_resize
    la      a0, glyphs
    call    screen_glyphs
    call    draw_title
    call    screen_show
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Ask for the whole scene to be drawn.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
request_scene:
    li      t0, 1
    sw      t0, scene_requested, t1
    ret

# Ask for one cell to be drawn; after too many, for the whole scene.
# In:       a0 = its position
# Out:      nothing
# Clobbers: t0-t2
request_cell:
    lw      t0, request_count
    li      t1, MOST_REQUESTS
    beq     t0, t1, request_scene
    la      t1, requests
    slli    t2, t0, 2
    add     t1, t1, t2
    sw      a0, 0(t1)
    addi    t0, t0, 1
    sw      t0, request_count, t1
    ret

# Draw what was asked for, and show it all at once.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw:
    lw      t0, scene_requested
    lw      t1, request_count
    or      t0, t0, t1
    bnez    t0, something_to_draw
    ret
something_to_draw:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    screen_hold
next_request:
    lw      t0, request_count
    beqz    t0, cells_drawn
    addi    t0, t0, -1
    sw      t0, request_count, t1
    la      t1, requests
    slli    t0, t0, 2
    add     t1, t1, t0
    lw      a0, 0(t1)
    call    draw_cell
    j       next_request
cells_drawn:
    lw      t0, scene_requested
    beqz    t0, scene_drawn
    sw      zero, scene_requested, t0
    call    draw_field
    call    draw_message
scene_drawn:
    call    draw_status
    call    screen_show
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw the whole field on an empty screen.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t2
draw_field:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    li      a0, FREE + FREE_COLORS
    call    screen_clear
    li      s0, FIELD_END - 1           # s0 = the position
    la      s1, field
    li      s2, FREE
field_cell:
    add     t0, s1, s0
    lbu     t0, 0(t0)
    beq     t0, s2, field_cell_done
    mv      a0, s0
    call    draw_cell
field_cell_done:
    addi    s0, s0, -1
    li      t0, FIELD_START
    bge     s0, t0, field_cell
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw one cell of the field in the colours of what is there.
# In:       a0 = its position
# Out:      nothing
# Clobbers: a0, a1, t0, t1
draw_cell:
    la      t0, field
    add     t0, t0, a0
    lbu     t0, 0(t0)
    lw      a1, level_record
    lw      a1, LEVEL_COLORS(a1)
    li      t1, WALL
    beq     t0, t1, paint_cell
    li      a1, FREE_COLORS
    li      t1, FREE
    beq     t0, t1, paint_cell
    li      a1, BODY_COLORS
    li      t1, BODY
    beq     t0, t1, paint_cell
    li      a1, HEAD_COLORS
    li      t1, HEAD
    beq     t0, t1, paint_cell
    li      a1, DIGIT_COLORS
    li      t1, LAST_DIGIT
    ble     t0, t1, paint_cell
    li      a1, LETTER_COLORS
    j       paint_cell

# Draw one cell of the field in given colours.
# In:       a0 = its position, a1 = the colours
# Out:      nothing
# Clobbers: a0, t0, t1
paint_cell:
    la      t0, field
    add     t0, t0, a0
    lbu     t0, 0(t0)
    or      t0, t0, a1
    slli    a0, a0, 1                   # times CELL_BYTES
    li      t1, SCREEN
    add     t1, t1, a0
    sh      t0, 0(t1)
    ret

# Draw row 0: the level, the scores and the effect.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_status:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, LEVEL_PLACE
    la      a1, level_label
    lw      a2, level
    li      a3, 1
    call    draw_figure
    li      a0, SCORE_PLACE
    la      a1, score_label
    lw      a2, score
    li      a3, SCORE_DIGITS
    call    draw_figure
    li      a0, BEST_PLACE
    la      a1, best_label
    lw      a2, game_best
    li      a3, SCORE_DIGITS
    call    draw_figure

    lw      t0, effect
    la      a1, fast_label
    li      t1, EFFECT_FAST
    beq     t0, t1, effect_named
    la      a1, slow_label
    li      t1, EFFECT_SLOW
    beq     t0, t1, effect_named
    la      a1, no_label
effect_named:
    li      a0, EFFECT_PLACE
    li      a2, COLOR_LIGHT_CYAN * CELL_INK
    call    screen_text
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw a label and a number.
# In:       a0 = the place, a1 = the label, a2 = the number, a3 = the fewest digits
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_figure:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a2
    mv      s1, a3
    li      a2, LABEL_COLORS
    call    screen_text
    mv      a1, s0
    li      a2, ACCENT_COLORS
    mv      a3, s1
    call    screen_number
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
