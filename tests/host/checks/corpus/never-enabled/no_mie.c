/* Sets mstatus and forgets mie. */
#include "tick32.h"

static volatile int done;

__attribute__((interrupt("machine"))) static void on_timer(void)
{
    timer_set_deadline(UINT64_MAX);
    done = 1;
}

int main(void)
{
    timer_set_deadline(5000);
    csr_write(mtvec, on_timer);
#ifdef MENDED
    csr_set(mie, MIE_TIMER);
#endif
    csr_set(mstatus, MSTATUS_MIE);
    while (!done) {} // expect: never-enabled
    return 0;
}
