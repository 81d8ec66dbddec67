// Gathers the contacts of many triangles into a few patches, one for each direction that the surface faces.
#ifndef CAIRN_COLLISION_CONTACT_MERGE_H
#define CAIRN_COLLISION_CONTACT_MERGE_H

#include "collision/contact/patch.h"

// Only `count` need be zero at the start.
typedef struct {
    uint32_t count;
    struct {
        Vec3 normal, approach; // those of its nearest contact
        float gap;
        Candidates candidates;
    } groups[MAX_PATCHES];
} Merger;

// With every patch in use, the one with the widest gap gives way.
void cn_merge_candidates(Merger *merger, const Candidates *candidates, Vec3 normal, Vec3 approach,
                         float slop);

void cn_merge_finish(const Merger *merger, float slop, Collision *result);

#endif
