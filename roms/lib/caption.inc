# Captions: a table of texts, each with its row, column and colours, as for a title screen.

.ifndef .Lcaption_included
.equ .Lcaption_included, 1
.include "screen.inc"

# An entry of a table.
.equ .Lcaption_text,    0               # a word: the address of the string; 0 ends the table
.equ .Lcaption_colors,  4               # a half
.equ .Lcaption_row,     6               # a byte
.equ .Lcaption_column,  7               # a byte
.equ .Lcaption_bytes,   8

# Add an entry to a table that is aligned to a word. The text may use any character of the screen.
.macro caption row, column, colors, text
    .word .Lcaption_string_\@
    .half \colors
    .byte \row, \column
    .pushsection .libdata, "aw"
.Lcaption_string_\@:
    .cp437 "\text"
    .byte 0
    .popsection
.endm

# End a table.
.macro caption_end
    .word 0
.endm

.pushsection .libtext, "ax"

# Write every caption of a table, in order.
# In:       a0 = the table
# Out:      nothing
# Clobbers: a0-a2, t0
caption_draw:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0                      # s0 = the entry
.Lcaption_next:
    lw      t0, .Lcaption_text(s0)
    beqz    t0, .Lcaption_done
    lbu     a0, .Lcaption_row(s0)
    lbu     a1, .Lcaption_column(s0)
    call    screen_at
    lw      a1, .Lcaption_text(s0)
    lhu     a2, .Lcaption_colors(s0)
    call    screen_text
    addi    s0, s0, .Lcaption_bytes
    j       .Lcaption_next
.Lcaption_done:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

.popsection
.endif
