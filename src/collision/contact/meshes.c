// A mesh as the smaller shape, b: against a solid, or against another surface.
//
// Each of its triangles is a convex shape, and a normal counts only if the mesh really has it there. If the
// mesh is open, both of its sides collide, or a bowl would fall through the table.
#include "collision/contact/algorithms.h"
#include "collision/contact/edges.h"
#include "collision/contact/merge.h"
#include "collision/contact/separate.h"
#include "collision/shapes/surface.h"

// A normal may lean this far behind a triangle, as a sine. Past that it belongs to the triangle round the
// edge.
#define BEHIND_SINE 0.2f

typedef struct {
    const Encounter *encounter;
    Mat3 axes; // b's
    Merger merger, doubtful;
    Convex solid;
    Vec3 floor_normal;
    float floor_height;
    // The triangle of b that is being met.
    uint32_t slot;
    Tile sides[2]; // front and back
    Convex triangle;
} MeshContact;

static bool has_both_sides(const cairn_shape *mesh) {
    return mesh->kind == CAIRN_SHAPE_MESH && (!mesh->closed || is_two_sided(mesh));
}

static bool is_real(const Tile *tile, Vec3 normal) {
    return vec_dot(normal, tile->normal) > -BEHIND_SINE &&
           lean_of(tile, farthest_corner(tile->corners, 3, normal), normal) != GHOST;
}

static const Tile *side_facing(const MeshContact *contact, Vec3 direction) {
    return &contact->sides[has_both_sides(contact->encounter->shape_b) &&
                           vec_dot(direction, contact->sides[0].normal) < 0];
}

static bool may_touch_a(void *context, Bounds bounds) {
    const MeshContact *contact = context;
    const Bounds turned = bounds_around(mat_apply(&contact->axes, bounds_centre(bounds)),
                                        mat_apply_extents(&contact->axes, bounds_half(bounds)));
    return cn_may_reach_into(contact->encounter->shape_a, reach_in_a(contact->encounter, turned));
}

// False if it is nowhere near a.
static bool take_triangle(MeshContact *contact, const Triangle *triangle) {
    const cairn_shape *mesh = contact->encounter->shape_b;
    Vec3 corners[3];
    for (int i = 0; i < 3; i++) corners[i] = mat_apply(&contact->axes, triangle->corners[i]);
    const Bounds reach = reach_in_a(contact->encounter, triangle_bounds(corners));
    if (!bounds_overlap(&reach, &contact->encounter->shape_a->bounds)) return false;
    contact->slot = triangle->slot;
    cn_place_triangle(corners, &contact->triangle);
    contact->triangle.inner_radius = mesh->inner_radius;
    return make_tile(mesh, triangle->slot, corners, false, &contact->sides[0]) &&
           (!has_both_sides(mesh) || make_tile(mesh, triangle->slot, corners, true, &contact->sides[1]));
}

static void add_points(const MeshContact *contact, Merger *merger, const Difference *difference,
                       const Separation *separation, const cairn_material *material) {
    Candidates candidates;
    const Vec3 approach = cn_find_candidates(contact->encounter, difference, separation, &candidates);
    const Facing facing = {separation->normal,
                           approach,
                           {material, triangle_material(contact->encounter->shape_b, contact->slot)}};
    cn_merge_candidates(merger, &candidates, &facing);
}

static void meet_all(const Encounter *encounter, MeshContact *contact, TriangleVisitor *meet,
                     Collision *result) {
    const cairn_shape *b = encounter->shape_b;
    contact->encounter = encounter;
    contact->axes = mat_of_quat(encounter->rotation);
    start_merging(&contact->merger, encounter->slop, true);
    start_merging(&contact->doubtful, encounter->slop, true);
    if (b->kind == CAIRN_SHAPE_MESH) {
        cn_walk_mesh_where(b, may_touch_a, meet, contact);
    } else {
        const Quat inverse = quat_conjugate(encounter->rotation);
        const Transform a_in_b = {quat_rotate(inverse, vec_negate(encounter->offset)), inverse};
        const Beam beam = beam_of_bounds(
            bounds_grown(bounds_transformed(encounter->shape_a->bounds, a_in_b), encounter->range));
        cn_walk_surface(b, &beam, 1, meet, contact);
    }
    cn_merge_if_untouched(&contact->merger, &contact->doubtful);
    cn_merge_finish(&contact->merger, encounter->cache, result);
}

// ---- Against a solid

