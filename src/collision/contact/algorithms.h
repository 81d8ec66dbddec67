// The entries of the dispatch table. Each works in the encounter's frame, and adds patches to a result that
// has none, or else sets its clearance. The name gives a's kind, then b's.
#ifndef CAIRN_COLLISION_CONTACT_ALGORITHMS_H
#define CAIRN_COLLISION_CONTACT_ALGORITHMS_H

#include "collision/contact/convex.h"

typedef void ContactAlgorithm(const Encounter *encounter, Collision *result);

// Closed forms.
ContactAlgorithm cn_collide_capsules; // a sphere is a capsule of no height
ContactAlgorithm cn_collide_box_sphere;
ContactAlgorithm cn_collide_boxes;

// Any two convex shapes, by GJK and XenoCollide or EPA.
ContactAlgorithm cn_collide_convex;

// A plane or a box, with a short cut for a shape that is wholly over one face.
ContactAlgorithm cn_collide_floor_convex;

// A surface is a mesh or a heightfield. A solid is a plane, or a convex shape that is much larger than b.
ContactAlgorithm cn_collide_surface_convex;
ContactAlgorithm cn_collide_solid_surface;
ContactAlgorithm cn_collide_surfaces;

// These two work on the pair as it stands in the world. In the first, either shape is a compound.
void cn_collide_parts(const CollisionPair *pair, CollisionCache *cache, Collision *result,
                      CollisionCounts *counts);
void cn_collide_by_function(const CollisionPair *pair, const cairn_algorithm *algorithm, Collision *result,
                            CollisionCounts *counts);

// As cn_collide, for a pair that has no cache of its own. `hint` is a likely normal, or zero.
void cn_collide_with_hint(const CollisionPair *pair, Vec3 hint, Collision *result, CollisionCounts *counts);

// Whether a is a plane, or a box with a face that b's centre is outside and all of b stays over. If so, gives
// that face's normal and the height of b's origin.
bool cn_find_floor(const Encounter *encounter, Vec3 centre, Vec3 *normal, float *height);

// False only if nothing of the shape is in a box in its own frame.
bool cn_may_reach_into(const cairn_shape *shape, Bounds bounds);

// All that a box which moves with b may touch, in a's frame.
static inline Bounds reach_in_a(const Encounter *encounter, Bounds turned) {
    return bounds_at(precise(encounter->offset),
                     bounds_grown(bounds_swept(turned, encounter->travel), encounter->margin));
}

#endif
