/* A tick that computes with floats and atomics, under a main program that does so too. */
#include "tick32.h"

static volatile unsigned ticks;
static volatile double level;
static unsigned total, largest;

__attribute__((noinline)) static double mixed(double old, double new)
{
    return old + (new - old) / 3;
}

__attribute__((interrupt("machine"), aligned(4))) static void on_timer(void)
{
    timer_set_deadline(timer_now() + 4000);
    level = mixed(level, ++ticks);
    __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
    largest++;
}

int main(void)
{
    double sum = 0;
    unsigned rounds = 0;
    timer_set_deadline(1500);
    csr_write(mtvec, on_timer);
    csr_set(mie, MIE_TIMER);
    csr_set(mstatus, MSTATUS_MIE);
    for (; ticks < 3; rounds++) {
        sum = mixed(sum, rounds);
        __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
        unsigned seen = __atomic_load_n(&largest, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(&largest, &seen, seen + 1, 0, __ATOMIC_RELAXED, 0))
            ;
        csr_clear(mstatus, MSTATUS_MIE);
        level = level / 2;
        csr_set(mstatus, MSTATUS_MIE);
    }
    csr_clear(mstatus, MSTATUS_MIE);
    return total != rounds + ticks || largest != total || __builtin_isless(sum, 0);
}
