/* One read of a uint64_t is two loads. */
// race: timer
#include "tick32.h"

static volatile uint64_t uptime = UINT32_MAX;
static volatile int done;

__attribute__((interrupt("machine"))) static void on_timer(void)
{
    timer_set_deadline(UINT64_MAX);
    uptime++;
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
    uint64_t seen = uptime; // expect: torn-access
    csr_set(mstatus, MSTATUS_MIE);
    while (!done) {}
    return seen - UINT32_MAX > 1;
}
