# The fish and the marks, as text. A fish is drawn swimming to the right, and an enemy also up and
# to the right. pictures.s turns them the other ways.
#
# Draw in them as you like: every character but a space is shown, and touches. The middle of a
# shape is the fish's centre. In the window, glyphs.s makes ╔ ╗ ╚ ╝ slopes, ► and ┐ noses,
# > and ╖ tails, and ◘ an eye.

.equ SHAPE_COLORS,          0           # a shape's record
.equ SHAPE_WIDTH,           4
.equ SHAPE_HEIGHT,          8
.equ SHAPE_FIRST_FACING,    12          # of those that are made from it
.equ SHAPE_LAST_FACING,     16
.equ SHAPE_PICTURES,        20          # where they go
.equ SHAPE_TEXT,            24          # its rows; the next record follows at the next word

# Begin a shape, and set room aside for its pictures. `name` is the address of the first.
.macro begin_shape name, colors, width, height, first=RIGHT, last=RIGHT
    .if \width > GRID_SIDE || \height > GRID_SIDE
        .error "a shape can be at most 15 by 15"
    .endif
    .set .Lshape_width, \width
    .set .Lshape_rows_left, \height
    .word \colors, \width, \height, \first, \last, \name
    .pushsection .bss
    .balign 4
\name:
    .space (\last - \first + 1) * PICTURE_BYTES
    .popsection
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
enemy_pictures:     .word small_fish, medium_fish, large_fish, jellyfish    # indexed by size
player_pictures:    .word small_player, medium_player, large_player

# A slanted shape must follow its straight one, so that the eight pictures stand in a row.
shapes:
    begin_shape small_fish, SMALL_INK + WATER, 3, 1, RIGHT, UP
    shape_row ">◘►"
    end_shape

    begin_shape small_slanted, SMALL_INK + WATER, 2, 2, UP_RIGHT, DOWN_LEFT
    shape_row "╔◘"
    shape_row "╖╝"
    end_shape

    begin_shape medium_fish, MEDIUM_INK + WATER, 7, 3, RIGHT, UP
    shape_row "╗ ╔██╗ "
    shape_row "█████◘►"
    shape_row "╝ ╚██╝ "
    end_shape

    begin_shape medium_slanted, MEDIUM_INK + WATER, 6, 6, UP_RIGHT, DOWN_LEFT
    shape_row "   ╔█┐"
    shape_row "  ╔█◘█"
    shape_row "  ███╝"
    shape_row " ╔██╝ "
    shape_row "╚█╝   "
    shape_row " ╚    "
    end_shape

    begin_shape large_fish, LARGE_INK + WATER, 11, 5, RIGHT, UP
    shape_row "╗   ██╗    "
    shape_row "█╗╔████◘█╗ "
    shape_row " █████████►"
    shape_row "█╝╚██████╝ "
    shape_row "╝   ██╝    "
    end_shape

    begin_shape large_slanted, LARGE_INK + WATER, 9, 9, UP_RIGHT, DOWN_LEFT
    shape_row "      ╔█┐"
    shape_row "     ╔◘██"
    shape_row "  ╚█████╝"
    shape_row "   ████╝ "
    shape_row "  ╔████  "
    shape_row "  █████  "
    shape_row "╚███╝ ╚  "
    shape_row " ╚█      "
    shape_row "  ╚      "
    end_shape

    begin_shape jellyfish, JELLYFISH_INK + WATER, 5, 4
    shape_row "╔███╗"
    shape_row "█◘█◘█"
    shape_row "()()("
    shape_row ")( ()"
    end_shape

    begin_shape small_player, PLAYER_INK + WATER, 5, 3, RIGHT, UP
    shape_row " ╔▒╗ "
    shape_row ">█▒◘►"
    shape_row " ╚▒╝ "
    end_shape

    begin_shape medium_player, PLAYER_INK + WATER, 9, 5, RIGHT, UP
    shape_row "    ╔▒╗  "
    shape_row "╗ ╔▒█▒◘╗ "
    shape_row "███▒█▒██►"
    shape_row "╝ ╚▒█▒█╝ "
    shape_row "    ╚▒╝  "
    end_shape

    begin_shape large_player, PLAYER_INK + WATER, 13, 7, RIGHT, UP
    shape_row "      ╔▒█╗   "
    shape_row "╗   ╔▒█▒██╗  "
    shape_row "█╗ ╔█▒█▒██◘╗ "
    shape_row "█████▒█▒████►"
    shape_row "█╝ ╚█▒█▒███╝ "
    shape_row "╝   ╚▒█▒██╝  "
    shape_row "      ╚▒█╝   "
    end_shape

    begin_shape ready_mark, MARK_INK + WATER, 15, 15
    shape_row "      YOU      "
    shape_row "               "
    shape_row "       ▼       "
    shape_row "               "
    shape_row "               "
    shape_row "               "
    shape_row "               "
    shape_row "►             ◄"
    shape_row "               "
    shape_row "               "
    shape_row "               "
    shape_row "               "
    shape_row "       ▲       "
    shape_row "               "
    shape_row "   GET READY   "
    end_shape

    begin_shape splash_mark, MARK_INK + WATER, 7, 7
    shape_row "   o   "
    shape_row " o   o "
    shape_row "       "
    shape_row "o     o"
    shape_row "       "
    shape_row " o   o "
    shape_row "   o   "
    end_shape

    begin_shape bite_mark, BITE_COLORS, 1, 1
    shape_row "X"
    end_shape
shapes_end:
