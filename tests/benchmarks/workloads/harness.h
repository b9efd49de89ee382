/* Runs work() ROUNDS times, prints its checksum and exits, alike on every simulator. */
#include <stdint.h>

static uint32_t work(uint32_t checksum);

static volatile int rounds = ROUNDS;
static uint8_t stack[1 << 16] __attribute__((aligned(16), used));

static inline uint32_t next_random(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

__attribute__((used)) static void run(void) {
    uint32_t checksum = 1;
    for (int round = 0; round < rounds; round++)
        checksum = work(checksum);
    for (int shift = 28; shift >= 0; shift -= 4)
        *(volatile char *)0x10000000 = "0123456789abcdef"[checksum >> shift & 15];
    *(volatile uint32_t *)0x00100000 = 0x5555;
}

__asm__(
    ".globl _start\n_start: la sp, stack + (1 << 16)\n"
#ifdef __riscv_flen
    "li t0, 0x2000\n csrs mstatus, t0\n"
#endif
#ifdef IN_USER_MODE /* with one PMP entry for the devices, one for the code and one for the data */
    "li t0, 0x80000000 >> 2\n csrw pmpaddr0, t0\n"
    "li t0, 0x80040000 >> 2\n csrw pmpaddr1, t0\n"
    "li t0, 0x81000000 >> 2\n csrw pmpaddr2, t0\n"
    "li t0, 0x0b0d0b\n csrw pmpcfg0, t0\n"
    "li t0, 0x1800\n csrc mstatus, t0\n la t0, run\n csrw mepc, t0\n mret\n"
#endif
    "j run");
