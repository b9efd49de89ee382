/* The Mandelbrot set: doubles, each of which depends on the last. */
#include "harness.h"

static uint32_t work(uint32_t checksum) {
    double shift = next_random(&checksum) / 1e9;
    for (int row = 0; row < 40; row++)
        for (int column = 0; column < 60; column++) {
            double real = column / 20.0 - 2 + shift, imaginary = row / 20.0 - 1, x = 0, y = 0;
            int turns = 0;
            for (; turns < 100 && x * x + y * y < 4; turns++) {
                double next = x * x - y * y + real;
                y = 2 * x * y + imaginary;
                x = next;
            }
            checksum = checksum * 31 + turns;
        }
    return checksum;
}
