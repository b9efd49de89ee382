# The settings, and the checks that they make a game.

.equ MOST_POINTS,       1000
.equ HIGHEST_THRESHOLD, 1000000

setting_word small,            8, 0, MOST_ENEMIES
setting_word medium,           5, 0, MOST_ENEMIES
setting_word large,            3, 0, MOST_ENEMIES
setting_word safe_distance,   15, 0, 20
setting_word change_frequency, 20, 0, CHANCES
setting_word speed_bound,     40, 0, ONE_CELL
setting_word step_size,        1, 1, 8
setting_word points_small,     1, 0, MOST_POINTS
setting_word points_medium,    2, 0, MOST_POINTS
setting_word points_large,     3, 0, MOST_POINTS
setting_word threshold_1,      4, 0, HIGHEST_THRESHOLD
setting_word threshold_2,     12, 0, HIGHEST_THRESHOLD
setting_word arcade,           0, 0, 1
setting_word start_level,      1, 1, STAGE_COUNT

.section .rodata
.balign 4
settings:
count_settings:     .word small, medium, large      # these two are indexed by size
points_settings:    .word points_small, points_medium, points_large
                    .word safe_distance, change_frequency, speed_bound, step_size
                    .word threshold_1, threshold_2, arcade, start_level
settings_end:

total_refusal:      .asciz "small + medium + large must be from 1 to 32, not "
order_refusal:      .asciz "threshold_2 must be from threshold_1 to 1000000, not "
stuck_small_text:   .ascii "warning: this game cannot be won: "
                    .asciz "the small fish give no more points than threshold_1\n"
stuck_medium_text:  .ascii "warning: this game cannot be won: "
                    .asciz "the small and medium fish give no more points than threshold_2\n"
newline:            .asciz "\n"

.text

# Exit if the settings make no game, and warn if they make one that cannot be won.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
check_settings:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    la      s0, settings
next_setting:
    lw      a0, 0(s0)
    call    setting_check
    addi    s0, s0, 4
    la      t0, settings_end
    bne     s0, t0, next_setting

    la      a0, total_refusal
    lw      a1, small
    lw      t0, medium
    add     a1, a1, t0
    lw      t0, large
    add     a1, a1, t0
    beqz    a1, refuse
    li      t0, MOST_ENEMIES
    bgt     a1, t0, refuse
    la      a0, order_refusal
    lw      a1, threshold_2
    lw      t0, threshold_1
    blt     a1, t0, refuse

    call    warn_if_hopeless
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

refuse:                                 # a0 = the words, a1 = the wrong value
    mv      s0, a1
    call    console_text
    mv      a0, s0
    call    console_number
    la      a0, newline
    call    console_text
    li      a0, 1
    call    console_exit

# Warn if the player would run out of food before it has grown enough for the rest.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
warn_if_hopeless:
    lw      t0, small
    lw      t1, points_small
    mul     t0, t0, t1                  # t0 = the score with all eaten that can be
    lw      t2, medium
    lw      t3, large
    or      t1, t2, t3
    beqz    t1, winnable
    la      a0, stuck_small_text
    lw      t1, threshold_1
    ble     t0, t1, hopeless

    beqz    t3, winnable
    lw      t1, points_medium
    mul     t1, t1, t2
    add     t0, t0, t1
    la      a0, stuck_medium_text
    lw      t1, threshold_2
    ble     t0, t1, hopeless
winnable:
    ret
hopeless:
    tail    console_text
