/* Switch tables, computed goto, function pointers, varargs, inline asm and far branches. */
#include <stdarg.h>
#include "support.h"

#define TEN(x) x x x x x x x x x x
static volatile unsigned noise = 7;

__attribute__((noinline)) static int pick(int which, int x) {
    switch (which) {
    case 0: return x + 3;
    case 1: return x * x;
    case 2: x ^= 0x12345678; /* fall through */
    case 3: return x >> 3;
    case 4: return x / 7;
    case 5: show(x); return x % 5;
    case 7: return -x;
    default: return 99;
    }
}

static int sum(int count, ...) {
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--) total += va_arg(list, int);
    total += va_arg(list, long long) >> 32;
    va_end(list);
    return total;
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static int twice(int n) { return pick(1, 2 * n); }
int (*steps[])(int) = {fibonacci, twice};

__attribute__((cold, noinline)) static void rarely(void) { put('!'); }

static int hop(int n) {
    static void *const places[] = {&&even, &&odd};
    goto *places[n & 1];
even: return 20;
odd: return 31;
}

static int triangle(int n) {
    int total;
    __asm__("li %0, 0\n1: add %0, %0, %1; addi %1, %1, -1 # down\n\tbnez %1, 1b"
            : "=&r"(total), "+r"(n));
    __asm__ volatile("csrw mscratch, %1; csrr %0, mscratch" : "=r"(total) : "r"(total) : "memory");
    return total;
}

int main(void) {
    for (int i = 0; i < 9; i++) show(pick(i, 100 + noise));
    show(sum(9, 1, 2, 3, 4, 5, 6, 7, 8, 9, 5LL << 32));
    for (int i = 0; i < 2; i++) show(steps[i](noise) + hop(noise + i));
    show(triangle(noise));
    char sized_at_run_time[noise];
    sized_at_run_time[3] = 'v';
    put(sized_at_run_time[noise - 4]);
    for (volatile int round = 0; round < 3; round++) {
        if (round == 1) { rarely(); continue; }
        TEN(TEN(noise = noise * 33 + 1; noise ^= noise >> 7; noise += round;))
    }
    show(noise);
    return 42;
}
