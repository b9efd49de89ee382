# The field: a byte for each position, which says what is there.
#
# The rules look here and never at the screen, where a message may cover the field. Every change
# goes through put_thing, which tells redraw.inc, so a step redraws three cells and not a thousand.

.equ RANDOM_TRIES, 32

.bss
.balign 4
field:  .space FIELD_END

.text

# Copy a map: the bytes of every row but the status.
# In:       a0 = where from, a1 = where to, both aligned to a word
# Out:      nothing
# Clobbers: a0, a1, t0, t1
copy_map:
    addi    t1, a0, FIELD_SIZE
copy_word:
    lw      t0, 0(a0)
    sw      t0, 0(a1)
    addi    a0, a0, 4
    addi    a1, a1, 4
    bne     a0, t1, copy_word
    ret

# Put a thing in the field.
# In:       a0 = the position, a1 = the thing
# Out:      nothing
# Clobbers: t0-t2
put_thing:
    la      t0, field
    add     t0, t0, a0
    sb      a1, 0(t0)
    tail    redraw_cell

# Choose a random free position. Guessing is quick but might never end, so after some misses we
# go through the whole field once, from the last guess on.
# In:       a0 = how many cells ahead of it, in the snake's direction, must be free too
# Out:      a0 = the position, or NOWHERE
# Clobbers: a1, a2, t0-t2
find_room:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    mv      s0, a0                      # s0 = the cells ahead
    li      s1, RANDOM_TRIES + FIELD_SIZE   # s1 = the tries left
guess:
    li      a0, FIELD_SIZE
    call    random_below
    addi    s2, a0, FIELD_START         # s2 = the position to try
try_position:
    mv      a0, s2
    mv      a1, s0
    call    has_room
    bnez    a0, room_found
    addi    s1, s1, -1
    li      t0, FIELD_SIZE
    bgt     s1, t0, guess
    beqz    s1, no_room
    addi    s2, s2, 1
    li      t0, FIELD_END
    bne     s2, t0, try_position
    li      s2, FIELD_START
    j       try_position
no_room:
    li      s2, NOWHERE
room_found:
    mv      a0, s2
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Tell whether a position and some cells ahead of it are free. The border ends any search.
# In:       a0 = the position, a1 = how many cells ahead
# Out:      a0 = 1 if they are, else 0
# Clobbers: a1, a2, t0-t2
has_room:
    la      t0, field
    add     t0, t0, a0
    lw      a2, direction
    li      t2, FREE
    li      a0, 0
look_ahead:
    lbu     t1, 0(t0)
    bne     t1, t2, looked
    add     t0, t0, a2
    addi    a1, a1, -1
    bgez    a1, look_ahead
    li      a0, 1
looked:
    ret
