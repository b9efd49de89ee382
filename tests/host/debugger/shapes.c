/* A little of each of C's kinds of variable. Tests find lines by the words in their comments. */
#include <stdbool.h>
#include <stdint.h>
#include "tick32.h"

enum colour { RED, GREEN = 5, BLUE, NONE = -1 };
struct point { short x, y; };
typedef struct node node_t;
struct node { int value; node_t *next; struct point at; };
struct flags { unsigned ready : 1; int level : 4; unsigned wide : 20; enum colour hue : 4; };
struct mixed { char name[6]; union { int whole; uint8_t bytes[4]; }; double weight; };

node_t nodes[3] = {{1, &nodes[1], {1, -2}}, {2, &nodes[2], {3, 4}}, {3, 0, {5, 6}}};
node_t *head = nodes;
int table[4] = {10, 20, 30, 40};
int *cursor = table;
short grid[2][3] = {{1, 2, 3}, {4, 5, -6}};
const char *greeting = "hi\n";
double total = 2.5;
unsigned char full = 255;
int count = 77;
volatile int sink, ticks;

__attribute__((noipa)) int use(int value)
{
    sink = value; /* use */
    return value + 1;
}

__attribute__((noipa)) void bump(int *place)
{
    *place += 100; /* bump */
}

static inline int twice(int half)
{
    int both = use(half) + half;
    return both;
}

__attribute__((noipa)) int walk(node_t *q, int depth)
{
    int here = q->value * 10;
    if (!q->next)
        return use(here);
    int below = walk(q->next, depth + 1); /* deeper */
    return below + here + depth; /* sum */
}

__attribute__((noipa)) int kinds(char letter, struct point p, long long big, float ratio,
                                 struct mixed m, bool yes, double precise)
{
    static int calls = 3;
    struct flags f = {1, -3, 70000, BLUE};
    enum colour shade = GREEN;
    int a[3] = {7, 8, 9};
    const char *word = "tick";
    int count = letter + p.y;
    calls++;
    bump(&a[1]); /* kinds */
    f.level = use(count) & 3;
    {
        int count = use(f.level);
        sink = count; /* inner */
    }
    return f.level + shade + a[1] + word[1] + count + big + ratio * 2 + m.whole + yes + precise;
}

__attribute__((noipa)) int squares(int n)
{
    int row[n], sum = 0;
    for (int i = 0; i < n; i++) {
        row[i] = i * i; /* square */
        sum += use(row[i]);
    }
    bump(row); /* squared */
    return sum + twice(row[n - 1]);
}

__attribute__((interrupt, aligned(4))) void on_timer(void)
{
    int seen = ticks;
    timer_set_deadline(-1);
    ticks = seen + 1; /* handler */
}

__attribute__((noipa)) int spin(int seed)
{
    int turns = 0;
    timer_set_deadline(timer_now() + 300);
    csr_set(mstatus, 8);
    while (!ticks)
        sink = seed + ++turns;
    return turns;
}

int main(void)
{
    struct mixed m = {"box", {0x04030201}, 0.75};
    int walked = walk(head, 0);
    int result = kinds('k', (struct point){-7, 9}, 1LL << 40, 1.5f, m, true, -0.125);
    result += squares(4); /* result */
    csr_write(mtvec, on_timer);
    csr_set(mie, 128);
    sink = spin(1000) + walked + result;
    return 0;
}
