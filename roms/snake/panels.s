# Messages over the field while play has stopped: a level won, and the end.
#
# A panel stands above or below the snake, wherever there is more room. It has two lines of
# text, and over them a cry in large letters if that fits too.

.equ TOP_ROW,           2               # the rows inside the border
.equ BOTTOM_ROW,        ROWS - 2
.equ HEADING_ROWS,      1 + LARGE_HEIGHT            # a gap and the letters
.equ TEXT_ROWS,         4                           # a gap and a line, twice
.equ PANEL_ROWS,        HEADING_ROWS + TEXT_ROWS

# A bit each for the row of a crash and the row above it. Sparks below fall into a panel's top gap.
.equ CRASH_ROWS,        0b11

.section .rodata
clear_heading:  .asciz "YUMMY"
lost_heading:   .asciz "OUCH"
won_heading:    .asciz "BRAVO"
again_text:     .asciz "SPACE: PLAY AGAIN    Q: QUIT"

.data
clear_text:     .ascii "LEVEL CLEAR! TIME BONUS "
clear_bonus:    .space FORMAT_BYTES
won_text:       .ascii "YOU WIN! TIME BONUS "
won_bonus:      .space FORMAT_BYTES

.text

# Show the bonus and the name of the next level.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_level_won:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, clear_bonus
    lw      a1, bonus
    li      a2, 1
    call    format_decimal
    la      a0, clear_heading
    li      a1, COLOR_LIGHT_GREEN * CELL_INK
    la      a2, clear_text
    lw      a3, level_record
    addi    a3, a3, LEVEL_BYTES
    lw      a3, LEVEL_NOTICE(a3)
    call    draw_panel
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Say that the game is won, and show the last bonus.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_won:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, won_bonus
    lw      a1, bonus
    li      a2, 1
    call    format_decimal
    la      a0, won_heading
    li      a1, COLOR_YELLOW * CELL_INK
    la      a2, won_text
    la      a3, again_text
    call    draw_panel
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Say how the snake died, and mark what it ran into.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_lost:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, lost_heading
    li      a1, COLOR_LIGHT_RED * CELL_INK
    lw      a2, crash_text
    la      a3, again_text
    call    draw_panel
    call    draw_crash
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw a panel that leaves the snake in sight.
# In:       a0 = the heading, a1 = its colours, a2 = the first line, a3 = the second line
# Out:      nothing
# Clobbers: all a and t registers
draw_panel:
    addi    sp, sp, -32
    sw      ra, 28(sp)
    sw      s0, 24(sp)
    sw      s1, 20(sp)
    sw      s2, 16(sp)
    sw      s3, 12(sp)
    sw      s4, 8(sp)
    sw      s5, 4(sp)
    mv      s0, a0
    mv      s1, a1
    mv      s2, a2
    mv      s3, a3
    call    place_panel
    mv      s5, a1                      # s5 = its height
    li      a1, COLUMNS / 2
    call    screen_at
    mv      s4, a0                      # s4 = the middle of the row that we have come to

    addi    a0, s4, -(COLUMNS / 2 - 1) * CELL_BYTES
    li      a1, COLUMNS - 2
    mv      a2, s5
    li      a3, FREE + FREE_COLORS
    call    screen_fill
    li      t0, PANEL_ROWS
    blt     s5, t0, panel_text
    addi    a0, s4, ROW_BYTES
    mv      a1, s0
    addi    a2, s1, TILE
    call    large_center
    addi    s4, s4, HEADING_ROWS * ROW_BYTES
panel_text:
    addi    a0, s4, ROW_BYTES
    mv      a1, s2
    li      a2, VALUE_COLORS
    call    screen_center
    addi    a0, s4, (TEXT_ROWS - 1) * ROW_BYTES
    mv      a1, s3
    li      a2, LABEL_COLORS
    call    screen_center
    call    draw_snake                  # a snake split by a warp can be on both sides
    lw      s5, 4(sp)
    lw      s4, 8(sp)
    lw      s3, 12(sp)
    lw      s2, 16(sp)
    lw      s1, 20(sp)
    lw      s0, 24(sp)
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret

# Choose the rows for a panel: the middle of the longest run of rows with no snake or crash.
# In:       nothing
# Out:      a0 = its top row, a1 = its height
# Clobbers: t0-t4
place_panel:
    li      t4, 1 << (BOTTOM_ROW + 1)   # t4 = a bit for each row that is taken
    li      t3, COLUMNS
    lw      t0, crash_position
    beqz    t0, mark_snake
    divu    t0, t0, t3
    addi    t0, t0, -1
    li      t1, CRASH_ROWS
    sll     t1, t1, t0
    or      t4, t4, t1
mark_snake:
    la      t0, segments
    lw      t1, snake_length
mark_row:
    lw      t2, 0(t0)
    divu    t2, t2, t3
    li      a0, 1
    sll     a0, a0, t2
    or      t4, t4, a0
    addi    t0, t0, 4
    addi    t1, t1, -1
    bnez    t1, mark_row

    li      t0, TOP_ROW                 # t0 = the row to look at
    mv      t1, t0                      # t1 = where the present run began
    li      t3, 0                       # t3 = the length of the longest run, and a0 = its top
measure_run:
    srl     t2, t4, t0
    andi    t2, t2, 1
    beqz    t2, next_row
    sub     t2, t0, t1
    ble     t2, t3, run_ended
    mv      t3, t2
    mv      a0, t1
run_ended:
    addi    t1, t0, 1
next_row:
    addi    t0, t0, 1
    srl     t2, t4, t0
    bnez    t2, measure_run

    li      a1, PANEL_ROWS
    bge     t3, a1, center_panel
    li      a1, TEXT_ROWS
center_panel:
    sub     t3, t3, a1
    blez    t3, panel_placed
    addi    a1, a1, 1                   # a gap below the text too, since there is room
    srai    t3, t3, 1
    add     a0, a0, t3
panel_placed:
    ret

# Draw every segment of the snake.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0, t1
draw_snake:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    la      s0, segments
    lw      s1, snake_length
draw_segment:
    lw      a0, 0(s0)
    call    draw_cell
    addi    s0, s0, 4
    addi    s1, s1, -1
    bnez    s1, draw_segment
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
