// A mesh as the smaller shape, b, that lies on a solid or on another surface.
//
// Each of its triangles is a convex shape, and a normal counts only if the mesh really has it there. If the
// mesh is open, both of its sides collide, or a bowl would fall through the table.
#ifndef CAIRN_COLLISION_CONTACT_LYING_MESH_H
#define CAIRN_COLLISION_CONTACT_LYING_MESH_H

#include "collision/contact/algorithms.h"
#include "collision/contact/edges.h"
#include "collision/contact/merge.h"
#include "collision/contact/separate.h"

// A normal may lean this far behind a triangle, as a sine. Past that it belongs to the triangle round the
// edge.
#define BEHIND_SINE 0.2f

typedef struct {
    const Encounter *encounter;
    Mat3 axes; // b's
    Merger merger, doubtful;
    // The triangle of b that is being met.
    uint32_t slot;
    Tile sides[2]; // front and back
    Convex triangle;
} MeshContact;

static inline bool has_both_sides(const cairn_shape *mesh) {
    return mesh->kind == CAIRN_SHAPE_MESH && (!mesh->closed || is_two_sided(mesh));
}

static inline bool is_real(const Tile *tile, Vec3 normal) {
    return vec_dot(normal, tile->normal) > -BEHIND_SINE &&
           lean_of(tile, farthest_corner(tile->corners, 3, normal), normal) != GHOST;
}

static inline const Tile *side_facing(const MeshContact *contact, Vec3 direction) {
    return &contact->sides[has_both_sides(contact->encounter->shape_b) &&
                           vec_dot(direction, contact->sides[0].normal) < 0];
}

// Has `meet` visit each of b's triangles that may be near a, with `contact` as its context, and gives the
// patches.
void cn_meet_all(const Encounter *encounter, MeshContact *contact, TriangleVisitor *meet, Collision *result);

// Makes it the triangle that is being met. False if it is nowhere near a.
bool cn_take_triangle(MeshContact *contact, const Triangle *triangle);

// The points of that triangle on a plane. `material` is a's.
void cn_add_points(const MeshContact *contact, Merger *merger, const Difference *difference,
                   const Separation *separation, const cairn_material *material);

#endif
