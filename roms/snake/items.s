# What the snake eats: the digits, in order, and now and then a letter.

.equ DIGIT_POINTS,      10              # times the digit
.equ LETTER_POINTS,     50

.equ SHORTEST_WAIT,     20 * CLOCK_HZ
.equ LONGEST_WAIT,      30 * CLOCK_HZ - LONGEST_TICK    # a wait ends on the tick after it is due
.equ LETTER_LIFE,       5 * CLOCK_HZ
.equ LETTER_REACH,      LETTER_LIFE / 2 # the way to it; the rest is for seeing it and turning
.equ GULP_LIFE,         3 * CLOCK_HZ / 2
.equ WARP_RUN,          12              # free cells ahead of a warped head, if there is such room,
.equ WARP_CLEARANCE,    3               # and at the least

.equ LETTER_THING,      0               # an entry of letters
.equ LETTER_ACTION,     4
.equ LETTER_NAME,       8
.equ LETTER_SOUND,      12
.equ LETTER_BYTES,      16
.equ LETTER_COUNT,      4

.section .rodata
fast_name:  .asciz "FAST"
slow_name:  .asciz "SLOW"
warp_name:  .asciz "WARP"
short_name: .asciz "SHORT"

.balign 4
letters:
    .word 'I', speed_up,    fast_name,  fast_sound
    .word 'D', slow_down,   slow_name,  slow_sound
    .word 'W', warp,        warp_name,  warp_sound
    .word 'X', shorten,     short_name, short_sound
letters_end:
.if letters_end - letters != LETTER_COUNT * LETTER_BYTES
    .error "LETTER_COUNT does not match the table of letters"
.endif

.data
.balign 4
digit:              .word 0             # the character to eat next
digit_position:     .word NOWHERE
letter:             .word 0             # the entry of letters that is in the field
letter_position:    .word NOWHERE
letter_clock:       .word 0             # cycles of play until a letter comes, or until it goes
gulp_position:      .word NOWHERE       # where the snake last ate, until its tail has gone by
gulp_points:        .word 0             # what that scored,
gulp_name:          .word 0             # the name of the letter, or 0 for a digit,
gulp_clock:         .word 0             # and the cycles of play for which these two still show

.text

# Score what the head has just eaten, and let the player see and hear it.
# In:       a0 = the points, a1 = a letter's name or 0, a2 = the sound
# Out:      nothing
# Clobbers: a0, t0-t3
gulp:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      a0, gulp_points, t0
    sw      a1, gulp_name, t0
    li      t0, GULP_LIFE
    sw      t0, gulp_clock, t1
    call    game_award
    mv      a0, a2
    call    sound_play
    lw      ra, 12(sp)
    addi    sp, sp, 16

    lw      a0, gulp_position
    lw      t0, segments
    sw      t0, gulp_position, t1
    beqz    a0, gulped
    tail    redraw_cell                 # an older lump goes
gulped:
    ret

# Count one tick off the gulp's clock, down to 0.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
age_gulp:
    lw      t0, gulp_clock
    lw      t1, tick_cycles
    sub     t0, t0, t1
    bgez    t0, gulp_aged
    li      t0, 0
gulp_aged:
    sw      t0, gulp_clock, t1
    ret

# Put the first digit in the field.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0-t2
begin_digits:
    li      t0, FIRST_DIGIT
    sw      t0, digit, t1
    sw      zero, digit_position, t1
    j       offer_digit

# Put the digit on a random free cell, unless it is in the field already or there is no room.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0-t2
offer_digit:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t0, digit_position
    bnez    t0, digit_offered
    li      a0, 0
    call    find_room
    beqz    a0, digit_offered
    sw      a0, digit_position, t0
    lw      a1, digit
    call    put_thing
