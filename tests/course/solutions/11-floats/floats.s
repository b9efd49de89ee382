# Lab 11: six routines with floating point. Together they draw the Mandelbrot set.
#
#     vmrun floats.s
#
# The arrows move, space zooms in on the star, z zooms in on the middle, x zooms out, and q quits.

.include "console.inc"
.include "keys.inc"
.include "screen.inc"

.equ COLUMNS,   80
.equ ROWS,      50

.data
limit:      .word 100                   # the most steps for one point

.text
# Where a cell lies on a line of numbers: low + index * step.
# In:       a0 = index, which may be negative, fa0 = low, fa1 = step
# Out:      fa0
position:
    fcvt.d.w ft0, a0
    fmul.d  ft0, ft0, fa1
    fadd.d  fa0, fa0, ft0
    ret

# Which cell a number lies in: (x - low) / step, rounded down.
# In:       fa0 = x, fa1 = low, fa2 = step
# Out:      a0
index_of:
    fsub.d  fa0, fa0, fa1
    fdiv.d  fa0, fa0, fa2
    fcvt.w.d a0, fa0, rdn
    ret

# Whether two numbers differ by no more than a tolerance.
# In:       fa0 and fa1 = the numbers, fa2 = the tolerance
# Out:      a0 = 1 or 0
is_close:
    fsub.d  ft0, fa0, fa1
    fabs.d  ft0, ft0
    fle.d   a0, ft0, fa2
    ret

# Divide, and tell what happened.
# In:       fa0, fa1
# Out:      fa0 = fa0 / fa1, a0 = the flags that this division raised
divide:
    csrrw   t0, fflags, zero
    fdiv.d  fa0, fa0, fa1
    csrrs   a0, fflags, t0
    ret

# How many steps a point takes to escape.
# In:       fa0 = x, fa1 = y, a0 = the most steps, 1 or more
# Out:      a0 = the steps, or 0 if it has not escaped after that many
escape:
    li      t0, 4
    fcvt.d.w ft4, t0
    fcvt.d.w ft0, zero                  # ft0 = u, ft1 = v, and ft2 and ft3 = their squares
    fmv.d   ft1, ft0
    fmv.d   ft2, ft0
    fmv.d   ft3, ft0
    li      t0, 0                       # t0 = the steps taken
next_step:
    fmul.d  ft1, ft0, ft1
    fadd.d  ft1, ft1, ft1
    fadd.d  ft1, ft1, fa1
    fsub.d  ft0, ft2, ft3
    fadd.d  ft0, ft0, fa0
    addi    t0, t0, 1
    fmul.d  ft2, ft0, ft0
    fmul.d  ft3, ft1, ft1
    fadd.d  ft5, ft2, ft3
    fle.d   t1, ft5, ft4
    beqz    t1, escaped
    bltu    t0, a0, next_step
    li      t0, 0
escaped:
    mv      a0, t0
    ret

# Paint the COLUMNS cells of one row.
# In:       a0 = the row, fa0 = the x of column 0, fa1 = step, fa2 = the row's y
# Out:      nothing
draw_row:
    addi    sp, sp, -48
    sw      ra, 0(sp)
    sw      s0, 4(sp)
    sw      s1, 8(sp)
    fsd     fs0, 16(sp)
    fsd     fs1, 24(sp)
    fsd     fs2, 32(sp)
    mv      s0, a0
    li      s1, 0                       # s1 = the column
    fmv.d   fs0, fa0
    fmv.d   fs1, fa1
    fmv.d   fs2, fa2
next_column:
    mv      a0, s1
    fmv.d   fa0, fs0
    fmv.d   fa1, fs1
    call    position
    fmv.d   fa1, fs2
    lw      a0, limit
    call    escape
    mv      a2, a0
    mv      a0, s0
    mv      a1, s1
    call    paint
    addi    s1, s1, 1
    li      t0, COLUMNS
    bne     s1, t0, next_column
    fld     fs2, 32(sp)
    fld     fs1, 24(sp)
    fld     fs0, 16(sp)
    lw      s1, 8(sp)
    lw      s0, 4(sp)
    lw      ra, 0(sp)
    addi    sp, sp, 48
    ret

# The rest is given. Keep `paint`; change the main program as you like.

# Colour one cell by its number of steps.
# In:       a0 = row, a1 = column, a2 = what `escape` returned
# Out:      nothing
paint:
    li      t0, COLUMNS
    mul     t0, t0, a0
    add     t0, t0, a1
    slli    t0, t0, 1
    li      t1, SCREEN
    add     t0, t0, t1                  # t0 = the cell's address
    li      t1, ' '
    beqz    a2, 1f
    andi    t1, a2, 15
    slli    t1, t1, 1
    la      t2, shades
    add     t1, t1, t2
    lhu     t1, 0(t1)
1:  sh      t1, 0(t0)
    ret

_start:
    call    experiments
    li      a0, COLUMNS
    li      a1, ROWS
    call    screen_resize
    call    keys_start
    fld     fs0, start_x, t0            # fs0, fs1 = the middle of the picture
    fcvt.d.w fs1, zero
    fld     fs2, start_step, t0         # fs2 = the step from one cell to the next
redraw:
    call    draw
wait:
    call    keys_take
    bnez    a0, on_key
    call    trap_wait
    j       wait

