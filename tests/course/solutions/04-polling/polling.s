# Lab 4: poll the keyboard, and count what that costs.

.include "machine.inc"

.equ POLL_CYCLES,   6                   # part 3: the cycles in one round of wait_key's loop

.equ PIECES,        20
.equ PIECE_CYCLES,  CLOCK_HZ / 4

.data
line_text:      .asciz "Type a line in the window, then Enter.\n"
key_text:       .asciz "Press any key.\n"
waited_text:    .asciz " cycles went on waiting. Now type while I work.\n"

.text
# Wait for a key, and take it.
# Out:      a0 = the key
wait_key:
    li      t0, KEY_STATUS
wait_key_poll:
    lw      t1, 0(t0)
    andi    t1, t1, KEY_STATUS_READY
    beqz    t1, wait_key_poll
    li      t0, KEY_DATA
    lw      a0, 0(t0)
    ret

# Print each key as it comes, up to and including Enter.
echo_line:
    addi    sp, sp, -16
    sw      ra, 12(sp)
echo_line_next:
    call    wait_key
    li      a7, ECALL_PRINT_CHAR
    ecall
    li      t0, KEY_ENTER
    bne     a0, t0, echo_line_next
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Wait for a key, take it, and say how long that took.
# Out:      a0 = the cycles
time_key:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    rdcycle t0
    sw      t0, 8(sp)
    call    wait_key
    rdcycle a0
    lw      t0, 8(sp)
    sub     a0, a0, t0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Do pieces of work. After each, print the keys that are waiting, but never wait for one.
# In:       a0 = how many pieces, 1 or more
work_and_echo:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0                      # s0 = the pieces to go
next_piece:
    call    work
next_key:
    li      t0, KEY_STATUS
    lw      t1, 0(t0)
    andi    t1, t1, KEY_STATUS_READY
    beqz    t1, no_key
    call    wait_key                    # it will not have to wait
    li      a7, ECALL_PRINT_CHAR
    ecall
    j       next_key
no_key:
    addi    s0, s0, -1
    bnez    s0, next_piece
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The rest is given: leave it as it is.
_start:
    la      a0, line_text
    li      a7, ECALL_PRINT_STRING
    ecall
    call    echo_line

    la      a0, key_text
    li      a7, ECALL_PRINT_STRING
    ecall
    call    time_key
    li      a7, ECALL_PRINT_UNSIGNED
    ecall
    la      a0, waited_text
    li      a7, ECALL_PRINT_STRING
    ecall

    li      a0, PIECES
    call    work_and_echo
    li      a0, '\n'
    li      a7, ECALL_PRINT_CHAR
    ecall
    li      a7, ECALL_EXIT
    ecall

# One piece of a long job: keep the CPU busy for a quarter of a second, then print a dot.
work:
    rdcycle t0
    li      t1, PIECE_CYCLES
work_more:
    div     t2, t1, t1
    rdcycle t2
    sub     t2, t2, t0
    bltu    t2, t1, work_more
    li      a0, '.'
    li      a7, ECALL_PRINT_CHAR
    ecall
    ret
