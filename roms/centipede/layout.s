# The sizes, directions, characters and colours that the other files share.

.equ COLUMNS,       40
.equ ROWS,          42
.equ ROW_BYTES,     COLUMNS * CELL_BYTES
.equ MIDDLE,        SCREEN + COLUMNS / 2 * CELL_BYTES   # the place of the middle of row 0

.equ TICK_MS,       20
.equ SECOND,        1000 / TICK_MS      # in ticks

# The field, inside its frame.
.equ FIELD_WIDTH,   25
.equ FIELD_HEIGHT,  40
.equ LEFT_COLUMN,   1
.equ RIGHT_COLUMN,  FIELD_WIDTH
.equ MIDDLE_COLUMN, (LEFT_COLUMN + RIGHT_COLUMN) / 2
.equ TOP_ROW,       1
.equ BOTTOM_ROW,    FIELD_HEIGHT
.equ PLAYER_ROWS,   6                   # the bottom rows, where the player may go in arcade mode

# A position is row * COLUMNS + column. Position 0 is a corner of the frame, where nothing can be.
# A thing is on some row or below it if its position is at least that row's start.
.equ NOWHERE,           0
.equ TOP_START,         TOP_ROW * COLUMNS
.equ SECOND_ROW_START,  (TOP_ROW + 1) * COLUMNS
.equ PLAYER_ROWS_START, (BOTTOM_ROW + 1 - PLAYER_ROWS) * COLUMNS
.equ BOTTOM_START,      BOTTOM_ROW * COLUMNS
.equ POSITIONS,         ROWS * COLUMNS

# Find the place on the screen of a position. The spare register is lost.
.macro load_place result, position, spare
    slli    \spare, \position, 1        # times CELL_BYTES
    li      \result, SCREEN
    add     \result, \result, \spare
.endm

# A direction is what one step adds to a position, so `neg` reverses it.
.equ UP,            -COLUMNS
.equ DOWN,          COLUMNS
.equ LEFT,          -1
.equ RIGHT,         1

# Characters. Each resembles its thing in plain text, and glyphs.s redraws it for the window.
.equ BLANK,         ' '
.equ PLAYER,        30                  # ▲
.equ BULLET,        24                  # ↑
.equ SPIDER,        234                 # Ω
.equ FLEA,          157                 # ¥
.equ SCORPION,      21                  # §
.equ HEAD_LEFT,     17                  # ◄
.equ HEAD_RIGHT,    16                  # ►
.equ BODY,          9                   # ○
.equ ARMORED_BODY,  10                  # ◙
.equ MUSHROOM_4,    6                   # ♠, with all its health
.equ MUSHROOM_3,    5                   # ♣
.equ MUSHROOM_2,    4                   # ♦
.equ MUSHROOM_1,    7                   # •
.equ HEART,         3                   # ♥
.equ TILE,          254                 # ■, a dot of the large letters

# Mushrooms and bodies change their shades with the level: see levels.s.
.equ CRASH_PAPER,       COLOR_RED * CELL_PAPER          # round a fatal touch
.equ FLASH_PAPER,       COLOR_DARK_GRAY * CELL_PAPER    # in a cell that was hit
.equ PLAYER_COLORS,     COLOR_WHITE * CELL_INK
.equ READY_COLORS,      COLOR_WHITE * CELL_INK + COLOR_LIGHT_BLUE * CELL_PAPER
.equ CRASH_COLORS,      COLOR_YELLOW * CELL_INK + CRASH_PAPER
.equ BULLET_COLORS,     COLOR_YELLOW * CELL_INK
.equ HEAD_COLORS,       COLOR_YELLOW * CELL_INK
.equ ARMOR_COLORS,      COLOR_WHITE * CELL_INK
.equ SPIDER_COLORS,     COLOR_LIGHT_CYAN * CELL_INK
.equ FLEA_COLORS,       COLOR_LIGHT_BLUE * CELL_INK
.equ SCORPION_COLORS,   COLOR_LIGHT_MAGENTA * CELL_INK
.equ POISON_COLORS,     COLOR_LIGHT_MAGENTA * CELL_INK
.equ MARK_COLORS,       COLOR_LIGHT_GRAY * CELL_INK     # no creature or mushroom has this ink
.equ FRAME_COLORS,      COLOR_BLUE * CELL_INK
.equ HOME_COLORS,       COLOR_LIGHT_BLUE * CELL_INK     # the frame beside the player's rows
.equ NAME_COLORS,       COLOR_LIGHT_GREEN * CELL_INK
.equ MODE_COLORS,       COLOR_GREEN * CELL_INK
.equ LABEL_COLORS,      COLOR_LIGHT_GRAY * CELL_INK
.equ VALUE_COLORS,      COLOR_WHITE * CELL_INK
.equ ACCENT_COLORS,     COLOR_YELLOW * CELL_INK
.equ NOTICE_COLORS,     COLOR_BLACK * CELL_INK + COLOR_YELLOW * CELL_PAPER
.equ HEART_COLORS,      COLOR_LIGHT_RED * CELL_INK

# Points, in arcade mode.
.equ MUSHROOM_POINTS,   1
.equ BODY_POINTS,       10
.equ HEAD_POINTS,       100
.equ FLEA_POINTS,       200
.equ SPIDER_POINTS,     300
.equ SCORPION_POINTS,   500
.equ BONUS_POINTS,      5               # for each mushroom left when a level is cleared
