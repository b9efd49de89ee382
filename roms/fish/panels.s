# Messages over the sea while play has stopped: the pause, and the two ends.
#
# A panel stands in the half of the sea that the player is not in, so one can see what happened.

.equ PANEL_COLUMNS,     44
.equ PANEL_ROWS,        13
.equ UPPER_PANEL,       MIDDLE + 7 * ROW_BYTES      # the place of the middle of its top row
.equ LOWER_PANEL,       MIDDLE + 31 * ROW_BYTES
.equ HEADING_OFFSET,    2 * ROW_BYTES               # from that place
.equ TIMES_OFFSET,      9 * ROW_BYTES - 14 * CELL_BYTES
.equ FASTEST_OFFSET,    9 * ROW_BYTES + 1 * CELL_BYTES
.equ KEYS_OFFSET,       11 * ROW_BYTES

.equ MESSAGE_HEADING,   0               # an entry of messages
.equ MESSAGE_INK,       4
.equ MESSAGE_KEYS,      8
.equ MESSAGE_BYTES,     12

.section .rodata
.balign 4
messages:                               # for each state; play has none, and the title no panel
    .word title_text,  VALUE_INK,  0
    .word 0,           0,          0
    .word paused_text, ACCENT_INK, resume_text
    .word lost_text,   VALUE_INK,  again_text
    .word won_text,    ACCENT_INK, again_text

paused_text:    .asciz "PAUSED"
lost_text:      .asciz "You Lose"
won_text:       .asciz "You Win"
resume_text:    .asciz "P: GO ON            Q: QUIT "
again_text:     .asciz "SPACE: PLAY AGAIN    Q: QUIT"
time_label:     .asciz "TIME "
fastest_label:  .asciz "BEST WIN "
seconds_label:  .asciz " S"

.text

# Find the message for the present state.
# In:       nothing
# Out:      a0 = its entry of messages
# Clobbers: t0
find_message:
    lw      t0, state
    li      a0, MESSAGE_BYTES
    mul     t0, t0, a0
    la      a0, messages
    add     a0, a0, t0
    ret

# Draw the panel that the state calls for, if any.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_message:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    call    find_message
    mv      s0, a0                      # s0 = the message
    lw      t0, MESSAGE_KEYS(s0)
    beqz    t0, message_drawn
    li      s1, UPPER_PANEL             # s1 = the panel's place
    lw      t0, player + FISH_Y
    li      t1, SEA_HEIGHT / 2
    bge     t0, t1, panel_placed
    li      s1, LOWER_PANEL
panel_placed:
    addi    a0, s1, -(PANEL_COLUMNS / 2 * CELL_BYTES)
    li      a1, PANEL_COLUMNS
    li      a2, PANEL_ROWS
    li      a3, ' ' + LABEL_INK
    call    screen_fill
    addi    a0, s1, HEADING_OFFSET
    lw      a1, MESSAGE_HEADING(s0)
    lw      a2, MESSAGE_INK(s0)
    addi    a2, a2, LARGE_DOT
    call    large_center
    addi    a0, s1, KEYS_OFFSET
    lw      a1, MESSAGE_KEYS(s0)
    li      a2, LABEL_INK
    call    screen_center

    addi    a0, s1, TIMES_OFFSET
    la      a1, time_label
    lw      a2, play_ticks
    call    draw_time
    lw      a2, best_ticks
    beqz    a2, message_drawn
    addi    a0, s1, FASTEST_OFFSET
    la      a1, fastest_label
    call    draw_time
message_drawn:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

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
