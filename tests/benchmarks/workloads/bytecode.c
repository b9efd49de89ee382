#include "harness.h"

enum { PUSH, LOAD, STORE, ADD, MULTIPLY, AND, SHIFT, JUMP, JUMP_IF_ZERO, EQUALS, HALT };

/* Follows variable 0 down its hailstone sequence, and counts the steps in variable 1. */
static volatile const uint8_t program[] = {
    /*  0 */ LOAD, 0, PUSH, 1, EQUALS, JUMP_IF_ZERO, 8, HALT,
    /*  8 */ LOAD, 1, PUSH, 1, ADD, STORE, 1, LOAD, 0, PUSH, 1, AND, JUMP_IF_ZERO, 34,
    /* 22 */ LOAD, 0, PUSH, 3, MULTIPLY, PUSH, 1, ADD, STORE, 0, JUMP, 0,
    /* 34 */ LOAD, 0, PUSH, 1, SHIFT, STORE, 0, JUMP, 0,
};

__attribute__((noinline)) static void interpret(uint32_t *variables) {
    uint32_t values[8], *top = values;
    for (int pc = 0;;) switch (program[pc++]) {
        case PUSH: *++top = program[pc++]; break;
        case LOAD: *++top = variables[program[pc++]]; break;
        case STORE: variables[program[pc++]] = *top--; break;
        case ADD: top--, top[0] += top[1]; break;
        case MULTIPLY: top--, top[0] *= top[1]; break;
        case AND: top--, top[0] &= top[1]; break;
        case SHIFT: top--, top[0] >>= top[1]; break;
        case EQUALS: top--, top[0] = top[0] == top[1]; break;
        case JUMP: pc = program[pc]; break;
        case JUMP_IF_ZERO: pc = *top-- ? pc + 1 : program[pc]; break;
        default: return;
    }
}

static uint32_t work(uint32_t checksum) {
    uint32_t state = checksum;
    for (int i = 0; i < 100; i++) {
        uint32_t variables[] = {1 + next_random(&state) % 10000, 0};
        interpret(variables);
        checksum = checksum * 31 + variables[1];
    }
    return checksum;
}
