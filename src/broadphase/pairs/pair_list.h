// Gathering the pairs of a search in an array, from many threads.
#ifndef CAIRN_BROADPHASE_PAIRS_PAIR_LIST_H
#define CAIRN_BROADPHASE_PAIRS_PAIR_LIST_H

#include "broadphase/search.h"
#include "core/array.h"

enum { MOST_PAIRS = 1 << 26 }; // half a gigabyte

typedef ARRAY(BoxPair) PairArray;

// Reports pairs through `search`. False if memory ran out.
typedef bool PairSource(void *context, const BoxSearch *search);

// Replaces the list by what the source reports, through `search` with another sink. Threads cannot grow the
// list, so if it proves short the source is run again. A failure leaves it empty.
cairn_status cn_collect_pairs(BoxSearch search, PairSource *source, void *context, uint32_t expected,
                              PairArray *list);

// Reports the pairs of a list that have a box that moved, or else those that have none. False if memory ran
// out.
bool cn_report_listed(const BoxSearch *search, const PairArray *list, bool with_a_moved_box,
                      WordArray *scratch);

#endif
