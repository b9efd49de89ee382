# Where the snake can get to in time: a breadth-first search from its head.
#
# The list `reached` grows ring by ring: the head, the free cells one step from it, those two steps
# from it, and so on. A cell joins the list only once, so the search always ends.

.section .rodata
.balign 4
directions: .word UP, DOWN, LEFT, RIGHT
directions_end:

.bss
.balign 4
unvisited:  .space FIELD_END            # a copy of the field, where a listed cell is no longer FREE
reached:    .space 4 * FIELD_SIZE       # positions, the nearest first

.text

# Choose a random free position that the snake can reach. It is from the farther half of them, so
# that what is put there does not fall into the snake's mouth.
# In:       a0 = the most steps; the search takes one even if this is 0
# Out:      a0 = the position, or NOWHERE
# Clobbers: a1-a5, t0-t3
find_in_reach:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    mv      a5, a0                      # a5 = the steps left
    la      a0, field + FIELD_START
    la      a1, unvisited + FIELD_START
    call    copy_map
    la      a4, unvisited
    la      a1, reached                 # a1 = the entry to go on from
    addi    a2, a1, 4                   # a2 = the end of the list
    lw      t0, segments
    sw      t0, 0(a1)
    lw      t1, direction
    sub     t0, t0, t1
    add     t0, t0, a4
    sb      zero, 0(t0)                 # not even a lone head may turn back
    li      t3, FREE
    la      a0, directions_end
next_ring:
    mv      a3, a2                      # a3 = the end of this ring
next_in_ring:
    la      t2, directions
try_neighbor:
    lw      t0, 0(a1)
    lw      t1, 0(t2)
    add     t0, t0, t1
    sw      t0, 0(a2)                   # it stays in the list only if it is free
    add     t0, t0, a4
    lbu     t1, 0(t0)
    bne     t1, t3, neighbor_tried
    sb      zero, 0(t0)
    addi    a2, a2, 4
neighbor_tried:
    addi    t2, t2, 4
    bne     t2, a0, try_neighbor
    addi    a1, a1, 4
    bne     a1, a3, next_in_ring
    beq     a1, a2, searched            # the next ring is empty
    addi    a5, a5, -1
    bgtz    a5, next_ring

searched:
    la      t0, reached
    sub     a0, a2, t0
    srli    a0, a0, 3                   # half the entries; NOWHERE if the head is the only one
    beqz    a0, reach_chosen
    call    random_below                # which leaves a2 as it is
    slli    a0, a0, 2
    sub     a0, a2, a0
    lw      a0, -4(a0)
reach_chosen:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
