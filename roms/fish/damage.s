# Damage: which fish must be painted again.
#
# The sea has 3,920 cells, and on most ticks only two or three fish reach a new one. Those are
# rubbed out and painted afresh, and so is any fish that may lie under or over them. To find these
# quickly, the columns are grouped into bands, and so are the rows, with a bit for each band. Two
# fish can overlap only if they share a band of each kind.

.equ COLUMN_BAND_BITS,  3               # a band is an entry of column_offsets or row_offsets,
.equ ROW_BAND_BITS,     8               # shifted right until it is below 32

.data
.balign 4
damaged_columns:    .word 0             # the bands that this drawing has touched so far
damaged_rows:       .word 0

# Put in t0 the bands from t2 / 2 cells before a centre to as many after it. Clobbers t1, t4.
.macro find_bands centre, table, bits
    la      t0, \table
    slli    t1, \centre, 1
    add     t0, t0, t1
    sub     t1, t0, t2
    add     t0, t0, t2
    lhu     t1, 0(t1)
    lhu     t0, 0(t0)
    srli    t1, t1, \bits               # t1 = the first band
    srli    t0, t0, \bits               # t0 = the last
    li      t4, 1
    sll     t1, t4, t1
    sll     t0, t4, t0
    sltu    t4, t0, t1                  # across an edge, the run of bits wraps round too
    slli    t0, t0, 1
    sub     t0, t0, t1
    sub     t0, t0, t4
.endm

# Add the bands of a fish to the damage. Clobbers t0, t1.
.macro add_damage fish
    lw      t0, damaged_columns
    lw      t1, FISH_COLUMN_BANDS(\fish)
    or      t0, t0, t1
    sw      t0, damaged_columns, t1
    lw      t0, damaged_rows
    lw      t1, FISH_ROW_BANDS(\fish)
    or      t0, t0, t1
    sw      t0, damaged_rows, t1
.endm

.text

# If a fish has reached a new cell, turned, grown or gone, rub out its old picture and note the
# new one. Both count as damage.
# In:       a0 = the fish
# Out:      nothing
# Clobbers: a0-a5, t0-t4
erase_if_changed:
    mv      t3, a0
    lw      a0, FISH_DRAWN_PICTURE(t3)  # a0-a2 = the old picture, column and row
    lw      a1, FISH_DRAWN_COLUMN(t3)
    lw      a2, FISH_DRAWN_ROW(t3)
    lw      a3, FISH_PICTURE(t3)        # a3-a5 = the new
    lw      a4, FISH_X(t3)
    lw      a5, FISH_Y(t3)
    srli    a4, a4, FINE_BITS
    srli    a5, a5, FINE_BITS
    bne     a3, a0, changed
    bne     a4, a1, changed
    bne     a5, a2, changed
    ret
changed:
    sw      a3, FISH_DRAWN_PICTURE(t3)
    sw      a4, FISH_DRAWN_COLUMN(t3)
    sw      a5, FISH_DRAWN_ROW(t3)
    add_damage t3
    beqz    a3, noted
    lw      t2, PICTURE_REACH(a3)
    slli    t2, t2, 1                   # the tables hold halves
    find_bands a4, column_offsets, COLUMN_BAND_BITS
    sw      t0, FISH_COLUMN_BANDS(t3)
    find_bands a5, row_offsets, ROW_BAND_BITS
    sw      t0, FISH_ROW_BANDS(t3)
    add_damage t3
noted:
    bnez    a0, erase_picture
    ret

# Paint a fish if it lies in damaged bands. That is damage too, to any fish that belongs over it.
# In:       a0 = the fish
# Out:      nothing
# Clobbers: a0-a2, t0-t3
paint_if_damaged:
    lw      t0, damaged_columns
    lw      t1, FISH_COLUMN_BANDS(a0)
    and     t0, t0, t1
    beqz    t0, left_alone
    lw      t0, damaged_rows
    lw      t1, FISH_ROW_BANDS(a0)
    and     t0, t0, t1
    beqz    t0, left_alone
    lw      t0, FISH_DRAWN_PICTURE(a0)
    beqz    t0, left_alone
    add_damage a0
    lw      a1, FISH_DRAWN_COLUMN(a0)
    lw      a2, FISH_DRAWN_ROW(a0)
    lw      a0, FISH_DRAWN_PICTURE(a0)
    j       paint_picture
left_alone:
    ret
