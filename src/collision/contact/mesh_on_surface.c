// A mesh on a mesh or heightfield. Two triangles have no depth to measure, so this tries the separating axes:
// their two normals, and the nine cross products of their edges.
#include "collision/contact/lying_mesh.h"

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

// False if the two are out of range.
static bool try_all_axes(AxisSearch *search) {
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
    return search->apart <= range;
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

// Triangles that seem deeper than they cut into each other may only be behind or beside each other.
static bool is_doubtful(const AxisSearch *search, float gap) {
    return gap < 2 * min_f(search->apart, 0) - CLEAR_SLOPS * search->contact->encounter->slop;
}

// Whether the point is over a's triangle. If it is, `*by_a_rim` says whether it may be as near some rim as it
// is deep.
static bool is_over(const Tile *tile, Vec3 point, float depth, float slop, bool *by_a_rim) {
    *by_a_rim = false;
    for (uint32_t edge = 0; edge < 3; edge++) {
        const Vec3 from_corner = vec_across(vec_sub(point, tile->corners[edge]), tile->normal);
        const float inside =
            vec_dot(vec_cross(tile->normal, vec_unit(triangle_edge(tile->corners, edge))), from_corner);
        if (inside < -slop / 20) return false;
        *by_a_rim |= (tile->falls[edge] > OPEN_EDGE / 4 && inside < depth) ||
                     vec_length(from_corner) < min_f(depth, CORNER_SLOPS * slop);
    }
    return true;
}

// On a finely curved mesh only the very lowest vertex has a's normal, and a turn within the step brings
// others down. So any vertex that stands out is held off the face that it is over, unless its triangle is
// wholly behind.
static void hold_vertices(MeshContact *contact, const AxisSearch *search, const cairn_material *material) {
    const Encounter *encounter = contact->encounter;
    const Vec3 normal = search->tile.normal;
    const Tile *b = side_facing(contact, vec_negate(normal));
    const float closing = -vec_dot(normal, encounter->travel), slop = encounter->slop;
    if (vec_dot(b->normal, normal) > BEHIND_SINE) return;
    for (uint32_t i = 0; i < 3; i++) {
        const float gap = vec_dot(normal, vec_sub(b->corners[i], search->tile.corners[0]));
        const bool sunk = gap<-CLEAR_SLOPS * slop, lands = gap> 0 && closing > max_f(gap, slop / 8);
        if ((b->falls[i] | b->falls[(i + 2) % 3]) == FLAT_EDGE || gap > encounter->range ||
            (sunk && search->apart > slop / 20))
            continue;
        const Vec3 approach =
            lands ? vec_scale(encounter->travel, gap / closing) : vec_scale(normal, -max_f(gap, 0));
        bool by_a_rim;
        if (!is_over(&search->tile, vec_add(b->corners[i], approach), max_f(-gap, CLEAR_SLOPS * slop), slop,
                     &by_a_rim))
            continue;
        Candidates candidates;
        candidates.count = 0;
        add_candidate(&candidates, b->corners[i], gap);
        const Facing facing = {
            normal, approach, {material, triangle_material(encounter->shape_b, contact->slot)}};
        if (!by_a_rim || sunk)
            cn_merge_candidates(by_a_rim || is_doubtful(search, gap) ? &contact->doubtful : &contact->merger,
                                &candidates, &facing);
    }
}

static void meet_along_best_axis(MeshContact *contact, AxisSearch *search, bool doubtful,
                                 const cairn_material *material) {
    const Encounter *encounter = contact->encounter;
    // A small triangle is not clear of another for being within a few slops of its rim.
    Encounter close = *encounter;
    close.slop = min_f(encounter->slop,
                       SLOP_SHARE * max_f(search->difference.a->core_reach, contact->triangle.core_reach));
    Separation clear = search->best;
    if ((doubtful && search->apart > close.slop / 20) ||
        cn_prefer_clear_face(&close, &search->difference, &clear))
        return;
    const float gap = search->best.gap, closing = -vec_dot(search->best.normal, encounter->travel);
    if (gap > 0 && closing > max_f(gap, encounter->slop / 8))
        search->difference.shift = vec_scale(encounter->travel, gap / closing), search->best.gap = 0;
    find_crossing(search);
    cn_add_points(contact, doubtful ? &contact->doubtful : &contact->merger, &search->difference,
                  &search->best, material);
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
    if (!try_all_axes(&search)) return limit;

    const bool found = search.score > -INFINITY;
    const bool doubtful = !found || is_doubtful(&search, search.best.gap);
    const cairn_material *material = triangle_material(encounter->shape_a, triangle->slot);
    if (doubtful) hold_vertices(contact, &search, material);
    if (found) meet_along_best_axis(contact, &search, doubtful, material);
    return limit;
}

static float meet_surface(void *context, const Triangle *triangle, float limit) {
    MeshContact *contact = context;
    if (!cn_take_triangle(contact, triangle)) return limit;
    const Beam beam =
        beam_of_bounds(reach_in_a(contact->encounter, triangle_bounds(contact->sides[0].corners)));
    return cn_walk_surface(contact->encounter->shape_a, &beam, limit, meet_tile, contact);
}

void cn_collide_surfaces(const Encounter *encounter, Collision *result) {
    MeshContact contact;
    cn_meet_all(encounter, &contact, meet_surface, result);
}
