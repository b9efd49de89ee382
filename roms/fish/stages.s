# The stages of the arcade mode. Each has the fish that the settings ask for, and adds danger.

.equ STAGE_JELLYFISH,   0               # an entry of stages
.equ STAGE_HASTE,       4               # added to speed_bound
.equ STAGE_HUNGER,      8               # the chance that a hunter makes for a small player
.equ STAGE_BYTES,       12

.equ STAGE_COUNT,       5
.equ ARCADE_LIVES,      3

.macro stage_entry jellyfish, haste, hunger
    .if \jellyfish > MOST_JELLYFISH
        .error "a stage can have at most MOST_JELLYFISH jellyfish"
    .endif
    .word \jellyfish, \haste, \hunger
.endm

.section .rodata
.balign 4
stages:                                 # stage 0 is the game without the arcade mode
    #   jellyfish, haste, hunger
    stage_entry 0,  0,    0
    stage_entry 2,  0,  150
    stage_entry 3,  2,  175
    stage_entry 4,  4,  200
    stage_entry 5,  6,  225
    stage_entry 6,  8,  250
stages_end:
.if stages_end - stages != (1 + STAGE_COUNT) * STAGE_BYTES
    .error "STAGE_COUNT does not match the table of stages"
.endif
