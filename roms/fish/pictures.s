# Pictures: at start-up each shape is turned every way, so that play only has to look one up.

.section .rodata
# The characters that point somewhere. Each line has what one becomes in each facing: right, left,
# down, up, and then up right, up left, down right and down left.
turned_characters:
    .cp437 "►◄▼▲►◄►◄"
    .cp437 "><v^><><"
    .cp437 "┐┌└┌┐┌┘└"
    .cp437 "╖╓╙╓╖╓╜╙"
    .cp437 "╔╗╔╚╔╗╚╝"
    .cp437 "╗╔╚╔╗╔╝╚"
    .cp437 "╚╝╗╝╚╝╔╗"
    .cp437 "╝╚╝╗╝╚╗╔"
turned_characters_end:

.text

# Give a fish the picture for its size and facing.
# In:       a0 = the fish
# Out:      nothing
# Clobbers: t0-t2
choose_picture:
    la      t0, enemy_pictures
    la      t1, player
    bne     a0, t1, table_chosen
    la      t0, player_pictures
table_chosen:
    lw      t1, FISH_SIZE(a0)
    slli    t1, t1, 2
    add     t0, t0, t1
    lw      t0, 0(t0)                   # t0 = its first picture
    lw      t1, FISH_FACING(a0)
    li      t2, PICTURE_BYTES
    mul     t1, t1, t2
    add     t0, t0, t1
    sw      t0, FISH_PICTURE(a0)
    ret

# Build the pictures of every shape.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
build_pictures:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    la      s1, shapes                  # s1 = the shape
next_shape:
    lw      s0, SHAPE_PICTURES(s1)      # s0 = the picture
    lw      s2, SHAPE_FIRST_FACING(s1)  # s2 = the facing
next_facing:
    mv      a0, s0
    mv      a1, s1
    mv      a2, s2
    call    build_picture
    addi    s0, s0, PICTURE_BYTES
    addi    s2, s2, 1
    lw      t0, SHAPE_LAST_FACING(s1)
    ble     s2, t0, next_facing
    addi    s1, a0, 3                   # up to the next word
    andi    s1, s1, -4
    la      t0, shapes_end
    bne     s1, t0, next_shape
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Build one picture.
# In:       a0 = the picture, a1 = the shape, a2 = the facing
# Out:      a0 = the address after the shape's text
# Clobbers: a1-a4, t0-t2
build_picture:
    addi    sp, sp, -32
    sw      ra, 28(sp)
    sw      s0, 24(sp)
    sw      s1, 20(sp)
    sw      s2, 16(sp)
    sw      s3, 12(sp)
    mv      s0, a0                      # s0 = the picture
    mv      s1, a1                      # s1 = the shape
    mv      s2, a2                      # s2 = the facing
    li      s3, 0                       # s3 = the characters read
    addi    t0, s0, PICTURE_DOTS
    sw      t0, PICTURE_END(s0)
    lw      t0, SHAPE_WIDTH(s1)
    lw      t1, SHAPE_HEIGHT(s1)
    bge     t0, t1, longer_side_found
    mv      t0, t1
longer_side_found:
    srli    t0, t0, 1
    sw      t0, PICTURE_REACH(s0)
next_character:
    add     t0, s1, s3
    lbu     a0, SHAPE_TEXT(t0)
    li      t0, ' '
    beq     a0, t0, character_done
    mv      a1, s2
    call    turn_character
    lw      t0, SHAPE_COLORS(s1)
    or      a3, a0, t0
    lw      t0, SHAPE_WIDTH(s1)
    remu    a1, s3, t0
    divu    a2, s3, t0
    srli    t0, t0, 1
    sub     a1, a1, t0
    lw      t0, SHAPE_HEIGHT(s1)
    srli    t0, t0, 1
    sub     a2, a2, t0
    mv      a0, s0
    mv      a4, s2
    call    add_dot
character_done:
    addi    s3, s3, 1
    lw      t0, SHAPE_WIDTH(s1)
    lw      t1, SHAPE_HEIGHT(s1)
    mul     t0, t0, t1
    bne     s3, t0, next_character
    add     a0, s1, s3
    addi    a0, a0, SHAPE_TEXT
    lw      s3, 12(sp)
    lw      s2, 16(sp)
    lw      s1, 20(sp)
    lw      s0, 24(sp)
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret

# Find what a character of a shape becomes when the fish turns.
# In:       a0 = the character, a1 = the facing
# Out:      a0 = the turned character
# Clobbers: t0-t2
turn_character:
    la      t0, turned_characters
    la      t1, turned_characters_end
try_character:
    lbu     t2, RIGHT(t0)
    beq     t2, a0, character_turns
    addi    t0, t0, FACINGS
    bne     t0, t1, try_character
    ret
character_turns:
    add     t0, t0, a1
    lbu     a0, 0(t0)
    ret

# Turn a dot of a shape about the centre, and add it to a picture's list and grid.
# In:       a0 = the picture, a1, a2 = the dot's column and row from the centre, a3 = its cell,
#           a4 = the facing
# Out:      nothing
# Clobbers: a1, a2, t0
add_dot:
    andi    t0, a4, MIRRORED
    beqz    t0, mirrored
    neg     a1, a1
mirrored:
    andi    t0, a4, TURNED
    beqz    t0, turned
    andi    t0, a4, SLANTED
    beqz    t0, swap_sides
    neg     a2, a2
    j       turned
swap_sides:
    mv      t0, a1
    mv      a1, a2
    mv      a2, t0
turned:
    lw      t0, PICTURE_END(a0)
    sb      a1, DOT_COLUMN(t0)
    sb      a2, DOT_ROW(t0)
    sh      a3, DOT_CELL(t0)
    addi    t0, t0, DOT_BYTES
    sw      t0, PICTURE_END(a0)
    li      t0, GRID_SIDE
    mul     t0, t0, a2
    add     t0, t0, a1
    add     t0, t0, a0
    sb      a3, PICTURE_CENTRE(t0)
    ret
