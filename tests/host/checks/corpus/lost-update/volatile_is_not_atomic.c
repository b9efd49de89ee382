/* `volatile` does not make `+=` one step. */
// race: timer
#include "tick32.h"

static volatile int stock = 10, done;

__attribute__((interrupt("machine"))) static void on_timer(void)
{
    timer_set_deadline(UINT64_MAX);
    stock += 5;
    done = 1;
}

int main(void)
{
    timer_set_deadline(5000);
    csr_write(mtvec, on_timer);
    csr_set(mie, MIE_TIMER);
#ifndef MENDED
    csr_set(mstatus, MSTATUS_MIE);
#endif
    stock -= 3; // expect: lost-update
    csr_set(mstatus, MSTATUS_MIE);
    while (!done) {}
    return stock != 12;
}
