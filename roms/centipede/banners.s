# Banners, for when a life, a level or the game is over: a heading in large letters, a line that
# says what happened, and one that says what comes next. A banner leaves the figures in view, and
# the burst of the last hit or of the fatal touch.

.equ BANNER_ROW,        16
.equ BANNER_ROWS,       LARGE_HEIGHT + 8
.equ BANNER_START,      BANNER_ROW * COLUMNS            # a position
.equ BANNER_CELLS,      BANNER_ROWS * COLUMNS
.equ BANNER_EDGE,       205             # ═

# From a banner's first place to the middle of each text.
.equ HEADING_OFFSET,    MIDDLE - SCREEN + 2 * ROW_BYTES
.equ FIRST_OFFSET,      HEADING_OFFSET + (LARGE_HEIGHT + 1) * ROW_BYTES
.equ SECOND_OFFSET,     FIRST_OFFSET + 2 * ROW_BYTES

.equ BANNER_COLORS,     0               # a banner
.equ BANNER_HEADING,    4               # a string

.macro banner color, heading
    .word COLOR_\color * CELL_INK
    .asciz "\heading"
    .balign 4
.endm

.section .rodata
.balign 4
hurt_banner:    banner LIGHT_RED,   "OUCH"
clear_banner:   banner LIGHT_GREEN, "CLEAR"
lost_banner:    banner LIGHT_RED,   "LOSER"
won_banner:     banner YELLOW,      "WINNER"

centipede_words:    .asciz "CAUGHT BY A CENTIPEDE"
spider_words:       .asciz "CAUGHT BY THE SPIDER"
flea_words:         .asciz "CAUGHT BY THE FLEA"
scorpion_words:     .asciz "CAUGHT BY THE SCORPION"
all_shot_text:      .asciz "YOU SHOT EVERY SEGMENT"
next_life_text:     .asciz "ON TO YOUR NEXT LIFE"
next_level_text:    .asciz "ON TO THE NEXT LEVEL"
next_arcade_text:   .asciz "SPACE: PLAY ARCADE    A: CHANGE MODE"
next_classic_text:  .asciz "SPACE: PLAY CLASSIC   A: CHANGE MODE"

.data
bonus_text:         .ascii "MUSHROOM BONUS "
bonus_digits:       .space FORMAT_BYTES

.text

# Draw the banner that the state calls for. There is none during play, or in a pause.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_message:
    lw      t0, game_paused
    bnez    t0, no_message
    lw      t2, state
    li      t0, STATE_PLAYING
    beq     t2, t0, no_message
    lw      t0, life_lost
    beqz    t0, draw_good_news
    la      a0, hurt_banner
    lw      a1, killer
    la      a2, next_life_text
    li      t0, STATE_LOST
    bne     t2, t0, draw_banner
    la      a0, lost_banner
    j       draw_last_banner
no_message:
    ret

# Draw the banner for a level or a game that is won, in arcade mode with the bonus.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_good_news:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, bonus_digits
    lw      a1, bonus
    li      a2, 1
    call    format_decimal
    lw      ra, 12(sp)
    addi    sp, sp, 16
    la      a0, clear_banner
    la      a1, bonus_text
    la      a2, next_level_text
    lw      t0, state
    li      t1, STATE_WON
    bne     t0, t1, draw_banner
    la      a0, won_banner
    lw      t0, arcade_played
    bnez    t0, draw_last_banner
    la      a1, all_shot_text
    j       draw_last_banner

# Draw a banner whose second line gives the keys, and the mode of the next game.
# In:       a0 = the banner, a1 = its first line
# Out:      nothing
# Clobbers: all a and t registers
draw_last_banner:
    la      a2, next_arcade_text
    lw      t0, arcade
    bnez    t0, draw_banner
    la      a2, next_classic_text
    j       draw_banner

# Draw a banner across the middle of the screen, or just below that if the burst is there.
# In:       a0 = the banner, a1, a2 = its two lines
# Out:      nothing
# Clobbers: all a and t registers
draw_banner:
    addi    sp, sp, -32
    sw      ra, 28(sp)
    sw      s0, 24(sp)
    sw      s1, 20(sp)
    sw      s2, 16(sp)
    sw      s3, 12(sp)
    mv      s0, a0                      # s0 = the banner
    mv      s1, a1                      # s1, s2 = its lines
    mv      s2, a2
    li      s3, SCREEN + BANNER_START * CELL_BYTES      # s3 = its first place
    lw      t0, burst + MARK_POSITION
    addi    t0, t0, -BANNER_START
    li      t1, BANNER_CELLS
    bgeu    t0, t1, banner_placed       # unsigned: above the banner, or below it
    addi    s3, s3, BANNER_CELLS * CELL_BYTES
banner_placed:
    mv      a0, s3                      # all edge, and then the inside is rubbed out
    li      a1, COLUMNS
    li      a2, BANNER_ROWS
    lw      a3, BANNER_COLORS(s0)
    addi    a3, a3, BANNER_EDGE
    call    screen_fill
    addi    a0, s3, ROW_BYTES
    li      a1, COLUMNS
    li      a2, BANNER_ROWS - 2
    li      a3, BLANK + LABEL_COLORS
    call    screen_fill

    addi    a0, s3, HEADING_OFFSET
    addi    a1, s0, BANNER_HEADING
    lw      a2, BANNER_COLORS(s0)
    addi    a2, a2, TILE
    call    large_center
    addi    a0, s3, FIRST_OFFSET
    mv      a1, s1
    li      a2, VALUE_COLORS
    call    screen_center
    lw      t0, life_lost
    beqz    t0, first_line_drawn
    lw      t0, killer_cell             # in the field, the player hides it
    sh      t0, CELL_BYTES(a0)          # one space after the words
first_line_drawn:
    addi    a0, s3, SECOND_OFFSET
    mv      a1, s2
    li      a2, LABEL_COLORS
    call    screen_center
    lw      s3, 12(sp)
    lw      s2, 16(sp)
    lw      s1, 20(sp)
    lw      s0, 24(sp)
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret
