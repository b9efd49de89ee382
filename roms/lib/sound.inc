# The sound device, and scores: effects and tunes that the timer interrupt plays note by note.
#
# A score is a table. It names its voice, so an effect on one voice leaves a tune on another alone.
#
#     chime:  sound_begin 1, SOUND_SQUARE, 10     # the voice, the wave and the volume
#             sound_note  SOUND_E5, 60            # hertz and milliseconds
#             sound_note  SOUND_C5, 120
#             sound_end

.ifndef .Lsound_included
.equ .Lsound_included, 1
.include "console.inc"
.include "timer.inc"

# Voice v is at SOUND + v * SOUND_VOICE_BYTES, and has four words.
.equ SOUND,             0xFFFF0040
.equ SOUND_VOICES,      4
.equ SOUND_VOICE_BYTES, 16
.equ SOUND_HERTZ,       0
.equ SOUND_VOLUME,      4
.equ SOUND_WAVE,        8
.equ SOUND_TIME,        12

.equ SOUND_LOUDEST,     15
.equ SOUND_SQUARE,      0
.equ SOUND_TRIANGLE,    1
.equ SOUND_SAW,         2
.equ SOUND_NOISE,       3

# Pitches in hertz, from SOUND_C2 to SOUND_B6. SOUND_C4 is middle C, and an S means sharp.
.equ SOUND_REST,        0
.macro .Lsound_octaves name, tenths     # of a hertz. An octave lower is half that, rounded
    .equ SOUND_\name\()6, (\tenths + 5) / 10
    .equ SOUND_\name\()5, (\tenths + 10) / 20
    .equ SOUND_\name\()4, (\tenths + 20) / 40
    .equ SOUND_\name\()3, (\tenths + 40) / 80
    .equ SOUND_\name\()2, (\tenths + 80) / 160
.endm
.Lsound_octaves C,  10465
.Lsound_octaves CS, 11087
.Lsound_octaves D,  11747
.Lsound_octaves DS, 12445
.Lsound_octaves E,  13185
.Lsound_octaves F,  13969
.Lsound_octaves FS, 14800
.Lsound_octaves G,  15680
.Lsound_octaves GS, 16612
.Lsound_octaves A,  17600
.Lsound_octaves AS, 18647
.Lsound_octaves B,  19755

# The head of a score is four bytes.
.equ .Lsound_voice,     0
.equ .Lsound_wave,      1
.equ .Lsound_volume,    2
.equ .Lsound_gap,       3               # milliseconds of silence at the end of each note

# Then each note is two halves.
.equ .Lsound_hertz,     0               # after the last note: 1 to start again, or 0
.equ .Lsound_ms,        2               # 0 after the last note
.equ .Lsound_entry,     4

# The macros count a score's notes, so as to catch mistakes. Outside a score the count is -1.
.set .Lsound_count, -1
.set .Lsound_least_ms, 1

.macro .Lsound_require test, message
    .if (\test) == 0
    .error "\message"
    .endif
.endm

.macro sound_begin voice, wave, volume, gap=0
    .Lsound_require ".Lsound_count < 0", "the last score has no sound_end or sound_again"
    .Lsound_require "(\voice) >> 2 == 0", "a voice is 0, 1, 2 or 3"
    .Lsound_require "(\wave) >> 2 == 0", "the wave comes second, such as SOUND_SQUARE"
    .Lsound_require "(\volume) >> 4 == 0", "a volume is from 0 to 15"
    .Lsound_require "(\gap) >> 8 == 0", "a gap is from 0 to 255 milliseconds"
    .set .Lsound_count, 0
    .set .Lsound_least_ms, (\gap) + 1
    .balign 2
    .byte \voice, \wave, \volume, \gap
.endm

.macro .Lsound_count_note ms
    .if .Lsound_count < 0
    .error "a score starts with sound_begin"
    .elseif (\ms) < .Lsound_least_ms || (\ms) > 65535
    .error "a note is longer than its score's gap, and at most 65535 milliseconds"
    .endif
    .set .Lsound_count, .Lsound_count + 1
.endm

.macro sound_note hertz, ms
    .Lsound_count_note \ms
    .half \hertz, \ms
.endm

# Add several notes of one length, by the names of their keys.
.macro sound_notes ms, keys:vararg
    .Lsound_count_note \ms
    .irp key, \keys
    .half SOUND_\key, \ms
    .endr
.endm

.macro .Lsound_finish goes_round
    .Lsound_require ".Lsound_count > 0", "a score needs sound_begin and at least one note"
    .set .Lsound_count, -1
    .half \goes_round, 0
.endm

.macro sound_end
    .Lsound_finish 0
.endm

# End a score that goes round until it is stopped.
.macro sound_again
    .Lsound_finish 1
.endm

# Each voice has a player, of the same size as the voice.
.equ .Lsound_score,     0               # 0 if there is none
.equ .Lsound_next,      4               # the address of the next note
.equ .Lsound_due,       8               # the low word of the clock when that begins

.equ .Lsound_shortest,  1000            # period, or the interrupts would take all the time
.equ .Lsound_early,     CYCLES_PER_MS   # a tick this much too early will do, as the next is far

.pushsection .libdata, "aw"
.balign 4
.Lsound_players: .space SOUND_VOICES * SOUND_VOICE_BYTES    # changed only with interrupts off
.Lsound_too_fast:   .asciz "sound_start takes a period in cycles, 1000 or more\n"
.Lsound_no_timer:   .asciz "call sound_start, in place of timer_start, before sound_play\n"
.Lsound_no_voice:   .asciz "sound_stop takes a voice: 0, 1, 2 or 3\n"
.popsection

.pushsection .libtext, "ax"

