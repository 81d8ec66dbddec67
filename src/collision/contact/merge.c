#include "collision/contact/merge.h"

// Normals within half a degree share a patch. Across a wider fold a body would rock between the two.
#define SAME_NORMAL_COSINE 0.99996f

// The near layer is this many slops deep.
#define LAYER_SLOPS 1.5f

static bool face_alike(const Facing *a, const Facing *b) {
    return vec_dot(a->normal, b->normal) > SAME_NORMAL_COSINE && a->materials[0] == b->materials[0] &&
           a->materials[1] == b->materials[1];
}

static uint32_t find_group(Merger *merger, const Facing *facing, float gap) {
    uint32_t widest = 0, parallel = NONE;
    for (uint32_t i = 0; i < merger->count; i++) {
        if (face_alike(&merger->groups[i].facing, facing)) return i;
        if (vec_dot(merger->groups[i].facing.normal, facing->normal) > SAME_NORMAL_COSINE) parallel = i;
        if (merger->groups[i].gap > merger->groups[widest].gap) widest = i;
    }
    // Holding a body up matters more than which material does it.
    if (parallel != NONE && merger->count >= MAX_PATCHES / 2) return parallel;
    if (merger->count == MAX_PATCHES && merger->groups[widest].gap <= gap) return NONE;
    const uint32_t group = merger->count < MAX_PATCHES ? merger->count++ : widest;
    merger->groups[group].gap = INFINITY;
    merger->groups[group].candidates.count = 0;
    return group;
}

// Returns how many patches a group's points need: the near layer's, and the rest's.
static uint32_t choose_layers(const Merger *merger, const Candidates *all, Vec3 normal, Patch patches[2]) {
    if (!merger->layered) {
        cn_choose_points(all, normal, merger->slop, patches);
        return 1;
    }
    Candidates layers[2];
    layers[0].count = layers[1].count = 0;
    const float boundary = least_gap(all->gaps, all->count) + LAYER_SLOPS * merger->slop;
    for (uint32_t i = 0; i < all->count; i++)
        add_candidate(&layers[all->gaps[i] > boundary], all->points[i], all->gaps[i]);
    for (int i = 0; i < 2 && layers[i].count; i++)
        cn_choose_points(&layers[i], normal, merger->slop, &patches[i]);
    return layers[1].count ? 2 : 1;
}

static void thin_out(const Merger *merger, Candidates *candidates, Vec3 normal) {
    Patch best[2];
    const uint32_t count = choose_layers(merger, candidates, normal, best);
    candidates->count = 0;
    for (const Patch *patch = best; patch < best + count; patch++)
        for (uint32_t i = 0; i < patch->count; i++)
            add_candidate(candidates, patch->points[i], patch->gaps[i]);
}

void cn_merge_candidates(Merger *merger, const Candidates *candidates, const Facing *facing) {
    if (candidates->count == 0) return;
    const float gap = least_gap(candidates->gaps, candidates->count);
    const uint32_t index = find_group(merger, facing, gap);
    if (index == NONE) return;
    if (gap < merger->groups[index].gap)
        merger->groups[index].facing = *facing, merger->groups[index].gap = gap;
    Candidates *all = &merger->groups[index].candidates;
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (all->count == MAX_CANDIDATES) thin_out(merger, all, facing->normal);
        add_candidate(all, candidates->points[i], candidates->gaps[i]);
    }
}

void cn_merge_if_untouched(Merger *merger, const Merger *doubtful) {
    if (doubtful->count == 0) return;
    uint32_t best = 0;
    for (uint32_t i = 1; i < doubtful->count; i++)
        best = fabsf(doubtful->groups[i].gap) < fabsf(doubtful->groups[best].gap) ? i : best;
    for (uint32_t i = 0; i < merger->count; i++)
        if (merger->groups[i].gap < max_f(doubtful->groups[best].gap, 0) + merger->slop) return;
    cn_merge_candidates(merger, &doubtful->groups[best].candidates, &doubtful->groups[best].facing);
}

static void take_facing(Patch *patch, const Facing *facing) {
    patch->approach = facing->approach;
    patch->materials[0] = facing->materials[0], patch->materials[1] = facing->materials[1];
}

// A far layer joins its near one if both fit, or else comes after all the near ones if there is room.
void cn_merge_finish(const Merger *merger, CollisionCache *cache, Collision *result) {
    float nearest = INFINITY;
    result->count = merger->count;
    result->clearance = 0;
    for (uint32_t i = 0; i < merger->count; i++) {
        const Facing *facing = &merger->groups[i].facing;
        Patch layers[2], *near = &result->patches[i];
        const uint32_t count = choose_layers(merger, &merger->groups[i].candidates, facing->normal, layers);
        *near = layers[0];
        take_facing(near, facing);
        if (merger->groups[i].gap < nearest) nearest = merger->groups[i].gap, cache->axis = facing->normal;
        if (count == 1) continue;
        if (near->count + layers[1].count <= MAX_POINTS) {
            for (uint32_t k = 0; k < layers[1].count; k++, near->count++)
                near->points[near->count] = layers[1].points[k], near->gaps[near->count] = layers[1].gaps[k];
        } else if (result->count < MAX_PATCHES) {
            take_facing(&layers[1], facing);
            result->patches[result->count++] = layers[1];
        }
    }
}
