# Lab 6: a slow teleprinter that lets you type ahead. Enter ends it.
#
#     vmrun keyboard.s

.include "machine.inc"

.equ RING_SIZE, 32

.data
job_cycles: .word CLOCK_HZ / 2          # how long one character takes to print
dropped:    .word 0                     # keys that found the ring full; written by the handler only
put_count:  .word 0                     # keys ever put in; written by the handler only
take_count: .word 0                     # keys ever taken out; written by wait_key only
ring:       .space RING_SIZE

.text
.globl _start
_start:
    call    start_keyboard
next_key:
    call    wait_key
    li      t0, KEY_ENTER
    beq     a0, t0, finished
    call    print_slowly
    j       next_key
finished:
    li      a7, ECALL_PRINT_CHAR        # Enter is a new line
    ecall
    lw      a0, dropped
    li      a7, ECALL_PRINT_INT
    ecall
    la      a0, dropped_text
    li      a7, ECALL_PRINT_STRING
    ecall
    li      a7, ECALL_EXIT
    ecall

# Print a character, then stay busy for job_cycles, deaf to the keyboard. Leave this as it is.
# In:       a0 = the character
# Out:      nothing
# Clobbers: a7, t0 to t2
print_slowly:
    li      a7, ECALL_PRINT_CHAR
    ecall
    csrr    t0, time
    lw      t1, job_cycles
1:  csrr    t2, time
    sub     t2, t2, t0
    bltu    t2, t1, 1b
    ret

# Arrange for on_key to run whenever a key is pressed.
# In:       nothing
# Out:      nothing
# Clobbers: any a or t register
start_keyboard:
    la      t0, on_key
    csrw    mtvec, t0
    li      t0, KEY_STATUS
    li      t1, KEY_STATUS_ENABLE
    sw      t1, 0(t0)
    li      t0, MIE_KEYBOARD
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE
    ret

# Move one key from the keyboard to the ring. If the ring is full, count it in `dropped` instead.
# In:       nothing
# Out:      nothing
# Clobbers: nothing: the interrupted code did not ask for this call
on_key:
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    sw      t2, 8(sp)
    sw      t3, 12(sp)

    li      t0, KEY_DATA
    lw      t0, 0(t0)                   # even a key that will be dropped: this ends the request
    lw      t1, put_count
    lw      t2, take_count
    sub     t2, t1, t2
    li      t3, RING_SIZE
    beq     t2, t3, ring_full
    andi    t2, t1, RING_SIZE - 1
    la      t3, ring
    add     t3, t3, t2
    sb      t0, 0(t3)
    addi    t1, t1, 1
    sw      t1, put_count, t2
    j       key_done
ring_full:
    lw      t0, dropped
    addi    t0, t0, 1
    sw      t0, dropped, t1
key_done:
    lw      t3, 12(sp)
    lw      t2, 8(sp)
    lw      t1, 4(sp)
    lw      t0, 0(sp)
    addi    sp, sp, 16
    mret

# Take the oldest key out of the ring, first waiting for one if it is empty.
# In:       nothing
# Out:      a0 = the key, from 0 to 255
# Clobbers: any a or t register
wait_key:
    csrci   mstatus, MSTATUS_MIE        # no key may slip in between the look and the `wfi`
    lw      t0, take_count
    lw      t1, put_count
    bne     t0, t1, take_key
    wfi
    csrsi   mstatus, MSTATUS_MIE        # the handler runs here
    j       wait_key
take_key:
    csrsi   mstatus, MSTATUS_MIE
    andi    t1, t0, RING_SIZE - 1
    la      t2, ring
    add     t2, t2, t1
    lbu     a0, 0(t2)
    addi    t0, t0, 1
    sw      t0, take_count, t1          # only now may the handler use that slot again
    ret

.rodata
dropped_text:   .string " dropped\n"
