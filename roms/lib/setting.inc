# Settings: words that `vmrun --set NAME=VALUE` changes, each with a range.

.ifndef .Lsetting_included
.equ .Lsetting_included, 1
.include "console.inc"

# What setting_word lays out.
.equ .Lsetting_value,   0
.equ .Lsetting_lowest,  4
.equ .Lsetting_highest, 8
.equ .Lsetting_name,    12

# Define a setting in the data section. `lw t0, LABEL` reads it like any other word.
.macro setting_word label, default, lowest, highest
    .pushsection .data
    .balign 4
    .globl \label
\label:
    .word \default, \lowest, \highest
    .asciz "\label"
    .balign 4
    .popsection
.endm

.pushsection .libdata, "aw"
.Lsetting_must_be:  .asciz " must be from "
.Lsetting_to:       .asciz " to "
.Lsetting_not:      .asciz ", not "
.Lsetting_newline:  .asciz "\n"
.popsection

.pushsection .libtext, "ax"

# Return if a setting is in its range; otherwise say so on the console and exit with 1.
# In:       a0 = the address of a setting_word
# Out:      nothing
# Clobbers: t0, t1
setting_check:
    lw      t0, .Lsetting_value(a0)
    lw      t1, .Lsetting_lowest(a0)
    blt     t0, t1, .Lsetting_refuse
    lw      t1, .Lsetting_highest(a0)
    bgt     t0, t1, .Lsetting_refuse
    ret

.Lsetting_refuse:                       # we never return, so ra and s0 need no saving
    mv      s0, a0
    addi    a0, s0, .Lsetting_name
    call    console_text
    la      a0, .Lsetting_must_be
    call    console_text
    lw      a0, .Lsetting_lowest(s0)
    call    console_number
    la      a0, .Lsetting_to
    call    console_text
    lw      a0, .Lsetting_highest(s0)
    call    console_number
    la      a0, .Lsetting_not
    call    console_text
    lw      a0, .Lsetting_value(s0)
    call    console_number
    la      a0, .Lsetting_newline
    call    console_text
    li      a0, 1
    tail    console_exit

.popsection
.endif
