// Gathers the contacts of many triangles or children into a few patches, one for each direction and material.
#ifndef CAIRN_COLLISION_CONTACT_MERGE_H
#define CAIRN_COLLISION_CONTACT_MERGE_H

#include "collision/contact/patch.h"

// What a patch's points have in common.
typedef struct {
    Vec3 normal, approach;
    const cairn_material *materials[2];
} Facing;

typedef struct {
    uint32_t count;
    float slop;
    // Whether b's points are not all of one face. Four that span them all might then leave out those that
    // bear, so the nearest get a patch of their own.
    bool layered;
    struct {
        Facing facing; // of its nearest contact
        float gap;
        Candidates candidates;
    } groups[MAX_PATCHES];
} Merger;

static inline void start_merging(Merger *merger, float slop, bool layered) {
    merger->count = 0, merger->slop = slop, merger->layered = layered;
}

// With every patch in use, the one with the widest gap gives way.
void cn_merge_candidates(Merger *merger, const Candidates *candidates, const Facing *facing);

// A contact whose normal the surface seems not to have is doubtful: as a rule a neighbouring triangle is met
// properly. If none is, the shape lies on the very edges or corner between them, and the doubtful patch
// nearest to touching is taken.
void cn_merge_if_untouched(Merger *merger, const Merger *doubtful);

// Also remembers the nearest patch's normal.
void cn_merge_finish(const Merger *merger, CollisionCache *cache, Collision *result);

#endif
