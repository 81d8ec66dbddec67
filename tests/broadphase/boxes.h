// Random boxes in awkward arrangements, and their pairs by plain brute force.
#ifndef CAIRN_TESTS_BROADPHASE_BOXES_H
#define CAIRN_TESTS_BROADPHASE_BOXES_H

#include "cairn/broad_phase.h"
#include "support/many_threads.h"
#include "support/testing.h"

typedef enum {
    SCATTERED,
    TOUCHING, // on a lattice
    COINCIDENT,
    IN_ONE_PLANE,
    FLAT,
    POINTS,
    GIANTS, // a few are a million times larger
    FAR_AWAY,
    AT_THE_LIMIT,
    CLUMPED,    // in groups of very different scales
    RODS,       // each spans everything along one axis
    ABOUT_ZERO, // sides of either zero, and denormal
    STYLES
} Style;

static inline cairn_box box_around(const float centre[3], const float half[3]) {
    return (cairn_box){{centre[0] - half[0], centre[1] - half[1], centre[2] - half[2]},
                       {centre[0] + half[0], centre[1] + half[1], centre[2] + half[2]}};
}

static inline cairn_box cube_at(float x, float y, float z) {
    return box_around((float[]){x, y, z}, (float[]){0.5f, 0.5f, 0.5f});
}

// One of about `count`, which then have a few pairs each.
static inline cairn_box random_box(Random *random, Style style, uint32_t count) {
    static const float near_zero[] = {-1e-44f, -0.0f, 0.0f, 1e-44f};
    const float side = 1.6f * (style == IN_ONE_PLANE ? sqrtf((float)count) : cbrtf((float)count));
    const uint32_t pick = random_below(random, 600);
    float centre[3], half[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        float *c = &centre[axis], *h = &half[axis];
        *c = random_float(random, -side, side) / 2, *h = random_float(random, 0.2f, 0.8f);
        if (style == TOUCHING || style == POINTS) *c = floorf(*c), *h = style == POINTS ? 0 : 0.5f;
        if (style == COINCIDENT) *c = 3, *h = 1;
        if (style == IN_ONE_PLANE && axis == 1) *c = 2, *h = 0;
        if (style == FLAT) *h = axis == pick % 3 ? 0 : 2 * *h;
        if (style == GIANTS && pick < 3) *h *= 1e6f, *c *= pick ? 1 : 1e5f;
        if (style == FAR_AWAY) *c += axis ? 1e7f : -3e6f;
        if (style == AT_THE_LIMIT) *c *= 1.9e15f / (side + 2), *h *= 1.1e15f / (side + 2);
        if (style == CLUMPED)
            *c = (*c + 1e4f) * powf(0.01f, (float)(pick % 5)), *h *= powf(0.01f, (float)(pick % 5));
        if (style == RODS && pick % 2) *h = axis == pick % 3 ? side : *h / 16;
    }
    cairn_box box = box_around(centre, half);
    if (style == ABOUT_ZERO) {
        box.min.x = pick % 2 ? near_zero[pick / 2 % 4] : -1,
        box.max.x = pick % 2 ? 1 : near_zero[pick / 2 % 4];
        box.min.y *= 4, box.max.y = box.min.y + 1;
    }
    return box;
}

static inline bool boxes_overlap(const cairn_box *a, const cairn_box *b) {
    return (a->min.x <= b->max.x) & (b->min.x <= a->max.x) & (a->min.y <= b->max.y) & (b->min.y <= a->max.y) &
           (a->min.z <= b->max.z) & (b->min.z <= a->max.z);
}

typedef struct {
    cairn_box_pair *pairs;
    uint32_t count, capacity;
} PairVector;

static inline void push_pair(PairVector *list, cairn_box_pair pair) {
    if (list->count == list->capacity) {
        cairn_box_pair *pairs =
            realloc(list->pairs, (list->capacity = 2 * list->capacity + 64) * sizeof pair);
        if (!pairs) abort();
        list->pairs = pairs;
    }
    list->pairs[list->count++] = pair;
}

// In ascending order. Null `present` means all.
static inline void list_pairs(const cairn_box *boxes, const bool *present, uint32_t count, PairVector *list) {
    list->count = 0;
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = a + 1; b < count && (!present || present[a]); b++)
            if (boxes_overlap(&boxes[a], &boxes[b]) && (!present || present[b]))
                push_pair(list, (cairn_box_pair){a, b});
}

static inline bool same_pairs(cairn_box_pairs found, const PairVector *wanted) {
    return found.count == wanted->count &&
           (found.count == 0 || memcmp(found.pairs, wanted->pairs, found.count * sizeof *found.pairs) == 0);
}

static inline bool has_pairs(cairn_broad_phase *phase, const PairVector *wanted) {
    return cairn_broad_phase_sort_pairs(phase, NULL) == CAIRN_OK &&
           same_pairs(cairn_broad_phase_pairs(phase), wanted);
}

static inline cairn_broad_phase *make_phase(cairn_pair_algorithm algorithm, uint32_t threads,
                                            uint32_t lanes) {
    cairn_broad_phase_def def = cairn_broad_phase_defaults();
    def.algorithm = algorithm, def.threads = threads, def.jobs = jobs_for(threads), def.lanes = lanes;
    cairn_broad_phase *phase = cairn_broad_phase_create(&def, NULL);
    assert_non_null(phase);
    return phase;
}

#endif
