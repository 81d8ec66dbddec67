// A convex shape as the contact algorithms see it: a core, known by its vertices and faces, and a radius.
//
// They all work in one frame, which has a's axes and b's origin. Only b is then turned, and numbers near the
// contact are as small as b is.
#ifndef CAIRN_COLLISION_CONTACT_CONVEX_H
#define CAIRN_COLLISION_CONTACT_CONVEX_H

#include "collision/contact/collide.h"
#include "collision/shapes/curved.h"
#include "collision/shapes/support.h"

typedef struct {
    CoreKind kind;
    bool turned; // whether `axes` is to be used
    uint32_t corner_count;
    Vec3 corners[3];          // a point, a segment or a triangle, already placed
    const cairn_shape *shape; // null for a triangle
    Vec3 half_extents, position;
    Mat3 axes;   // times a hull's scale
    Vec3 centre; // placed
    float radius, inner_radius, core_reach;
} Convex;

// A pair of shapes in that frame, and what is wanted of them.
typedef struct {
    const cairn_shape *shape_a, *shape_b;
    Vec3 offset; // from a's origin to b's
    Quat rotation;
    Vec3 travel;
    float range; // the widest gap that is wanted
    float margin, slop;
    CollisionCache *cache;
    CollisionCounts *counts;
    bool by_epa; // in place of XenoCollide
} Encounter;

void cn_place_a(const Encounter *encounter, Convex *convex);
void cn_place_b(const Encounter *encounter, Convex *convex);
void cn_place_turned_b(const Encounter *encounter, const Mat3 *axes,
                       Convex *convex); // given its rotation's matrix
void cn_place_triangle(const Vec3 corners[3], Convex *convex);

// Of the faces around `vertex`, the one whose normal is nearest `direction`. A face with too many corners is
// thinned, but keeps `vertex`.
void cn_convex_face(const Convex *convex, uint32_t vertex, Vec3 direction, Face *face);

// Writes the normals of the faces around `vertex`, as many as fit, and returns how many.
enum { MAX_VERTEX_FACES = 12 };
uint32_t cn_convex_normals(const Convex *convex, uint32_t vertex, Vec3 normals[MAX_VERTEX_FACES]);

static inline Vec3 convex_turn(const Convex *convex, Vec3 v) {
    return convex->turned ? mat_apply(&convex->axes, v) : v;
}

static inline Vec3 convex_unturn(const Convex *convex, Vec3 v) {
    return convex->turned ? mat_unapply(&convex->axes, v) : v;
}

static inline bool is_triangle(const Convex *convex) {
    return convex->kind == CORE_CORNERS && convex->corner_count == 3;
}

// A box's vertex has bit k set if it is on the negative side of axis k.
static inline Vec3 box_vertex(Vec3 half, uint32_t vertex) {
    static const float signs[2] = {1, -1};
    return vec_mul(half, vec(signs[vertex & 1], signs[vertex >> 1 & 1], signs[vertex >> 2 & 1]));
}

FORCE_INLINE Vec3 convex_vertex(const Convex *convex, uint32_t vertex) {
    if (convex->kind == CORE_CORNERS) return convex->corners[vertex];
    const Vec3 local = convex->kind == CORE_BOX    ? box_vertex(convex->half_extents, vertex)
                       : convex->kind == CORE_HULL ? convex->shape->hull.vertices[vertex]
                                                   : cn_curved_vertex(convex->shape, vertex);
    return vec_add(convex_turn(convex, local), convex->position);
}

// The support function: the number of a vertex that is farthest along `direction`.
FORCE_INLINE uint32_t convex_support(const Convex *convex, Vec3 direction) {
    if (convex->kind == CORE_CORNERS)
        return farthest_corner(convex->corners, convex->corner_count, direction);
    const Vec3 local = convex_unturn(convex, direction);
    if (convex->kind == CORE_HULL) return hull_support(&convex->shape->hull, local);
    if (convex->kind != CORE_BOX) return cn_curved_support(convex->shape, local);
    return (uint32_t)(local.x < 0) | (uint32_t)(local.y < 0) << 1 | (uint32_t)(local.z < 0) << 2;
}

#endif
