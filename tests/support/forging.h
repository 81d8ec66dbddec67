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

#endif
