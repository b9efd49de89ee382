# Lab 9: Snake. See handout.md.
#
# As it stands, a head slides to the right and the game ends at the edge. Each TODO is a step of
# the handout. Change anything you like: the checks look only at the screen.

.include "keys.inc"
.include "random.inc"
.include "screen.inc"
.include "timer.inc"

.equ COLUMNS,       40
.equ ROWS,          25
.equ TOP_ROW,       1                   # of the border; row 0 is left for a status
.equ STEP_MS,       150

# A place is the address of a cell on the screen, and a direction is what one step adds to it.
.equ RIGHT,         CELL_BYTES
.equ LEFT,          -RIGHT
.equ DOWN,          COLUMNS * CELL_BYTES
.equ UP,            -DOWN
.equ CORNER,        SCREEN + TOP_ROW * DOWN
.equ START,         SCREEN + ROWS / 2 * DOWN + 5 * RIGHT
.equ EDGE,          SCREEN + ROWS / 2 * DOWN + (COLUMNS - 1) * RIGHT

# Cells, for `sh`. `lbu` from a place gives the character without its colours.
.equ FREE,          ' '
.equ WALL,          '*' + COLOR_LIGHT_BLUE * CELL_INK
.equ HEAD,          'S' + COLOR_YELLOW * CELL_INK
.equ BODY,          's' + COLOR_LIGHT_GREEN * CELL_INK

.equ LONGEST,       16

.data
segments:   .space 4 * LONGEST          # the snake's places, the head first
length:     .word 0
direction:  .word 0
digit:      .word 0                     # the character to eat next
period:     .word STEP_MS * CYCLES_PER_MS

.text
.globl _start
_start:
    call    keys_start
    call    begin_level
main_loop:
    call    trap_wait                   # sleep until a tick or a key has come
    call    timer_take
    beqz    a0, main_loop
    call    steer
    call    step
    j       main_loop

# Draw a new field with a new snake, and start the timer.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
begin_level:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, FREE
    call    screen_clear
    # TODO 1: draw the border. `screen_fill` fills a rectangle; the top left cell is CORNER.

    li      t0, START
    sw      t0, segments, t1
    li      t1, HEAD
    sh      t1, 0(t0)
    li      t0, 1                       # TODO 3: begin with a body too
    sw      t0, length, t1
    li      t0, RIGHT
    sw      t0, direction, t1

    li      t0, '1'
    sw      t0, digit, t1
    call    place_digit
    lw      a0, period
    call    timer_start
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take one key, if there is one, and turn the snake.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
steer:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    keys_take                   # a0 = the key, or 0
    # TODO 2: set `direction` for 'i', 'j', 'k' and 'l'.
    # TODO 4: reversing ends the game.
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Move the snake one cell, and let it eat or die.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
step:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t0, segments                # t0 = where the head is
    lw      t1, direction
    add     t1, t0, t1                  # t1 = where it is going

    li      t2, EDGE                    # TODO 4: look at what is there instead
    beq     t1, t2, game_over

    li      t2, FREE                    # TODO 3: erase the tail, and move every segment up
    sh      t2, 0(t0)
    li      t2, HEAD
    sh      t2, 0(t1)
    sw      t1, segments, t2

    # TODO 5: after a digit, grow and place the next.
    # TODO 6: after the 9, shorten `period` and call begin_level.
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Put `digit` on a random free cell.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
place_digit:
    # TODO 5: pick cells with `random_below` until one is free. Save ra before you call anything.
    ret

game_over:
    li      a7, ECALL_EXIT
    ecall
