# Draw: bring the screen up to date with the game. Nothing here changes the game.
#
# The other files only ask, through redraw.inc, for a cell that has changed or for the whole scene.
# We paint the field's own byte in each cell asked for, which rubs out whatever has left it, and
# then the marks and the things that move, the least important first.

.section .rodata
ground_characters:                      # by health
    .byte BLANK, MUSHROOM_1, MUSHROOM_2, MUSHROOM_3, MUSHROOM_4

.data
.balign 4
status_changed: .word 0                 # 1 if the panel is to be drawn with the next cells

# Store a cell on the screen at a position. The position's register and t0 are lost.
.macro paint cell, position
    load_place t0, \position, \position
    sh      \cell, 0(t0)
.endm

# Give the paper in t2 to a cell that is a step from the place in t0. t1 is lost.
.macro add_paper step
    lhu     t1, (\step) * CELL_BYTES(t0)
    or      t1, t1, t2
    sh      t1, (\step) * CELL_BYTES(t0)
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
    call    draw_title
    call    screen_show
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw what was asked for, and show it all at once.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    redraw_is_wanted
    beqz    a0, up_to_date
    call    screen_hold
    call    redraw_take_scene
    beqz    a0, changes_only
    call    draw_scene
    j       drawn
changes_only:
    call    draw_changes
drawn:
    sw      zero, status_changed, t0
    call    screen_show
up_to_date:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw the cells that were asked for, the things that move, and the status if it has changed.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_changes:
    addi    sp, sp, -16
    sw      ra, 12(sp)
next_request:
    call    redraw_take_cell
    bltz    a0, ground_drawn
    call    draw_ground
    j       next_request
ground_drawn:
    call    draw_movers
    lw      t0, status_changed
    beqz    t0, changes_drawn
    call    draw_status
changes_drawn:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw everything, from an empty screen.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
draw_scene:
    lw      t0, state
    li      t1, STATE_TITLE
    bne     t0, t1, game_scene
    tail    draw_title
game_scene:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    call    draw_surround
    li      s0, BOTTOM_START + RIGHT_COLUMN     # s0 = the position
    la      s1, field
scene_cell:
    add     t0, s1, s0
    lbu     t0, 0(t0)
    andi    t0, t0, HEALTH_MASK
    beqz    t0, scene_cell_done
    mv      a0, s0
    call    draw_ground
scene_cell_done:
    addi    s0, s0, -1
    bnez    s0, scene_cell
    call    draw_movers
    call    draw_status
    call    draw_message
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw the mushroom, or the nothing, that stands at a position.
# In:       a0 = the position
# Out:      nothing
# Clobbers: a0, a1, t0-t2
draw_ground:
    load_field t2, a0
    li      a1, POISON_COLORS
    andi    t0, t2, POISONED
    bnez    t0, ground_colored
    li      a1, LABEL_COLORS            # as on a cleared screen
    beqz    t2, ground_colored
    lw      a1, level_record
    lw      a1, LEVEL_MUSHROOM_COLORS(a1)
ground_colored:
    andi    t2, t2, HEALTH_MASK
    la      t1, ground_characters
    add     t1, t1, t2
    lbu     t1, 0(t1)
    or      a1, a1, t1
    paint   a1, a0
    ret

# Draw the marks and all that moves, each kind over the one before.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_movers:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    animate_legs
    call    draw_marks
    call    draw_bodies
    call    draw_heads
    call    draw_visitors
    call    draw_flash

    lw      t1, bullet
    beqz    t1, bullet_drawn
    li      t2, BULLET + BULLET_COLORS
    paint   t2, t1
bullet_drawn:
    li      t2, PLAYER + CRASH_COLORS
    lw      t0, life_lost
    bnez    t0, player_colored
    li      t2, PLAYER + READY_COLORS
    lw      t0, ready_ticks
    bnez    t0, player_colored
    li      t2, PLAYER + PLAYER_COLORS
