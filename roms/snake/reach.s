# Where the snake can get to in time: a breadth-first search from its head.
#
# The list `reached` grows ring by ring: the head, the free cells one step from it, those two steps
# from it, and so on. A cell joins the list only once, so the search always ends.

.bss
.balign 4
unvisited:      .space FIELD_END        # a copy of the field, where a listed cell is no longer FREE
reached:        .space 4 * FIELD_SIZE   # positions, the nearest first
reached_count:  .space 4

.text

# Choose a random free position that the snake can reach. It is from the farther half of them, so
# that what is put there does not fall into the snake's mouth.
# In:       a0 = the most steps; the search takes one even if this is 0
# Out:      a0 = the position, or NOWHERE
# Clobbers: a1-a4, t0-t2
find_in_reach:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    list_reachable
    li      a0, NOWHERE
    lw      t0, reached_count
    srli    t0, t0, 1                   # t0 = half the entries
    beqz    t0, reach_chosen            # the head is the only one
    mv      a0, t0
    call    random_below
    lw      t0, reached_count
    addi    t0, t0, -1
    sub     t0, t0, a0                  # t0 = the index, so many before the last
    slli    t0, t0, 2
    la      t1, reached
    add     t0, t0, t1
    lw      a0, 0(t0)
reach_chosen:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Fill the list: the head, and then one ring for each step.
# In:       a0 = the most steps
# Out:      nothing
# Clobbers: a0-a4, t0-t2
list_reachable:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    mv      a2, a0                      # a2 = the steps left
    la      a0, field + FIELD_START
    la      a1, unvisited + FIELD_START
    call    copy_map
    lw      t0, segments                # the list begins with the head
    sw      t0, reached, t1
    li      a4, 1                       # a4 = the index where this ring ends
    sw      a4, reached_count, t1
    lw      t1, direction
    sub     t0, t0, t1
    la      t1, unvisited
    add     t0, t0, t1
    sb      zero, 0(t0)                 # not even a lone head may turn back

    li      a3, 0                       # a3 = the index of the entry to go on from
next_in_ring:
    slli    t0, a3, 2
    la      t1, reached
    add     t0, t0, t1
    lw      a1, 0(t0)                   # a1 = its position
    addi    a0, a1, UP
    call    visit
    addi    a0, a1, DOWN
    call    visit
    addi    a0, a1, LEFT
    call    visit
    addi    a0, a1, RIGHT
    call    visit
    addi    a3, a3, 1
    bne     a3, a4, next_in_ring

    lw      a4, reached_count           # the next ring is all that this one has added
    beq     a3, a4, all_listed
    addi    a2, a2, -1
    bgtz    a2, next_in_ring
all_listed:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Add a position to the list, if it is free and not there yet.
# In:       a0 = the position
# Out:      nothing
# Clobbers: t0-t2
visit:
    la      t0, unvisited
    add     t0, t0, a0
    lbu     t1, 0(t0)
    li      t2, FREE
    bne     t1, t2, visited
    sb      zero, 0(t0)
    lw      t2, reached_count
    slli    t0, t2, 2
    la      t1, reached
    add     t0, t0, t1
    sw      a0, 0(t0)
    addi    t2, t2, 1
    sw      t2, reached_count, t0
visited:
    ret
