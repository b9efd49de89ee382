# Draw: bring the screen up to date with the game. Nothing here changes the game.
#
# The other files only ask: for the fish that have changed, for the status row too, or for the
# whole scene.

.data
.balign 4
scene_requested:    .word 0
fish_requested:     .word 0
status_requested:   .word 0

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
    la      a0, fish_glyphs
    call    screen_glyphs
    li      a0, 0
    call    sway_glyphs
    call    build_backdrop
    call    request_scene
    call    draw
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

# Draw what was asked for, and show it all at once.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw:
    lw      t0, fish_requested
    bnez    t0, something_to_draw
    ret
something_to_draw:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    screen_hold
    lw      t0, scene_requested
    neg     t0, t0                      # every band is damaged, or none
    sw      t0, damaged_columns, t1
    sw      t0, damaged_rows, t1
    beqz    t0, backdrop_drawn
    call    draw_backdrop
backdrop_drawn:
    lw      t0, state
    bnez    t0, draw_fish               # not STATE_TITLE
    call    draw_title
    j       sea_drawn
draw_fish:
    la      a0, erase_if_changed
    call    for_every_fish
    la      a0, paint_if_damaged
    call    for_every_fish
    call    animate_sea
    call    draw_panel
sea_drawn:
    lw      t0, status_requested
    beqz    t0, status_drawn
    call    draw_status
status_drawn:
    call    screen_show
    sw      zero, scene_requested, t0
    sw      zero, status_requested, t0
    sw      zero, fish_requested, t0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Call a routine for each mark and fish, eaten or not, from the back of the scene to the front.
# In:       a0 = the routine, which gets the mark or the fish in a0
# Out:      nothing
# Clobbers: all a and t registers
for_every_fish:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    mv      s0, a0                      # s0 = the routine
    la      a0, ring
    jalr    s0
    la      a0, points
    jalr    s0
    la      s1, enemies                 # s1 = the enemy
    lw      s2, enemies_end
next_fish:
    mv      a0, s1
    jalr    s0
    addi    s1, s1, FISH_BYTES
    bne     s1, s2, next_fish
    la      a0, player
    jalr    s0
    la      a0, bite
    jalr    s0
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
