# Lab 3: four routines that draw on the screen.

.include "machine.inc"

.equ SKY,       '░' + COLOR_LIGHT_BLUE * CELL_INK + COLOR_BLUE * CELL_PAPER
.equ SHADOW,    ' ' + COLOR_BLACK * CELL_PAPER
.equ PANEL,     COLOR_WHITE * CELL_INK + COLOR_RED * CELL_PAPER
.equ MESSAGE,   COLOR_YELLOW * CELL_INK + COLOR_RED * CELL_PAPER
.equ STAR,      '*' + COLOR_YELLOW * CELL_INK + COLOR_BLUE * CELL_PAPER

.data
greeting:   .asciz "The screen is memory"

.text
# Store one cell, unless the place is off the screen.
# In:       a0 = row, a1 = column, a2 = cell
put_cell:
    li      t0, SCREEN_ROWS
    lw      t0, 0(t0)
    li      t1, SCREEN_COLUMNS
    lw      t1, 0(t1)
    bgeu    a0, t0, put_cell_done       # unsigned, a negative number is a huge one
    bgeu    a1, t1, put_cell_done
    mul     t0, a0, t1
    add     t0, t0, a1
    slli    t0, t0, 1
    li      t1, SCREEN
    add     t0, t0, t1
    sh      a2, 0(t0)
put_cell_done:
    ret

# Write a string from left to right.
# In:       a0 = row, a1 = column, a2 = the string's address, a3 = colours
put_text:
    addi    sp, sp, -32
    sw      ra, 28(sp)
    sw      s0, 0(sp)
    sw      s1, 4(sp)
    sw      s2, 8(sp)
    sw      s3, 12(sp)
    mv      s0, a0
    mv      s1, a1
    mv      s2, a2
    mv      s3, a3
put_text_next:
    lbu     a2, 0(s2)
    beqz    a2, put_text_done
    add     a2, a2, s3
    mv      a0, s0
    mv      a1, s1
    call    put_cell
    addi    s1, s1, 1
    addi    s2, s2, 1
    j       put_text_next
put_text_done:
    lw      s3, 12(sp)
    lw      s2, 8(sp)
    lw      s1, 4(sp)
    lw      s0, 0(sp)
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret

# Fill a rectangle with one cell.
# In:       a0 = top row, a1 = left column, a2 = height, a3 = width, a4 = cell
fill_box:
    addi    sp, sp, -32
    sw      ra, 28(sp)
    sw      s0, 0(sp)
    sw      s1, 4(sp)
    sw      s2, 8(sp)
    sw      s3, 12(sp)
    sw      s4, 16(sp)
    sw      s5, 20(sp)
    mv      s0, a0                      # s0 = the row
    mv      s1, a1                      # s1 = the left column
    add     s2, a0, a2                  # s2 = the row below the box
    add     s3, a1, a3                  # s3 = the column to its right
    mv      s4, a4
fill_box_row:
    bge     s0, s2, fill_box_done
    mv      s5, s1                      # s5 = the column
fill_box_cell:
    bge     s5, s3, fill_box_row_done
    mv      a0, s0
    mv      a1, s5
    mv      a2, s4
    call    put_cell
    addi    s5, s5, 1
    j       fill_box_cell
fill_box_row_done:
    addi    s0, s0, 1
    j       fill_box_row
fill_box_done:
    lw      s5, 20(sp)
    lw      s4, 16(sp)
    lw      s3, 12(sp)
    lw      s2, 8(sp)
    lw      s1, 4(sp)
    lw      s0, 0(sp)
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret

# Draw a panel: a rectangle of spaces whose outermost cells are `#`.
# In:       a0 = top row, a1 = left column, a2 = height, a3 = width (both 2 or more), a4 = colours
draw_panel:
    addi    sp, sp, -32
    sw      ra, 28(sp)
    sw      a0, 0(sp)
    sw      a1, 4(sp)
    sw      a2, 8(sp)
    sw      a3, 12(sp)
    sw      a4, 16(sp)
    addi    a4, a4, '#'
    call    fill_box
    lw      a0, 0(sp)
    lw      a1, 4(sp)
    lw      a2, 8(sp)
    lw      a3, 12(sp)
    lw      a4, 16(sp)
    addi    a0, a0, 1
    addi    a1, a1, 1
    addi    a2, a2, -2
    addi    a3, a3, -2
    addi    a4, a4, ' '
    call    fill_box
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret

# The rest is given. It draws the handout's picture; change it to try your routines.
_start:
    li      a0, 0
    li      a1, 0
    li      a2, 25
    li      a3, 40
    li      a4, SKY
    call    fill_box

    li      a0, 10
    li      a1, 8
    li      a2, 7
    li      a3, 26
    li      a4, SHADOW
    call    fill_box

    li      a0, 9
    li      a1, 7
    li      a2, 7
    li      a3, 26
    li      a4, PANEL
    call    draw_panel

    li      a0, 12
    li      a1, 10
    la      a2, greeting
    li      a3, MESSAGE
    call    put_text

    li      a0, 3
    li      a1, 33
    li      a2, STAR
    call    put_cell

    li      a7, ECALL_EXIT
    ecall
