// From a plane between two shapes to the points that hold them apart.
#ifndef CAIRN_COLLISION_CONTACT_PATCH_H
#define CAIRN_COLLISION_CONTACT_PATCH_H

#include "collision/contact/difference.h"

enum { MAX_CANDIDATES = 2 * MAX_FACE_CORNERS + 4 };

// Points on b's surface, with their gaps.
typedef struct {
    uint32_t count;
    Vec3 points[MAX_CANDIDATES];
    float gaps[MAX_CANDIDATES];
} Candidates;

// A convex outline, which may be only a segment or a point.
typedef struct {
    uint32_t count;
    Vec3 corners[2 * MAX_FACE_CORNERS + 2];
} Outline;

static inline void add_candidate(Candidates *candidates, Vec3 point, float gap) {
    candidates->points[candidates->count] = point;
    candidates->gaps[candidates->count++] = gap;
}

// The part of `incident`, moved by `shift`, that is over `reference` as seen along `direction`, or within
// `tolerance` of that. `direction` points out of the reference face.
void cn_clip_face(const Face *incident, Vec3 shift, const Face *reference, Vec3 direction, float tolerance,
                  Outline *outline);

// The points where the two shapes' facing sides are within range of each other, as the shapes stand with no
// shift. With a witness there is at least one. Returns how b approaches them.
Vec3 cn_find_candidates(const Encounter *encounter, const Difference *difference,
                        const Separation *separation, Candidates *candidates);

// Keeps up to four points that hold the most, of at least one.
void cn_choose_points(const Candidates *candidates, Vec3 normal, float slop, Patch *patch);

// Both of the above, as one more patch of the collision if there is any point.
void cn_make_patch(const Encounter *encounter, const Difference *difference, const Separation *separation,
                   Collision *result);

#endif
