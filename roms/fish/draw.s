# Draw: bring the screen up to date with the game. Nothing here changes the game.
#
# The other files only ask. The sea has 3,920 cells and the fish cover about 250, so a tick rubs
# out only the fish that have changed. It then paints them all, since one may have been under those.

.data
.balign 4
scene_requested:    .word 0
fish_requested:     .word 0
status_requested:   .word 0

.section .rodata
# These two tables do the wrapping for the cost of a load. Each is indexed by a column or a row of
# the sea, which may be up to REACH beyond an edge, and gives its distance from SEA in bytes.
.macro wrap_table name, count, bytes
    .set .Lindex, -REACH
    .rept \count + 2 * REACH
        .if .Lindex == 0
\name:
        .endif
        .half (.Lindex + \count) % \count * \bytes
        .set .Lindex, .Lindex + 1
    .endr
.endm

.balign 2
    wrap_table column_offsets, COLUMNS, CELL_BYTES
    wrap_table row_offsets, SEA_ROWS, ROW_BYTES

# Turn a picture, a column and a row in a0-a2 into what dot_offset needs: a0 = the first dot,
# a1, a2 = the centre's entries in the two tables, t2 = the end of the dots.
.macro begin_dots
    lw      t2, PICTURE_END(a0)
    addi    a0, a0, PICTURE_DOTS
    slli    a1, a1, 1
    la      t0, column_offsets
    add     a1, a1, t0
    slli    a2, a2, 1
    la      t0, row_offsets
    add     a2, a2, t0
.endm

# Put in t0 the distance from SEA of the dot at a0. Clobbers t1.
.macro dot_offset
    lb      t0, DOT_COLUMN(a0)
    lb      t1, DOT_ROW(a0)
    slli    t0, t0, 1
    slli    t1, t1, 1
    add     t0, t0, a1
    add     t1, t1, a2
    lhu     t0, 0(t0)
    lhu     t1, 0(t1)
    add     t0, t0, t1
.endm

.text

# Give the screen its size and glyphs, and show the title.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
set_up_screen:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    screen_hold
    li      a0, COLUMNS
    li      a1, ROWS
    call    screen_resize
    call    load_glyphs
    call    build_backdrop
    call    draw_title
    call    screen_show
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Ask for the whole scene to be drawn.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
request_scene:
    li      t0, 1
    sw      t0, scene_requested, t1
    j       request_status

# Ask for the status row to be drawn, and the fish with it.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
request_status:
    li      t0, 1
    sw      t0, status_requested, t1
    j       request_fish

# Ask for the fish to be drawn.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
request_fish:
    li      t0, 1
    sw      t0, fish_requested, t1
    ret

# Draw what was asked for, from back to front, and show it all at once.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw:
    lw      t0, fish_requested
    bnez    t0, .Lsomething_to_draw
    ret
.Lsomething_to_draw:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    screen_hold
    lw      t0, scene_requested
    beqz    t0, .Lbackdrop_drawn
    call    draw_backdrop
.Lbackdrop_drawn:
    la      a0, erase_if_changed
    call    for_every_fish
    call    animate_sea
    la      a0, paint_fish
    call    for_every_fish
    call    draw_message
    lw      t0, status_requested
    beqz    t0, .Lstatus_drawn
    call    draw_status
.Lstatus_drawn:
    call    screen_show
    sw      zero, scene_requested, t0
    sw      zero, status_requested, t0
    sw      zero, fish_requested, t0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Call a routine for each enemy, eaten or not, and last for the player.
# In:       a0 = the routine, which gets the fish in a0
# Out:      nothing
# Clobbers: all a and t registers
for_every_fish:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    mv      s0, a0                      # s0 = the routine
    la      s1, enemies                 # s1 = the enemy
    lw      s2, enemies_end
.Lnext_fish:
    mv      a0, s1
    jalr    s0
    addi    s1, s1, FISH_BYTES
    bne     s1, s2, .Lnext_fish
    la      a0, player
    jalr    s0
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Note where and how a fish is to be drawn now. If that has changed, rub out its old picture.
# In:       a0 = the fish
# Out:      nothing
# Clobbers: a0-a2, t0-t4
erase_if_changed:
    mv      t3, a0
    lw      a0, FISH_DRAWN_PICTURE(t3)
    lw      a1, FISH_DRAWN_COLUMN(t3)
    lw      a2, FISH_DRAWN_ROW(t3)
    lw      t0, FISH_PICTURE(t3)
    lw      t1, FISH_X(t3)
    lw      t2, FISH_Y(t3)
    srli    t1, t1, FINE_BITS
    srli    t2, t2, FINE_BITS
    bne     t0, a0, .Lchanged
    bne     t1, a1, .Lchanged
    bne     t2, a2, .Lchanged
    ret
.Lchanged:
    sw      t0, FISH_DRAWN_PICTURE(t3)
    sw      t1, FISH_DRAWN_COLUMN(t3)
    sw      t2, FISH_DRAWN_ROW(t3)
    bnez    a0, erase_picture
    ret

# Put the backdrop back where a picture was.
# In:       a0 = the picture, a1, a2 = the column and the row of its centre in the sea
# Out:      nothing
# Clobbers: a0-a2, t0-t4
erase_picture:
    begin_dots
    li      t3, SEA
    la      t4, backdrop
.Lerase_dot:
    dot_offset
    add     t1, t0, t4
    lhu     t1, 0(t1)
    add     t0, t0, t3
    sh      t1, 0(t0)
    addi    a0, a0, DOT_BYTES
    bltu    a0, t2, .Lerase_dot
    ret

# Paint a fish where erase_if_changed has noted it, unless it was eaten.
# In:       a0 = the fish
# Out:      nothing
# Clobbers: a0-a2, t0-t3
paint_fish:
    lw      a1, FISH_DRAWN_COLUMN(a0)
    lw      a2, FISH_DRAWN_ROW(a0)
    lw      a0, FISH_DRAWN_PICTURE(a0)
    bnez    a0, paint_picture
    ret

# Paint a picture.
# In:       a0 = the picture, a1, a2 = the column and the row of its centre in the sea
# Out:      nothing
# Clobbers: a0-a2, t0-t3
paint_picture:
    begin_dots
    li      t3, SEA
.Lpaint_dot:
    dot_offset
    lhu     t1, DOT_CELL(a0)
    add     t0, t0, t3
    sh      t1, 0(t0)
    addi    a0, a0, DOT_BYTES
    bltu    a0, t2, .Lpaint_dot
    ret
