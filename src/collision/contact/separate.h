// The general way to a plane between any two convex shapes.
#ifndef CAIRN_COLLISION_CONTACT_SEPARATE_H
#define CAIRN_COLLISION_CONTACT_SEPARATE_H

#include "collision/contact/difference.h"

// An overlap is shallow if it is within this share of the thinner shape's inner radius.
#define SHALLOW_SHARE 0.1f

// How many slops deep a plane may be and still count as clear of a shape: resting bodies sink by one.
#define CLEAR_SLOPS 2.0f

// Finds the plane with the widest gap, starting from what `cache` remembers, and updates that. If the shapes
// are out of range, any plane that shows it will do, and the result is false.
bool cn_separate(const Encounter *encounter, const Difference *difference, CollisionCache *cache,
                 Separation *separation);

// Whether a plane, with this gap between the surfaces, would stop b as it passes by at speed. The plane runs
// on where a does not, so such a hit has to be confirmed.
static inline bool is_glancing(const Encounter *encounter, Vec3 normal, float gap, float inner_radius) {
    const float closing = -vec_dot(normal, encounter->travel);
    // A ball that slides by s along its tangent plane leaves the surface by s^2 / 2r.
    return gap > encounter->slop && closing > gap - encounter->slop / 4 &&
           vec_length_squared(encounter->travel) - closing * closing > 2 * inner_radius * encounter->slop;
}

// An axis that would stop b counts as this many slops less open. One that is only just reached stops it all
// the same.
#define STOPPING_SLOPS 3.0f

// Whether b travels by more than the few slops that bodies in a heap do as it settles.
static inline bool is_gliding(const Encounter *encounter) {
    return vec_length_squared(encounter->travel) > 9 * encounter->slop * encounter->slop;
}

// Whether a plane would stop b, by enough to be worth a second look. At rest that takes more than rounding
// and jitter.
static inline bool would_stop(const Encounter *encounter, float closing, float gap) {
    return closing > max_f(gap - encounter->slop, encounter->slop / (is_gliding(encounter) ? 32 : 4)) &&
           2 * closing > gap;
}

// If the plane would stop b, but b stays clear of a face of either all through the step, takes that face
// instead. A body then slides from one tile to the next without catching on its edge. Returns whether it did.
bool cn_prefer_clear_face(const Encounter *encounter, const Difference *difference, Separation *separation);

// If the plane is glancing, moves b along its travel to where it hits or has passed, and takes the plane
// there. The move is left in the difference's shift.
void cn_follow_flight(const Encounter *encounter, Difference *difference, Separation *separation);

#endif
