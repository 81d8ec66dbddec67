// Bins: boxes are dealt into them in one pass, and each is then made into a row while it is in the cache.
//
// A bin is a chain of small pages, handed out in order from one array, so nothing need be counted first. Each
// thread deals its own part of the boxes into pages of its own.
#ifndef CAIRN_BROADPHASE_PAIRS_BINS_H
#define CAIRN_BROADPHASE_PAIRS_BINS_H

#include "broadphase/pairs/rows.h"
#include "core/array.h"

enum {
    PAGE_ENTRIES = 32,
    MOST_BINS = 4096, // more would thrash the caches while boxes are dealt
};

typedef struct {
    uint32_t next;  // the place of the next entry; at the start of a page if a new one is needed
    uint32_t pages; // in the chain
} Chain;

// All of it is scratch.
typedef struct {
    ARRAY(RowEntry) entries;
    IndexArray earlier;   // by page: the one before it in its chain
    ARRAY(Chain) chains;  // by part, by bin
    IndexArray sizes;     // by bin
    ByteArray workspaces; // for a row, by worker
    uint32_t parts;
    uint32_t dealt, largest; // entries in all, and in one bin
    uint64_t tests;          // by the sweeps of the last visit
} Bins;

// What deals one part.
typedef struct {
    RowEntry *entries;
    uint32_t *earlier;
    Chain *chains;
    uint32_t next_page, last_page;
} Dealer;

// Once it is true, what is dealt is lost.
static inline bool is_overflowing(const Dealer *dealer) { return dealer->next_page > dealer->last_page; }

FORCE_INLINE void deal(Dealer *dealer, uint32_t bin, const Bounds *box, uint32_t tag) {
    Chain *chain = &dealer->chains[bin];
    uint32_t place = chain->next;
    if (place % PAGE_ENTRIES == 0) {
        const uint32_t page = min_u32(dealer->next_page++, dealer->last_page);
        dealer->earlier[page] = place / PAGE_ENTRIES - 1;
        place = page * PAGE_ENTRIES;
        chain->pages++;
    }
    chain->next = place + 1;
    dealer->entries[place].box = *box, dealer->entries[place].tag = tag;
    prefetch_to_write(&dealer->entries[place], CACHE_LINE + sizeof(RowEntry));
}

// Deals boxes `begin` to `end - 1`. It should return soon after the dealer overflows.
typedef void DealFunction(void *context, Dealer *dealer, uint32_t begin, uint32_t end);

// The bins have room for about twice as many entries as there are boxes, which bounds the memory.
typedef enum { DEALT, TOO_MANY_ENTRIES, NO_MEMORY_TO_DEAL } Dealing;

Dealing cn_deal_boxes(const BoxSearch *search, Bins *bins, uint32_t bin_count, DealFunction *function,
                      void *context);

// Works on entries `begin` to `end - 1` of a bin's row. A large row is shared among threads.
typedef void RowFunction(void *context, uint32_t bin, const BoxRow *row, uint32_t begin, uint32_t end,
                         PairBatch *batch);

typedef struct {
    RowFunction *function; // null sweeps the row
    void *context;
    const uint8_t *axes; // by bin, to sort along; if null, `axis` for all
    int axis;
} RowVisit;

// Makes a row of each bin that is not empty, and visits it. False if memory ran out.
bool cn_visit_rows(const BoxSearch *search, Bins *bins, RowVisit visit);

void cn_release_bins(Memory *memory, Bins *bins);

#endif
