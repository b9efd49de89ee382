# A list of what has to be drawn again, so that a game draws only what has changed.
#
# The code that changes the game only asks: for one cell, or for the whole scene. The code that
# draws takes those requests later, all at once. No interrupt touches anything here.

.ifndef .Lredraw_included
.equ .Lredraw_included, 1

.equ .Lredraw_capacity, 64

.pushsection .libdata, "aw"
.balign 4
.Lredraw_all:   .word 0                 # 1 if the whole scene was asked for
.Lredraw_count: .word 0
.Lredraw_cells: .space 4 * .Lredraw_capacity
.popsection

.pushsection .libtext, "ax"

# Ask for the whole scene to be drawn.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
redraw_scene:
    li      t0, 1
    sw      t0, .Lredraw_all, t1
    ret

# Ask for one cell to be drawn; after too many, for the whole scene.
# In:       a0 = any number from 0 up that tells the game which cell it is
# Out:      a0 = the same number
# Clobbers: t0-t2
redraw_cell:
    lw      t0, .Lredraw_count
    li      t1, .Lredraw_capacity
    beq     t0, t1, redraw_scene
    la      t1, .Lredraw_cells
    slli    t2, t0, 2
    add     t1, t1, t2
    sw      a0, 0(t1)
    addi    t0, t0, 1
    sw      t0, .Lredraw_count, t1
    ret

# Tell whether anything has been asked for.
# In:       nothing
# Out:      a0 = 1 if so, else 0
# Clobbers: t0
redraw_is_wanted:
    lw      a0, .Lredraw_all
    lw      t0, .Lredraw_count
    or      a0, a0, t0
    snez    a0, a0
    ret

# Take the request for the whole scene, if there is one. It covers the cells, so they go too.
# In:       nothing
# Out:      a0 = 1 if there was one, else 0
# Clobbers: t0
redraw_take_scene:
    lw      a0, .Lredraw_all
    beqz    a0, .Lredraw_scene_taken
    sw      zero, .Lredraw_all, t0
    sw      zero, .Lredraw_count, t0
.Lredraw_scene_taken:
    ret

# Take the newest request for a cell.
# In:       nothing
# Out:      a0 = its number, or -1 if none is left
# Clobbers: t0, t1
redraw_take_cell:
    lw      a0, .Lredraw_count
    addi    a0, a0, -1
    bltz    a0, .Lredraw_cell_taken
    sw      a0, .Lredraw_count, t0
    la      t0, .Lredraw_cells
    slli    t1, a0, 2
    add     t0, t0, t1
    lw      a0, 0(t0)
.Lredraw_cell_taken:
    ret

.popsection
.endif
