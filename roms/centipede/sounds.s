# The tune and the effects, as scores for sound.inc. None repeats, so play is quiet between events.
#
# A note begins on a tick, so every length is a multiple of TICK_MS.

.equ TUNE_VOICE,    0
.equ BASS_VOICE,    1
.equ VISITOR_VOICE, BASS_VOICE          # free during play
.equ SHOT_VOICE,    2
.equ HIT_VOICE,     3

.equ SOFT,          3                   # volumes
.equ MEDIUM,        5
.equ STRONG,        8

.equ BEAT_MS,       6 * TICK_MS
.equ GAP_MS,        TICK_MS             # of silence, which parts the notes of a tune

.section .rodata
.balign 2
tune:
    sound_begin TUNE_VOICE, SOUND_SQUARE, MEDIUM, GAP_MS
    sound_notes BEAT_MS,      E4, G4, FS4, E4, B4, REST, AS4, B4
    sound_notes BEAT_MS,      D5, B4, CS5, A4, B4, REST, FS4, REST
    sound_notes BEAT_MS,      C5, A4, B4, G4, A4, FS4, G4, DS4
    sound_notes BEAT_MS,      E4, B4, G4, DS5
    sound_notes 4 * BEAT_MS,  E5
    sound_end
tune_bass:
    sound_begin BASS_VOICE, SOUND_TRIANGLE, STRONG, GAP_MS
    sound_notes 2 * BEAT_MS,  E3, B2, E3, G3, D3, A2, B2, D3, A2, C3, B2, B2, E3, B2
    sound_notes 4 * BEAT_MS,  E3
    sound_end
ready_sound:                            # the tune's first bar
    sound_begin TUNE_VOICE, SOUND_SQUARE, MEDIUM, GAP_MS
    sound_notes BEAT_MS,      E4, G4, FS4, E4, B4, REST, AS4, B4
    sound_end
clear_sound:
    sound_begin TUNE_VOICE, SOUND_SQUARE, MEDIUM, GAP_MS
    sound_notes BEAT_MS,      E4, GS4, FS4, B4, GS4, CS5, DS5
    sound_notes 3 * BEAT_MS,  E5
    sound_end
lost_sound:
    sound_begin TUNE_VOICE, SOUND_TRIANGLE, STRONG, GAP_MS
    sound_notes 2 * BEAT_MS,  REST, REST, B4, G4, AS4, FS4, F4
    sound_notes 5 * BEAT_MS,  E4
    sound_end

scorpion_sound:
    sound_begin VISITOR_VOICE, SOUND_SAW, SOFT
    sound_notes 3 * TICK_MS,  A3, AS3, A3, AS3, A3, DS4
    sound_end
flea_sound:
    sound_begin VISITOR_VOICE, SOUND_TRIANGLE, STRONG
    sound_notes 2 * TICK_MS,  G6, F6, DS6, CS6, B5, A5, G5, F5, DS5, CS5
    sound_end
spider_sound:
    sound_begin VISITOR_VOICE, SOUND_SQUARE, SOFT
    sound_notes 2 * TICK_MS,  D4, GS4, D5, GS4, D4, GS4, D5, GS4
    sound_end

shot_sound:
    sound_begin SHOT_VOICE, SOUND_SQUARE, SOFT
    sound_notes TICK_MS,      B5, FS5, B4
    sound_end
mode_sound:
    sound_begin SHOT_VOICE, SOUND_TRIANGLE, STRONG
    sound_notes 2 * TICK_MS,  E5, B5
    sound_end

mushroom_sound:
    sound_begin HIT_VOICE, SOUND_TRIANGLE, STRONG
    sound_notes TICK_MS,      G3, D3
    sound_end
armor_sound:
    sound_begin HIT_VOICE, SOUND_TRIANGLE, STRONG
    sound_notes 2 * TICK_MS,  A6, E6
    sound_end
segment_sound:
    sound_begin HIT_VOICE, SOUND_NOISE, MEDIUM
    sound_notes 2 * TICK_MS,  B6, B5, B4
    sound_end
prize_sound:                            # a visitor is shot
    sound_begin HIT_VOICE, SOUND_SQUARE, MEDIUM
    sound_notes 2 * TICK_MS,  E5, B5, GS5, E6, B5, GS6
    sound_end
crash_sound:
    sound_begin HIT_VOICE, SOUND_NOISE, STRONG
    sound_notes 4 * TICK_MS,  B6, E6, B5, E5, B4, E4
    sound_end

.text

# Play the tune once, with its bass.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0-t3
play_tune:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    la      a0, tune
    call    sound_play
    la      a0, tune_bass
    call    sound_play
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
