# The visitors of arcade mode: the spider, the flea and the scorpion.
#
# All three wait, enter, take steps and leave. One record holds all that differs between them,
# with the addresses of two routines, as an object holds its methods.

.equ VISITOR_POSITION,  0               # an entry of visitors. NOWHERE while it waits
.equ VISITOR_CLOCK,     4               # the ticks until it enters, or until its next step
.equ VISITOR_HEADING,   8               # LEFT or RIGHT
.equ VISITOR_VERTICAL,  12              # UP or DOWN
.equ VISITOR_CELL,      16              # from here on nothing changes
.equ VISITOR_POINTS,    20
.equ VISITOR_PACE,      24              # the ticks for a step, before the level's haste
.equ VISITOR_WAIT,      28              # the shortest wait; the longest is half as much again
.equ VISITOR_ENTER,     32              # a routine that gives its first position
.equ VISITOR_STEP,      36              # a routine that gives its next, or NOWHERE
.equ VISITOR_SOUND,     40              # what is heard as it enters
.equ VISITOR_WORDS,     44              # what a banner says if it touches the player
.equ VISITOR_BYTES,     48

# The labels of its routines, its sound and its words are made from its name.
.macro visitor name, cell, points, pace, wait
    .word NOWHERE, 0, RIGHT, DOWN, \cell, \points, \pace, \wait * SECOND
    .word enter_\name, step_\name, \name\()_sound, \name\()_words
.endm

.data
.balign 4
visitors:                               # the later is drawn over the earlier
scorpion:   visitor scorpion, SCORPION + SCORPION_COLORS, SCORPION_POINTS, 7, 12
flea:       visitor flea,     FLEA + FLEA_COLORS,         FLEA_POINTS,     4,  9
spider:     visitor spider,   SPIDER + SPIDER_COLORS,     SPIDER_POINTS,   8,  5
visitors_end:

.text

# Start every visitor's wait afresh, for a new game.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0, t1
reset_visitors:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, scorpion
    call    dismiss_visitor
    la      a0, flea
    call    dismiss_visitor
    la      a0, spider
    call    dismiss_visitor
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Send away the visitors that are in the field. The waits of the others run on.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0, t1
dismiss_visitors:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    la      s0, visitors
dismiss_next:
    lw      t0, VISITOR_POSITION(s0)
    beqz    t0, dismissed
    mv      a0, s0
    call    dismiss_visitor
dismissed:
    addi    s0, s0, VISITOR_BYTES
    la      t0, visitors_end
    bne     s0, t0, dismiss_next
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take a visitor out of the field, and start its wait.
# In:       a0 = the visitor
# Out:      nothing
# Clobbers: a0, t0, t1
dismiss_visitor:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    sw      zero, VISITOR_POSITION(s0)
    lw      a0, VISITOR_WAIT(s0)
    srli    a0, a0, 1
    call    random_below
    lw      t1, VISITOR_WAIT(s0)
    add     a0, a0, t1
    sw      a0, VISITOR_CLOCK(s0)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Count a tick for each visitor, and move those whose time has come.
# In:       nothing
# Out:      a0 = 1 if any moved, else 0
# Clobbers: all a and t registers
tick_visitors:
    lw      a0, arcade
    bnez    a0, visitors_come
    ret
visitors_come:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    la      s0, visitors                # s0 = the visitor
    li      s1, 0                       # s1 = the result
tick_visitor:
    lw      t0, VISITOR_CLOCK(s0)
    addi    t0, t0, -1
    sw      t0, VISITOR_CLOCK(s0)
    bnez    t0, visitor_ticked
    mv      a0, s0
    call    move_visitor
    li      s1, 1
visitor_ticked:
    addi    s0, s0, VISITOR_BYTES
    la      t0, visitors_end
    bne     s0, t0, tick_visitor
    mv      a0, s1
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Let a visitor enter, take a step or leave.
# In:       a0 = the visitor
# Out:      nothing
# Clobbers: all a and t registers
move_visitor:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    lw      t0, level_record
    lw      t0, LEVEL_HASTE(t0)
    lw      t1, VISITOR_PACE(s0)
    sub     t1, t1, t0
    sw      t1, VISITOR_CLOCK(s0)
    lw      a0, VISITOR_POSITION(s0)
    beqz    a0, visitor_enters
    call    redraw_cell
    lw      a1, VISITOR_STEP(s0)        # a1 = the routine to call
    j       routine_chosen
visitor_enters:
    lw      a0, VISITOR_SOUND(s0)
    call    sound_play
    lw      a1, VISITOR_ENTER(s0)
routine_chosen:
    mv      a0, s0
    jalr    a1
    beqz    a0, visitor_leaves
    sw      a0, VISITOR_POSITION(s0)
    call    redraw_cell
    j       visitor_moved
visitor_leaves:
    mv      a0, s0
    call    dismiss_visitor
visitor_moved:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Find the topmost visitor at a position.
# In:       a0 = the position
# Out:      a0 = the visitor, or 0
# Clobbers: t0, t1
find_visitor:
    mv      t1, a0
    la      a0, spider
    lw      t0, VISITOR_POSITION(a0)
    beq     t0, t1, visitor_found
    la      a0, flea
    lw      t0, VISITOR_POSITION(a0)
    beq     t0, t1, visitor_found
    la      a0, scorpion
    lw      t0, VISITOR_POSITION(a0)
    beq     t0, t1, visitor_found
    li      a0, 0
visitor_found:
    ret
