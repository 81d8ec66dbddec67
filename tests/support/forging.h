// Changing a save past its checksum, by what docs/save-format.md says and with none of the library's code.
#ifndef CAIRN_TESTS_FORGING_H
#define CAIRN_TESTS_FORGING_H

#include "cairn/save.h"

#include <string.h>

enum {
    FORMAT_AT = 8,
    CONTENT_AT = 12,
    SIMULATION_AT = 16,
    LASTING_SIZE_AT = 24,
    CACHE_SIZE_AT = 28,
    LASTING_AT = 32
};

static inline uint32_t word_at(const uint8_t *data, size_t offset) {
    uint32_t word;
    return memcpy(&word, data + offset, sizeof word), word;
}

static inline void set_word(uint8_t *data, size_t offset, uint32_t word) {
    memcpy(data + offset, &word, sizeof word);
}

static inline void seal(uint8_t *data, size_t size) {
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t i = 0; i < 256 * 8; i++) {
        const uint32_t last = i % 8 ? table[i / 8] : i / 8;
        table[i / 8] = last & 1 ? last >> 1 ^ 0xEDB88320u : last >> 1;
    }
    for (size_t i = 0; i + 4 < size; i++) crc = crc >> 8 ^ table[(crc ^ data[i]) & 0xFF];
    set_word(data, size - 4, ~crc);
}

// As if another version of the simulation had written it. Its cache part is then no use, so that is spoilt.
static inline void age(uint8_t *data, size_t size) {
    data[SIMULATION_AT] ^= 1;
    memset(data + LASTING_AT + word_at(data, LASTING_SIZE_AT), 0xA5, word_at(data, CACHE_SIZE_AT));
    seal(data, size);
}

// Changes one number, mostly in ways that leave it plausible. `lots` are random bits.
static inline void mutate(uint8_t *data, size_t size, uint64_t lots) {
    static const uint32_t words[] = {0,          1,          2,          UINT32_MAX, UINT32_MAX - 1,
                                     0x7F800000, 0x7FC00000, 0x7F7FFFFF, 0x5D000000, 0xCE000000};
    const size_t at = LASTING_AT + (lots >> 32) % (size - LASTING_AT - 4);
    const uint8_t byte = (uint8_t)(lots >> 8);
    switch (lots % 4) {
    case 0: data[at] ^= (uint8_t)(1 << byte % 8); break;
    case 1: data[at] = byte % 12; break;
    case 2: data[at] = byte; break;
    default: set_word(data, at, words[byte % (sizeof words / sizeof *words)]);
    }
}

#endif
