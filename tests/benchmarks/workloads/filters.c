/* A signal through a row of filters: singles, multiplied and added. */
#include "harness.h"

#define SAMPLES 2048
#define TAPS 32
static float signal[SAMPLES + TAPS], weights[TAPS];

static uint32_t work(uint32_t checksum) {
    for (int i = 0; i < SAMPLES + TAPS; i++) signal[i] = next_random(&checksum) / 8388608.0f - 1;
    for (int i = 0; i < TAPS; i++) weights[i] = next_random(&checksum) / 268435456.0f;
    float loudest = 0;
    for (int pass = 0; pass < 4; pass++)
        for (int i = 0; i < SAMPLES; i++) {
            float sum = 0;
            for (int tap = 0; tap < TAPS; tap++) sum += weights[tap] * signal[i + tap];
            signal[i] = sum;
            if (sum > loudest) loudest = sum;
        }
    return checksum + (int32_t)(loudest * 1e8f);
}
