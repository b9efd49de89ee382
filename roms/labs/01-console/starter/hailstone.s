# Lab 1: read a number, and print its hailstone sequence. handout.md sets the task.
#
#     vmrun hailstone.s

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

    # TODO: your instructions go here.

    li      a7, ECALL_EXIT
    ecall
