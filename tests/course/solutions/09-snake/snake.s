# A small Snake on the bare hardware, with two options: points for speed, and more levels.
#
# The screen is the only map of the field, and a position is the address of a cell. The game
# starts at once, and exits when the snake dies.

.include "machine.inc"

.equ COLUMNS,       64
.equ ROWS,          22
.equ TOP,           2                   # the border's corner, and its size
.equ LEFT_EDGE,     19
.equ WIDTH,         26
.equ HEIGHT,        15
.equ STEP_MS,       110
.equ START_LENGTH,  1
.equ RING_BYTES,    256

.equ RIGHT,         CELL_BYTES
.equ LEFT,          -RIGHT
.equ DOWN,          COLUMNS * CELL_BYTES
.equ UP,            -DOWN
.equ CORNER,        SCREEN + TOP * DOWN + LEFT_EDGE * RIGHT
.equ START,         CORNER + (HEIGHT - 2) * DOWN + (WIDTH - 3) * RIGHT
.equ START_HEADING, UP
.equ STATUS,        CORNER + HEIGHT * DOWN

.equ FULL_POINTS,   200                 # for a digit, less one for each step that it took
.equ MOST_POSTS,    4

.data
ticks:      .word 0                     # written by the handler only
wanted:     .word 0                     # the direction of the last key
period:     .word STEP_MS * CYCLES_PER_MS
ring:       .space RING_BYTES           # the snake's positions
status:     .asciz "SIX WIDE 1-9 Score: "

# s0 the head         s1 its direction    s2 its offset in the ring   s3 the tail's offset
# s4 the digit        s5 steps to grow    s6 ticks played             s7 the random state
# s8 the score        s9 the level        s10 what the digit is worth
.text
.globl _start
_start:
    li      t0, COLUMNS
    li      t1, SCREEN_COLUMNS
    sw      t0, 0(t1)
    li      t0, ROWS
    li      t1, SCREEN_ROWS
    sw      t0, 0(t1)
    li      t0, SEED
    lw      s7, 0(t0)
    la      t0, on_interrupt
    csrw    mtvec, t0
    lw      t0, period
    li      t1, MTIMECMP
    sw      t0, TIME_LOW(t1)
    li      t0, KEY_STATUS_ENABLE
    li      t1, KEY_STATUS
    sw      t0, 0(t1)
    li      t0, MIE_TIMER | MIE_KEYBOARD
    csrs    mie, t0

new_level:
    call    draw_field
    li      s0, START
    li      s1, START_HEADING
    sw      s1, wanted, t0
    li      s2, 0
    li      s3, 0
    sw      s0, ring, t0
    li      t0, 'S'
    sb      t0, 0(s0)
    li      s5, START_LENGTH - 1
    li      s4, '1'
    call    place_digit

wait:                                   # interrupts are on only here, so nothing can race
    call    draw_status
sleep:
    wfi
    csrsi   mstatus, MSTATUS_MIE
    csrci   mstatus, MSTATUS_MIE
    lw      t0, ticks
    beq     t0, s6, sleep
    addi    s6, s6, 1

step:
    lw      t0, wanted
    add     t1, t0, s1
    beqz    t1, die                     # reversed
    mv      s1, t0
    add     a0, s0, s1                  # a0 = where the head goes, a1 = what is there
    lbu     a1, 0(a0)
    li      t0, '*'
    beq     a1, t0, die                 # a wall
    li      t0, 's'
    beq     a1, t0, die                 # the body
move:
    li      t0, 's'
    sb      t0, 0(s0)
    la      t2, ring
    addi    s5, s5, -1
    bgez    s5, move_head
    li      s5, 0
    add     t0, t2, s3
    lw      t0, 0(t0)
    li      t1, ' '
    sb      t1, 0(t0)
    addi    s3, s3, 4
    andi    s3, s3, RING_BYTES - 1
move_head:
    mv      s0, a0
    li      t1, 'S'
    sb      t1, 0(s0)
    addi    s2, s2, 4
    andi    s2, s2, RING_BYTES - 1
    add     t0, t2, s2
    sw      s0, 0(t0)
    snez    t0, s10
    sub     s10, s10, t0
    bne     a1, s4, wait

eat:
    add     s8, s8, s10
    addi    s5, s5, 1
    li      t0, '9'
    beq     s4, t0, level_won
    addi    s4, s4, 1
    call    place_digit
    j       wait

