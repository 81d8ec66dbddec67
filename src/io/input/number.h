// Decimal numbers in text, read alike in every locale and C library.
#ifndef CAIRN_IO_INPUT_NUMBER_H
#define CAIRN_IO_INPUT_NUMBER_H

#include "io/input/text.h"

// The largest size of number that is read: a round figure just inside the range of floats.
#define LARGEST_NUMBER 1e38

// Reads a number such as "+1", "2.", ".5" or "1E-007" from the start of `text`, and returns where it ends,
// or null if there is none. `value` is the nearest float, ties to even, or infinite beyond LARGEST_NUMBER.
// Arithmetic must be rounding to nearest.
const uint8_t *cn_read_float(Span text, float *value);

// The same to within 2^-49 of the number. It is zero below 1e-52, and may be infinite beyond 1e70.
const uint8_t *cn_read_double(Span text, double *value);

// Why a word that ought to be a number is refused, to follow it in a message. `end` is what either returned.
const char *cn_number_fault(Span word, const uint8_t *end);

#endif
