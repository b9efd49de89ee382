# The six fish, each swimming to the right. pictures.s turns them the other three ways.
#
# Draw in them as you like: every character but a space is shown, and touches. The middle of a
# shape is the fish's centre. In the window, glyphs.s makes ╔ ╗ ╚ ╝ slopes, ► a nose, > a tail
# and ◘ an eye.

.equ SHAPE_COLORS,  0                   # a shape's record
.equ SHAPE_WIDTH,   4
.equ SHAPE_HEIGHT,  8
.equ SHAPE_TEXT,    12                  # its rows; the next record follows at the next word

.macro begin_shape ink, width, height
    .if \width > GRID_SIDE || \height > GRID_SIDE
        .error "a shape can be at most 15 by 15"
    .endif
    .set .Lshape_width, \width
    .set .Lshape_rows_left, \height
    .word \ink + WATER, \width, \height
.endm

.macro shape_row cells
    .set .Lshape_rows_left, .Lshape_rows_left - 1
.Lshape_row_\@:
    .cp437 "\cells"
.Lshape_row_end_\@:
    .if .Lshape_row_end_\@ - .Lshape_row_\@ != .Lshape_width
        .error "this row is not as wide as begin_shape says"
    .endif
.endm

.macro end_shape
    .if .Lshape_rows_left != 0
        .error "this shape is not as high as begin_shape says"
    .endif
    .balign 4
.endm

.section .rodata
.balign 4
shapes:                                 # the enemies from small to large, then the player
    begin_shape SMALL_INK, 4, 1
    shape_row ">◄◘►"
    end_shape

    begin_shape MEDIUM_INK, 5, 3
    shape_row "╗╔█╗ "
    shape_row "███◘►"
    shape_row "╝╚█╝ "
    end_shape

    begin_shape LARGE_INK, 11, 5
    shape_row "╗    █╗    "
    shape_row "█╗╔████◘█╗ "
    shape_row " █████████►"
    shape_row "█╝╚██████╝ "
    shape_row "╝    █╝    "
    end_shape

    begin_shape PLAYER_INK, 4, 3
    shape_row " ╔╗ "
    shape_row ">▒◘►"
    shape_row " ╚╝ "
    end_shape

    begin_shape PLAYER_INK, 7, 5
    shape_row "  ╔▒╗  "
    shape_row "╗╔█▒◘╗ "
    shape_row "███▒██►"
    shape_row "╝╚█▒█╝ "
    shape_row "  ╚▒╝  "
    end_shape

    begin_shape PLAYER_INK, 10, 7
    shape_row "    ╔▒╗   "
    shape_row "╗  ╔█▒█╗  "
    shape_row "█╗╔▒█▒█◘╗ "
    shape_row "███▒█▒███►"
    shape_row "█╝╚▒█▒██╝ "
    shape_row "╝  ╚█▒█╝  "
    shape_row "    ╚▒╝   "
    end_shape
