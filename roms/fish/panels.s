# The panel over the sea at the end of a game.
#
# It stands well above or below the player, so one can see what happened.

.equ PANEL_COLUMNS,     44
.equ PANEL_ROWS,        13
.equ PANEL_GAP,         12              # rows from the player's centre to the panel
.equ HEADING_OFFSET,    1 * ROW_BYTES   # from the place of the middle of its top row
.equ TIME_OFFSET,       7 * ROW_BYTES - 14 * CELL_BYTES
.equ FASTEST_OFFSET,    7 * ROW_BYTES + 1 * CELL_BYTES
.equ MODE_OFFSET,       9 * ROW_BYTES
.equ KEYS_OFFSET,       11 * ROW_BYTES

.section .rodata
again_text:     .asciz "SPACE: PLAY AGAIN    Q: QUIT"
arcade_off:     .asciz "A: ARCADE MODE IS OFF"
arcade_on:      .asciz "A: ARCADE MODE IS ON "
time_label:     .asciz "TIME "
fastest_label:  .asciz "BEST WIN "
seconds_label:  .asciz " S"

.text

# Draw the panel, if the game has ended.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_panel:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    lw      t0, state
    li      t1, STATE_LOST
    blt     t0, t1, panel_drawn
    lw      t0, player + FISH_Y
    srli    t0, t0, FINE_BITS
    addi    t0, t0, PANEL_GAP           # t0 = its top row in the sea
    li      t1, SEA_ROWS - PANEL_ROWS
    ble     t0, t1, panel_placed
    addi    t0, t0, -(2 * PANEL_GAP + PANEL_ROWS - 1)
panel_placed:
    li      t1, ROW_BYTES
    mul     t0, t0, t1
    li      s0, MIDDLE + ROW_BYTES
    add     s0, s0, t0                  # s0 = the panel's place

    addi    a0, s0, -(PANEL_COLUMNS / 2 * CELL_BYTES)
    li      a1, PANEL_COLUMNS
    li      a2, PANEL_ROWS
    li      a3, ' ' + LABEL_INK
    call    screen_fill
    call    find_message
    mv      a1, a0
    addi    a0, s0, HEADING_OFFSET
    li      a2, LARGE_DOT + ACCENT_INK
    call    large_center
    addi    a0, s0, MODE_OFFSET
    li      a1, LABEL_INK
    call    draw_mode
    addi    a0, s0, KEYS_OFFSET
    la      a1, again_text
    li      a2, LABEL_INK
    call    screen_center

    addi    a0, s0, TIME_OFFSET
    la      a1, time_label
    lw      a2, play_ticks
    call    draw_time
    lw      t0, arcade
    slli    t0, t0, 2
    la      t1, best_ticks
    add     t0, t0, t1
    lw      a2, 0(t0)
    beqz    a2, panel_drawn
    addi    a0, s0, FASTEST_OFFSET
    la      a1, fastest_label
    call    draw_time
panel_drawn:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Say whether the arcade mode is on, and which key switches it.
# In:       a0 = the place of the middle of the text, a1 = its colours
# Out:      nothing
# Clobbers: a0-a2, t0, t1
draw_mode:
    mv      a2, a1
    la      a1, arcade_off
    lw      t0, arcade
    beqz    t0, mode_named
    la      a1, arcade_on
mode_named:
    tail    screen_center

# Draw a label and a time in seconds.
# In:       a0 = the place, a1 = the label, a2 = the time in ticks
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_time:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a2
    li      a2, LABEL_INK
    call    screen_text
    li      t0, TICKS_PER_SECOND
    divu    a1, s0, t0
    li      a2, VALUE_INK
    li      a3, 1
    call    screen_number
    la      a1, seconds_label
    li      a2, LABEL_INK
    call    screen_text
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
