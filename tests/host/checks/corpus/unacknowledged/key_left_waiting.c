/* Counts keys without taking them. */
// keys: 1ms press a
#include "tick32.h"

static volatile unsigned presses;

__attribute__((interrupt("machine"))) static void on_key(void)
{
#ifdef MENDED
    (void)KEY_DATA;
#endif
    presses++;
} // expect: unacknowledged

int main(void)
{
    KEY_STATUS = KEY_STATUS_ENABLE;
    csr_write(mtvec, on_key);
    csr_set(mie, MIE_KEYBOARD);
    csr_set(mstatus, MSTATUS_MIE);
    while (!presses) {}
    return presses != 1;
}
