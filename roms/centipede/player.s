# The player: one step for each key, and the touch that takes a life.

.equ PLAYER_START, BOTTOM_START + MIDDLE_COLUMN

.data
.balign 4
player: .word PLAYER_START              # its position

.text

# Take one step, unless a wall, a mushroom or the top of the player's rows is in the way. We look
# for contact at once, or the player and a creature could swap cells in one tick and never touch.
# In:       a0 = the direction
# Out:      nothing
# Clobbers: a0-a3, t0-t3
move_player:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      t2, player
    add     t1, t2, a0
    li      t0, PLAYER_ROWS_START
    blt     t1, t0, player_moved
    load_field t0, t1
    bnez    t0, player_moved
    sw      t1, player, t0
    mv      a0, t2
    call    redraw_cell
    call    check_contact
player_moved:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# Take a life if a creature is in the player's cell.
# In:       nothing
# Out:      nothing
# Clobbers: a0-a3, t0-t3
check_contact:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    lw      a0, player
    call    find_visitor
    bnez    a0, touched_by_visitor
    lw      a0, player
    call    find_segment
    beqz    a0, contact_done
    la      a0, centipede_words
    li      a1, HEAD_LEFT + HEAD_COLORS
    j       touched
touched_by_visitor:
    lw      a1, VISITOR_CELL(a0)
    lw      a0, VISITOR_WORDS(a0)
touched:
    call    lose_life
contact_done:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
