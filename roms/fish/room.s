# Room: a fish that turns or grows covers new cells all at once, and that must not kill across a
# gap. So a hunter does not turn near the player, and the player pushes hunters out of its way.

.equ TURNING_ROOM,  3                   # the cells that a hunter's turn must leave free
.equ PUSHING_ROOM,  1                   # and those that a push leaves

.data
.balign 4
former_picture: .word 0                 # the player's, before it turned or grew

.bss
.balign 4
probe:          .space FISH_BYTES       # a copy of an enemy, to try places with; never drawn

.text

# Tell whether an enemy could come within TURNING_ROOM of the player if either of them turned.
# In:       a0 = the enemy
# Out:      a0 = 1 if it could, else 0
# Clobbers: a1, t0-t2
is_near_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    lw      t0, FISH_SIZE(a0)
    slli    t0, t0, 2
    la      t1, enemy_pictures
    add     t0, t0, t1
    lw      t0, 0(t0)                   # a straight picture reaches furthest
    lw      s0, PICTURE_REACH(t0)
    lw      t0, player + FISH_PICTURE
    lw      t0, PICTURE_REACH(t0)
    add     s0, s0, t0                  # s0 = the distance at which they might touch
    call    distance_from_player
    sub     a0, a0, s0
    slti    a0, a0, TURNING_ROOM + 1
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Give the player the picture for its size and facing, and make room for it if it is a new one.
# In:       nothing
# Out:      nothing
# Clobbers: all a and t registers
reshape_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    la      a0, player
    lw      s0, FISH_PICTURE(a0)
    call    choose_picture
    lw      t0, FISH_PICTURE(a0)
    beq     t0, s0, reshaped
    sw      s0, former_picture, t0
    la      a0, push_hunter
    call    for_every_enemy
reshaped:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# If an enemy is a hunter, push it away from the player until PUSHING_ROOM is free between them.
# One that the former picture touches too is left: the player has swum into it.
# In:       a0 = the enemy
# Out:      nothing
# Clobbers: all a and t registers
push_hunter:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    mv      s0, a0                      # s0 = the enemy
    lw      t0, FISH_SIZE(s0)
    lw      t1, player + FISH_SIZE
    ble     t0, t1, pushed
    lw      a1, former_picture
    call    touches_picture
    bnez    a0, pushed
    mv      a0, s0
    li      a1, ONE_CELL
    call    away_from_player
    mv      s1, a0                      # s1, s2 = one push
    mv      s2, a1
push_again:
    mv      a0, s0
    neg     a1, s1
    neg     a2, s2
    call    is_too_close
    beqz    a0, pushed
    mv      a0, s0
    mv      a1, s1
    mv      a2, s2
    call    move_fish
    j       push_again
pushed:
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Tell whether an enemy touches the player, or would within PUSHING_ROOM steps. It does not move.
# In:       a0 = the enemy, a1, a2 = one step towards the player, in x and y
# Out:      a0 = 0 if not
# Clobbers: a1, a2, t0-t5
is_too_close:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    sw      s1, 4(sp)
    sw      s2, 0(sp)
    li      s0, PUSHING_ROOM            # s0 = the steps left
    mv      s1, a1                      # s1, s2 = one step
    mv      s2, a2
    lw      t0, FISH_X(a0)
    sw      t0, probe + FISH_X, t1
    lw      t0, FISH_Y(a0)
    sw      t0, probe + FISH_Y, t1
    lw      t0, FISH_PICTURE(a0)
    sw      t0, probe + FISH_PICTURE, t1
try_probe:
    la      a0, probe
    call    touches_player
    bnez    a0, probed
    beqz    s0, probed
    addi    s0, s0, -1
    la      a0, probe
    mv      a1, s1
    mv      a2, s2
    call    move_fish
    j       try_probe
probed:
    lw      s2, 0(sp)
    lw      s1, 4(sp)
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
