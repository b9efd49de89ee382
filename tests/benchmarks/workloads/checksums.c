#include "harness.h"

#define LENGTH 32768
static uint8_t message[LENGTH];

static uint32_t work(uint32_t checksum) {
    uint32_t state = checksum, crc = ~0u, low = 1, high = 0;
    for (int i = 0; i < LENGTH; i++) message[i] = next_random(&state);
    for (int i = 0; i < LENGTH; i++) {
        crc ^= message[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xEDB88320 & -(crc & 1));
    }
    for (int i = 0; i < LENGTH; i++) {
        low = (low + message[i]) % 65521;
        high = (high + low) % 65521;
    }
    return ~crc ^ (high << 16 | low);
}
