# Random numbers that follow from SEED: the same seed gives the same run.
#
# A counter moves in big odd steps, so it visits every word before it repeats, and each value is
# scrambled on its way out. No seed is a bad one, 0 included.

.ifndef .Lrandom_included
.equ .Lrandom_included, 1
.include "machine.inc"

.equ .Lrandom_step,     0x9E3779B9      # 2^32 divided by the golden ratio
.equ .Lrandom_factor_1, 0x85EBCA6B      # the factors and shifts are those that end MurmurHash3
.equ .Lrandom_factor_2, 0xC2B2AE35

.pushsection .libdata, "aw"
.balign 4
.Lrandom_counter: .word 0
.popsection

.pushsection .libtext, "ax"

# Draw 32 random bits.
# In:       nothing
# Out:      a0 = the bits
# Clobbers: t0
random_word:
    lw      a0, .Lrandom_counter
    li      t0, .Lrandom_step
    add     a0, a0, t0
    sw      a0, .Lrandom_counter, t0
    li      t0, SEED
    lw      t0, 0(t0)
    add     a0, a0, t0

    srli    t0, a0, 16
    xor     a0, a0, t0
    li      t0, .Lrandom_factor_1
    mul     a0, a0, t0
    srli    t0, a0, 13
    xor     a0, a0, t0
    li      t0, .Lrandom_factor_2
    mul     a0, a0, t0
    srli    t0, a0, 16
    xor     a0, a0, t0
    ret

# Draw a number below a limit.
# In:       a0 = the limit, unsigned
# Out:      a0 = 0 to limit - 1; 0 if the limit is 0
# Clobbers: t0
random_below:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    mv      s0, a0
    call    random_word
    mulhu   a0, a0, s0                  # the word as a fraction of 2^32, times the limit
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

.popsection
.endif
