#include "collision/contact/merge.h"

// Normals within half a degree share a patch. Across a wider fold a body would rock between the two.
#define SAME_NORMAL_COSINE 0.99996f

static uint32_t find_group(Merger *merger, Vec3 normal, float gap) {
    uint32_t widest = 0;
    for (uint32_t i = 0; i < merger->count; i++) {
        if (vec_dot(merger->groups[i].normal, normal) > SAME_NORMAL_COSINE) return i;
        if (merger->groups[i].gap > merger->groups[widest].gap) widest = i;
    }
    if (merger->count == MAX_PATCHES && merger->groups[widest].gap <= gap) return NONE;
    const uint32_t group = merger->count < MAX_PATCHES ? merger->count++ : widest;
    merger->groups[group].gap = INFINITY;
    merger->groups[group].candidates.count = 0;
    return group;
}

static void thin_out(Candidates *candidates, Vec3 normal, float slop) {
    Patch best;
    cn_choose_points(candidates, normal, slop, &best);
    candidates->count = 0;
    for (uint32_t i = 0; i < best.count; i++) add_candidate(candidates, best.points[i], best.gaps[i]);
}

void cn_merge_candidates(Merger *merger, const Candidates *candidates, Vec3 normal, Vec3 approach,
                         float slop) {
    if (candidates->count == 0) return;
    const float gap = least_gap(candidates->gaps, candidates->count);
    const uint32_t index = find_group(merger, normal, gap);
    if (index == NONE) return;
    if (gap < merger->groups[index].gap)
        merger->groups[index].normal = normal, merger->groups[index].approach = approach,
        merger->groups[index].gap = gap;
    Candidates *all = &merger->groups[index].candidates;
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (all->count == MAX_CANDIDATES) thin_out(all, normal, slop);
        add_candidate(all, candidates->points[i], candidates->gaps[i]);
    }
}

void cn_merge_finish(const Merger *merger, float slop, Collision *result) {
    result->count = merger->count;
    for (uint32_t i = 0; i < merger->count; i++) {
        cn_choose_points(&merger->groups[i].candidates, merger->groups[i].normal, slop, &result->patches[i]);
        result->patches[i].approach = merger->groups[i].approach;
    }
}
