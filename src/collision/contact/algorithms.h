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

// Any two convex shapes, by GJK and XenoCollide.
ContactAlgorithm cn_collide_convex;

// The same, with a short cut for a shape over the middle of one face, as on a floor.
ContactAlgorithm cn_collide_box_convex;

ContactAlgorithm cn_collide_mesh_convex;

#endif
