# The centipedes: one array of segments, head first, with a gap after each centipede.
#
#   gap | head body body body | gap | head body | gap
#
# A gap is an entry whose position is NOWHERE, and a head is simply a segment that comes after a
# gap. So to split a centipede we turn one segment into a gap, and there is nothing more to do.

.equ TICKS_PER_STEP,    4

.equ SEGMENT_POSITION,  0               # an entry of segments
.equ SEGMENT_HEADING,   4               # LEFT or RIGHT
.equ SEGMENT_VERTICAL,  8               # UP or DOWN
.equ SEGMENT_HEALTH,    12              # the hits that it takes
.equ SEGMENT_DIVE,      16              # only ever set in a head
.equ SEGMENT_BYTES,     20
.equ POSITION_AHEAD,    SEGMENT_POSITION - SEGMENT_BYTES    # NOWHERE for a head

.equ PLAIN_HEALTH,      1
.equ ARMORED_HEALTH,    2

.equ NO_DIVE,           0               # what a poisoned head does next
.equ DIVE_DOWN,         1
.equ DIVE_ACROSS,       2

.bss
.balign 4
                .space SEGMENT_BYTES    # the gap before the first head
segments:       .space SEGMENT_BYTES * MOST_CENTIPEDES * (LONGEST + 1)

.data
.balign 4
segments_end:   .word segments          # the address after the last gap
segments_left:  .word 0
ticks_to_step:  .word 0
stride:         .word 0                 # 0 and 1 by turns, for the pictures of the legs

.text

# Lay out the level's centipedes: the first on the top row heading right, and each further one a
# row lower, from the other side.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t4
hatch_centipedes:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    li      t0, TICKS_PER_STEP
    sw      t0, ticks_to_step, t1
    sw      zero, segments_left, t0
    la      t0, segments
    sw      t0, segments_end, t1
    lw      s0, level_record
    addi    s0, s0, LEVEL_LENGTHS       # s0 = the address of this centipede's length
    li      s1, TOP_START               # s1 = the start of its row
    li      s2, RIGHT                   # s2 = its heading
    lw      a0, first_length
hatch_next:
    addi    a1, s1, LEFT_COLUMN
    bgtz    s2, tail_placed
    addi    a1, s1, RIGHT_COLUMN
tail_placed:
    mv      a2, s2
    call    add_centipede
    addi    s0, s0, 4
    addi    s1, s1, DOWN
    neg     s2, s2
    lw      a0, 0(s0)
    bnez    a0, hatch_next
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Add a straight centipede, and the gap after it, to the array.
# In:       a0 = its length, a1 = the position of its tail, a2 = its heading
# Out:      nothing
# Clobbers: a0, a1, a3, t0-t4
add_centipede:
    lw      t0, segments_left
    add     t0, t0, a0
    sw      t0, segments_left, t1
    mul     t0, a0, a2
    add     a1, a1, t0                  # a1 = the position ahead of the next segment
    lw      a3, segments_end            # a3 = its entry
    lw      t3, level_record
    lw      t3, LEVEL_ARMOR(t3)
    li      t4, 0                       # t4 = the segments since the last with armour
add_segment:
    sub     a1, a1, a2
    sw      a1, SEGMENT_POSITION(a3)
    sw      a2, SEGMENT_HEADING(a3)
    li      t0, DOWN
    sw      t0, SEGMENT_VERTICAL(a3)
    sw      zero, SEGMENT_DIVE(a3)
    li      t2, PLAIN_HEALTH
    addi    t4, t4, 1
    bne     t4, t3, health_known
    li      t2, ARMORED_HEALTH
    li      t4, 0
health_known:
    sw      t2, SEGMENT_HEALTH(a3)
    addi    a3, a3, SEGMENT_BYTES
    addi    a0, a0, -1
    bnez    a0, add_segment
    sw      zero, SEGMENT_POSITION(a3)
    addi    a3, a3, SEGMENT_BYTES
    sw      a3, segments_end, t0
    ret

# Count a tick, and on every fourth move all the centipedes.
# In:       nothing
# Out:      a0 = 1 if they moved, else 0
# Clobbers: a1-a3, t0-t3
tick_centipedes:
    lw      t0, ticks_to_step
    addi    t0, t0, -1
    sw      t0, ticks_to_step, t1
    beqz    t0, step_due
    li      a0, 0
    ret
step_due:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    li      t0, TICKS_PER_STEP
    sw      t0, ticks_to_step, t1
    lw      t0, stride
    xori    t0, t0, 1
    sw      t0, stride, t1
    la      s0, segments                # s0 = the entry
    lw      s1, segments_end
