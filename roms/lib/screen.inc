# Drawing on the text screen, at whatever size it has.
#
# A `place` is the address of a cell. `Colours` are ink * CELL_INK | paper * CELL_PAPER, and a
# `cell` is colours | character. Nothing is clipped: text that passes the right edge goes on in
# the next row.

.ifndef .Lscreen_included
.equ .Lscreen_included, 1
.include "machine.inc"
.include "format.inc"

.pushsection .libtext, "ax"

# Set the size of the screen. What is on it is left, so clear it next.
# In:       a0 = columns, a1 = rows
# Out:      nothing
# Clobbers: t0
screen_resize:
    li      t0, SCREEN_COLUMNS
    sw      a0, 0(t0)
    li      t0, SCREEN_ROWS
    sw      a1, 0(t0)
    ret

# Keep showing the present picture, whatever is drawn, until screen_show.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
screen_hold:
    li      t0, SCREEN_HOLD
    li      t1, 1
    sw      t1, 0(t0)
    ret

# Show all that was drawn since screen_hold, at once.
# In:       nothing
# Out:      nothing
# Clobbers: t0
screen_show:
    li      t0, SCREEN_HOLD
    sw      zero, 0(t0)
    ret

# Find the place of a cell.
# In:       a0 = row, a1 = column, both from 0
# Out:      a0 = the place
# Clobbers: t0
screen_at:
    li      t0, SCREEN_COLUMNS
    lw      t0, 0(t0)
    mul     a0, a0, t0
    add     a0, a0, a1
    slli    a0, a0, 1                   # times CELL_BYTES
    li      t0, SCREEN
    add     a0, a0, t0
    ret

# Fill the whole screen with one cell.
# In:       a0 = the cell
# Out:      nothing
# Clobbers: a0-a3, t0-t2
screen_clear:
    mv      a3, a0
    li      a0, SCREEN
    li      t0, SCREEN_COLUMNS
    lw      a1, 0(t0)
    li      t0, SCREEN_ROWS
    lw      a2, 0(t0)
    j       screen_fill

# Fill a rectangle with one cell.
# In:       a0 = the place of its top left corner, a1 = width, a2 = height, a3 = the cell
# Out:      nothing
# Clobbers: a0-a2, t0-t2
screen_fill:
    blez    a1, .Lscreen_filled
    slli    a1, a1, 1                   # a1 = bytes in a row of the rectangle
    li      t0, SCREEN_COLUMNS
    lw      t0, 0(t0)
    slli    t0, t0, 1                   # t0 = bytes in a row of the screen
.Lscreen_fill_row:
    blez    a2, .Lscreen_filled
    mv      t1, a0
    add     t2, a0, a1
.Lscreen_fill_cell:
    sh      a3, 0(t1)
    addi    t1, t1, CELL_BYTES
    bne     t1, t2, .Lscreen_fill_cell
    add     a0, a0, t0
    addi    a2, a2, -1
    j       .Lscreen_fill_row
.Lscreen_filled:
    ret

# Write a string.
# In:       a0 = the place, a1 = the string, which ends with a 0 byte, a2 = colours
# Out:      a0 = the place after it
# Clobbers: a1, t0
screen_text:
    lbu     t0, 0(a1)
    beqz    t0, .Lscreen_written
    or      t0, t0, a2
    sh      t0, 0(a0)
    addi    a0, a0, CELL_BYTES
    addi    a1, a1, 1
    j       screen_text
.Lscreen_written:
    ret

# Write a string with its middle at a place.
# In:       a0 = the place, a1 = the string, a2 = colours
# Out:      a0 = the place after it
# Clobbers: a1, t0, t1
screen_center:
    mv      t0, a1
.Lscreen_measure:
    lbu     t1, 0(t0)
    beqz    t1, .Lscreen_measured
    addi    t0, t0, 1
    j       .Lscreen_measure
.Lscreen_measured:
    sub     t0, t0, a1
    andi    t0, t0, -CELL_BYTES         # half its length, in whole cells of two bytes
    sub     a0, a0, t0
    j       screen_text

# Write a signed number in decimal.
# In:       a0 = the place, a1 = the number, a2 = colours,
#           a3 = the fewest digits, up to 10: zeros fill in front
# Out:      a0 = the place after it
# Clobbers: a1, a2, t0-t3
screen_number:
    addi    sp, sp, -32                 # the lowest FORMAT_BYTES are for the digits
    sw      ra, 28(sp)
    sw      s0, 24(sp)
    sw      s1, 20(sp)
    mv      s0, a0
    mv      s1, a2
    mv      a0, sp
    mv      a2, a3
    call    format_decimal
    mv      a1, a0
    mv      a0, s0
    mv      a2, s1
    call    screen_text
    lw      s1, 20(sp)
    lw      s0, 24(sp)
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret

# Give a character a new picture, wherever it is on the screen.
# In:       a0 = the character, a1 = GLYPH_BYTES bytes: a byte a row, top bit leftmost
# Out:      nothing
# Clobbers: a0, a1, t0, t1
screen_glyph:
    li      t0, GLYPH_BYTES
    mul     a0, a0, t0
    li      t0, FONT
    add     a0, a0, t0
    addi    t1, a1, GLYPH_BYTES
.Lscreen_glyph_row:
    lbu     t0, 0(a1)
    sb      t0, 0(a0)
    addi    a0, a0, 1
    addi    a1, a1, 1
    bne     a1, t1, .Lscreen_glyph_row
    ret

# Give several characters new pictures.
# In:       a0 = a table: each character, then its GLYPH_BYTES bytes; a 0 byte ends it
# Out:      nothing
# Clobbers: a0, a1, t0, t1
screen_glyphs:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0                      # s0 = the entry
.Lscreen_next_glyph:
    lbu     a0, 0(s0)
    beqz    a0, .Lscreen_glyphs_done
    addi    a1, s0, 1
    addi    s0, a1, GLYPH_BYTES
    call    screen_glyph
    j       .Lscreen_next_glyph
.Lscreen_glyphs_done:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

.popsection
.endif
