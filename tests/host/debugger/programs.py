"""Small programs to debug."""

from roms import FOLDER

SQUARES = FOLDER / "examples" / "squares.s"
COUNTDOWN = FOLDER / "examples" / "countdown.s"

CALLS = """\
.data
total:  .word 0
table:  .word 1, 2, 3, -4, 5, 6, 7, 8
text:   .asciz "hi\\n"
.text
_start:
    li      s0, 3
again:
    mv      a0, s0
    call    double
    sw      a0, total, t0
    addi    s0, s0, -1
    bnez    s0, again
    li      a7, 10
    ecall
double:
    add     a0, a0, a0
    ret
"""

DOUBLER = """\
    li a7, 5
    ecall
    add a0, a0, a0
    li a7, 1
    ecall
    li a7, 10
    ecall
"""
