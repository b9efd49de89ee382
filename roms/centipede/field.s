# The field: a byte for each position, which says what stands there. Things that move are not in it.
#
# Walls are in the field too, so nothing that moves needs to know its row or its column: it looks
# at the byte ahead.

.equ EMPTY,         0
.equ FULL_HEALTH,   4                   # a mushroom is its health, from 1 to this,
.equ HEALTH_MASK,   0b00111
.equ POISONED,      0b01000             # and perhaps this bit
.equ WALL,          0b10000

.data
field:
    .fill COLUMNS, 1, WALL
.rept FIELD_HEIGHT
    .byte WALL
    .fill FIELD_WIDTH, 1, EMPTY
    .fill COLUMNS - FIELD_WIDTH - 1, 1, WALL
.endr
    .fill COLUMNS, 1, WALL
field_end:
.if field_end - field != POSITIONS
    .error "the field needs a byte for each position"
.endif

# Load the field's byte at a position into another register.
.macro load_field result, position
    la      \result, field
    add     \result, \result, \position
    lbu     \result, 0(\result)
.endm

.text

# Replace all mushrooms with new ones, on random cells of every row but the top and the bottom.
# Guessing cells would take ever longer as the field fills. So we visit each cell once, and plant
# with the chance (mushrooms to go) / (cells to go), which comes out exact.
# In:       a0 = how many, up to MUSHROOM_ROOM
# Out:      nothing
# Clobbers: a0, t0, t1
plant_field:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    mv      s0, a0                      # s0 = the mushrooms to go
    li      s1, MUSHROOM_ROOM           # s1 = the cells to go
    la      s2, field + TOP_START + LEFT_COLUMN     # s2 = the cell
    addi    t0, s2, FIELD_WIDTH
clear_top_row:                          # hits leave mushrooms here, but never on the bottom row
    sb      zero, 0(s2)
    addi    s2, s2, 1
    bne     s2, t0, clear_top_row
plant_cell:
    lbu     t0, 0(s2)
    li      t1, WALL
    beq     t0, t1, cell_planted
    sb      zero, 0(s2)
    mv      a0, s1
    call    random_below
    addi    s1, s1, -1
    bgeu    a0, s0, cell_planted
    li      t0, FULL_HEALTH
    sb      t0, 0(s2)
    addi    s0, s0, -1
cell_planted:
    addi    s2, s2, 1
    bnez    s1, plant_cell
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Change one cell of the field.
# In:       a0 = the position, a1 = a mushroom or EMPTY
# Out:      a0 = the same position
# Clobbers: t0-t2
put_field:
    la      t0, field
    add     t0, t0, a0
    sb      a1, 0(t0)
    tail    redraw_cell

# Take one from a mushroom's health. Its poison goes with the last.
# In:       a0 = its position
# Out:      nothing
# Clobbers: a1, t0-t2
damage_mushroom:
    load_field a1, a0
    addi    a1, a1, -1
    andi    t0, a1, HEALTH_MASK
    bnez    t0, put_field
    li      a1, EMPTY
    j       put_field

# Count the mushrooms, damaged or not.
# In:       nothing
# Out:      a0 = how many
# Clobbers: t0-t2
count_mushrooms:
    li      a0, 0
    la      t0, field
    la      t1, field_end
count_cell:
    lbu     t2, 0(t0)
    andi    t2, t2, HEALTH_MASK
    snez    t2, t2
    add     a0, a0, t2
    addi    t0, t0, 1
    bne     t0, t1, count_cell
    ret
