# The UART's interrupt, through the PLIC: what you type comes back in capitals. Enter exits.
#
#     vmrun echo.s --machine virt

.include "virt.inc"

.text
.globl _start
_start:
    la      t0, on_external             # a byte has five gates to pass: mtvec,
    csrw    mtvec, t0
    li      t0, PLIC_PRIORITY           # the PLIC, where its source needs a priority
    li      t1, 1
    sw      t1, 4 * PLIC_SOURCE_UART(t0)
    li      t0, PLIC_THRESHOLD          #     that is above the threshold,
    sw      zero, 0(t0)
    li      t0, PLIC_ENABLE             #     and its bit set,
    li      t1, 1 << PLIC_SOURCE_UART
    sw      t1, 0(t0)
    li      t0, UART                    # the UART's own switch,
    li      t1, UART_IER_RECEIVE
    sb      t1, UART_IER(t0)
    li      t0, MIE_EXTERNAL            # the PLIC's bit in mie,
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE        # and the main switch
sleep:
    wfi                                 # the handler does all the work
    j       sleep

# Send back every byte that waits.
# In:       nothing
# Out:      nothing
# Clobbers: t0 to t4, which is safe only because `sleep` uses no register
on_external:
    li      t0, PLIC_CLAIM
    lw      t1, 0(t0)                   # claim: t1 = the source that asks. Only the UART can
    li      t2, UART
next_byte:
    lbu     t3, UART_LSR(t2)
    andi    t3, t3, UART_LSR_READY
    beqz    t3, complete
    lbu     t3, UART_DATA(t2)           # taking the last byte is what makes the UART stop asking
    li      t4, '\r'                    # Enter, as a terminal sends it
    beq     t3, t4, power_off
    li      t4, '\n'                    # and as a file has it
    beq     t3, t4, power_off
    addi    t4, t3, -'a'
    sltiu   t4, t4, 26
    beqz    t4, send
    addi    t3, t3, 'A' - 'a'
send:
    sb      t3, UART_DATA(t2)           # on a real chip, first wait for UART_LSR_ROOM
    j       next_byte
complete:
    sw      t1, 0(t0)                   # until this, the PLIC passes on nothing more from that source
    mret

power_off:
    li      t3, '\n'
    sb      t3, UART_DATA(t2)
    li      t0, POWER
    li      t1, POWER_PASS
    sw      t1, 0(t0)
    j       sleep
