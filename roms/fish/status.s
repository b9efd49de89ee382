# The status row: the score and the stage, and a message or else advice on what to eat and flee.

.equ SCORE_DIGITS,  5
.equ SCORE_PLACE,   SCREEN + (COLUMNS - 1 - SCORE_DIGITS) * CELL_BYTES
.equ STAGE_PLACE,   SCREEN + 54 * CELL_BYTES
.equ MENU_PLACE,    SCREEN + 1 * CELL_BYTES
.equ MENU_GAP,      2 * CELL_BYTES
.equ LIFE_CELL,     '♥' + PLAYER_INK

.equ MENU_NAME,     0                   # an entry of menu, for each size
.equ MENU_INK,      4
.equ MENU_BYTES,    8

.section .rodata
.balign 4
menu:
    .word small_name,  SMALL_INK
    .word medium_name, MEDIUM_INK
    .word large_name,  LARGE_INK
state_texts:                            # indexed by state
    .word title_text, 0, paused_text, lost_text, won_text
score_label:
    caption 0, 68, LABEL_INK, "SCORE"
    caption_end

small_name:     .asciz " SMALL"
medium_name:    .asciz " MEDIUM"
large_name:     .asciz " LARGE"
eat_label:      .asciz "EAT "
flee_label:     .asciz "FLEE "
growth_label:   .asciz "GROW AT "
stage_label:    .asciz " STAGE "
paused_text:    .asciz "PAUSED    P: GO ON    Q: QUIT"
caught_text:    .asciz "CAUGHT!"
cleared_text:   .asciz "ALL EATEN!"
lost_text:      .asciz "You Lose"
won_text:       .asciz "You Win"

.text

# Draw row 0 for the present state.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_status:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, SCREEN
    li      a1, COLUMNS
    li      a2, 1
    li      a3, ' ' + LABEL_INK
    call    screen_fill
    la      a0, score_label
    call    caption_draw
    li      a0, SCORE_PLACE
    lw      a1, score
    li      a2, VALUE_INK
    li      a3, SCORE_DIGITS
    call    screen_number

    call    find_message
    beqz    a0, give_advice
    mv      a1, a0
    li      a0, MENU_PLACE
    li      a2, VALUE_INK
    call    screen_text
    j       left_side_drawn
give_advice:
    call    draw_menu
    call    draw_growth
left_side_drawn:
    call    draw_stage
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Find what there is to say about the present state.
# In:       nothing
# Out:      a0 = the text, or 0
# Clobbers: t0, t1
find_message:
    lw      t0, state
    slli    t1, t0, 2
    la      a0, state_texts
    add     a0, a0, t1
    lw      a0, 0(a0)
    li      t1, STATE_PAUSED
    bne     t0, t1, message_found
    lw      t0, game_paused
    bnez    t0, message_found
    lw      t0, rest
    lw      a0, REST_TEXT(t0)
message_found:
    ret

# For each size of which some are left, say how many, and whether to eat or flee them.
# In:       nothing
# Out:      a0 = the place after it
# Clobbers: a1-a3, t0-t3
draw_menu:
    addi    sp, sp, -32
    sw      ra, 28(sp)
    sw      s0, 24(sp)
    sw      s1, 20(sp)
    sw      s2, 16(sp)
    sw      s3, 12(sp)
    li      s0, SMALL                   # s0 = the size
    la      s1, menu                    # s1 = its entry
    la      s2, enemies_left            # s2 = the address of its count
    li      s3, MENU_PLACE              # s3 = the place
next_entry:
    lw      t0, 0(s2)
    beqz    t0, entry_done
    la      a1, eat_label
    li      a2, VALUE_INK
    lw      t0, player + FISH_SIZE
    ble     s0, t0, advice_chosen
    la      a1, flee_label
    li      a2, LABEL_INK
advice_chosen:
    mv      a0, s3
    call    screen_text
    lw      a1, 0(s2)
    lw      a2, MENU_INK(s1)
    li      a3, 1
    call    screen_number
    lw      a1, MENU_NAME(s1)
    lw      a2, MENU_INK(s1)
    call    screen_text
    addi    s3, a0, MENU_GAP
entry_done:
    addi    s0, s0, 1
    addi    s1, s1, MENU_BYTES
    addi    s2, s2, 4
    li      t0, SIZES
    bne     s0, t0, next_entry
    mv      a0, s3
    lw      s3, 12(sp)
    lw      s2, 16(sp)
    lw      s1, 20(sp)
    lw      s0, 24(sp)
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret

# Show the score at which the player grows next, unless it is fully grown.
# In:       a0 = the place
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_growth:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    lw      t0, player + FISH_SIZE
    li      t1, LARGE
    beq     t0, t1, growth_drawn
    lw      s0, threshold_1             # s0 = the score to exceed
    beqz    t0, threshold_chosen        # SMALL
    lw      s0, threshold_2
threshold_chosen:
    lw      t0, earlier_score
    add     s0, s0, t0
    la      a1, growth_label
    li      a2, LABEL_INK
    call    screen_text
    addi    a1, s0, 1
    li      a2, VALUE_INK
    li      a3, 1
    call    screen_number
growth_drawn:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# In an arcade game, show the stage and a heart for each life.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_stage:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t0, stage                   # not `arcade`, which may change while an end is shown
    la      t1, stages
    beq     t0, t1, stage_drawn
    li      a0, STAGE_PLACE
    la      a1, stage_label
    li      a2, LABEL_INK
    call    screen_text
    lw      a1, level
    li      a2, VALUE_INK
    li      a3, 1
    call    screen_number
    addi    a0, a0, CELL_BYTES
    lw      a1, lives
    li      a2, 1
    li      a3, LIFE_CELL
    call    screen_fill
stage_drawn:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
