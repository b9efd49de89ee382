# The tunes and the sound effects. While the snake moves there are only effects.
#
# Notes begin on timer ticks, and in play the ticks follow the snake's speed. So an effect has
# notes of BLIP_MS, two ticks or more at the default pace, and a tune gets ticks of its own.

.equ TUNE_VOICE,    0
.equ BASS_VOICE,    1
.equ EFFECT_VOICE,  2
.equ SOFT,          4                   # volumes
.equ FIRM,          7
.equ GAP_MS,        20                  # between the notes of a tune

.equ BLIP_MS,       60
.equ BEAT_MS,       160
.equ READY_BEEPS,   3

.section .rodata
.balign 2
title_tune:
    sound_begin TUNE_VOICE, SOUND_SQUARE, SOFT, GAP_MS
    sound_notes BEAT_MS,      D5, A4, AS4, A4, F5, E5, CS5, A4
    sound_notes BEAT_MS,      AS4, D5, G5, F5, E5, REST, REST, C5
    sound_notes BEAT_MS,      A4, C5, F5, E5, G5, E5, CS5, E5
    sound_notes BEAT_MS,      F5, D5, AS4, CS5
    sound_notes 4*BEAT_MS,    D5
    sound_end
title_bass:
    sound_begin BASS_VOICE, SOUND_TRIANGLE, FIRM, GAP_MS
    sound_notes 2*BEAT_MS,    D3, A3, D3, A2, G2, D3, C3, G3, F3, C3, A2, E3, AS2, A2
    sound_notes 4*BEAT_MS,    D3
    sound_end
ready_tune:
    sound_begin TUNE_VOICE, SOUND_TRIANGLE, FIRM
    .rept READY_BEEPS
    sound_notes BLIP_MS,      A4
    sound_notes READY_MS/READY_BEEPS-BLIP_MS, REST
    .endr
    sound_end
clear_tune:
    sound_begin TUNE_VOICE, SOUND_SQUARE, SOFT, GAP_MS
    sound_notes BEAT_MS,      REST, D5, A4, B4, CS5, E5
    sound_notes 2*BEAT_MS,    D5
    sound_end
won_tune:
    sound_begin TUNE_VOICE, SOUND_SQUARE, SOFT, GAP_MS
    sound_notes BEAT_MS,      REST, D5, A4, B4, A4, FS5, E5, CS5, A4, B4, D5, G5, FS5, E5, A5, CS6
    sound_notes 4*BEAT_MS,    D6
    sound_end
lost_tune:
    sound_begin TUNE_VOICE, SOUND_TRIANGLE, FIRM, GAP_MS
    sound_notes BEAT_MS,      REST, REST, F4, E4, CS4, AS3
    sound_notes 3*BEAT_MS,    A3
    sound_end

go_sound:
    sound_begin EFFECT_VOICE, SOUND_TRIANGLE, FIRM
    sound_notes 2*BLIP_MS,    D5
    sound_end
digit_sound:
    sound_begin EFFECT_VOICE, SOUND_SQUARE, SOFT
    sound_notes BLIP_MS,      A4, D5
    sound_end
letter_sound:                           # a letter has come
    sound_begin EFFECT_VOICE, SOUND_TRIANGLE, FIRM
    sound_notes BLIP_MS,      A6, REST, A6
    sound_end
fast_sound:
    sound_begin EFFECT_VOICE, SOUND_SQUARE, SOFT
    sound_notes BLIP_MS,      D5, F5, A5, D6
    sound_end
slow_sound:
    sound_begin EFFECT_VOICE, SOUND_SQUARE, SOFT
    sound_notes 2*BLIP_MS,    D5, A4, F4, D4
    sound_end
warp_sound:
    sound_begin EFFECT_VOICE, SOUND_SAW, SOFT
    sound_notes BLIP_MS,      D4, GS5, F4, B5, GS4, D6
    sound_end
short_sound:
    sound_begin EFFECT_VOICE, SOUND_SAW, SOFT
    sound_notes BLIP_MS,      A5, REST, A3
    sound_end
crash_sound:
    sound_begin EFFECT_VOICE, SOUND_NOISE, FIRM
    sound_notes 2*BLIP_MS,    A5, A3
    sound_end

.text

# Play a tune while the snake stands still, with the timer ticking every TUNE_TICK_MS.
# In:       a0 = the tune
# Out:      nothing
# Clobbers: a0, a1, t0-t3
play_tune:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    sound_play
    lw      ra, 12(sp)
    addi    sp, sp, 16
    li      a0, TUNE_TICK_MS * CYCLES_PER_MS
    tail    sound_start
