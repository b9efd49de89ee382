/* Tick32's hardware, for C. The names are those of machine.inc, but here a
 * register is a variable: `KEY_STATUS = KEY_STATUS_ENABLE`. */
#ifndef TICK32_H
#define TICK32_H

#include <stdint.h>

#define CLOCK_HZ 10000000

/* These stand where QEMU's virt board has them. */
#define POWER    (*(volatile uint32_t *)0x00100000)
#define MSIP     (*(volatile uint32_t *)0x02000000)
#define MTIMECMP ((volatile uint32_t *)0x02004000) /* [0] low, [1] high */
#define MTIME    ((volatile uint32_t *)0x0200BFF8) /* likewise */
#define UART     (*(volatile uint8_t *)0x10000000)

/* These are on Tick32 only. */
#define FONT           ((volatile uint8_t *)0x000A0000)  /* [8 * glyph + row] */
#define SCREEN         ((volatile uint16_t *)0x000B8000) /* [row * columns + column] */
#define KEY_STATUS     (*(volatile uint32_t *)0xFFFF0000)
#define KEY_DATA       (*(volatile uint32_t *)0xFFFF0004)
#define KEY_HELD       (*(volatile uint32_t *)0xFFFF0010)
#define SCREEN_COLUMNS (*(volatile uint32_t *)0xFFFF0020)
#define SCREEN_ROWS    (*(volatile uint32_t *)0xFFFF0024)
#define SCREEN_HOLD    (*(volatile uint32_t *)0xFFFF0028)
#define SEED           (*(volatile uint32_t *)0xFFFF0030)
#define SERVICES       (*(volatile uint32_t *)0xFFFF0034)

#define KEY_STATUS_READY  0x1
#define KEY_STATUS_ENABLE 0x2
#define CELL_INK          0x100
#define CELL_PAPER        0x1000

#define MSTATUS_MIE      0x8
#define MIE_SOFTWARE     0x8
#define MIE_TIMER        0x80
#define MIE_KEYBOARD     0x800
#define MCAUSE_INTERRUPT 0x80000000u
#define IRQ_SOFTWARE     3
#define IRQ_TIMER        7
#define IRQ_KEYBOARD     11

/* "memory" keeps the compiler from moving loads and stores across these. */
#define csr_write(csr, value) __asm__ volatile("csrw " #csr ", %0" ::"r"(value) : "memory")
#define csr_set(csr, bits)    __asm__ volatile("csrs " #csr ", %0" ::"r"(bits) : "memory")
#define csr_clear(csr, bits)  __asm__ volatile("csrc " #csr ", %0" ::"r"(bits) : "memory")
#define csr_read(csr) __extension__({                           \
    uint32_t value_;                                            \
    __asm__ volatile("csrr %0, " #csr : "=r"(value_)::"memory"); \
    value_;                                                     \
})

static inline void wait_for_interrupt(void)
{
    __asm__ volatile("wfi" ::: "memory");
}

/* The clock. The low word may carry between the loads, so the high one is read twice. */
static inline uint64_t timer_now(void)
{
    uint32_t high, low;
    do {
        high = MTIME[1];
        low = MTIME[0];
    } while (high != MTIME[1]);
    return (uint64_t)high << 32 | low;
}

/* Move the deadline, in an order that never leaves it too early between the stores. */
static inline void timer_set_deadline(uint64_t cycle)
{
    MTIMECMP[0] = UINT32_MAX;
    MTIMECMP[1] = (uint32_t)(cycle >> 32);
    MTIMECMP[0] = (uint32_t)cycle;
}

static inline void console_print(const char *text)
{
    while (*text)
        UART = (uint8_t)*text++;
}

#endif
