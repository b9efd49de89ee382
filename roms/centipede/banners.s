# Messages while play has stopped: a banner across the screen, with a heading in large letters and
# two lines of text. It leaves the figures and the player's rows in view.

.equ BANNER_ROW,        16
.equ BANNER_ROWS,       LARGE_HEIGHT + 8
.equ BANNER_PLACE,      SCREEN + BANNER_ROW * ROW_BYTES
.equ HEADING_PLACE,     MIDDLE + (BANNER_ROW + 2) * ROW_BYTES
.equ FIRST_LINE_PLACE,  HEADING_PLACE + (LARGE_HEIGHT + 1) * ROW_BYTES
.equ SECOND_LINE_PLACE, FIRST_LINE_PLACE + 2 * ROW_BYTES
.equ BANNER_EDGE,       205             # ═

.equ BANNER_COLORS,     0               # a banner
.equ BANNER_HEADING,    4
.equ BANNER_FIRST,      8
.equ BANNER_SECOND,     12

.section .rodata
.balign 4
paused_banner:  .word COLOR_LIGHT_CYAN * CELL_INK,  paused_heading, paused_text,   resume_text
hurt_banner:    .word COLOR_LIGHT_RED * CELL_INK,   hurt_heading,   hurt_text,     ready_text
clear_banner:   .word COLOR_LIGHT_GREEN * CELL_INK, clear_heading,  clear_text,    bonus_text
lost_banner:    .word COLOR_LIGHT_RED * CELL_INK,   lost_heading,   lost_heading,  again_text
won_banner:     .word COLOR_YELLOW * CELL_INK,      won_heading,    won_heading,   again_text

paused_heading: .asciz "PAUSED"
paused_text:    .asciz "THE GAME IS PAUSED"
resume_text:    .asciz "P: GO ON    Q: QUIT"
hurt_heading:   .asciz "OUCH"
hurt_text:      .asciz "YOU LOST A LIFE"
ready_text:     .asciz "GET READY"
clear_heading:  .asciz "CLEAR"
clear_text:     .asciz "LEVEL CLEAR!"
lost_heading:   .asciz "LOSER"
won_heading:    .asciz "WINNER"
again_text:     .asciz "SPACE: PLAY AGAIN    Q: QUIT"

.data
bonus_text:     .ascii "MUSHROOM BONUS "
bonus_digits:   .space FORMAT_BYTES

.text

# Draw the message that the state calls for, if any.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_message:
    la      a0, paused_banner
    lw      t0, game_paused
    bnez    t0, draw_banner
    lw      t0, state
    la      a0, lost_banner
    li      t1, STATE_LOST
    beq     t0, t1, draw_banner
    la      a0, won_banner
    li      t1, STATE_WON
    beq     t0, t1, draw_banner
    la      a0, hurt_banner
    lw      t1, life_lost
    bnez    t1, draw_banner
    li      t1, STATE_PAUSED
    beq     t0, t1, draw_level_won
    ret

# Say that the level is cleared, and show the bonus.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_level_won:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, bonus_digits
    lw      a1, bonus
    li      a2, 1
    call    format_decimal
    la      a0, clear_banner
    call    draw_banner
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw a banner.
# In:       a0 = the banner
# Out:      nothing
# Clobbers: all a and t registers
draw_banner:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    li      a0, BANNER_PLACE            # all edge, and then the inside is rubbed out
    li      a1, COLUMNS
    li      a2, BANNER_ROWS
    lw      a3, BANNER_COLORS(s0)
    addi    a3, a3, BANNER_EDGE
    call    screen_fill
    li      a0, BANNER_PLACE + ROW_BYTES
    li      a1, COLUMNS
    li      a2, BANNER_ROWS - 2
    li      a3, BLANK + LABEL_COLORS
    call    screen_fill

    li      a0, HEADING_PLACE
    lw      a1, BANNER_HEADING(s0)
    lw      a2, BANNER_COLORS(s0)
    addi    a2, a2, TILE
    call    large_center
    li      a0, FIRST_LINE_PLACE
    lw      a1, BANNER_FIRST(s0)
    li      a2, VALUE_COLORS
    call    screen_center
    li      a0, SECOND_LINE_PLACE
    lw      a1, BANNER_SECOND(s0)
    li      a2, LABEL_COLORS
    call    screen_center
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
