/* Linked with each program: printing, and what GCC expects of a C library. */
#include "support.h"

__attribute__((common)) int shared_counter;
int overridden(void) { return 2; }

void put(char c) { *(volatile char *)0x10000000 = c; }

void show(unsigned value) {
    for (int shift = 28; shift >= 0; shift -= 4) put("0123456789abcdef"[value >> shift & 15]);
    put('\n');
}

void count_elsewhere(void) { shared_counter += 10; }

void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
    for (__SIZE_TYPE__ i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int value, __SIZE_TYPE__ size) {
    while (size--) ((volatile char *)to)[size] = value;
    return to;
}
