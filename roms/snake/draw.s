# Draw: bring the screen up to date with the game. Nothing here changes the game.
#
# The other files only ask, through redraw.inc: for one cell after a change, or for the whole scene.

.section .rodata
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

# Draw what was asked for, and show it all at once.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    redraw_is_wanted
    beqz    a0, drawn
    call    screen_hold
    call    redraw_take_scene
    beqz    a0, next_request
    call    draw_field
    call    draw_overlay
next_request:
    call    redraw_take_cell
    bltz    a0, cells_drawn
    call    draw_cell
    j       next_request
cells_drawn:
    call    draw_status
    call    screen_show
drawn:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw over the field what the state calls for, if anything.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_overlay:
    lw      t0, game_paused
    bnez    t0, no_overlay
    lw      t0, state
    li      t1, STATE_PAUSED
    beq     t0, t1, draw_level_won
    li      t1, STATE_LOST
    beq     t0, t1, draw_lost
    li      t1, STATE_WON
    beq     t0, t1, draw_won
    lw      t0, ready_ticks
    bnez    t0, draw_arrows
no_overlay:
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
    li      t1, WALL
    beq     t0, t1, draw_wall
    li      t1, BODY
    beq     t0, t1, draw_body
    li      t1, HEAD
    beq     t0, t1, draw_head
    li      a1, FREE_COLORS
    li      t1, FREE
    beq     t0, t1, paint_cell
    li      a1, DIGIT_COLORS
    li      t1, LAST_DIGIT
    ble     t0, t1, paint_cell
    li      a1, LETTER_COLORS
    j       paint_cell
draw_wall:
    li      a1, PAUSED_COLORS
    lw      t0, game_paused
    bnez    t0, paint_cell
    lw      a1, level_record
    lw      a1, LEVEL_COLORS(a1)
    j       paint_cell
draw_body:
    li      a1, BODY_COLORS
    lw      t0, gulp_position
    bne     a0, t0, paint_cell
    li      a1, LUMP_COLORS
    j       paint_cell
draw_head:
    li      a1, HEAD_COLORS
    lw      t0, gulp_position
    bne     a0, t0, paint_cell
    li      a1, GULP_COLORS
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
