#include "harness.h"

#define COUNT 20000
static int values[COUNT];

static void quicksort(int low, int high) {
    while (low < high) {
        int pivot = values[(low + high) / 2], left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot) left++;
            while (values[right] > pivot) right--;
            if (left <= right) {
                int swapped = values[left];
                values[left++] = values[right];
                values[right--] = swapped;
            }
        }
        quicksort(low, right);
        low = left;
    }
}

static uint32_t work(uint32_t checksum) {
    uint32_t state = checksum;
    for (int i = 0; i < COUNT; i++) values[i] = next_random(&state);
    quicksort(0, COUNT - 1);
    for (int i = 0; i < COUNT; i++) checksum = checksum * 31 + values[i];
    return checksum;
}
