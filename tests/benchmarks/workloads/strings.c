#include "harness.h"

#define LENGTH 40000
#define BUCKETS 4096
static char text[LENGTH + 1];
static const char *words[BUCKETS];
static uint32_t counts[BUCKETS];

__attribute__((noinline)) static int compare(const char *one, const char *other) {
    while (*one && *one == *other) one++, other++;
    return *one - *other;
}

__attribute__((noinline)) static uint32_t hash(const char *word) {
    uint32_t value = 5381;
    while (*word) value = value * 33 ^ *word++;
    return value;
}

__attribute__((noinline)) static uint32_t length_of(const char *word) {
    uint32_t length = 0;
    while (((const volatile char *)word)[length]) length++;
    return length;
}

/* Counts the words of a random text, in a hash table. */
static uint32_t work(uint32_t checksum) {
    uint32_t state = checksum;
    for (int i = 0; i < LENGTH; i++) {
        uint32_t letter = next_random(&state) % 4;
        text[i] = letter ? 'a' + letter : 0;
    }
    for (int i = 0; i < BUCKETS; i++) words[i] = 0, counts[i] = 0;
    for (const char *word = text; word < text + LENGTH; word += length_of(word) + 1) {
        uint32_t place = hash(word) % BUCKETS;
        while (words[place] && compare(words[place], word)) place = (place + 1) % BUCKETS;
        words[place] = word;
        counts[place]++;
    }
    for (int i = 0; i < BUCKETS; i++) checksum = checksum * 31 + counts[i];
    return checksum;
}
