# Large letters for titles and end screens, with one screen cell for each of their dots.

.ifndef .Llarge_included
.equ .Llarge_included, 1
.include "machine.inc"

.equ LARGE_HEIGHT, 5
.equ .Llarge_letters, 26
.equ .Llarge_lower_case, 'a' - 'A'      # the bit that makes a letter lower case

.pushsection .libdata, "aw"
# A byte for each row, top row first. A letter is as wide as its widest row.
.Llarge_font:
    .byte   0b111,   0b101,   0b111,   0b101,   0b101   # A
    .byte   0b110,   0b101,   0b110,   0b101,   0b110   # B
    .byte   0b111,   0b100,   0b100,   0b100,   0b111   # C
    .byte   0b110,   0b101,   0b101,   0b101,   0b110   # D
    .byte   0b111,   0b100,   0b110,   0b100,   0b111   # E
    .byte   0b111,   0b100,   0b110,   0b100,   0b100   # F
    .byte  0b1111,  0b1000,  0b1011,  0b1001,  0b1111   # G
    .byte   0b101,   0b101,   0b111,   0b101,   0b101   # H
    .byte   0b111,   0b010,   0b010,   0b010,   0b111   # I
    .byte   0b001,   0b001,   0b001,   0b101,   0b111   # J
    .byte  0b1001,  0b1010,  0b1100,  0b1010,  0b1001   # K
    .byte   0b100,   0b100,   0b100,   0b100,   0b111   # L
    .byte 0b10001, 0b11011, 0b10101, 0b10001, 0b10001   # M
    .byte  0b1001,  0b1101,  0b1011,  0b1001,  0b1001   # N
    .byte   0b111,   0b101,   0b101,   0b101,   0b111   # O
    .byte   0b111,   0b101,   0b111,   0b100,   0b100   # P
    .byte  0b1110,  0b1010,  0b1010,  0b1010,  0b1111   # Q
    .byte   0b111,   0b101,   0b110,   0b101,   0b101   # R
    .byte   0b111,   0b100,   0b111,   0b001,   0b111   # S
    .byte   0b111,   0b010,   0b010,   0b010,   0b010   # T
    .byte   0b101,   0b101,   0b101,   0b101,   0b111   # U
    .byte   0b101,   0b101,   0b101,   0b101,   0b010   # V
    .byte 0b10001, 0b10001, 0b10101, 0b11011, 0b10001   # W
    .byte   0b101,   0b101,   0b010,   0b101,   0b101   # X
    .byte   0b101,   0b101,   0b111,   0b010,   0b010   # Y
    .byte   0b111,   0b001,   0b010,   0b100,   0b111   # Z
.Llarge_blank:
.if .Llarge_blank - .Llarge_font != .Llarge_letters * LARGE_HEIGHT
    .error "the large font needs LARGE_HEIGHT rows for each of A to Z"
.endif
    .space LARGE_HEIGHT
.popsection

.pushsection .libtext, "ax"

# Write a string in large letters, centred. Cells between the dots stay as they are.
# Both cases of a letter look the same, and any other character is a gap.
# In:       a0 = the place of the middle of the top row, a1 = the string,
#           a2 = the cell to draw dots with
# Out:      nothing
# Clobbers: a0-a2, t0-t4
large_center:
    addi    sp, sp, -32
    sw      ra, 28(sp)
    sw      s0, 24(sp)
    sw      s1, 20(sp)
    sw      s2, 16(sp)
    sw      s3, 12(sp)
    mv      s0, a0                      # s0 = the place of the next letter
    mv      s1, a1                      # s1 = the rest of the string
    mv      s2, a2                      # s2 = the cell
    mv      s3, a1                      # s3 = the part not measured yet

.Llarge_measure:
    lbu     a0, 0(s3)
    beqz    a0, .Llarge_measured
    call    .Llarge_look_up
    addi    a1, a1, 1                   # with the gap after it
    sub     s0, s0, a1                  # a byte to the left for each column: half the width
    addi    s3, s3, 1
    j       .Llarge_measure
.Llarge_measured:
    addi    s0, s0, CELL_BYTES          # the last gap does not count
    andi    s0, s0, -CELL_BYTES

.Llarge_next:
    lbu     a0, 0(s1)
    beqz    a0, .Llarge_done
    call    .Llarge_look_up
    slli    a1, a1, 1
    add     s0, s0, a1                  # the gap after this letter
    mv      a1, s0
    mv      a2, s2
    call    .Llarge_draw
    addi    s0, s0, CELL_BYTES
    addi    s1, s1, 1
    j       .Llarge_next
.Llarge_done:
    lw      s3, 12(sp)
    lw      s2, 16(sp)
    lw      s1, 20(sp)
    lw      s0, 24(sp)
    lw      ra, 28(sp)
    addi    sp, sp, 32
    ret

# Find the picture of a character.
# In:       a0 = the character
# Out:      a0 = its rows, a1 = its width
# Clobbers: t0-t2
.Llarge_look_up:
    ori     t0, a0, .Llarge_lower_case
    addi    t0, t0, -'a'
    li      t1, .Llarge_letters
    la      a0, .Llarge_blank
    li      a1, 1
    bgeu    t0, t1, .Llarge_found
    li      t1, LARGE_HEIGHT
    mul     t0, t0, t1
    la      a0, .Llarge_font
    add     a0, a0, t0
    mv      t0, a0
    addi    t1, a0, LARGE_HEIGHT
.Llarge_try_row:
    lbu     t2, 0(t0)
    srl     t2, t2, a1
    beqz    t2, .Llarge_row_fits
    addi    a1, a1, 1
    j       .Llarge_try_row
.Llarge_row_fits:
    addi    t0, t0, 1
    bne     t0, t1, .Llarge_try_row
.Llarge_found:
    ret

# Draw one letter, each row from right to left, since its lowest bit is its rightmost dot.
# In:       a0 = its rows, a1 = the place just right of its top row, a2 = the cell
# Out:      nothing
# Clobbers: a0, a1, t0-t4
.Llarge_draw:
    li      t0, SCREEN_COLUMNS
    lw      t0, 0(t0)
    slli    t0, t0, 1                   # t0 = bytes in a row of the screen
    addi    t1, a0, LARGE_HEIGHT
.Llarge_draw_row:
    lbu     t2, 0(a0)                   # t2 = the dots still to draw
    mv      t3, a1
.Llarge_draw_dot:
    addi    t3, t3, -CELL_BYTES
    andi    t4, t2, 1
    beqz    t4, .Llarge_dot_done
    sh      a2, 0(t3)
.Llarge_dot_done:
    srli    t2, t2, 1
    bnez    t2, .Llarge_draw_dot
    add     a1, a1, t0
    addi    a0, a0, 1
    bne     a0, t1, .Llarge_draw_row
    ret

.popsection
.endif
