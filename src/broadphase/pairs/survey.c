#include "broadphase/pairs/survey.h"

#include "broadphase/pairs/rows.h"
#include "core/sort.h"

enum { STRETCHES = 8, SAMPLES = 16 * STRETCHES + 1 };

// Points and flat boxes count as this thick: a share of the widest spread, and metres.
#define LEAST_SIZE_SHARE 1e-4f
#define LEAST_SIZE 1e-20f

// A hash, because even steps can keep time with a pattern in the ids.
static uint32_t sampled_id(const BoxSet *set, uint32_t turn) {
    uint32_t bits = (turn + 1) * 0x9E3779B9u;
    bits = (bits ^ bits >> 15) * 0x85EBCA6Bu;
    return (uint32_t)((uint64_t)(bits ^ bits >> 13) * set->count >> 32);
}

uint32_t cn_sample_boxes(const BoxSet *set, uint32_t *ids, uint32_t wanted) {
    uint32_t count = 0;
    for (uint32_t turn = 0; turn < set->count && count < wanted; turn++) {
        ids[count] = sampled_id(set, turn);
        count += !set->gaps || !is_gap(&set->boxes[ids[count]]);
    }
    return count;
}

static void sort_values(float *values, uint32_t count) {
    uint64_t keys[SAMPLES], spare[SAMPLES];
    float sorted[SAMPLES];
    for (uint32_t i = 0; i < count; i++) keys[i] = (uint64_t)ordered_bits(values[i]) << 32 | i;
    cn_sort_by_upper_half(keys, spare, count);
    for (uint32_t i = 0; i < count; i++) sorted[i] = values[(uint32_t)keys[i]];
    for (uint32_t i = 0; i < count; i++) values[i] = sorted[i];
}

// Sorted values are cut into stretches of as many each, and all are taken to be as long as the median one.
static float spread_of(const float *sorted, uint32_t count) {
    float lengths[STRETCHES];
    for (uint32_t i = 0; i < STRETCHES; i++)
        lengths[i] = sorted[(count - 1) * (i + 1) / STRETCHES] - sorted[(count - 1) * i / STRETCHES];
    sort_values(lengths, STRETCHES);
    return STRETCHES * lengths[STRETCHES / 2];
}

Survey cn_survey(const BoxSet *set) {
    uint32_t ids[SAMPLES] = {0};
    const uint32_t count = cn_sample_boxes(set, ids, SAMPLES);
    Survey survey = {0};
    for (int axis = 0; axis < 3 && count; axis++) {
        float lows[SAMPLES], sizes[SAMPLES];
        for (uint32_t i = 0; i < count; i++) {
            lows[i] = set->boxes[ids[i]].min.raw[axis];
            sizes[i] = set->boxes[ids[i]].max.raw[axis] - lows[i];
        }
        sort_values(lows, count);
        sort_values(sizes, count);
        survey.centre.raw[axis] = lows[count / 2];
        survey.size.raw[axis] = sizes[count / 2];
        survey.spread.raw[axis] = spread_of(lows, count);
    }
    survey.size =
        vec_max(survey.size, vec_splat(max_f(LEAST_SIZE_SHARE * vec_greatest(survey.spread), LEAST_SIZE)));
    return survey;
}
