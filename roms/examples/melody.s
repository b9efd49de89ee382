# The sound device, with nothing hidden: play a tune on one voice, note by note.
#
#     vmrun melody.s
#     vmrun melody.s --headless --wav melody.wav

.include "sound.inc"                    # only for its names

.equ BEAT_MS,   160
.equ GAP_MS,    20                      # or two notes of one pitch would sound as one

.data
tune:                                   # each note is its hertz and its beats
    .word SOUND_D4, 1,  SOUND_G4, 1,  SOUND_A4, 1,  SOUND_B4, 2,  SOUND_B4, 1
    .word SOUND_E5, 2,  SOUND_D5, 1,  SOUND_A4, 2,  SOUND_REST, 1
    .word SOUND_C5, 1,  SOUND_B4, 1,  SOUND_E4, 1,  SOUND_FS4, 2, SOUND_A4, 1
    .word SOUND_G4, 4
tune_end:

.text
.globl _start
_start:
    li      s0, SOUND                   # s0 = voice 0
    li      t0, SOUND_TRIANGLE
    sw      t0, SOUND_WAVE(s0)
    li      t0, SOUND_LOUDEST
    sw      t0, SOUND_VOLUME(s0)
    la      s1, tune                    # s1 = the note
    la      s2, tune_end

next_note:
    lw      t0, 0(s1)
    sw      t0, SOUND_HERTZ(s0)
    lw      t0, 4(s1)
    li      t1, BEAT_MS
    mul     a0, t0, t1
    addi    t0, a0, -GAP_MS
    sw      t0, SOUND_TIME(s0)          # the note starts now, and the program runs on
    li      a7, ECALL_SLEEP             # for a0 milliseconds
    ecall
    addi    s1, s1, 8
    bne     s1, s2, next_note

    li      a7, ECALL_EXIT
    ecall
