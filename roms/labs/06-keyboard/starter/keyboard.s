# Lab 6: a slow teleprinter that lets you type ahead. Enter ends it.
#
#     vmrun keyboard.s

.include "machine.inc"

.equ RING_SIZE, 32

.data
job_cycles: .word CLOCK_HZ / 2          # how long one character takes to print
dropped:    .word 0                     # keys that found the ring full; written by the handler only
# TODO step 3: the words that say which part of the ring is in use.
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
    # TODO step 1.
    ret

# Move one key from the keyboard to the ring. If the ring is full, count it in `dropped` instead.
# In:       nothing
# Out:      nothing
# Clobbers: nothing: the interrupted code did not ask for this call
on_key:
    # TODO steps 1 to 5.
    mret

# Take the oldest key out of the ring, first waiting for one if it is empty.
# In:       nothing
# Out:      a0 = the key, from 0 to 255
# Clobbers: any a or t register
wait_key:
    # TODO steps 3, 4 and 6. For now, it waits for ever.
    j       wait_key

.rodata
dropped_text:   .string " dropped\n"
