# Lab 4: poll the keyboard, and count what that costs. handout.md sets the task.
#
#     vmrun polling.s

.include "machine.inc"

.equ POLL_CYCLES,   0                   # part 3: the cycles in one round of wait_key's loop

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
    # TODO
    ret

# Print each key as it comes, up to and including Enter.
echo_line:
    # TODO
    ret

# Wait for a key, take it, and say how long that took.
# Out:      a0 = the cycles
time_key:
    # TODO
    ret

# Do pieces of work. After each, print the keys that are waiting, but never wait for one.
# In:       a0 = how many pieces, 1 or more
work_and_echo:
    # TODO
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