find_head:
    lw      t0, SEGMENT_POSITION(s0)
    beqz    t0, at_gap
    mv      a0, s0
    call    move_centipede
    mv      s0, a0
at_gap:
    addi    s0, s0, SEGMENT_BYTES
    bltu    s0, s1, find_head
    li      a0, 1
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Move one centipede. Each body segment takes over the position and the two directions of the one
# ahead, so it follows the head's path, and knows its way if it should become a head itself.
# In:       a0 = the entry of its head
# Out:      a0 = the gap after its tail
# Clobbers: a1-a3, t0-t3
move_centipede:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    mv      s0, a0                      # s0 = the head
    lw      a0, SEGMENT_POSITION(s0)    # a0, a1, a2 = what is handed down the body
    lw      a1, SEGMENT_HEADING(s0)
    lw      a2, SEGMENT_VERTICAL(s0)
    mv      s1, s0                      # s1 = the segment
follow:
    addi    s1, s1, SEGMENT_BYTES
    lw      t0, SEGMENT_POSITION(s1)
    beqz    t0, body_moved
    lw      t1, SEGMENT_HEADING(s1)
    lw      t2, SEGMENT_VERTICAL(s1)
    sw      a0, SEGMENT_POSITION(s1)
    sw      a1, SEGMENT_HEADING(s1)
    sw      a2, SEGMENT_VERTICAL(s1)
    mv      a0, t0
    mv      a1, t1
    mv      a2, t2
    j       follow
body_moved:
    call    redraw_cell                # the one that the tail has left
    mv      a0, s0
    call    move_head
    mv      a0, s1
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Move a head: sideways if it can, or else to the next row, where it reverses. A diving head goes
# down and across by turns, and takes no notice of mushrooms.
# In:       a0 = its entry
# Out:      nothing
# Clobbers: a1-a3, t0, t2, t3
move_head:
    lw      a1, SEGMENT_POSITION(a0)    # a1 = the position
    lw      a2, SEGMENT_HEADING(a0)     # a2 = the heading
    lw      a3, SEGMENT_VERTICAL(a0)    # a3 = the vertical direction
    lw      t3, SEGMENT_DIVE(a0)        # t3 = the dive
    add     t0, a1, a2
    load_field t2, t0                   # t2 = what is ahead
    li      t0, DIVE_DOWN
    beq     t3, t0, dive_down
    li      t0, DIVE_ACROSS
    beq     t3, t0, dive_across
    beqz    t2, go_sideways
    andi    t0, t2, POISONED
    beqz    t0, change_row

dive_down:                              # no poison is on the bottom row, so there is room
    li      a3, DOWN
    li      t3, DIVE_ACROSS
change_row:
    add     a1, a1, a3
    neg     a2, a2
    li      t0, BOTTOM_START
    bge     a1, t0, reached_bottom
    li      t0, SECOND_ROW_START
    bge     a1, t0, head_moved
    li      a3, DOWN
    j       head_moved
reached_bottom:
    li      a3, UP
    li      t3, NO_DIVE
    j       head_moved

dive_across:
    li      t3, DIVE_DOWN
    li      t0, WALL
    bne     t2, t0, go_sideways
    neg     a2, a2                      # beside a wall, the second column is on the other side
go_sideways:
    add     a1, a1, a2
head_moved:
    sw      a1, SEGMENT_POSITION(a0)
    sw      a2, SEGMENT_HEADING(a0)
    sw      a3, SEGMENT_VERTICAL(a0)
    sw      t3, SEGMENT_DIVE(a0)
    ret

# Find the last segment in the array that is at a position.
# In:       a0 = the position
# Out:      a0 = its entry, or 0
# Clobbers: a1, t0, t1
find_segment:
    lw      a1, segments_end
    j       find_segment_before

# The same, but only among the entries before a given one.
# In:       a0 = the position, a1 = the entry
# Out:      a0 = the entry found, or 0
# Clobbers: a1, t0, t1
find_segment_before:
    la      t0, segments - SEGMENT_BYTES
    sw      a0, SEGMENT_POSITION(t0)    # a sentinel: now the loop needs no test for the end
search_back:
    addi    a1, a1, -SEGMENT_BYTES
    lw      t1, SEGMENT_POSITION(a1)
    bne     t1, a0, search_back
    sw      zero, SEGMENT_POSITION(t0)  # and a gap again
    mv      a0, a1
    bne     a1, t0, searched
    li      a0, 0
searched:
    ret
