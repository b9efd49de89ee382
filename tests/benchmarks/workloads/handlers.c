#include "harness.h"

/* 512 different routines, over 20,000 instructions in all, each called equally often by pointer. */
static uint32_t records[256][4];

#define HANDLER(n)                                                        \
    static uint32_t handler##n(uint32_t value, uint32_t *record) {        \
        record[0##n % 4] += value ^ 0##n * 2654435761u;                       \
        for (uint32_t i = 0; i < 2 + 0##n % 3; i++)                         \
            value = (value << 1 + 0##n % 7 ^ value >> 3 + 0##n % 11) + record[i]; \
        if (value % 16 == 0##n % 16) record[3 - 0##n % 4] = value * (0##n | 1); \
        else value += record[(0##n + 1) % 4] >> 0##n % 13;                    \
        record[(0##n + 2) % 4] ^= value + 0##n;                               \
        return value * 31 + (record[0] & 0##n) + (record[1] | 0##n) - record[2]; \
    }
#define NAME(n) handler##n,
#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define SIXTY_FOUR(each, n) \
    EIGHT(each, n##0) EIGHT(each, n##1) EIGHT(each, n##2) EIGHT(each, n##3) \
    EIGHT(each, n##4) EIGHT(each, n##5) EIGHT(each, n##6) EIGHT(each, n##7)
#define ALL(each) \
    SIXTY_FOUR(each, 0) SIXTY_FOUR(each, 1) SIXTY_FOUR(each, 2) SIXTY_FOUR(each, 3) \
    SIXTY_FOUR(each, 4) SIXTY_FOUR(each, 5) SIXTY_FOUR(each, 6) SIXTY_FOUR(each, 7)

ALL(HANDLER)
static uint32_t (*const volatile handlers[])(uint32_t, uint32_t *) = {ALL(NAME)};

static uint32_t work(uint32_t checksum) {
    uint32_t state = checksum;
    for (int i = 0; i < 20000; i++) {
        uint32_t choice = next_random(&state);
        checksum = handlers[choice >> 15](checksum, records[choice % 256]);
    }
    return checksum;
}
