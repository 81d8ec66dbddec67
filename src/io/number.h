// Decimal numbers in text, read alike in every locale and C library.
#ifndef CAIRN_IO_NUMBER_H
#define CAIRN_IO_NUMBER_H

#include "io/source.h"

// The largest size of number that is read: a round figure just inside the range of floats.
#define LARGEST_NUMBER 1e38

static inline bool is_digit(uint8_t byte) { return byte >= '0' && byte <= '9'; }

// Reads a number such as "+1", "2.", ".5" or "1E-007" from the start of `text`, and returns where it ends,
// or null if there is none. `value` is the nearest float, ties to even, or infinite beyond LARGEST_NUMBER.
// Arithmetic must be rounding to nearest.
const uint8_t *cn_read_float(Span text, float *value);

#endif