level_won:
    addi    s9, s9, 1
    lw      t0, period
    li      t1, 11
    divu    t1, t0, t1
    sub     t0, t0, t1
    sw      t0, period, t1
    j       new_level

die:
    li      a7, ECALL_EXIT
    ecall

# Draw the border around an empty field, and a post for each level won.
draw_field:
    li      t0, 0                       # the row
draw_row:
    li      t1, 0                       # the column
draw_cell:
    li      t2, '*'
    beqz    t0, put_cell
    beqz    t1, put_cell
    li      t3, HEIGHT - 1
    beq     t0, t3, put_cell
    li      t3, WIDTH - 1
    beq     t1, t3, put_cell
    li      t2, ' '
put_cell:
    li      t3, COLUMNS
    mul     t3, t3, t0
    add     t3, t3, t1
    slli    t3, t3, 1
    li      t4, CORNER
    add     t3, t3, t4
    sb      t2, 0(t3)
    addi    t1, t1, 1
    li      t3, WIDTH
    bne     t1, t3, draw_cell
    addi    t0, t0, 1
    li      t3, HEIGHT
    bne     t0, t3, draw_row

    li      t0, MOST_POSTS
    remu    t0, s9, t0
    li      t1, CORNER + 3 * DOWN
    li      t2, '*'
draw_post:
    beqz    t0, field_drawn
    addi    t1, t1, 3 * RIGHT
    sb      t2, 0(t1)
    addi    t0, t0, -1
    j       draw_post
field_drawn:
    ret

# Put the digit on a random free cell.
place_digit:
    li      s10, FULL_POINTS
    li      t0, 1664525
    mul     s7, s7, t0
    li      t0, 1013904223
    add     s7, s7, t0
    srli    t0, s7, 12
    li      t1, WIDTH - 2
    remu    t2, t0, t1                  # t2 = the column and t0 = the row, inside the border
    divu    t0, t0, t1
    li      t1, HEIGHT - 2
    remu    t0, t0, t1
    li      t1, COLUMNS
    mul     t0, t0, t1
    add     t0, t0, t2
    slli    t0, t0, 1
    li      t1, CORNER + DOWN + RIGHT
    add     t0, t0, t1
    lbu     t1, 0(t0)
    li      t2, ' '
    bne     t1, t2, place_digit
    sb      s4, 0(t0)
    ret

# Write the status, and five digits of the score.
draw_status:
    la      t0, status
    li      t1, STATUS
draw_letter:
    lbu     t2, 0(t0)
    beqz    t2, draw_score
    sb      t2, 0(t1)
    addi    t0, t0, 1
    addi    t1, t1, RIGHT
    j       draw_letter
draw_score:
    li      t0, 10000
    li      t3, 10
draw_figure:
    divu    t2, s8, t0
    remu    t2, t2, t3
    addi    t2, t2, '0'
    sb      t2, 0(t1)
    addi    t1, t1, RIGHT
    divu    t0, t0, t3
    bnez    t0, draw_figure
    ret

# Count a tick, or note the direction of a key.
on_interrupt:
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    sw      t2, 8(sp)
    csrr    t0, mcause
    li      t1, MCAUSE_INTERRUPT | IRQ_KEYBOARD
    beq     t0, t1, on_key
on_tick:
    lw      t0, ticks
    addi    t0, t0, 1
    sw      t0, ticks, t1
    li      t0, MTIMECMP
    lw      t1, TIME_LOW(t0)
    lw      t2, period
    add     t1, t1, t2
    sw      t1, TIME_LOW(t0)
    sltu    t2, t1, t2
    lw      t1, TIME_HIGH(t0)
    add     t1, t1, t2
    sw      t1, TIME_HIGH(t0)
    j       handled
on_key:
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    li      t1, 'i'
    li      t2, UP
    beq     t0, t1, steer
    li      t1, 'k'
    li      t2, DOWN
    beq     t0, t1, steer
    li      t1, 'j'
    li      t2, LEFT
    beq     t0, t1, steer
    li      t1, 'l'
    li      t2, RIGHT
    bne     t0, t1, handled
steer:
    sw      t2, wanted, t0
handled:
    lw      t2, 8(sp)
    lw      t1, 4(sp)
    lw      t0, 0(sp)
    addi    sp, sp, 16
    mret
