#include "core/sort.h"

#include <string.h>

enum { FEW_KEYS = 48, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void insertion_sort(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        uint32_t place = i;
        for (; place > 0 && keys[place - 1] > key; place--) keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, uint32_t count, int shift) {
    uint32_t next[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++) next[from[i] >> shift & (DIGITS - 1)]++;
    for (uint32_t digit = 0, start = 0; digit < DIGITS; digit++) {
        const uint32_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++) to[next[from[i] >> shift & (DIGITS - 1)]++] = from[i];
}

// A radix sort from the lowest digit up, which skips the digits that all keys share.
static void sort_from(int lowest, uint64_t *keys, uint64_t *spare, uint32_t count) {
    if (count <= FEW_KEYS) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t differing = 0, *from = keys, *to = spare;
    for (uint32_t i = 1; i < count; i++) differing |= keys[i] ^ keys[0];
    for (int shift = lowest; shift < 64; shift += DIGIT_BITS) {
        if (!(differing >> shift & (DIGITS - 1))) continue;
        sort_by_digit(from, to, count, shift);
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys) memcpy(keys, from, count * sizeof *keys);
}

void cn_sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count) { sort_from(0, keys, spare, count); }
void cn_sort_by_upper_half(uint64_t *keys, uint64_t *spare, uint32_t count) {
    sort_from(32, keys, spare, count);
}
