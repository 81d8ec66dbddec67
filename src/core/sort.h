// Sorting that gives the same order everywhere, which qsort does not promise.
#ifndef CAIRN_CORE_SORT_H
#define CAIRN_CORE_SORT_H

#include <stdint.h>

// Ascending. `spare` has room for `count` keys. To sort records, put their index in the low bits.
void cn_sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count);

// The same, and quicker, for keys whose lower halves ascend already.
void cn_sort_by_upper_half(uint64_t *keys, uint64_t *spare, uint32_t count);

#endif
