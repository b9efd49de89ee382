# The frame round the field, and the panel beside it.

.equ PANEL_COLUMN,      RIGHT_COLUMN + 3
.equ PANEL_PLACE,       SCREEN + PANEL_COLUMN * CELL_BYTES
.equ FIGURE_COLUMN,     PANEL_COLUMN + 6        # after a label
.equ FIGURE_PLACE,      SCREEN + FIGURE_COLUMN * CELL_BYTES
.equ NAME_ROW,          1
.equ MODE_ROW,          3
.equ TO_GO_ROW,         5
.equ LIVES_ROW,         7
.equ LEVEL_ROW,         9
.equ SCORE_ROW,         11
.equ BEST_ROW,          13
.equ NOTICE_ROW,        15
.equ HIT_ROW,           31
.equ KEYS_ROW,          34
.equ SCORE_DIGITS,      5
.equ TO_GO_DIGITS,      2

.equ FRAME_SIDE,        179             # │
.equ RIGHT_SIDE_OFFSET, (RIGHT_COLUMN + 1) * CELL_BYTES

.section .rodata
.balign 4
surround_captions:
    caption TOP_ROW - 1,    0,                FRAME_COLORS,  "┌─────────────────────────┐"
    caption BOTTOM_ROW + 1, 0,                HOME_COLORS,   "└─────────────────────────┘"
    caption NAME_ROW,       PANEL_COLUMN,     NAME_COLORS,   "CENTIPEDE"
    caption TO_GO_ROW,      PANEL_COLUMN,     LABEL_COLORS,  "TO GO"
    caption LIVES_ROW,      PANEL_COLUMN,     LABEL_COLORS,  "LIVES"
    caption KEYS_ROW,       PANEL_COLUMN,     ACCENT_COLORS, "ARROWS"
    caption KEYS_ROW,       PANEL_COLUMN + 7, LABEL_COLORS,  "MOVE"
    caption KEYS_ROW + 2,   PANEL_COLUMN,     ACCENT_COLORS, "SPACE"
    caption KEYS_ROW + 2,   PANEL_COLUMN + 6, LABEL_COLORS,  "FIRE"
    caption KEYS_ROW + 4,   PANEL_COLUMN,     ACCENT_COLORS, "P"
    caption KEYS_ROW + 4,   PANEL_COLUMN + 2, LABEL_COLORS,  "PAUSE"
    caption KEYS_ROW + 6,   PANEL_COLUMN,     ACCENT_COLORS, "Q"
    caption KEYS_ROW + 6,   PANEL_COLUMN + 2, LABEL_COLORS,  "QUIT"
    caption_end
arcade_captions:
    caption MODE_ROW,       PANEL_COLUMN,     MODE_COLORS,   "ARCADE"
    caption LEVEL_ROW,      PANEL_COLUMN,     LABEL_COLORS,  "LEVEL"
    caption SCORE_ROW,      PANEL_COLUMN,     LABEL_COLORS,  "SCORE"
    caption BEST_ROW,       PANEL_COLUMN,     LABEL_COLORS,  "BEST"
    caption HIT_ROW,        PANEL_COLUMN,     LABEL_COLORS,  "HIT"
    caption_end
classic_captions:
    caption MODE_ROW,       PANEL_COLUMN,     MODE_COLORS,   "CLASSIC"
    caption_end

paused_notice:  .asciz "  PAUSED   "
ready_notice:   .asciz " GET READY "
lost_notice:    .asciz "   LOSER   "
won_notice:     .asciz "  WINNER   "
no_notice:      .asciz "           "

.text

# Clear the screen, and draw what never changes in a game: the frame and the labels.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t2
draw_surround:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, BLANK + LABEL_COLORS
    call    screen_clear
    li      a0, SCREEN + TOP_ROW * ROW_BYTES
    li      a1, FIELD_HEIGHT
    li      a2, FRAME_SIDE + FRAME_COLORS
    call    draw_sides
    la      a0, surround_captions
    call    caption_draw

    la      a0, classic_captions
    lw      t0, arcade_played
    beqz    t0, mode_labelled
    li      a0, SCREEN + PLAYER_ROWS_START * CELL_BYTES
    li      a1, PLAYER_ROWS
    li      a2, FRAME_SIDE + HOME_COLORS
    call    draw_sides
    la      a0, arcade_captions
mode_labelled:
    call    caption_draw
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw both sides of the frame, for some rows.
# In:       a0 = the place of the first row, a1 = how many rows, a2 = the cell
# Out:      nothing
# Clobbers: a0, a1
draw_sides:
    sh      a2, 0(a0)
    sh      a2, RIGHT_SIDE_OFFSET(a0)
    addi    a0, a0, ROW_BYTES
    addi    a1, a1, -1
    bnez    a1, draw_sides
    ret

# Draw the notice, the segments left and the lives, and in arcade mode the level and the scores.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_status:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    draw_notice
    li      a0, FIGURE_PLACE + TO_GO_ROW * ROW_BYTES
    lw      a1, segments_left
    li      a2, VALUE_COLORS
    li      a3, TO_GO_DIGITS
    call    screen_number
    li      a0, FIGURE_PLACE + LIVES_ROW * ROW_BYTES
    lw      a1, lives
    li      a2, 1
    li      a3, HEART + HEART_COLORS
    call    screen_fill

    lw      t0, arcade_played
    beqz    t0, status_drawn
    li      a0, FIGURE_PLACE + LEVEL_ROW * ROW_BYTES
    lw      a1, level
    li      a2, VALUE_COLORS
    li      a3, 1
    call    screen_number
    li      a0, FIGURE_PLACE + SCORE_ROW * ROW_BYTES
    lw      a1, score
    li      a2, ACCENT_COLORS
    li      a3, SCORE_DIGITS
    call    screen_number
    li      a0, FIGURE_PLACE + BEST_ROW * ROW_BYTES
    lw      a1, game_best
    li      a2, VALUE_COLORS
    li      a3, SCORE_DIGITS
    call    screen_number

    li      a0, FIGURE_PLACE + HIT_ROW * ROW_BYTES
    li      a1, SCORE_DIGITS
    li      a2, 1
    li      a3, BLANK + LABEL_COLORS
    call    screen_fill
    lw      t0, hit_points
    beqz    t0, status_drawn
    li      a0, FIGURE_PLACE + HIT_ROW * ROW_BYTES
    lw      a1, newest_points           # its text is there even if the field had no room for it
    lw      a1, MARK_TEXT(a1)
    li      a2, VALUE_COLORS
    call    screen_text
status_drawn:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Say in plain letters, beside the field, why the creatures stand still; or rub that out.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0, t1
draw_notice:
    li      a0, PANEL_PLACE + NOTICE_ROW * ROW_BYTES
    li      a2, NOTICE_COLORS
    la      a1, paused_notice
    lw      t0, game_paused
    bnez    t0, notice_chosen
    la      a1, ready_notice
    lw      t0, ready_ticks
    bnez    t0, notice_chosen
    lw      t0, state
    la      a1, lost_notice
    li      t1, STATE_LOST
    beq     t0, t1, notice_chosen
    la      a1, won_notice
    li      t1, STATE_WON
    beq     t0, t1, notice_chosen
    la      a1, no_notice
    li      a2, LABEL_COLORS
notice_chosen:
    tail    screen_text
