# The screen is memory: store a cell, and it shows. This draws every ink on every paper.
#
#     vmrun colors.s

.include "machine.inc"

.equ COLUMNS,       40                  # the screen's width at reset
.equ COLOR_COUNT,   16
.equ TOP,           4
.equ LEFT,          12

.text
.globl _start
_start:
    li      s0, SCREEN + (TOP * COLUMNS + LEFT) * CELL_BYTES    # s0 = the cell to draw
    li      s1, 0                       # s1 = the paper
    li      s3, COLOR_COUNT
next_row:
    li      s2, 0                       # s2 = the ink
next_cell:
    li      t0, CELL_PAPER
    mul     t0, t0, s1
    li      t1, CELL_INK
    mul     t1, t1, s2
    add     t0, t0, t1
    addi    t0, t0, 'A'
    sh      t0, 0(s0)                   # the character and its colours, in one store

    addi    s0, s0, CELL_BYTES
    addi    s2, s2, 1
    blt     s2, s3, next_cell
    addi    s0, s0, (COLUMNS - COLOR_COUNT) * CELL_BYTES
    addi    s1, s1, 1
    blt     s1, s3, next_row

    li      a7, ECALL_EXIT
    ecall