static float meet_floor(void *context, const Triangle *triangle, float limit) {
    MeshContact *contact = context;
    const Vec3 normal = contact->floor_normal;
    Candidates candidates;
    candidates.count = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 corner = mat_apply(&contact->axes, triangle->corners[i]);
        const float gap = contact->floor_height + vec_dot(normal, corner);
        if (gap <= contact->encounter->range) add_candidate(&candidates, corner, gap);
    }
    if (candidates.count == 0) return limit;
    const Facing facing = {normal,
                           vec_scale(normal, -max_f(least_gap(candidates.gaps, candidates.count), 0)),
                           {NULL, triangle_material(contact->encounter->shape_b, triangle->slot)}};
    cn_merge_candidates(&contact->merger, &candidates, &facing);
    return limit;
}

static float meet_solid(void *context, const Triangle *triangle, float limit) {
    MeshContact *contact = context;
    const Encounter *encounter = contact->encounter;
    Difference difference = {&contact->solid, &contact->triangle, vec_zero()};
    CollisionCache hint = {.axis = encounter->cache->axis};
    Separation separation;
    if (!take_triangle(contact, triangle) || !cn_separate(encounter, &difference, &hint, &separation))
        return limit;
    const bool sunk = separation.gap - contact->solid.radius < -CLEAR_SLOPS * encounter->slop;
    if (!cn_prefer_clear_face(encounter, &difference, &separation))
        cn_follow_flight(encounter, &difference, &separation);
    const Vec3 toward_a = vec_negate(separation.normal);
    const bool real = is_real(side_facing(contact, toward_a), toward_a);
    add_points(contact, real ? &contact->merger : &contact->doubtful, &difference, &separation, NULL);
    if (real || !sunk) return limit;
    // A small triangle slips off a spike most easily sideways, but the mesh can only back off it.
    separation = cn_separation_along(&difference, vec_negate(side_facing(contact, toward_a)->normal));
    separation.has_witness = false;
    if (separation.gap - contact->solid.radius > -2 * encounter->shape_b->inner_radius)
        add_points(contact, &contact->merger, &difference, &separation, NULL);
    return limit;
}

void cn_collide_solid_surface(const Encounter *encounter, Collision *result) {
    MeshContact contact;
    const Vec3 centre = quat_rotate(encounter->rotation, encounter->shape_b->centre);
    const bool on_a_floor = cn_find_floor(encounter, centre, &contact.floor_normal, &contact.floor_height);
    if (!on_a_floor) cn_place_a(encounter, &contact.solid);
    meet_all(encounter, &contact, on_a_floor ? meet_floor : meet_solid, result);
}

// ---- Against a surface. Two triangles have no depth to measure, so this tries the separating axes: their
// two normals, and the nine cross products of their edges.

typedef struct {
    const MeshContact *contact;
    Tile tile; // a's
    Difference difference;
    float apart; // the widest gap along any axis, real or not
    float score;
    Separation best;
    uint32_t edges[2]; // that it crosses; NONE for a face
} AxisSearch;

// As for two boxes, the best axis stays open the longest as b travels.
static void try_axis(AxisSearch *search, Vec3 normal, uint32_t edge_a, uint32_t edge_b) {
    const Encounter *encounter = search->contact->encounter;
    const Separation tried = cn_separation_along(&search->difference, normal);
    const float opening = min_f(vec_dot(normal, encounter->travel), 0);
    const float left = tried.gap + opening + STOPPING_SLOPS * max_f(opening, -encounter->slop);
    const float score = min_f(tried.gap, max_f(left, -CLEAR_SLOPS * encounter->slop)) + 0.01f * tried.gap -
                        (edge_a == NONE ? 0 : encounter->slop / 2);
    search->apart = max_f(search->apart, tried.gap);
    if (score <= search->score || !is_real(&search->tile, normal) ||
        !is_real(side_facing(search->contact, vec_negate(normal)), vec_negate(normal)))
        return;
    search->score = score, search->best = tried, search->edges[0] = edge_a, search->edges[1] = edge_b;
}

static void try_both_ways(AxisSearch *search, Vec3 normal, uint32_t edge_a, uint32_t edge_b) {
    try_axis(search, normal, edge_a, edge_b);
    try_axis(search, vec_negate(normal), edge_a, edge_b);
}

