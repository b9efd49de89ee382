# The names of the `virt` machine's hardware. This file defines constants only.
# docs/reference/virt.md says what each register does.

.ifndef .Lvirt_included
.equ .Lvirt_included, 1

# RAM, POWER, UART and the CLINT (MSIP, MTIMECMP and MTIME) are where they are on tick32.
.include "machine.inc"

# The UART's registers are one byte each, at these offsets from UART.
.equ UART_DATA,             0           # load the next byte that came, or store one to send it
.equ UART_IER,              1           # which events interrupt
.equ UART_IIR,              2           # load: why it interrupts
.equ UART_FCR,              2           # store: how its queues work
.equ UART_LCR,              3           # the format on the wire
.equ UART_MCR,              4           # the modem's lines, and loopback
.equ UART_LSR,              5           # its status

.equ UART_IER_RECEIVE,      1 << 0      # interrupt while a byte waits
.equ UART_IER_TRANSMIT,     1 << 1      # interrupt when there is room to send
.equ UART_FCR_ENABLE,       1 << 0      # let 16 bytes wait, and not just one
.equ UART_LSR_READY,        1 << 0      # a byte waits
.equ UART_LSR_ROOM,         1 << 5      # there is room to send

# The PLIC gathers the devices' interrupts into one. Each device is a source, with a number.
.equ PLIC,                  0x0C000000
.equ PLIC_PRIORITY,         PLIC                # a word for each source; 0 means never
.equ PLIC_PENDING,          PLIC + 0x1000       # a bit for each source
.equ PLIC_ENABLE,           PLIC + 0x2000       # a bit for each source
.equ PLIC_THRESHOLD,        PLIC + 0x200000     # only a priority above this interrupts
.equ PLIC_CLAIM,            PLIC + 0x200004     # load a source that asks; store it back when done
.equ PLIC_SOURCE_UART,      10

.equ IRQ_EXTERNAL,          11          # the PLIC's interrupt
.equ MIE_EXTERNAL,          1 << IRQ_EXTERNAL

# More bits of mstatus.
.equ MSTATUS_MPP,           3 << 11     # the mode that mret enters: clear for user, set for machine
.equ MSTATUS_FS,            3 << 13     # floating point is off while both are clear
.equ MSTATUS_MPRV,          1 << 17     # loads and stores have the rights of the mode in MPP

# The values of mcause for exceptions.
.equ MCAUSE_FETCH_FAULT,    1
.equ MCAUSE_ILLEGAL,        2
.equ MCAUSE_BREAKPOINT,     3
.equ MCAUSE_LOAD_FAULT,     5
.equ MCAUSE_STORE_FAULT,    7
.equ MCAUSE_USER_ECALL,     8
.equ MCAUSE_MACHINE_ECALL,  11

# Memory protection. Entry n is an address divided by 4, in pmpaddr<n>, and a byte of these bits.
# pmpcfg0 holds the bytes of entries 0 to 3, lowest first, pmpcfg1 those of 4 to 7, and so on.
.equ PMP_R,                 1 << 0      # may load
.equ PMP_W,                 1 << 1      # may store
.equ PMP_X,                 1 << 2      # may run
.equ PMP_TOR,               1 << 3      # covers from the address of the entry before, up to its own
.equ PMP_NA4,               2 << 3      # covers one word
.equ PMP_NAPOT,             3 << 3      # covers 8 << k bytes, where pmpaddr ends in k ones
.equ PMP_LOCK,              1 << 7      # binds machine mode too, and cannot be changed again

.endif
