# Swimming: moves and distances, in a sea whose opposite edges are joined.

# Bring a register into 0 to size - 1, from at most one size outside. `size` is a register too.
.macro wrap value, size
    bltu    \value, \size, .Lwrapped_\@ # unsigned, a negative value is too large as well
    bltz    \value, .Lbelow_\@
    sub     \value, \value, \size
    j       .Lwrapped_\@
.Lbelow_\@:
    add     \value, \value, \size
.Lwrapped_\@:
.endm

# Make a register positive.
.macro absolute value
    bgez    \value, .Lpositive_\@
    neg     \value, \value
.Lpositive_\@:
.endm

.text

# Move a fish.
# In:       a0 = the fish, a1, a2 = what to add to its x and y
# Out:      nothing
# Clobbers: t0, t1
move_fish:
    lw      t0, FISH_X(a0)
    add     t0, t0, a1
    li      t1, SEA_WIDTH
    wrap    t0, t1
    sw      t0, FISH_X(a0)
    lw      t0, FISH_Y(a0)
    add     t0, t0, a2
    li      t1, SEA_HEIGHT
    wrap    t0, t1
    sw      t0, FISH_Y(a0)
    ret

# Find the shortest way from the player's centre to a fish's, which may cross an edge.
# In:       a0 = the fish
# Out:      a0 = columns to the right, a1 = rows down; either may be negative
# Clobbers: t0-t2
way_from_player:
    la      t2, player
    lw      a1, FISH_Y(a0)
    lw      t0, FISH_Y(t2)
    srli    a1, a1, FINE_BITS           # whole cells, as they are drawn
    srli    t0, t0, FINE_BITS
    sub     a1, a1, t0
    addi    a1, a1, SEA_ROWS / 2        # wrap as if the player were in the middle
    li      t1, SEA_ROWS
    wrap    a1, t1
    addi    a1, a1, -(SEA_ROWS / 2)

    lw      a0, FISH_X(a0)
    lw      t0, FISH_X(t2)
    srli    a0, a0, FINE_BITS
    srli    t0, t0, FINE_BITS
    sub     a0, a0, t0
    addi    a0, a0, COLUMNS / 2
    li      t1, COLUMNS
    wrap    a0, t1
    addi    a0, a0, -(COLUMNS / 2)
    ret

# Measure how far a fish is from the player, in columns or in rows, whichever is more.
# In:       a0 = the fish
# Out:      a0 = the distance
# Clobbers: a1, t0-t2
distance_from_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    call    way_from_player
    absolute a0
    absolute a1
    bge     a0, a1, measured
    mv      a0, a1
measured:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Find a move that takes a fish straight away from the player.
# In:       a0 = the fish, a1 = the move's larger component; if negative, it leads to the player
# Out:      a0, a1 = the move in x and y
# Clobbers: t0-t2
away_from_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    mv      s0, a0                      # s0 = the fish
    mv      s1, a1                      # s1 = the length of the move
    call    distance_from_player
    mv      s2, a0                      # s2 = the length of the way
    mv      a0, s0
    call    way_from_player
    mul     a0, a0, s1
    mul     a1, a1, s1
    div     a0, a0, s2
    div     a1, a1, s2
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
