/* Strings, structs, statics, constants, weak and common symbols, and awkward names. */
#include "support.h"

struct item { const char *name; short weight; unsigned flag : 3; long long big; char tag[40]; };
static struct item items[] = {{"tab\there", -2, 5, 1LL << 40, "x"}, {"\"é\"\\;#\1\377", 9, 1, -3}};
const char *words[] = {"window", "dow", "", "/* no comment */ // at all"};
const __WCHAR_TYPE__ wide[] = L"wide";
__attribute__((aligned(64))) char aligned[3] = {1};
__attribute__((section(".settings"))) int setting = 12;
__attribute__((common)) int shared_counter;
static int zeros[3000];
int *inside = &zeros[2000];
volatile union { double real; unsigned half[2]; } number;

/* C lets a name be a register's or an instruction's. */
int a0 = 4, sp = 5, add = 6, T1 = 7, mstatus = 8, größe = 9;
static volatile short s1;
__attribute__((noinline)) int ra(int x) { return x + a0; }
__attribute__((noinline)) int t0(int x) { return ra(x + 1); }
extern int also_ra(int) __attribute__((alias("ra")));
extern int also_sp __attribute__((alias("sp")));

__attribute__((weak)) int overridden(void) { return 1; }
__attribute__((weak)) int kept(void) { return 3; }
extern int absent(void) __attribute__((weak));

static int next(void) { static int calls = 5; static char odd; return calls++ + (odd ^= 1); }
static void print(const char *text) { while (*text) put(*text++); }
__attribute__((noinline)) struct item heavier(struct item item) { item.weight += 7; return item; }
__attribute__((noinline)) long long scaled(long long x) { return x * 0x123456789abLL + 0x1122334455667788; }

int main(void) {
    for (int i = 0; i < 2; i++) {
        struct item item = heavier(items[i]);
        print(item.name);
        show(item.weight + item.flag + (scaled(item.big) >> 32));
    }
    for (int i = 0; i < 4; i++) print(words[i]);
    int cleared[50] = {0};
    cleared[next()] = *inside + wide[2];
    show(cleared[6] + next() + setting + aligned[0] + ((unsigned)aligned & 63));
    number.real = 3.14159;
    show(number.half[1]);
    shared_counter++;
    count_elsewhere();
    s1 = sp++ + add + T1 + mstatus + größe;
    show(shared_counter + t0(s1) + also_ra(2) + also_sp);
    show(overridden() * 16 + kept() + (absent ? absent() : 256));
    return 42;
}