// False if the two are out of range, or have no real normal in common.
static bool find_best_axis(AxisSearch *search) {
    const Tile *a = &search->tile, *b = &search->contact->sides[0];
    const float range = search->contact->encounter->range;
    try_both_ways(search, a->normal, NONE, NONE);
    try_both_ways(search, b->normal, NONE, NONE);
    for (uint32_t i = 0; i < 9 && search->apart <= range; i++) {
        const Vec3 along_a = triangle_edge(a->corners, i / 3), along_b = triangle_edge(b->corners, i % 3);
        const Vec3 across = vec_cross(along_a, along_b);
        if (vec_length_squared(across) >
            1e-6f * vec_length_squared(along_a) * vec_length_squared(along_b) + 1e-30f)
            try_both_ways(search, vec_unit(across), i / 3, i % 3);
    }
    return search->apart <= range && search->score > -INFINITY;
}

// Where a's edge passes b's, if that is within both.
static void find_crossing(AxisSearch *search) {
    Separation *best = &search->best;
    best->has_witness = false;
    if (search->edges[0] == NONE) return;
    const Vec3 *a = search->tile.corners, *b = search->contact->sides[0].corners;
    const Vec3 along_a = triangle_edge(a, search->edges[0]), along_b = triangle_edge(b, search->edges[1]);
    const Vec3 between = vec_sub(vec_add(b[search->edges[1]], search->difference.shift), a[search->edges[0]]);
    const Vec3 across_a = vec_cross(along_a, best->normal), across_b = vec_cross(along_b, best->normal);
    const float on_a = vec_dot(between, across_b) / vec_dot(along_a, across_b);
    const float on_b = -vec_dot(between, across_a) / vec_dot(along_b, across_a);
    best->witness = vec_madd(a[search->edges[0]], along_a, on_a);
    best->has_witness = on_a >= 0 && on_a <= 1 && on_b >= 0 && on_b <= 1 &&
                        vec_dot(between, best->normal) <= best->gap + search->contact->encounter->slop;
}

static float meet_tile(void *context, const Triangle *triangle, float limit) {
    MeshContact *contact = context;
    const Encounter *encounter = contact->encounter;
    Vec3 corners[3];
    for (int i = 0; i < 3; i++) corners[i] = vec_sub(triangle->corners[i], encounter->offset);
    const Vec3 to_b = vec_sub(mat_apply(&contact->axes, encounter->shape_b->centre), corners[0]);
    const bool back = is_two_sided(encounter->shape_a) && vec_dot(triangle_area(corners), to_b) < 0;
    Convex a;
    AxisSearch search = {contact, .difference = {&a, &contact->triangle, vec_zero()}, .apart = -INFINITY,
                         .score = -INFINITY};
    if (!make_tile(encounter->shape_a, triangle->slot, corners, back, &search.tile)) return limit;
    cn_place_triangle(search.tile.corners, &a);
    if (!find_best_axis(&search)) return limit;

    // Triangles that seem deeper than they cut into each other may only be behind or beside each other.
    Encounter close = *encounter;
    close.slop = min_f(encounter->slop, SLOP_SHARE * max_f(a.core_reach, contact->triangle.core_reach));
    Separation clear = search.best;
    const bool doubtful = search.best.gap < 2 * min_f(search.apart, 0) - CLEAR_SLOPS * encounter->slop;
    if ((doubtful && search.apart > close.slop / 20) ||
        cn_prefer_clear_face(&close, &search.difference, &clear))
        return limit;
    const float gap = search.best.gap, closing = -vec_dot(search.best.normal, encounter->travel);
    if (gap > 0 && closing > max_f(gap, encounter->slop / 8))
        search.difference.shift = vec_scale(encounter->travel, gap / closing), search.best.gap = 0;
    find_crossing(&search);
    add_points(contact, doubtful ? &contact->doubtful : &contact->merger, &search.difference, &search.best,
               triangle_material(encounter->shape_a, triangle->slot));
    return limit;
}

static float meet_surface(void *context, const Triangle *triangle, float limit) {
    MeshContact *contact = context;
    if (!take_triangle(contact, triangle)) return limit;
    const Beam beam =
        beam_of_bounds(reach_in_a(contact->encounter, triangle_bounds(contact->sides[0].corners)));
    return cn_walk_surface(contact->encounter->shape_a, &beam, limit, meet_tile, contact);
}

void cn_collide_surfaces(const Encounter *encounter, Collision *result) {
    MeshContact contact;
    meet_all(encounter, &contact, meet_surface, result);
}
