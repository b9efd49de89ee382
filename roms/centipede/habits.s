# The habits of the three visitors: where each enters, and what it does at a step.

.equ SPIDER_TOP_START,  PLAYER_ROWS_START + 2 * UP      # it enters where the player cannot be
.equ SPIDER_DRIFT_ODDS, 3               # one step in so many is straight up or down
.equ FLEA_DROP_ODDS,    5               # it leaves a mushroom on one cell in so many
.equ SCORPION_TOP_ROW,  TOP_ROW + 3
.equ SCORPION_ROWS,     22

.text

# Enter at one side, and head for the other.
# In:       a0 = the visitor, a1 = the start of the row, a2 = below 0 for the right side
# Out:      a0 = the position
# Clobbers: t0, t1
enter_from_side:
    li      t0, LEFT
    li      t1, RIGHT_COLUMN
    bltz    a2, side_chosen
    li      t0, RIGHT
    li      t1, LEFT_COLUMN
side_chosen:
    sw      t0, VISITOR_HEADING(a0)
    add     a0, a1, t1
    ret

# The spider enters just above the player's rows, and eats what stands there. It takes the side
# that is farther from the player, who then has time to see it come.
# In:       a0 = the spider
# Out:      a0 = its position
# Clobbers: a1, a2, t0-t2
enter_spider:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      t0, DOWN
    sw      t0, VISITOR_VERTICAL(a0)
    li      a1, SPIDER_TOP_START
    lw      a2, player
    li      t0, COLUMNS
    remu    a2, a2, t0
    addi    a2, a2, -MIDDLE_COLUMN
    call    enter_from_side
    call    eat_cell
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The spider bounces between its top row and the bottom, mostly on a slant, to the far wall.
# In:       a0 = the spider
# Out:      a0 = its next position, or NOWHERE
# Clobbers: a1, t0-t2
step_spider:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    li      a0, SPIDER_DRIFT_ODDS
    call    random_below
    lw      t1, VISITOR_POSITION(s0)
    beqz    a0, column_chosen
    lw      t0, VISITOR_HEADING(s0)
    add     t1, t1, t0
column_chosen:
    lw      t2, VISITOR_VERTICAL(s0)
    add     a0, t1, t2
    li      t0, BOTTOM_START
    bge     a0, t0, bounce
    li      t0, SPIDER_TOP_START + DOWN
    bge     a0, t0, spider_stepped
bounce:
    neg     t2, t2
    sw      t2, VISITOR_VERTICAL(s0)
spider_stepped:
    call    eat_cell
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Eat the mushroom at a position, if there is one.
# In:       a0 = the position
# Out:      a0 = the same, or NOWHERE if it is a wall
# Clobbers: a1, t0-t2
eat_cell:
    load_field t0, a0
    li      t1, WALL
    li      a1, EMPTY
    bne     t0, t1, put_field
    li      a0, NOWHERE
    ret

# The flea enters on the top row.
# In:       a0 = the flea
# Out:      a0 = its position
# Clobbers: t0
enter_flea:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, FIELD_WIDTH
    call    random_below
    addi    a0, a0, TOP_START + LEFT_COLUMN
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The flea falls straight down, and now and then leaves a mushroom in the cell that it was in.
# In:       a0 = the flea
# Out:      a0 = its next position, or NOWHERE
# Clobbers: a1, t0-t2
step_flea:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    lw      s0, VISITOR_POSITION(a0)    # s0 = the cell that it leaves
    li      a0, NOWHERE
    li      t0, BOTTOM_START
    bge     s0, t0, flea_stepped
    li      t0, SECOND_ROW_START
    blt     s0, t0, fall
    load_field t0, s0
    bnez    t0, fall
    li      a0, FLEA_DROP_ODDS
    call    random_below
    bnez    a0, fall
    mv      a0, s0
    call    find_segment
    bnez    a0, fall
    mv      a0, s0
    li      a1, FULL_HEALTH
    call    put_field
fall:
    addi    a0, s0, DOWN
flea_stepped:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The scorpion enters at either side, well above the player.
# In:       a0 = the scorpion
# Out:      a0 = its position
# Clobbers: a1, a2, t0-t2
enter_scorpion:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    li      a0, SCORPION_ROWS
    call    random_below
    addi    a0, a0, SCORPION_TOP_ROW
    li      t0, COLUMNS
    mul     a1, a0, t0
    call    random_word
    mv      a2, a0
    mv      a0, s0
    call    enter_from_side
    call    poison_cell
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The scorpion keeps to its row, and poisons every mushroom on it.
# In:       a0 = the scorpion
# Out:      a0 = its next position, or NOWHERE
# Clobbers: a1, t0-t2
step_scorpion:
    lw      t0, VISITOR_HEADING(a0)
    lw      a0, VISITOR_POSITION(a0)
    add     a0, a0, t0
    j       poison_cell

# Poison the mushroom at a position, if there is one.
# In:       a0 = the position
# Out:      a0 = the same, or NOWHERE if it is a wall
# Clobbers: a1, t0-t2
poison_cell:
    load_field t0, a0
    beqz    t0, poisoned
    ori     a1, t0, POISONED
    li      t1, WALL
    bne     t0, t1, put_field
    li      a0, NOWHERE
poisoned:
    ret
