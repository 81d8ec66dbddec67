// A convex shape on a mesh, triangle by triangle.
//
// A triangle pushes along its own normal on the part of the shape that is over it. It pushes in another
// direction only from an edge or a corner at which the surface really falls away, and no further over than
// the surface does. A triangle whose back is turned to the shape's centre does nothing.
#include "broadphase/walk.h"
#include "collision/contact/algorithms.h"
#include "collision/contact/merge.h"
#include "collision/contact/separate.h"

// The sine of an angle that is only rounding, or a fall too slight to have been recorded.
#define LEAN_NOISE 0.002f

typedef struct {
    const Encounter *encounter;
    const Mesh *mesh;
    Convex b;
    Bounds reach; // all that b may touch, in the mesh's frame
    Merger merger;
} MeshContact;

// A triangle in the encounter's frame.
typedef struct {
    Face face;
    const uint8_t *falls;
    uint32_t lowest; // b's vertex nearest its plane
    float gap;       // between b's surface and its plane
} Tile;

// ---- Faces

// The part of b's lowest side that is over the triangle: now, or when b reaches its plane if it is about to.
static Vec3 find_face_candidates(const MeshContact *contact, const Tile *tile, Candidates *candidates) {
    const Encounter *encounter = contact->encounter;
    const Vec3 normal = tile->face.normal;
    const float closing = -vec_dot(normal, encounter->travel);
    const bool lands = tile->gap > 0 && closing > max_f(tile->gap, encounter->slop / 8);
    const Vec3 flight = lands ? vec_scale(encounter->travel, tile->gap / closing) : vec_zero();
    Face lowest;
    Outline over;
    cn_convex_face(&contact->b, tile->lowest, vec_negate(normal), &lowest);
    cn_clip_face(&lowest, flight, &tile->face, normal, LEAN_NOISE * contact->b.radius + encounter->slop / 20,
                 &over);
    candidates->count = 0;
    for (uint32_t i = 0; i < over.count; i++) {
        const Vec3 point = vec_madd(vec_sub(over.corners[i], flight), normal, -contact->b.radius);
        const float gap = vec_dot(normal, vec_sub(point, tile->face.corners[0]));
        if (gap <= encounter->range) add_candidate(candidates, point, gap);
    }
    return lands ? flight : vec_scale(normal, -max_f(tile->gap, 0));
}

// ---- Edges

// Whether `normal` leans over an edge by no more than the surface falls away beyond it, plus `allowance`.
static bool is_within_fall(const Tile *tile, int edge, Vec3 outward, Vec3 normal, float allowance) {
    const float half_sine = (float)tile->falls[edge] / OPEN_EDGE,
                half_cosine = sqrtf(1 - half_sine * half_sine);
    const Vec3 beyond = vec_madd(vec_scale(outward, 1 - 2 * half_sine * half_sine), tile->face.normal,
                                 -2 * half_sine * half_cosine);
    return tile->falls[edge] != FLAT_EDGE && vec_dot(normal, beyond) <= LEAN_NOISE + allowance;
}

// Whether the mesh itself, and not just this triangle of it, has that normal where b meets it.
static bool is_real_edge_normal(const Tile *tile, const Separation *separation) {
    const uint32_t corner = separation->support.of_a;
    const Vec3 normal = separation->normal;
    // At a corner the normal also leans past an edge's end, where the neighbour may have ended too. The
    // sharper the corner, the more that is allowed for.
    const float sharpness = (float)max_u32(tile->falls[corner], tile->falls[(corner + 2) % 3]) / OPEN_EDGE;
    bool leans = false, allowed = true;
    for (uint32_t side = 0; side < 2; side++) {
        const int edge = (int)(corner + 2 * side) % 3;
        const Vec3 along = vec_unit(vec_sub(tile->face.corners[(edge + 1) % 3], tile->face.corners[edge]));
        const Vec3 outward = vec_cross(along, tile->face.normal);
        if (vec_dot(normal, outward) <= LEAN_NOISE / 2) continue;
        const float past = fabsf(vec_dot(normal, along));
        const bool within = is_within_fall(tile, edge, outward, normal, 2 * sharpness * sharpness * past);
        if (past <= LEAN_NOISE / 2) return within; // the whole edge meets b
        leans = true, allowed &= within;
    }
    return leans && allowed;
}

// Whether b's core stays so far beyond some edge that any normal to it would lean further than the surface
// falls.
static bool is_beyond_an_edge(const MeshContact *contact, const Tile *tile) {
    const Encounter *encounter = contact->encounter;
    const float sharpness =
        (float)max_u32(max_u32(tile->falls[0], tile->falls[1]), tile->falls[2]) / OPEN_EDGE;
    for (int edge = 0; edge < 3; edge++) {
        const Vec3 start = tile->face.corners[edge];
        const Vec3 outward = vec_cross(vec_sub(tile->face.corners[(edge + 1) % 3], start), tile->face.normal);
        if (vec_dot(outward, vec_sub(contact->b.centre, start)) <= 0) continue;
        const Vec3 nearest = convex_vertex(&contact->b, convex_support(&contact->b, vec_negate(outward)));
        const float beyond =
            vec_dot(outward, vec_sub(nearest, start)) + min_f(vec_dot(outward, encounter->travel), 0);
        const float lean = tile->falls[edge] == FLAT_EDGE
                               ? 0
                               : min_f(2 * sharpness * (1 + sharpness), 1); // its sine, at most
        const float limit = (encounter->range + contact->b.radius) * (lean + LEAN_NOISE) + encounter->slop;
        if (beyond > limit * vec_length(outward)) return true;
    }
    return false;
}

