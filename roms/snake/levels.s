# The levels. To add one, copy a map and draw in it; the game counts them.
#
# A map needs a closed border and one `ssS`, the snake, which starts heading right. Leave it a
# run of 30 cells, and leave no dead end: a digit may appear on any free cell.

.equ LEVEL_COLORS,  0                   # a level's record: the colours of its walls,
.equ LEVEL_NOTICE,  4                   # the address of the words that announce it,
.equ LEVEL_MAP,     8                   # and its map
.equ LEVEL_BYTES,   LEVEL_MAP + FIELD_SIZE

.set LEVEL_COUNT, 0

.macro begin_map title, ink, paper
    .set LEVEL_COUNT, LEVEL_COUNT + 1
    .set map_rows, 0
    .word \ink * CELL_INK + \paper * CELL_PAPER, .Lnotice_\@
    .pushsection .data
.Lnotice_\@:
    .asciz "NEXT: \title"
    .popsection
.endm

.macro map_row cells
    .set map_rows, map_rows + 1
.Lrow_\@:
    .ascii "\cells"
.Lrow_end_\@:
    .if .Lrow_end_\@ - .Lrow_\@ != COLUMNS
        .error "a row of a map must be 40 characters long"
    .endif
.endm

.macro end_map
    .if map_rows != FIELD_SIZE / COLUMNS
        .error "a map must have 23 rows"
    .endif
.endm

.section .rodata
.balign 4
levels:
    begin_map "THE OPEN FIELD", COLOR_LIGHT_BLUE, COLOR_BLUE
    map_row "****************************************"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*     ssS                              *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "****************************************"
    end_map

    begin_map "THE CANAL", COLOR_LIGHT_CYAN, COLOR_CYAN
    map_row "****************************************"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*        **********************        *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*  ssS                                 *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*        **********************        *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "****************************************"
    end_map

    begin_map "THE TEMPLE", COLOR_YELLOW, COLOR_BROWN
    map_row "****************************************"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*      **      **      **      **      *"
    map_row "*      **      **      **      **      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*      **      **      **      **      *"
    map_row "*      **      **      **      **      *"
    map_row "*                                      *"
    map_row "*  ssS                                 *"
    map_row "*                                      *"
    map_row "*      **      **      **      **      *"
    map_row "*      **      **      **      **      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*      **      **      **      **      *"
    map_row "*      **      **      **      **      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "****************************************"
    end_map

    begin_map "THE CROSSING", COLOR_DARK_GRAY, COLOR_LIGHT_GRAY
    map_row "****************************************"
    map_row "*                                      *"
    map_row "*  ssS                                 *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*     ***********      ***********     *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "****************************************"
    end_map

    begin_map "THE COURTYARD", COLOR_LIGHT_MAGENTA, COLOR_MAGENTA
    map_row "****************************************"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*       *********      *********       *"
    map_row "*       *                      *       *"
    map_row "*       *                      *       *"
    map_row "*       *                      *       *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*  ssS                                 *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*       *                      *       *"
    map_row "*       *                      *       *"
    map_row "*       *                      *       *"
    map_row "*       *********      *********       *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "****************************************"
    end_map

    begin_map "THE SLALOM", COLOR_WHITE, COLOR_DARK_GRAY
    map_row "****************************************"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*  ssS                                 *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*************************              *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*              *************************"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*************************              *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "****************************************"
    end_map

    begin_map "THE FOUR ROOMS", COLOR_BLACK, COLOR_BROWN
    map_row "****************************************"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                                      *"
    map_row "*  ssS                                 *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "********    ****************    ********"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "****************************************"
    end_map

    begin_map "THE LABYRINTH", COLOR_LIGHT_MAGENTA, COLOR_BLUE
    map_row "****************************************"
    map_row "*                                      *"
    map_row "*  ssS                                 *"
    map_row "*                                      *"
    map_row "*    *************    *************    *"
    map_row "*    *                            *    *"
    map_row "*    *                            *    *"
    map_row "*    *                            *    *"
    map_row "*    *    ********************    *    *"
    map_row "*    *    *        **        *    *    *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*                  **                  *"
    map_row "*    *    *        **        *    *    *"
    map_row "*    *    ********************    *    *"
    map_row "*    *                            *    *"
    map_row "*    *                            *    *"
    map_row "*    *                            *    *"
    map_row "*    *************    *************    *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "*                                      *"
    map_row "****************************************"
    end_map
