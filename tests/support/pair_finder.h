// A game's own broad phase, as careless as one may be.
#ifndef CAIRN_TESTS_PAIR_FINDER_H
#define CAIRN_TESTS_PAIR_FINDER_H

#include "cairn/callbacks.h"

// Offers all that overlap along two axes, moved or not, both ways round, and each box with itself.
static inline bool offer_near_pairs(void *context, const cairn_box_set *set, cairn_pair_report *report,
                                    void *sink) {
    (void)context;
    for (uint32_t a = set->count; a--;) {
        for (uint32_t b = 0; b < set->count; b++) {
            const cairn_box *p = &set->boxes[a], *q = &set->boxes[b];
            if (p->min.x <= q->max.x && q->min.x <= p->max.x && p->min.z <= q->max.z && q->min.z <= p->max.z)
                (void)report(sink, &(cairn_box_pair){a, b}, 1);
        }
    }
    return true;
}

#endif