# Start the timer as timer_start does, and have its interrupt play the scores too.
# In:       a0 = the period in cycles, at least 1000
# Out:      nothing; interrupts are on
# Clobbers: a0, a1, t0, t1
sound_start:
    li      t0, .Lsound_shortest
    bgeu    a0, t0, .Lsound_start_timer
    la      a0, .Lsound_too_fast
    j       .Lsound_refuse
.Lsound_start_timer:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    timer_start
    li      a0, IRQ_TIMER
    la      a1, .Lsound_interrupt
    lw      ra, 12(sp)
    addi    sp, sp, 16
    tail    trap_attach

# Count the tick, and begin the notes that are due. trap_handler calls this.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t3
.Lsound_interrupt:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    .Ltimer_interrupt
    la      a0, .Lsound_players
    addi    a1, a0, SOUND_VOICES * SOUND_VOICE_BYTES
.Lsound_next_player:
    lw      t0, .Lsound_score(a0)
    beqz    t0, .Lsound_player_done
    rdtime  t0
    lw      t1, .Lsound_due(a0)
    sub     t0, t1, t0                  # right even when the low word wraps
    li      t1, .Lsound_early
    bgt     t0, t1, .Lsound_player_done
    call    .Lsound_play_note
.Lsound_player_done:
    addi    a0, a0, SOUND_VOICE_BYTES
    bne     a0, a1, .Lsound_next_player
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Play a score from now on, in place of what its voice was playing.
# In:       a0 = the score
# Out:      nothing
# Clobbers: a0, t0-t3
sound_play:
    lw      t0, .Ltrap_routines + 4 * IRQ_TIMER
    la      t1, .Lsound_interrupt
    beq     t0, t1, .Lsound_give_score
    la      a0, .Lsound_no_timer
    j       .Lsound_refuse
.Lsound_give_score:
    addi    a0, a0, 1                   # past the byte that sound_begin may have skipped
    andi    a0, a0, -2
    addi    sp, sp, -16
    sw      ra, 12(sp)
    csrrci  t0, mstatus, MSTATUS_MIE    # the interrupt must not see half a change
    sw      t0, 8(sp)
    lbu     t0, .Lsound_voice(a0)
    slli    t0, t0, 4                   # times SOUND_VOICE_BYTES
    la      t1, .Lsound_players
    add     t1, t1, t0
    sw      a0, .Lsound_score(t1)
    addi    a0, a0, .Lsound_entry
    sw      a0, .Lsound_next(t1)
    rdtime  t0
    sw      t0, .Lsound_due(t1)
    mv      a0, t1
    jal     .Lsound_play_note
    lw      t0, 8(sp)
    andi    t0, t0, MSTATUS_MIE
    csrs    mstatus, t0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Give a player's next note to its voice. Interrupts are off.
# In:       a0 = the player
# Out:      a0 = the same player
# Clobbers: t0-t3
.Lsound_play_note:
    lw      t0, .Lsound_score(a0)       # t0 = the score, t1 = the note
    lw      t1, .Lsound_next(a0)
    lhu     t2, .Lsound_ms(t1)
    bnez    t2, .Lsound_set_voice
    lhu     t2, .Lsound_hertz(t1)
    addi    t1, t0, .Lsound_entry
    bnez    t2, .Lsound_set_voice
    sw      zero, .Lsound_score(a0)
    ret
.Lsound_set_voice:
    lbu     t2, .Lsound_voice(t0)
    slli    t2, t2, 4
    li      t3, SOUND
    add     t2, t2, t3                  # t2 = the voice
    sw      zero, SOUND_TIME(t2)        # or the changes would bend the last note
    lbu     t3, .Lsound_wave(t0)
    sw      t3, SOUND_WAVE(t2)
    lbu     t3, .Lsound_volume(t0)
    sw      t3, SOUND_VOLUME(t2)
    lhu     t3, .Lsound_hertz(t1)
    sw      t3, SOUND_HERTZ(t2)
    lbu     t0, .Lsound_gap(t0)
    lhu     t3, .Lsound_ms(t1)
    sub     t0, t3, t0
    blez    t0, .Lsound_move_on
    sw      t0, SOUND_TIME(t2)
.Lsound_move_on:
    addi    t1, t1, .Lsound_entry
    sw      t1, .Lsound_next(a0)
    li      t0, CYCLES_PER_MS
    mul     t3, t3, t0
    lw      t0, .Lsound_due(a0)         # from when it was due, not from now, or the tune
    add     t0, t0, t3                  # would drag
    sw      t0, .Lsound_due(a0)
    ret

# Silence a voice, and drop its score.
# In:       a0 = the voice
# Out:      nothing
# Clobbers: t0, t1
sound_stop:
    li      t0, SOUND_VOICES
    bltu    a0, t0, .Lsound_drop_score
    la      a0, .Lsound_no_voice
    j       .Lsound_refuse
.Lsound_drop_score:
    slli    t0, a0, 4                   # times SOUND_VOICE_BYTES
    la      t1, .Lsound_players
    add     t1, t1, t0
    sw      zero, .Lsound_score(t1)     # first, so that the interrupt starts no more notes
    li      t1, SOUND
    add     t1, t1, t0
    sw      zero, SOUND_TIME(t1)
    ret

# Silence every voice, and drop their scores.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0, t1
sound_stop_all:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, SOUND_VOICES
.Lsound_stop_next:
    addi    a0, a0, -1
    call    sound_stop                  # which leaves a0 as it is
    bnez    a0, .Lsound_stop_next
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Say how this file was misused, and exit.
# In:       a0 = the message
# Out:      does not return
# Clobbers: nothing
.Lsound_refuse:
    call    console_text
    li      a0, 1
    tail    console_exit

.popsection
.endif
