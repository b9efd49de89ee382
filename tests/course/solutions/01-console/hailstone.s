# Lab 1: read a number, and print its hailstone sequence.

.include "machine.inc"

.data
steps_text:     .asciz "\nsteps: "
peak_text:      .asciz "\npeak: "
too_small_text: .asciz "too small\n"

.text
_start:
    li      a7, ECALL_READ_INT
    ecall
    mv      s0, a0                      # s0 = the number
    blez    s0, too_small
    li      s1, 0                       # s1 = the steps so far
    mv      s2, s0                      # s2 = the largest number so far

show:
    mv      a0, s0
    li      a7, ECALL_PRINT_INT
    ecall
    li      t0, 1
    beq     s0, t0, summary
    li      a0, ' '
    li      a7, ECALL_PRINT_CHAR
    ecall

    addi    s1, s1, 1
    li      t0, 2
    rem     t1, s0, t0
    bnez    t1, odd
    div     s0, s0, t0
    j       show
odd:
    li      t0, 3
    mul     s0, s0, t0
    addi    s0, s0, 1
    ble     s0, s2, show
    mv      s2, s0
    j       show

summary:
    la      a0, steps_text
    li      a7, ECALL_PRINT_STRING
    ecall
    mv      a0, s1
    li      a7, ECALL_PRINT_INT
    ecall
    la      a0, peak_text
    li      a7, ECALL_PRINT_STRING
    ecall
    mv      a0, s2
    li      a7, ECALL_PRINT_INT
    ecall
    li      a0, '\n'
    li      a7, ECALL_PRINT_CHAR
    ecall
    j       finish

too_small:
    la      a0, too_small_text
    li      a7, ECALL_PRINT_STRING
    ecall
finish:
    li      a7, ECALL_EXIT
    ecall
