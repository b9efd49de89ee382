# The snake: a list of positions, and one step of it.

.section .rodata
hit_wall_text:  .asciz "GAME OVER: YOU HIT A WALL"
hit_body_text:  .asciz "GAME OVER: YOU BIT YOUR TAIL"
reversed_text:  .asciz "GAME OVER: YOU TURNED BACK"

.data
.balign 4
segments:       .space 4 * LONGEST      # positions, the head first
snake_length:   .word 0
direction:      .word 0
crash_position: .word NOWHERE           # what the snake ran into,
crash_text:     .word 0                 # and the words for it

.text

# Make a new snake, heading right, where the map shows it.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t2
hatch_snake:
    la      t0, field
    li      a0, FIELD_START - 1
    li      t2, HEAD
seek_head:
    addi    a0, a0, 1
    add     t1, t0, a0
    lbu     t1, 0(t1)
    bne     t1, t2, seek_head

    li      t0, START_LENGTH
    sw      t0, snake_length, t1
    la      t1, segments
hatch_segment:
    sw      a0, 0(t1)
    addi    a0, a0, -START_DIRECTION
    addi    t1, t1, 4
    addi    t0, t0, -1
    bnez    t0, hatch_segment

    li      a0, START_DIRECTION
    sw      a0, direction, t0
    ret

# Move the snake one cell, and let it eat or die.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
step_snake:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    call    take_turn
    lw      s0, segments
    add     s0, s0, a0                  # s0 = where the head is going
    lw      t0, direction
    add     t0, t0, a0
    la      a1, reversed_text
    beqz    t0, crash
    sw      a0, direction, t0

    la      t0, field
    add     t0, t0, s0
    lbu     s1, 0(t0)                   # s1 = what is there
    li      t0, WALL
    la      a1, hit_wall_text
    beq     s1, t0, crash
    li      t0, FREE
    beq     s1, t0, crawl
    li      t0, BODY
    beq     s1, t0, meet_body
    li      t0, LAST_DIGIT
    bgt     s1, t0, meet_letter

    mv      a0, s0                      # a digit: the tail stays, so the snake grows
    call    grow_head
    call    eat_digit
    j       stepped

meet_letter:
    call    eat_letter
    j       stepped

meet_body:
    call    find_tail
    la      a1, hit_body_text
    bne     a0, s0, crash               # only the tail moves out of the way in time
crawl:
    mv      a0, s0
    call    crawl_to
    call    offer_digit                 # in case there was no room for it before
    j       stepped

crash:                                  # the snake stays as it is, its head on the last free cell
    sw      s0, crash_position, t0
    sw      a1, crash_text, t0
    call    lose_game
stepped:
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Move the head to a position, near or far, and keep the length.
# In:       a0 = the position
# Out:      nothing
# Clobbers: a0, a1, t0-t2
crawl_to:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    call    drop_tail                   # first, because the head may be going where the tail is
    mv      a0, s0
    call    grow_head
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Add a new head. The old one, if there is one, becomes body.
# In:       a0 = its position
# Out:      nothing
# Clobbers: a0, a1, t0-t2
grow_head:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    lw      t0, snake_length
    beqz    t0, make_way
    lw      a0, segments
    li      a1, BODY
    call    put_thing

make_way:
    lw      t0, snake_length
    addi    t1, t0, 1
    sw      t1, snake_length, t2
    la      t1, segments
    slli    t0, t0, 2
    add     t0, t0, t1                  # t0 = the slot to fill, from the tail to the head
shift_segment:
    beq     t0, t1, place_head
    lw      t2, -4(t0)
    sw      t2, 0(t0)
    addi    t0, t0, -4
    j       shift_segment
place_head:
    sw      s0, 0(t1)
    mv      a0, s0
    li      a1, HEAD
    call    put_thing
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take the last segment off the snake.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t2
drop_tail:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    find_tail
    lw      t0, gulp_position
    bne     a0, t0, free_tail
    sw      zero, gulp_position, t0     # the lump has passed through the whole snake
free_tail:
    li      a1, FREE
    call    put_thing
    lw      t0, snake_length
    addi    t0, t0, -1
    sw      t0, snake_length, t1
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Find the last segment.
# In:       nothing
# Out:      a0 = its position
# Clobbers: t0
find_tail:
    lw      t0, snake_length
    slli    t0, t0, 2
    la      a0, segments
    add     a0, a0, t0
    lw      a0, -4(a0)
    ret
