/* What GCC makes of recursion, a switch, pointers to functions, a variable-length array,
 * 64-bit division and a critical section, all under a tick whose handler calls a function. */
// seconds: 0.05
#include "tick32.h"

static volatile unsigned ticks, total;

__attribute__((noinline)) static void count(void)
{
    ticks++;
    total++;
}

__attribute__((interrupt("machine"))) static void on_timer(void)
{
    timer_set_deadline(timer_now() + 1500);
    count();
}

__attribute__((noinline)) static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__attribute__((noinline)) static int squares(int n)
{
    volatile int table[n];
    int sum = 0;
    for (int i = 0; i < n; i++)
        table[i] = i * i;
    for (int i = 0; i < n; i++)
        sum += table[i];
    return sum;
}

static int (*volatile chosen)(int) = squares;
static volatile uint64_t big = 70000000000;

__attribute__((noinline)) static int pick(int n)
{
    switch (n) {
    case 0: return fibonacci(10);
    case 1: return chosen(10);
    case 2: return big / 10000000000;
    case 3: return squares(3);
    case 4: return fibonacci(3);
    default: return 0;
    }
}

int main(void)
{
    timer_set_deadline(1500);
    csr_write(mtvec, on_timer);
    csr_set(mie, MIE_TIMER);
    for (int n = 0; n < 6; n++) {
        csr_set(mstatus, MSTATUS_MIE);
        int result = pick(n);
        csr_clear(mstatus, MSTATUS_MIE);
        total += result;
    }
    return total - ticks != 55 + 285 + 7 + 5 + 2;
}
