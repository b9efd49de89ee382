# The status row, which has all that the game says during play.
#
#   LEVEL 1 SCORE 00060 +50 BEST 00060 SHORT
#                       the points     the badge

.equ SCORE_DIGITS,      5

.equ LEVEL_PLACE,       SCREEN
.equ SCORE_PLACE,       SCREEN + 8 * CELL_BYTES
.equ POINTS_COLUMN,     20
.equ POINTS_PLACE,      SCREEN + POINTS_COLUMN * CELL_BYTES
.equ BEST_PLACE,        SCREEN + 24 * CELL_BYTES
.equ BADGE_PLACE,       SCREEN + 35 * CELL_BYTES

.section .rodata
level_label:    .asciz "LEVEL "
score_label:    .asciz "SCORE "
points_label:   .asciz "+"
best_label:     .asciz "BEST "
ready_label:    .asciz "READY"
paused_label:   .asciz "PAUSED:PRESS P" # as wide as the points and the best score, which it covers

.text

# Draw row 0: the level, the scores, the last points, and the badge.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_status:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, POINTS_PLACE
    li      a1, COLUMNS - POINTS_COLUMN
    li      a2, 1
    li      a3, FREE + FREE_COLORS
    call    screen_fill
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
    call    draw_badge

    lw      t0, gulp_clock
    beqz    t0, points_drawn
    li      a0, POINTS_PLACE
    la      a1, points_label
    li      a2, POINTS_COLORS
    call    screen_text
    lw      a1, gulp_points
    li      a2, POINTS_COLORS
    li      a3, 1
    call    screen_number
points_drawn:
    lw      t0, game_paused
    beqz    t0, status_drawn
    li      a0, POINTS_PLACE
    la      a1, paused_label
    li      a2, NOTICE_COLORS
    call    screen_text
status_drawn:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw the first of these that there is: READY, a letter just eaten, the lasting effect.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0, t1
draw_badge:
    li      a0, BADGE_PLACE
    li      a2, NOTICE_COLORS
    la      a1, ready_label
    lw      t0, state
    li      t1, STATE_PLAYING
    bne     t0, t1, name_letter
    lw      t0, ready_ticks
    bnez    t0, badge_chosen
name_letter:
    li      a2, LETTER_COLORS
    lw      a1, gulp_name
    lw      t0, gulp_clock
    beqz    t0, name_effect
    bnez    a1, badge_chosen
name_effect:
    lw      t0, effect
    la      a1, fast_name
    li      t1, EFFECT_FAST
    beq     t0, t1, badge_chosen
    la      a1, slow_name
    li      t1, EFFECT_SLOW
    beq     t0, t1, badge_chosen
    ret
badge_chosen:
    tail    screen_text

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
