# Reads the file that its argument names into the bitmap, and exits with the count of bytes.
        .include "sizes.inc"
        .globl  main
main:   lw      a0, 0(a1)
        li      a1, 0
        li      a7, 1024
        ecall
        la      a1, canvas
        li      a2, CANVAS_BYTES
        li      a7, 63
        ecall
        li      a7, 93
        ecall