on_key:
    li      t0, 8
    fcvt.d.w ft0, t0
    fmul.d  ft0, ft0, fs2               # ft0 = eight cells
    fld     ft1, two, t0
    .macro when key, label
    li      t0, \key
    beq     a0, t0, \label
    .endm
    when    KEY_LEFT, go_left
    when    KEY_RIGHT, go_right
    when    KEY_UP, go_up
    when    KEY_DOWN, go_down
    when    KEY_SPACE, go_to_star
    when    'z', zoom_in
    when    'x', zoom_out
    when    'q', quit
    j       wait
go_left:
    fneg.d  ft0, ft0
go_right:
    fadd.d  fs0, fs0, ft0
    j       redraw
go_up:
    fneg.d  ft0, ft0
go_down:
    fadd.d  fs1, fs1, ft0
    j       redraw
go_to_star:
    fld     fs0, star_x, t0
    fld     fs1, star_y, t0
zoom_in:
    fdiv.d  fs2, fs2, ft1
    j       redraw
zoom_out:
    fmul.d  fs2, fs2, ft1
    j       redraw
quit:
    li      a0, 0
    call    console_exit

# Draw the picture, and the star if it is in view.
# In:       fs0, fs1 = the middle, fs2 = the step
# Out:      nothing
draw:
    addi    sp, sp, -32
    sw      ra, 0(sp)
    sw      s0, 4(sp)
    li      a0, -COLUMNS / 2
    fmv.d   fa0, fs0
    fmv.d   fa1, fs2
    call    position
    fsd     fa0, 8(sp)                  # the x of column 0
    li      a0, -ROWS / 2
    fmv.d   fa0, fs1
    fmv.d   fa1, fs2
    call    position
    fsd     fa0, 16(sp)                 # the y of row 0

    li      s0, 0
1:  mv      a0, s0
    fld     fa0, 16(sp)
    fmv.d   fa1, fs2
    call    position
    fmv.d   fa2, fa0
    mv      a0, s0
    fld     fa0, 8(sp)
    fmv.d   fa1, fs2
    call    draw_row
    addi    s0, s0, 1
    li      t0, ROWS
    bne     s0, t0, 1b

    fld     fa0, star_x, t0
    fld     fa1, 8(sp)
    fmv.d   fa2, fs2
    call    index_of
    mv      s0, a0
    fld     fa0, star_y, t0
    fld     fa1, 16(sp)
    fmv.d   fa2, fs2
    call    index_of
    li      t0, ROWS
    bgeu    a0, t0, 2f
    li      t0, COLUMNS
    bgeu    s0, t0, 2f
    mv      a1, s0
    call    screen_at
    li      t0, '*' + COLOR_WHITE * CELL_INK
    sh      t0, 0(a0)
2:  lw      s0, 4(sp)
    lw      ra, 0(sp)
    addi    sp, sp, 32
    ret

# Print on the console what `is_close` and `divide` make of some famous cases.
# In:       nothing
# Out:      nothing
experiments:
    addi    sp, sp, -16
    sw      ra, 0(sp)
    .macro try text, routine, first, second, third=0.0
    .pushsection .data
    .balign 8
1:  .double \first, \second, \third
2:  .string "\text"
    .popsection
    la      a0, 2b
    call    console_text
    la      t0, 1b
    fld     fa0, 0(t0)
    fld     fa1, 8(t0)
    fld     fa2, 16(t0)
    call    \routine
    call    console_number
    la      a0, newline
    call    console_text
    .endm
    try     "0.1 + 0.2 is exactly 0.3:  ", sum_is_close, 0.1, 0.2, 0.0
    try     "0.1 + 0.2 is close to 0.3: ", sum_is_close, 0.1, 0.2, 1e-9
    try     "the flags of 1 / 4: ", divide, 1.0, 4.0
    try     "the flags of 1 / 3: ", divide, 1.0, 3.0
    try     "the flags of 1 / 0: ", divide, 1.0, 0.0
    try     "the flags of 0 / 0: ", divide, 0.0, 0.0
    lw      ra, 0(sp)
    addi    sp, sp, 16
    ret

# is_close(fa0 + fa1, 0.3, fa2)
sum_is_close:
    fadd.d  fa0, fa0, fa1
    fld     fa1, three_tenths, t0
    j       is_close

.data
.balign 8
start_x:        .double -0.625
start_step:     .double 0.046875
star_x:         .double -0.10109636384562216    # three arms meet here, however far you zoom
star_y:         .double -0.95628651080914150
two:            .double 2.0
three_tenths:   .double 0.3
shades:
    .macro blend from, to
    .half   ' ' + \from * CELL_PAPER, '▒' + \to * CELL_INK + \from * CELL_PAPER
    .endm
    blend   COLOR_MAGENTA, COLOR_BLUE
    blend   COLOR_BLUE, COLOR_LIGHT_BLUE
    blend   COLOR_LIGHT_BLUE, COLOR_LIGHT_CYAN
    blend   COLOR_LIGHT_CYAN, COLOR_WHITE
    blend   COLOR_WHITE, COLOR_YELLOW
    blend   COLOR_YELLOW, COLOR_LIGHT_RED
    blend   COLOR_LIGHT_RED, COLOR_RED
    blend   COLOR_RED, COLOR_MAGENTA
newline:        .string "\n"
