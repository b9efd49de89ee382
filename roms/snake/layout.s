# The sizes, directions and colours that the other files share.

.equ COLUMNS,       40
.equ ROWS,          24
.equ ROW_BYTES,     COLUMNS * CELL_BYTES
.equ MIDDLE,        SCREEN + COLUMNS / 2 * CELL_BYTES   # the place of the middle of row 0

# A position is row * COLUMNS + column. Row 0 is the status, so no position in the field is 0.
.equ NOWHERE,       0
.equ FIELD_START,   COLUMNS
.equ FIELD_END,     ROWS * COLUMNS
.equ FIELD_SIZE,    FIELD_END - FIELD_START

# A direction is what one step adds to a position, so opposite directions add up to 0.
.equ UP,            -COLUMNS
.equ DOWN,          COLUMNS
.equ LEFT,          -1
.equ RIGHT,         1

# The things in the field, besides digits and letters. Each is the character that shows it.
.equ FREE,          ' '
.equ WALL,          '*'
.equ HEAD,          'S'
.equ BODY,          's'

.equ FIRST_DIGIT,   '1'
.equ LAST_DIGIT,    '9'
.equ START_LENGTH,  3
.equ START_DIRECTION, RIGHT
.equ LONGEST,       START_LENGTH + LAST_DIGIT - FIRST_DIGIT + 1

# An effect is the length of a tick, in sixths of the level's own.
.equ EFFECT_NONE,   6
.equ EFFECT_FAST,   4                   # 1.5 times the speed
.equ EFFECT_SLOW,   12                  # half the speed

.equ FREE_COLORS,   COLOR_LIGHT_GRAY * CELL_INK
.equ HEAD_COLORS,   COLOR_YELLOW * CELL_INK + COLOR_GREEN * CELL_PAPER
.equ BODY_COLORS,   COLOR_LIGHT_GREEN * CELL_INK
.equ GULP_COLORS,   COLOR_WHITE * CELL_INK + COLOR_LIGHT_GREEN * CELL_PAPER # the head as it eats,
.equ LUMP_COLORS,   COLOR_WHITE * CELL_INK                                  # and the body after it
.equ DIGIT_COLORS,  COLOR_WHITE * CELL_INK + COLOR_RED * CELL_PAPER
.equ LETTER_COLORS, COLOR_WHITE * CELL_INK + COLOR_LIGHT_BLUE * CELL_PAPER
.equ PAUSED_COLORS, COLOR_LIGHT_GRAY * CELL_INK                             # of the walls
.equ ARROW_COLORS,  COLOR_WHITE * CELL_INK
.equ CRASH_COLORS,  COLOR_YELLOW * CELL_INK + COLOR_LIGHT_RED * CELL_PAPER
.equ SPARK_COLORS,  COLOR_LIGHT_RED * CELL_INK
.equ LABEL_COLORS,  COLOR_LIGHT_GRAY * CELL_INK
.equ VALUE_COLORS,  COLOR_WHITE * CELL_INK
.equ ACCENT_COLORS, COLOR_YELLOW * CELL_INK
.equ NOTICE_COLORS, COLOR_WHITE * CELL_INK + COLOR_CYAN * CELL_PAPER
.equ POINTS_COLORS, COLOR_WHITE * CELL_INK + COLOR_GREEN * CELL_PAPER

.equ ARROW_UP,      24                  # characters of the font
.equ ARROW_DOWN,    25
.equ ARROW_RIGHT,   26
.equ ARROW_LEFT,    27
.equ TILE,          254                 # the small square, redrawn as a dot of the large letters