player_colored:
    lw      t1, player
    paint   t2, t1
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Draw the marks, on empty cells only.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t2
draw_marks:
    la      a0, marks                   # a0 = the mark
    la      a1, marks_end
next_mark:
    lw      a2, MARK_POSITION(a0)       # a2 = the position of a character
    beqz    a2, mark_drawn
    lw      a3, MARK_TEXT(a0)           # a3 = its address
next_character:
    lbu     t2, 0(a3)
    beqz    t2, mark_drawn
    load_field t0, a2
    bnez    t0, character_drawn
    ori     t2, t2, MARK_COLORS
    mv      t1, a2
    paint   t2, t1
character_drawn:
    addi    a2, a2, RIGHT
    addi    a3, a3, 1
    j       next_character
mark_drawn:
    addi    a0, a0, MARK_BYTES
    bne     a0, a1, next_mark
    ret

# Colour the paper in the middle of the burst or, after a fatal touch, all round it.
# In:       nothing
# Out:      nothing
# Clobbers: t0-t2
draw_flash:
    lw      t1, burst + MARK_POSITION
    beqz    t1, flash_drawn
    load_place t0, t1, t2               # t0 = the middle, t2 = the paper
    lw      t1, life_lost
    bnez    t1, flash_crash
    li      t2, FLASH_PAPER
    add_paper 0
flash_drawn:
    ret
flash_crash:
    li      t2, CRASH_PAPER
    .irp step, UP+LEFT, UP, UP+RIGHT, LEFT, RIGHT, DOWN+LEFT, DOWN, DOWN+RIGHT
        add_paper \step
    .endr
    ret

# Draw every segment as a body. The heads are drawn over theirs afterwards.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t3
draw_bodies:
    la      a0, segments                # a0 = the entry
    lw      a1, segments_end
    lw      a2, level_record
    lw      a2, LEVEL_BODY_COLORS(a2)
    addi    a2, a2, BODY                # a2, a3 = the cells of the two kinds of body
    li      a3, ARMORED_BODY + ARMOR_COLORS
    li      t3, ARMORED_HEALTH
next_body:
    lw      t1, SEGMENT_POSITION(a0)
    beqz    t1, body_drawn
    lw      t0, SEGMENT_HEALTH(a0)
    mv      t2, a3
    beq     t0, t3, body_chosen
    mv      t2, a2
body_chosen:
    paint   t2, t1
body_drawn:
    addi    a0, a0, SEGMENT_BYTES
    bltu    a0, a1, next_body
    ret

# Draw the heads, in colours that tell of armour and of poison.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t3
draw_heads:
    la      a0, segments                # a0 = the entry
    lw      a1, segments_end
next_head:
    lw      t0, POSITION_AHEAD(a0)
    bnez    t0, head_drawn
    lw      t1, SEGMENT_POSITION(a0)
    beqz    t1, head_drawn
    li      t2, POISON_COLORS
    lw      t0, SEGMENT_DIVE(a0)
    bnez    t0, head_colored
    li      t2, ARMOR_COLORS
    lw      t0, SEGMENT_HEALTH(a0)
    li      t3, ARMORED_HEALTH
    beq     t0, t3, head_colored
    li      t2, HEAD_COLORS
head_colored:
    li      t3, HEAD_RIGHT
    lw      t0, SEGMENT_HEADING(a0)
    bgtz    t0, head_chosen
    li      t3, HEAD_LEFT
head_chosen:
    or      t2, t2, t3
    paint   t2, t1
head_drawn:
    addi    a0, a0, SEGMENT_BYTES
    bltu    a0, a1, next_head
    ret

# Draw the visitors that are in the field.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t2
draw_visitors:
    la      a0, visitors
    la      a1, visitors_end
next_visitor:
    lw      t1, VISITOR_POSITION(a0)
    beqz    t1, visitor_drawn
    lw      t2, VISITOR_CELL(a0)
    paint   t2, t1
visitor_drawn:
    addi    a0, a0, VISITOR_BYTES
    bne     a0, a1, next_visitor
    ret