// Replaces or drops the face's candidates if b really meets the triangle at an edge. Returns their normal.
static Vec3 check_edges(const MeshContact *contact, const Tile *tile, Candidates *candidates,
                        Vec3 *approach) {
    const Encounter *encounter = contact->encounter;
    Convex triangle;
    cn_place_triangle(tile->face.corners, &triangle);
    Difference difference = {&triangle, &contact->b, vec_zero()};
    CollisionCache hint = {.axis = tile->face.normal};
    Separation separation;
    if (!cn_separate(encounter, &difference, &hint, &separation)) {
        candidates->count = 0;
        return tile->face.normal;
    }
    const float gap = separation.gap - contact->b.radius;
    if (!cn_prefer_clear_face(encounter, &difference, &separation))
        cn_follow_flight(encounter, &difference, &separation);
    if (is_real_edge_normal(tile, &separation)) {
        *approach = cn_find_candidates(encounter, &difference, &separation, candidates);
        return separation.normal;
    }
    // A shape that only grazes the triangle from the side may reach far below its plane, as beside a stair.
    const bool grazes = gap > -SHALLOW_SHARE * contact->b.inner_radius &&
                        vec_dot(separation.normal, tile->face.normal) < 0.5f;
    if (grazes &&
        least_gap(candidates->gaps, candidates->count) < 2 * min_f(gap, 0) - CLEAR_SLOPS * encounter->slop)
        candidates->count = 0;
    return tile->face.normal;
}

// ---- The mesh

static void meet_triangle(MeshContact *contact, Tile *tile) {
    const Encounter *encounter = contact->encounter;
    const Vec3 area = triangle_area(tile->face.corners), corner = tile->face.corners[0];
    if (vec_dot(area, vec_sub(contact->b.centre, corner)) < 0 || vec_length_squared(area) < FLT_MIN) return;
    Vec3 normal = tile->face.normal = vec_unit(area);
    tile->lowest = convex_support(&contact->b, vec_negate(normal));
    tile->gap =
        vec_dot(normal, vec_sub(convex_vertex(&contact->b, tile->lowest), corner)) - contact->b.radius;
    if (tile->gap > encounter->range || is_beyond_an_edge(contact, tile)) return;

    Candidates candidates;
    Vec3 approach = find_face_candidates(contact, tile, &candidates);
    const float nearest = least_gap(candidates.gaps, candidates.count);
    const bool has_the_lowest = nearest <= tile->gap + encounter->slop / 4;
    const bool has_edges = (tile->falls[0] | tile->falls[1] | tile->falls[2]) != FLAT_EDGE;
    if (nearest < -CLEAR_SLOPS * encounter->slop || (has_edges && !has_the_lowest))
        normal = check_edges(contact, tile, &candidates, &approach);
    cn_merge_candidates(&contact->merger, &candidates, normal, approach, encounter->slop);
}

static inline bool meet_leaf(void *context, uint32_t leaf) {
    MeshContact *contact = context;
    const Triangle *triangle = contact->mesh->triangles + leaf_first(leaf);
    for (const Triangle *end = triangle + leaf_count(leaf); triangle < end; triangle++) {
        Tile tile;
        mesh_corners(contact->mesh, triangle, tile.face.corners);
        const Bounds bounds = triangle_bounds(tile.face.corners);
        if (!bounds_overlap(&bounds, &contact->reach)) continue;
        for (int i = 0; i < 3; i++)
            tile.face.corners[i] = vec_sub(tile.face.corners[i], contact->encounter->offset);
        tile.face.count = 3;
        tile.falls = triangle->falls;
        meet_triangle(contact, &tile);
    }
    return true;
}

void cn_collide_mesh_convex(const Encounter *encounter, Collision *result) {
    MeshContact contact;
    contact.encounter = encounter;
    contact.mesh = &encounter->shape_a->mesh;
    contact.merger.count = 0;
    cn_place_b(encounter, &contact.b);
    const Bounds swept =
        bounds_swept(cn_shape_bounds(encounter->shape_b, encounter->rotation), encounter->travel);
    contact.reach = bounds_at(precise(encounter->offset), bounds_grown(swept, encounter->margin));
    walk_box(contact.mesh->nodes, 0, contact.reach, meet_leaf, &contact);
    cn_merge_finish(&contact.merger, encounter->slop, result);
    result->clearance = 0;
}
