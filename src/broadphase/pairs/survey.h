// What a sample says of a set of boxes. It steers the algorithms, and never changes their pairs.
#ifndef CAIRN_BROADPHASE_PAIRS_SURVEY_H
#define CAIRN_BROADPHASE_PAIRS_SURVEY_H

#include "broadphase/search.h"

// Medians, by axis, so that a few huge or distant boxes do not count.
typedef struct {
    Vec3 centre;
    Vec3 size;   // of a box; never zero
    Vec3 spread; // of the boxes, without the wide empty stretches between groups of them
} Survey;

// Writes the ids of up to `wanted` boxes, and returns how many. One may come twice.
uint32_t cn_sample_boxes(const BoxSet *set, uint32_t *ids, uint32_t wanted);

Survey cn_survey(const BoxSet *set);

// How many boxes would fit end to end along each axis. A sweep prunes best where that is most.
static inline Vec3 room_in(const Survey *survey) {
    return vec_mul(survey->spread, vec_reciprocal(survey->size));
}

#endif
