/* A teaching kernel for QEMU's virt board. Its output does not depend on timing. */
#include <stdint.h>

#define BYTE(address) (*(volatile uint8_t *)(address))
#define WORD(address) (*(volatile uint32_t *)(address))
#define UART(n)  BYTE(0x10000000 + (n))
#define MSIP     WORD(0x02000000)
#define MTIMECMP (*(volatile uint64_t *)0x02004000)
#define MTIME    (*(volatile uint64_t *)0x0200BFF8)
#define CSR(op, name, value) asm volatile(#op " " #name ", %0" ::"r"(value) : "memory")

enum { PC = 0, A0 = 10, A7 = 17, FRAME = 32, TASKS = 3 };
enum { SYS_PUT, SYS_YIELD, SYS_EXIT };

extern char heap_start[], trap_entry[];
void resume(uint32_t *frame);

static uint32_t *frames[TASKS];
static int current;
static volatile int turn;

static void put(char c)
{
    while (!(UART(5) & 0x20))
        ;
    UART(0) = c;
}

static void set_up_devices(void)
{
    UART(1) = 0;
    UART(3) |= 0x80;
    UART(0) = 3;
    UART(1) = 0;
    UART(3) = 3;
    UART(2) = 7;
    UART(1) |= 1;
    WORD(0x0C000000 + 4 * 10) = 1;
    WORD(0x0C002000) |= 1 << 10;
    WORD(0x0C200000) = 0;
    MTIMECMP = MTIME + 10000;
}

uint32_t *on_trap(uint32_t *frame)
{
    uint32_t cause;
    asm volatile("csrr %0, mcause" : "=r"(cause));
    if (cause == 0x80000007) {
        MTIMECMP = MTIME + 10000;
    } else if (cause == 0x80000003) {
        MSIP = 0;
    } else if (cause != 11) {
        WORD(0x100000) = (100 + cause) << 16 | 0x3333;
    } else {
        frame[PC] += 4;
        if (frame[A7] == SYS_EXIT)
            WORD(0x100000) = frame[A0] << 16 | 0x3333;
        if (frame[A7] == SYS_PUT) {
            put(frame[A0]);
            return frame;
        }
    }
    frames[current] = frame;
    current = (current + 1) % TASKS;
    return frames[current];
}

static void syscall(int number, int argument)
{
    register int a0 asm("a0") = argument, a7 asm("a7") = number;
    asm volatile("ecall" : "+r"(a0) : "r"(a7) : "memory");
}

/* Task 0 gives way by ecall, task 1 by a software interrupt, and task 2 only to the timer. */
static void task(int id)
{
    for (int round = 0;; round++) {
        while (turn != id) {
            if (id == 0)
                syscall(SYS_YIELD, 0);
            if (id == 1)
                MSIP = 1;
        }
        if (round == 3) {
            syscall(SYS_EXIT, 42);
            for (;;)
                ;
        }
        syscall(SYS_PUT, 'a' + id);
        syscall(SYS_PUT, '0' + round);
        __sync_synchronize();
        turn = (id + 1) % TASKS;
    }
}

void kernel_main(void)
{
    set_up_devices();
    for (int id = 0; id < TASKS; id++) {
        frames[id] = (uint32_t *)((uintptr_t)heap_start + (id + 1) * 0x1000000) - FRAME;
        frames[id][PC] = (uintptr_t)task;
        frames[id][A0] = id;
    }
    CSR(csrw, mtvec, trap_entry);
    CSR(csrw, mie, 0x888);
    CSR(csrs, mstatus, 0x1880);
    resume(frames[0]);
}
