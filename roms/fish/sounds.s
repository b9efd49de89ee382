# Sounds. The tune plays once, on the title; during play there are only effects.
#
# A note begins on a tick, so every length is a multiple of 20 ms.

.equ MELODY_VOICE,  0
.equ BASS_VOICE,    1
.equ TOUCH_VOICE,   2                   # gulps and bites
.equ NEWS_VOICE,    3                   # what comes of them, which may sound at the same time

.equ TUNE_VOLUME,   7
.equ EFFECT_VOLUME, 8
.equ SOFT_VOLUME,   4                   # for the square wave and noise, which sound louder
.equ NOTE_GAP,      20
.equ BEAT,          200                 # milliseconds; the tune has three in a bar

.section .rodata
.balign 4
gulp_sounds:    .word small_gulp, medium_gulp, large_gulp

melody:
    sound_begin MELODY_VOICE, SOUND_TRIANGLE, TUNE_VOLUME, NOTE_GAP
    sound_notes BEAT,     D4, A4, F4, B4, A4, E4
    sound_notes 2 * BEAT, G4
    sound_notes BEAT,     C5
    sound_notes 3 * BEAT, A4
    sound_notes BEAT,     F4, C5, A4, E5, D5, B4
    sound_notes 2 * BEAT, C5
    sound_notes BEAT,     G4, A4, E4, CS5
    sound_notes 6 * BEAT, D5
    sound_end

bass:
    sound_begin BASS_VOICE, SOUND_TRIANGLE, TUNE_VOLUME, NOTE_GAP
    sound_notes 3 * BEAT, D3, G3, C3, D3
    sound_notes 3 * BEAT, F3, G3, C3, A2
    sound_notes 6 * BEAT, D3
    sound_end

small_gulp:
    sound_begin TOUCH_VOICE, SOUND_TRIANGLE, EFFECT_VOLUME
    sound_notes 20, G5, D5, A5, D6
    sound_end

medium_gulp:
    sound_begin TOUCH_VOICE, SOUND_TRIANGLE, EFFECT_VOLUME
    sound_notes 20, D5, A4, F4, A4, D5, A5
    sound_end

large_gulp:
    sound_begin TOUCH_VOICE, SOUND_TRIANGLE, EFFECT_VOLUME
    sound_notes 40, A4, D4, A3, D4, A4
    sound_end

bite_sound:
    sound_begin TOUCH_VOICE, SOUND_NOISE, SOFT_VOLUME
    sound_notes 60, A6, A5, A4
    sound_end

grow_sound:
    sound_begin NEWS_VOICE, SOUND_SQUARE, SOFT_VOLUME
    sound_notes 60, REST, D4, A4, B4, E5, A5
    sound_end

switch_sound:
    sound_begin NEWS_VOICE, SOUND_SQUARE, SOFT_VOLUME
    sound_notes 40, A4, D5
    sound_end

ready_sound:
    sound_begin NEWS_VOICE, SOUND_TRIANGLE, EFFECT_VOLUME
    sound_notes 100, A4, REST
    sound_notes 400, REST
    sound_notes 100, A4, REST
    sound_notes 400, REST
    sound_notes 200, D5
    sound_end

caught_sound:
    sound_begin NEWS_VOICE, SOUND_TRIANGLE, EFFECT_VOLUME, NOTE_GAP
    sound_notes 160, REST, A4, E4, D4
    sound_end

cleared_sound:
    sound_begin NEWS_VOICE, SOUND_TRIANGLE, EFFECT_VOLUME, NOTE_GAP
    sound_notes 120, REST, D4, A4, F4, B4, A4
    sound_notes 360, D5
    sound_end

lost_sound:
    sound_begin NEWS_VOICE, SOUND_TRIANGLE, EFFECT_VOLUME, NOTE_GAP
    sound_notes 200, REST, A4, F4, G4, E4, CS4
    sound_notes 600, D4
    sound_end

won_sound:
    sound_begin NEWS_VOICE, SOUND_TRIANGLE, EFFECT_VOLUME, NOTE_GAP
    sound_notes 120, REST, D4, A4, FS4, B4, A4
    sound_notes 120, FS4, D5, B4, E5, CS5, A4
    sound_notes 600, D5
    sound_end

.text

# Play the tune, once.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t3
play_tune:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, melody
    call    sound_play
    la      a0, bass
    call    sound_play
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
