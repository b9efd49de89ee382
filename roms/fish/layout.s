# The sizes, records and colours that the other files share.

.equ COLUMNS,           80
.equ ROWS,              50
.equ ROW_BYTES,         COLUMNS * CELL_BYTES
.equ MIDDLE,            SCREEN + COLUMNS / 2 * CELL_BYTES   # the place of the middle of row 0

.equ TICKS_PER_SECOND,  50
.equ TICK_CYCLES,       CLOCK_HZ / TICKS_PER_SECOND

# The sea is all but the status row. In it, x counts to the right and y down, in 256ths of a cell.
.equ SEA,               SCREEN + ROW_BYTES
.equ SEA_ROWS,          ROWS - 1
.equ FINE_BITS,         8
.equ ONE_CELL,          1 << FINE_BITS
.equ SEA_WIDTH,         COLUMNS * ONE_CELL
.equ SEA_HEIGHT,        SEA_ROWS * ONE_CELL

.equ SMALL,             0
.equ MEDIUM,            1
.equ LARGE,             2
.equ SIZES,             3
.equ JELLYFISH,         3               # counts as a size that the player never reaches

# A facing is three bits, which tell pictures.s how to turn a shape.
.equ MIRRORED,          1               # left and right change places
.equ TURNED,            2               # rows and columns do, or in a slanted shape up and down
.equ SLANTED,           4

.equ RIGHT,             0
.equ LEFT,              MIRRORED
.equ DOWN,              TURNED
.equ UP,                TURNED + MIRRORED
.equ UP_RIGHT,          SLANTED
.equ UP_LEFT,           SLANTED + MIRRORED
.equ DOWN_RIGHT,        SLANTED + TURNED
.equ DOWN_LEFT,         SLANTED + TURNED + MIRRORED
.equ FACINGS,           8

# A fish: the player or an enemy. A mark has the same record, so the same code draws it.
.equ FISH_X,            0               # of its centre
.equ FISH_Y,            4
.equ FISH_VX,           8               # what a tick adds to x
.equ FISH_VY,           12
.equ FISH_SIZE,         16
.equ FISH_FACING,       20
.equ FISH_PICTURE,      24              # follows from its size and facing; 0 if it is not there
.equ FISH_DRAWN_COLUMN, 28              # where and how the screen shows it: for damage.s alone
.equ FISH_DRAWN_ROW,    32
.equ FISH_DRAWN_PICTURE, 36
.equ FISH_COLUMN_BANDS, 40              # the bands of the sea that it lies in: see damage.s
.equ FISH_ROW_BANDS,    44
.equ FISH_TICKS_LEFT,   48              # until a mark goes
.equ FISH_BYTES,        52

.equ MOST_ENEMIES,      32              # not counting jellyfish
.equ MOST_JELLYFISH,    6

.equ CHANCES,           1000            # a chance is so many in these

# A picture holds a fish twice: as a list of dots, which is quick to draw, and as a square grid,
# which is quick to look into.
.equ REACH,             7               # no dot is further from the centre, across or down
.equ GRID_SIDE,         2 * REACH + 1
.equ GRID_CELLS,        GRID_SIDE * GRID_SIDE

.equ DOT_COLUMN,        0               # a signed byte, from the centre
.equ DOT_ROW,           1               # the same
.equ DOT_CELL,          2               # a half: the character and its colours
.equ DOT_BYTES,         4

.equ PICTURE_END,       0               # the address after its last dot
.equ PICTURE_REACH,     4               # half its longer side
.equ PICTURE_DOTS,      8
.equ PICTURE_GRID,      PICTURE_DOTS + GRID_CELLS * DOT_BYTES   # bytes: 0 for water
.equ PICTURE_CENTRE,    PICTURE_GRID + REACH * GRID_SIDE + REACH
.equ PICTURE_BYTES,     (PICTURE_GRID + GRID_CELLS + 3) / 4 * 4

.equ PLAYER_INK,        COLOR_YELLOW * CELL_INK     # in the sea, only fish have these four
.equ SMALL_INK,         COLOR_LIGHT_GREEN * CELL_INK
.equ MEDIUM_INK,        COLOR_LIGHT_MAGENTA * CELL_INK
.equ LARGE_INK,         COLOR_LIGHT_RED * CELL_INK
.equ JELLYFISH_INK,     COLOR_WHITE * CELL_INK
.equ MARK_INK,          COLOR_LIGHT_CYAN * CELL_INK
.equ BITE_COLORS,       COLOR_WHITE * CELL_INK + COLOR_BLACK * CELL_PAPER
.equ LABEL_INK,         COLOR_LIGHT_GRAY * CELL_INK
.equ VALUE_INK,         COLOR_WHITE * CELL_INK
.equ ACCENT_INK,        COLOR_LIGHT_CYAN * CELL_INK
.equ WATER,             COLOR_BLUE * CELL_PAPER

.equ LARGE_DOT,         '█'             # what the large letters are made of
