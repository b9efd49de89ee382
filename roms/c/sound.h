/* Tick32's four voices, for C: `SOUND[0].hertz = 440`. The other names are those of sound.inc. */
#ifndef TICK32_SOUND_H
#define TICK32_SOUND_H

#include <stdint.h>

struct sound_voice {
    uint32_t hertz;  /* outside 20 to 20,000 it is silent */
    uint32_t volume; /* 0 to SOUND_LOUDEST */
    uint32_t wave;
    uint32_t time; /* writing starts a note of that many milliseconds; reads what is left */
};

#define SOUND         ((volatile struct sound_voice *)0xFFFF0040)
#define SOUND_VOICES  4
#define SOUND_LOUDEST 15

#define SOUND_SQUARE   0
#define SOUND_TRIANGLE 1
#define SOUND_SAW      2
#define SOUND_NOISE    3

/* Start a note, and return at once. */
static inline void sound_note(int voice, uint32_t wave, uint32_t volume, uint32_t hertz, uint32_t ms)
{
    SOUND[voice].time = 0;
    SOUND[voice].wave = wave;
    SOUND[voice].volume = volume;
    SOUND[voice].hertz = hertz;
    SOUND[voice].time = ms;
}

#endif
