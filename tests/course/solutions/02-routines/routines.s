# Lab 2: four routines that call each other.

.include "machine.inc"

.equ COUNT,     4
.equ MARK,      700
.equ PERIOD,    500                     # cycles between interrupts

.data
interrupts:     .word 0                 # part 5: `--set interrupts=1` turns them on
numbers:        .space COUNT * 4        # COUNT words
gcd_text:       .asciz "gcd: "
lcm_text:       .asciz "lcm: "
lcm_of_text:    .asciz "lcm_of: "
paths_text:     .asciz "paths: "
changed_text:   .asciz "s registers changed: "

.text
# The greatest common divisor of two numbers.
# In:       a0, a1 = the numbers, each 1 or more
# Out:      a0
gcd:
    beqz    a1, gcd_done
    rem     t0, a0, a1
    mv      a0, a1
    mv      a1, t0
    j       gcd
gcd_done:
    ret

# The least common multiple of two numbers. It calls gcd.
# In:       a0, a1 = the numbers, each 1 or more
# Out:      a0
lcm:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    mul     t1, a0, a1
    sw      t1, 8(sp)                   # the product
    call    gcd
    lw      t1, 8(sp)
    div     a0, t1, a0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The least common multiple of an array of words, or 1 if it is empty. It calls lcm.
# In:       a0 = the address of the first word, a1 = how many there are
# Out:      a0
lcm_of:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s2, 8(sp)
    sw      s3, 4(sp)
    mv      s2, a0                      # s2 = the next word
    mv      s3, a1                      # s3 = how many are left
    li      a0, 1
lcm_of_next:
    beqz    s3, lcm_of_done
    lw      a1, 0(s2)
    call    lcm
    addi    s2, s2, 4
    addi    s3, s3, -1
    j       lcm_of_next
lcm_of_done:
    lw      s3, 4(sp)
    lw      s2, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret

# The number of shortest ways across a grid of streets. It calls itself.
# In:       a0 = blocks to go down, a1 = blocks to go right, each 0 or more
# Out:      a0
paths:
    beqz    a0, paths_straight
    beqz    a1, paths_straight
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      a0, 8(sp)
    sw      a1, 4(sp)
    addi    a0, a0, -1
    call    paths
    sw      a0, 0(sp)                   # the ways that start downwards
    lw      a0, 8(sp)
    lw      a1, 4(sp)
    addi    a1, a1, -1
    call    paths
    lw      t0, 0(sp)
    add     a0, a0, t0
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
paths_straight:
    li      a0, 1
    ret

# The rest is given: leave it as it is. It reads four numbers and tries each routine on them.
_start:
    lw      t0, interrupts
    beqz    t0, read_numbers
    la      t0, on_timer
    csrw    mtvec, t0
    li      t0, MIE_TIMER
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE

read_numbers:
    la      s0, numbers
    addi    s1, s0, COUNT * 4
read_number:
    li      a7, ECALL_READ_INT
    ecall
    sw      a0, 0(s0)
    addi    s0, s0, 4
    bne     s0, s1, read_number

.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    li      s\n, MARK + \n              # a mark in each s register, to see if it is kept
.endr

    lw      a0, numbers
    lw      a1, numbers + 4
    call    gcd
    la      a1, gcd_text
    call    print_result

    lw      a0, numbers
    lw      a1, numbers + 4
    call    lcm
    la      a1, lcm_text
    call    print_result

    la      a0, numbers
    li      a1, COUNT
    call    lcm_of
    la      a1, lcm_of_text
    call    print_result

    lw      a0, numbers
    lw      a1, numbers + 4
    call    paths
    la      a1, paths_text
    call    print_result

    li      a0, 0
.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    addi    t0, s\n, -(MARK + \n)
    snez    t0, t0
    add     a0, a0, t0
.endr
    la      a1, changed_text
    call    print_result

    li      a7, ECALL_EXIT
    ecall

# Print a line with a name and a number.
# In:       a0 = the number, a1 = the address of the name
print_result:
    mv      t0, a0
    mv      a0, a1
    li      a7, ECALL_PRINT_STRING
    ecall
    mv      a0, t0
    li      a7, ECALL_PRINT_INT
    ecall
    li      a0, '\n'
    li      a7, ECALL_PRINT_CHAR
    ecall
    ret

# The interrupt: write all over a frame, and ask for the next one. Lab 5 explains how.
on_timer:
    addi    sp, sp, -64
    sw      t0, 0(sp)
    sw      t1, 4(sp)
.irp offset, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60
    sw      zero, \offset(sp)
.endr
    rdcycle t1
    addi    t1, t1, PERIOD
    li      t0, MTIMECMP
    sw      t1, TIME_LOW(t0)
    lw      t1, 4(sp)
    lw      t0, 0(sp)
    addi    sp, sp, 64
    mret
