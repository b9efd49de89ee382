#include "harness.h"

__attribute__((noinline)) static uint32_t fibonacci(uint32_t n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

/* The ways to place the remaining queens, given the attacked columns and diagonals. */
__attribute__((noinline)) static uint32_t queens(uint32_t all, uint32_t columns, uint32_t rising,
                                                 uint32_t falling) {
    if (columns == all) return 1;
    uint32_t ways = 0;
    for (uint32_t open = all & ~(columns | rising | falling); open; open &= open - 1) {
        uint32_t place = open & -open;
        ways += queens(all, columns | place, (rising | place) << 1, (falling | place) >> 1);
    }
    return ways;
}

static uint32_t work(uint32_t checksum) {
    return checksum * 31 + fibonacci(23 + (checksum & 1)) + queens(1023, 0, 0, 0);
}
