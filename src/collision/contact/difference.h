// The Minkowski difference A - B of two cores. It holds the origin if they overlap, and its surface is as far
// from the origin as they are from just touching. GJK and XenoCollide know it only by its support function.
#ifndef CAIRN_COLLISION_CONTACT_DIFFERENCE_H
#define CAIRN_COLLISION_CONTACT_DIFFERENCE_H

#include "collision/contact/convex.h"
#include "core/precise.h"

typedef struct {
    const Convex *a, *b;
    Vec3 shift; // added to b
} Difference;

// A vertex of a less one of b.
typedef struct {
    Vec3 at;
    uint32_t of_a, of_b;
} Vertex;

// A plane between two cores, or the one through which they overlap least.
typedef struct {
    Vec3 normal;    // unit, from a to b
    float gap;      // between the cores, along the normal
    Vertex support; // of the difference, along the normal
    Vec3 witness;   // on a's core, where they are nearest or deepest
    bool has_witness;
} Separation;

FORCE_INLINE Vertex difference_vertex(const Difference *difference, uint32_t of_a, uint32_t of_b) {
    const Vec3 on_b = vec_add(convex_vertex(difference->b, of_b), difference->shift);
    return (Vertex){vec_sub(convex_vertex(difference->a, of_a), on_b), of_a, of_b};
}

Vertex cn_difference_support(const Difference *difference, Vec3 direction);

// Its witness is b's nearest vertex, dropped onto a's plane.
Separation cn_separation_along(const Difference *difference, Vec3 normal);

// The rounding in a vertex of the difference, in m.
static inline float difference_noise(const Difference *difference) {
    return 2 * FLT_EPSILON * (difference->a->core_reach + difference->b->core_reach + difference->b->radius);
}

static inline bool has_a_curve(const Difference *difference) {
    return is_curved(difference->a->kind) || is_curved(difference->b->kind);
}

// Twice a triangle's area, along its normal. A small shape on a large one makes slivers, whose normals floats
// lose.
static inline Vec3 area_between(Vec3 a, Vec3 b, Vec3 c) {
    return precise_round(precise_area(precise(a), precise(b), precise(c)));
}

// ---- Apart

// Up to four vertices, and their weights in the point of their hull that is nearest the origin.
typedef struct {
    uint32_t count;
    Vertex vertices[4];
    float weights[4];
} Simplex;

// Starts from `simplex`, which has 1 to 3 vertices, and leaves the last in it. Returns false if the cores
// touch or overlap. Stops, with no witness, at the first plane whose gap is over `enough`.
bool cn_gjk(const Difference *difference, Simplex *simplex, float enough, Separation *separation);

// ---- Overlapping

// A triangle of the difference's vertices, facing away from a point inside it.
typedef struct {
    Vec3 inside;
    Vertex corners[3];
} Portal;

// The face through which a ray from the difference's centre, by way of the origin, leaves it. Returns false
// if the difference is flat.
bool cn_xenocollide(const Difference *difference, Portal *portal, Separation *separation);

// Improves XenoCollide's result until its depth is within 1% of the least.
void cn_refine_depth(const Difference *difference, const Portal *portal, Separation *separation);

// The least depth by the expanding polytope alone, from GJK's last simplex. Returns false if the difference
// is flat.
bool cn_epa(const Difference *difference, const Simplex *simplex, Separation *separation);

// The witness for a plane found on a triangle of vertices.
Vec3 cn_triangle_witness(const Difference *difference, const Vertex corners[3]);

#endif
