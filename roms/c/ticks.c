/* A timer interrupt in C: print five ticks, a tenth of a second apart. */
#include "tick32.h"

#define PERIOD (CLOCK_HZ / 10)
#define TICKS  5

static uint64_t deadline;       /* the handler's, once interrupts are on */
static volatile unsigned ticks; /* the handler writes it, and main reads it */

/* The attribute makes GCC save every register that it uses, and return with mret. */
__attribute__((interrupt("machine"))) static void on_timer(void)
{
    deadline += PERIOD; /* from the last deadline, not from now, so that no drift builds up */
    timer_set_deadline(deadline);
    ticks++;
}

/* Interrupts are off between the test and the sleep, or a tick there would be slept through. */
static void wait_for_tick(unsigned number)
{
    csr_clear(mstatus, MSTATUS_MIE);
    while (ticks < number) {
        wait_for_interrupt();
        csr_set(mstatus, MSTATUS_MIE); /* the handler runs here */
        csr_clear(mstatus, MSTATUS_MIE);
    }
    csr_set(mstatus, MSTATUS_MIE);
}

int main(void)
{
    deadline = timer_now() + PERIOD;
    timer_set_deadline(deadline);
    csr_write(mtvec, on_timer);
    csr_set(mie, MIE_TIMER);

    for (unsigned number = 1; number <= TICKS; number++) {
        wait_for_tick(number);
        console_print("tick ");
        UART = '0' + number;
        console_print("\n");
    }
    return 0;
}
