/* Bodies that pull on one another: doubles, with square roots and division. */
#include "harness.h"

#define BODIES 24
static double place[BODIES][3], speed[BODIES][3];

static void pull(int one, int other) {
    double apart[3], square = 0.01;
    for (int axis = 0; axis < 3; axis++) {
        apart[axis] = place[other][axis] - place[one][axis];
        square += apart[axis] * apart[axis];
    }
    double force = 0.001 / (square * __builtin_sqrt(square));
    for (int axis = 0; axis < 3; axis++) {
        speed[one][axis] += force * apart[axis];
        speed[other][axis] -= force * apart[axis];
    }
}

static uint32_t work(uint32_t checksum) {
    for (int body = 0; body < BODIES; body++)
        for (int axis = 0; axis < 3; axis++) {
            place[body][axis] = next_random(&checksum) / 1e6;
            speed[body][axis] = 0;
        }
    for (int step = 0; step < 50; step++)
        for (int body = 0; body < BODIES; body++) {
            for (int other = 0; other < body; other++) pull(body, other);
            for (int axis = 0; axis < 3; axis++) place[body][axis] += speed[body][axis];
        }
    return checksum + (int32_t)(place[0][0] * 1e7);
}
