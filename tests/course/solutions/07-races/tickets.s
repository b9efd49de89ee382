# Lab 7: a ticket machine. Its three races are mended.
#
#     vmrun tickets.s
#
# The keys 1 to 9 are coins. Whenever there is enough credit, it prints a ticket with the time on it.
# Enter closes the machine, which gives back what is left.

.include "machine.inc"

.data
price:          .word 5
second_cycles:  .word CLOCK_HZ          # the length of a second
motor_cycles:   .word CLOCK_HZ / 4      # how long the paper takes to come out

credit:         .word 0                 # paid in, and not yet spent
closing:        .word 0                 # 1 once Enter has been pressed
seconds:        .word 57                # the time on the tickets
minutes:        .word 11

.rodata
ticket_text:    .string "ticket "
change_text:    .string "change "

.text
.globl _start
_start:
    call    start_interrupts
serve:
    call    wait_for_customer
    beqz    a0, close
    call    take_payment
    call    read_time
    call    print_ticket
    call    run_motor
    j       serve
close:
    la      a0, change_text
    li      a7, ECALL_PRINT_STRING
    ecall
    lw      a0, credit
    li      a7, ECALL_PRINT_INT
    ecall
    li      a0, '\n'
    li      a7, ECALL_PRINT_CHAR
    ecall
    li      a7, ECALL_EXIT
    ecall

# Sleep until there is credit for a ticket, or the machine is closing.
# In:       nothing
# Out:      a0 = 1 to sell a ticket, 0 to close
# Clobbers: t0 to t2
wait_for_customer:
    csrci   mstatus, MSTATUS_MIE
    lw      t2, closing
    lw      t0, credit
    lw      t1, price
    slt     a0, t0, t1
    xori    a0, a0, 1
    or      t2, t2, a0
    bnez    t2, stop_waiting
    wfi
    csrsi   mstatus, MSTATUS_MIE
    j       wait_for_customer
stop_waiting:
    csrsi   mstatus, MSTATUS_MIE
    ret

# Take the price of one ticket from the credit.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
take_payment:
    csrci   mstatus, MSTATUS_MIE
    lw      t0, credit
    lw      t1, price
    sub     t0, t0, t1
    sw      t0, credit, t1
    csrsi   mstatus, MSTATUS_MIE
    ret

# Tell the time.
# In:       nothing
# Out:      a0 = minutes, a1 = seconds
# Clobbers: nothing else
read_time:
    csrci   mstatus, MSTATUS_MIE
    lw      a0, minutes
    lw      a1, seconds
    csrsi   mstatus, MSTATUS_MIE
    ret

# Print a line such as "ticket 12:05".
# In:       a0 = minutes, a1 = seconds
# Out:      nothing
# Clobbers: a0, a7, t0
print_ticket:
    mv      t0, a0
    la      a0, ticket_text
    li      a7, ECALL_PRINT_STRING
    ecall
    mv      a0, t0
    li      a7, ECALL_PRINT_INT
    ecall
    li      a0, ':'
    li      a7, ECALL_PRINT_CHAR
    ecall
    li      t0, 10
    li      a7, ECALL_PRINT_INT
    divu    a0, a1, t0
    ecall
    remu    a0, a1, t0
    ecall
    li      a0, '\n'
    li      a7, ECALL_PRINT_CHAR
    ecall
    ret

# Stay busy for motor_cycles, while the paper comes out.
# In:       nothing
# Out:      nothing
# Clobbers: t0 to t2
run_motor:
    csrr    t0, time
    lw      t1, motor_cycles
1:  csrr    t2, time
    sub     t2, t2, t0
    bltu    t2, t1, 1b
    ret

# Have on_interrupt run once a second, and for every key.
# In:       nothing
# Out:      nothing
# Clobbers: t0, t1
start_interrupts:
    la      t0, on_interrupt
    csrw    mtvec, t0
    li      t0, MTIMECMP
    lw      t1, second_cycles
    sw      t1, TIME_LOW(t0)
    li      t0, KEY_STATUS
    li      t1, KEY_STATUS_ENABLE
    sw      t1, 0(t0)
    li      t0, MIE_TIMER | MIE_KEYBOARD
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE
    ret

# The handler of both devices. `mcause` says which one asked.
# In:       nothing
# Out:      nothing
# Clobbers: nothing
on_interrupt:
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    sw      t2, 8(sp)
    csrr    t0, mcause
    li      t1, MCAUSE_INTERRUPT | IRQ_TIMER
    beq     t0, t1, on_second

    li      t0, KEY_DATA
    lw      t0, 0(t0)
    li      t1, KEY_ENTER
    beq     t0, t1, on_enter
    addi    t0, t0, -'0'
    li      t1, 9
    bgtu    t0, t1, handled             # not a coin
    lw      t1, credit
    add     t1, t1, t0
    sw      t1, credit, t0
    j       handled

on_enter:
    li      t0, 1
    sw      t0, closing, t1
    j       handled

on_second:
    li      t0, MTIMECMP
    lw      t1, TIME_LOW(t0)
    lw      t2, second_cycles
    add     t1, t1, t2
    sw      t1, TIME_LOW(t0)
    sltu    t2, t1, t2                  # the carry
    lw      t1, TIME_HIGH(t0)
    add     t1, t1, t2
    sw      t1, TIME_HIGH(t0)

    lw      t0, seconds
    addi    t0, t0, 1
    li      t1, 60
    bne     t0, t1, store_seconds
    lw      t0, minutes
    addi    t0, t0, 1
    sw      t0, minutes, t1
    li      t0, 0
store_seconds:
    sw      t0, seconds, t1

handled:
    lw      t2, 8(sp)
    lw      t1, 4(sp)
    lw      t0, 0(sp)
    addi    sp, sp, 16
    mret
