# Painting and rubbing out one picture, across the edges of the sea if need be.

.section .rodata
# These two tables do the wrapping for the cost of a load. Each is indexed by a column or a row of
# the sea, which may be up to REACH beyond an edge, and gives its distance from SEA in bytes.
.macro wrap_table name, count, bytes
    .set index, -REACH
    .rept \count + 2 * REACH
        .if index == 0
\name:
        .endif
        .half (index + \count) % \count * \bytes
        .set index, index + 1
    .endr
.endm

.balign 2
    wrap_table column_offsets, COLUMNS, CELL_BYTES
    wrap_table row_offsets, SEA_ROWS, ROW_BYTES

# Turn a picture, a column and a row in a0-a2 into what dot_offset needs: a0 = the first dot,
# a1, a2 = the centre's entries in the two tables, t2 = the end of the dots.
.macro begin_dots
    lw      t2, PICTURE_END(a0)
    addi    a0, a0, PICTURE_DOTS
    slli    a1, a1, 1
    la      t0, column_offsets
    add     a1, a1, t0
    slli    a2, a2, 1
    la      t0, row_offsets
    add     a2, a2, t0
.endm

# Put in t0 the distance from SEA of the dot at a0. Clobbers t1.
.macro dot_offset
    lb      t0, DOT_COLUMN(a0)
    lb      t1, DOT_ROW(a0)
    slli    t0, t0, 1
    slli    t1, t1, 1
    add     t0, t0, a1
    add     t1, t1, a2
    lhu     t0, 0(t0)
    lhu     t1, 0(t1)
    add     t0, t0, t1
.endm

.text

# Paint a picture.
# In:       a0 = the picture, a1, a2 = the column and the row of its centre in the sea
# Out:      nothing
# Clobbers: a0-a2, t0-t3
paint_picture:
    begin_dots
    li      t3, SEA
paint_dot:
    dot_offset
    lhu     t1, DOT_CELL(a0)
    add     t0, t0, t3
    sh      t1, 0(t0)
    addi    a0, a0, DOT_BYTES
    bltu    a0, t2, paint_dot
    ret

# Put the backdrop back where a picture was.
# In:       a0 = the picture, a1, a2 = the column and the row of its centre in the sea
# Out:      nothing
# Clobbers: a0-a2, t0-t4
erase_picture:
    begin_dots
    li      t3, SEA
    la      t4, backdrop
erase_dot:
    dot_offset
    add     t1, t0, t4
    lhu     t1, 0(t1)
    add     t0, t0, t3
    sh      t1, 0(t0)
    addi    a0, a0, DOT_BYTES
    bltu    a0, t2, erase_dot
    ret

# Tell whether the screen shows only the backdrop where a picture would be.
# In:       a0 = the picture, a1, a2 = the column and the row of its centre in the sea
# Out:      a0 = 1 if so, else 0
# Clobbers: a1, a2, t0-t4
is_open_water:
    begin_dots
    li      t3, SEA
    la      t4, backdrop
compare_dot:
    dot_offset
    add     t1, t0, t4
    lhu     t1, 0(t1)
    add     t0, t0, t3
    lhu     t0, 0(t0)
    bne     t0, t1, water_taken
    addi    a0, a0, DOT_BYTES
    bltu    a0, t2, compare_dot
    li      a0, 1
    ret
water_taken:
    li      a0, 0
    ret