digit_offered:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Score the digit that the head has reached, and offer the next or win the level.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
eat_digit:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      zero, digit_position, t0
    lw      t0, digit
    addi    t0, t0, -'0'
    li      a0, DIGIT_POINTS
    mul     a0, a0, t0
    li      a1, 0
    la      a2, digit_sound
    call    gulp
    lw      ra, 12(sp)
    addi    sp, sp, 16

    lw      t0, digit
    li      t1, LAST_DIGIT
    beq     t0, t1, win_level
    addi    t0, t0, 1
    sw      t0, digit, t1
    j       offer_digit

# Start a random wait for the next letter.
# In:       nothing
# Out:      nothing
# Clobbers: a0, t0
wait_for_letter:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      zero, letter_position, t0
    li      a0, LONGEST_WAIT - SHORTEST_WAIT
    call    random_below
    li      t0, SHORTEST_WAIT
    add     a0, a0, t0
    sw      a0, letter_clock, t0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Count one tick off the letter's clock. When that runs out, a letter comes or goes.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a4, t0-t3
age_letter:
    lw      t0, letter_clock
    lw      t1, tick_cycles
    sub     t0, t0, t1
    sw      t0, letter_clock, t1
    blez    t0, letter_due
    ret
letter_due:
    lw      t0, letter_position
    beqz    t0, offer_letter
    j       remove_letter

# Put a random letter where the snake can reach it in time. With no such cell, wait again.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a4, t0-t3
offer_letter:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    li      a0, LETTER_COUNT
    call    random_below
    li      t0, LETTER_BYTES
    mul     a0, a0, t0
    la      t0, letters
    add     t0, t0, a0
    sw      t0, letter, t1
    li      a0, LETTER_REACH / TICKS_PER_STEP
    lw      t0, tick_cycles
    divu    a0, a0, t0                  # in steps, at the present speed
    call    find_in_reach
    lw      ra, 12(sp)
    addi    sp, sp, 16
    beqz    a0, wait_for_letter
    j       show_letter

# Put the chosen letter in the field, with a sound, and start its clock.
# In:       a0 = the position
# Out:      nothing
# Clobbers: a0, a1, t0-t3
show_letter:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      a0, letter_position, t0
    li      t0, LETTER_LIFE
    sw      t0, letter_clock, t1
    lw      t0, letter
    lw      a1, LETTER_THING(t0)
    call    put_thing
    la      a0, letter_sound
    call    sound_play
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take the letter out of the field and wait for the next. With no letter, the wait runs on.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t2
remove_letter:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      a0, letter_position
    beqz    a0, letter_removed
    li      a1, FREE
    call    put_thing
    call    wait_for_letter
letter_removed:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Move the snake onto the letter, do what it stands for, and score it.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
eat_letter:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      a0, letter_position
    call    crawl_to
    call    wait_for_letter
    lw      t0, letter
    lw      t1, LETTER_ACTION(t0)
    jalr    t1
    li      a0, LETTER_POINTS
    lw      t0, letter
    lw      a1, LETTER_NAME(t0)
    lw      a2, LETTER_SOUND(t0)
    call    gulp                        # last, so that a warped head lights up where it lands
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The letter I: increase the speed.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0, t1
speed_up:
    li      a0, EFFECT_FAST
    tail    set_effect

# The letter D: decrease the speed.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0, t1
slow_down:
    li      a0, EFFECT_SLOW
    tail    set_effect

# The letter W: move the head, alone, to a random cell with room ahead, if there is one.
# The body needs no help to follow: each segment goes where the one before it was.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a2, t0-t2
warp:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    li      a0, WARP_RUN
    call    find_room
    bnez    a0, land
    li      a0, WARP_CLEARANCE
    call    find_room
    beqz    a0, warped
land:
    lw      s0, segments                # s0 = where the head was
    sw      a0, segments, t0
    li      a1, HEAD
    call    put_thing
    mv      a0, s0
    li      a1, FREE
    call    put_thing
warped:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The letter X: lose a segment, but never the head.
# In:       nothing
# Out:      nothing
# Clobbers: a0, a1, t0-t2
shorten:
    lw      t0, snake_length
    li      t1, 1
    bgt     t0, t1, drop_tail
    ret
