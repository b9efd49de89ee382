/* The usual C loop, with interrupts on. */
// race: timer
#include "tick32.h"

static volatile int ready;

__attribute__((interrupt("machine"))) static void on_timer(void)
{
    timer_set_deadline(UINT64_MAX);
    ready = 1;
}

int main(void)
{
    timer_set_deadline(5000);
    csr_write(mtvec, on_timer);
    csr_set(mie, MIE_TIMER);
#ifndef MENDED
    csr_set(mstatus, MSTATUS_MIE);
#endif
    while (!ready) {
        __asm__ volatile("wfi"); // expect: lost-wakeup
#ifdef MENDED
        csr_set(mstatus, MSTATUS_MIE);
        csr_clear(mstatus, MSTATUS_MIE);
#endif
    }
    return 0;
}
