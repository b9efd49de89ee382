# Lab 3: four routines that draw on the screen. handout.md sets the task.
#
#     vmrun paint.s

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
    # TODO
    ret

# Write a string from left to right.
# In:       a0 = row, a1 = column, a2 = the string's address, a3 = colours
put_text:
    # TODO
    ret

# Fill a rectangle with one cell.
# In:       a0 = top row, a1 = left column, a2 = height, a3 = width, a4 = cell
fill_box:
    # TODO
    ret

# Draw a panel: a rectangle of spaces whose outermost cells are `#`.
# In:       a0 = top row, a1 = left column, a2 = height, a3 = width (both 2 or more), a4 = colours
draw_panel:
    # TODO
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
