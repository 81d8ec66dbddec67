// A convex shape on a mesh or heightfield, triangle by triangle.
//
// A triangle pushes along its own normal on the part of the shape that is over it. It pushes in another
// direction only from an edge or a corner at which the surface really falls away, and no further over than
// the surface does. A one-sided triangle whose back is turned to the shape's centre does nothing.
#include "collision/contact/algorithms.h"
#include "collision/contact/edges.h"
#include "collision/contact/merge.h"
#include "collision/contact/separate.h"
#include "collision/shapes/surface.h"

// A face is run into, and not just slid along, if this share of the travel is toward it.
#define HEAD_ON_SHARE 0.3f

// Of a mesh's reach: see may_reach_round.
#define REACHING_SHARE 0.25f

enum { GENTLE_FALL = OPEN_EDGE / 3 }; // about 40 degrees

typedef struct {
    const Encounter *encounter;
    Convex b;
    Merger merger, doubtful;
} SurfaceContact;

// A triangle, and how b stands to it.
typedef struct {
    Tile tile;
    uint32_t lowest; // b's vertex nearest its plane
    float gap;       // between b's surface and its plane
    Facing facing;
    Candidates candidates;
    bool beside; // none of b's core comes over the triangle
    bool doubtful;
} Meeting;

// ---- Faces

// The part of b's lowest side that is over the triangle: now, or when b reaches its plane if it is about to.
static void find_face_candidates(const SurfaceContact *contact, Meeting *meeting) {
    const Encounter *encounter = contact->encounter;
    const Vec3 normal = meeting->tile.normal;
    const float closing = -vec_dot(normal, encounter->travel);
    const bool lands = meeting->gap > 0 && closing > max_f(meeting->gap, encounter->slop / 8);
    Vec3 flight = lands ? vec_scale(encounter->travel, meeting->gap / closing) : vec_zero();
    Face lowest, face;
    Outline over;
    face.count = 3;
    for (int i = 0; i < 3; i++) face.corners[i] = meeting->tile.corners[i];
    cn_convex_face(&contact->b, meeting->lowest, vec_negate(normal), &lowest);
    const float tolerance = LEAN_NOISE * contact->b.radius + encounter->slop / 20;
    cn_clip_face(&lowest, flight, &face, normal, tolerance, &over);
    // On its way into a shallow fold, b is at the next triangle's plane before it is over that triangle.
    if (over.count == 0 && fabsf(meeting->gap) < CLEAR_SLOPS * encounter->slop &&
        closing > max_f(meeting->gap, encounter->slop / 64) &&
        closing < HEAD_ON_SHARE * vec_length(encounter->travel))
        cn_clip_face(&lowest, flight = encounter->travel, &face, normal, tolerance, &over);
    for (uint32_t i = 0; i < over.count; i++) {
        const Vec3 point = vec_madd(vec_sub(over.corners[i], flight), normal, -contact->b.radius);
        const float gap = vec_dot(normal, vec_sub(point, face.corners[0]));
        if (gap <= encounter->range) add_candidate(&meeting->candidates, point, gap);
    }
    meeting->facing.normal = normal;
    meeting->facing.approach = lands ? flight : vec_scale(normal, -max_f(meeting->gap, 0));
}

// Whether b's lowest vertex stands well out from the rest of its lowest side.
static bool is_pointed(const Convex *b, const Meeting *meeting) {
    const Vec3 normal = meeting->tile.normal, tip = convex_vertex(b, meeting->lowest);
    Face side;
    uint32_t level = 0;
    cn_convex_face(b, meeting->lowest, vec_negate(normal), &side);
    for (uint32_t i = 0; i < side.count; i++) {
        const Vec3 edge = vec_sub(side.corners[i], tip);
        level += vec_dot(edge, normal) <= HEAD_ON_SHARE * vec_length(edge) + 1e-3f * b->core_reach;
    }
    return level < 2;
}

// Whether b would only skim the rim of a face that it runs into, as it does the side of the next block in a
// floor.
static bool skims(const SurfaceContact *contact, const Meeting *meeting) {
    const Encounter *encounter = contact->encounter;
    const float closing = -vec_dot(meeting->tile.normal, encounter->travel);
    if (!would_stop(encounter, closing, meeting->gap) ||
        closing < HEAD_ON_SHARE * vec_length(encounter->travel))
        return false;
    Convex triangle;
    cn_place_triangle(meeting->tile.corners, &triangle);
    const Difference difference = {&triangle, &contact->b, vec_zero()};
    Vec3 touching = vec_zero(); // the middle of where they meet, which tells which of b's faces are near
    for (uint32_t i = 0; i < meeting->candidates.count; i++)
        touching = vec_madd(touching, meeting->candidates.points[i], 1 / (float)meeting->candidates.count);
    Separation separation = {meeting->tile.normal, meeting->gap + contact->b.radius, .witness = touching};
    // What lands on an inner edge is clear of the triangles on both sides, and one with no rim can be skimmed
    // only at a corner.
    bool at_a_corner = false;
    for (int i = 0; i < 3; i++)
        at_a_corner |= vec_length(vec_across(
                           vec_sub(vec_add(touching, meeting->facing.approach), meeting->tile.corners[i]),
                           meeting->tile.normal)) < CORNER_SLOPS * encounter->slop;
    return (has_edges(&meeting->tile) || (at_a_corner && !is_pointed(&contact->b, meeting))) &&
           cn_prefer_clear_face(encounter, &difference, &separation);
}

// ---- Edges

// Whether b's core stays so far beyond some edge that any normal to it would lean further than the surface
// falls. Also notes if it stays beyond one at all.
static bool is_beyond_an_edge(const SurfaceContact *contact, Meeting *meeting) {
    const Tile *tile = &meeting->tile;
    const Encounter *encounter = contact->encounter;
    const float sharpness =
        (float)max_u32(max_u32(tile->falls[0], tile->falls[1]), tile->falls[2]) / OPEN_EDGE;
    for (uint32_t edge = 0; edge < 3; edge++) {
        const Vec3 start = tile->corners[edge],
                   outward = vec_cross(triangle_edge(tile->corners, edge), tile->normal);
        if (vec_dot(outward, vec_sub(contact->b.centre, start)) <= 0) continue;
        const Vec3 nearest = convex_vertex(&contact->b, convex_support(&contact->b, vec_negate(outward)));
        const float beyond =
            vec_dot(outward, vec_sub(nearest, start)) + min_f(vec_dot(outward, encounter->travel), 0);
        const float lean = tile->falls[edge] == FLAT_EDGE
                               ? 0
                               : min_f(2 * sharpness * (1 + sharpness), 1); // its sine, at most
        const float limit = (encounter->range + contact->b.radius) * (lean + LEAN_NOISE) + encounter->slop;
        const float length = vec_length(outward);
        if (beyond > limit * length) return true;
        meeting->beside |= beyond > (LEAN_NOISE * contact->b.radius + encounter->slop) * length;
    }
    return false;
}

// Turn the triangle's normal over an edge until it is the neighbour's. The gap is widest on the way, and so b
// may meet the edge, only if b's lowest point starts beyond the edge and ends on this side. That spares most
// searches on a smooth surface. It holds for a corner too, at one of the edges that meet there.
static bool may_meet_an_edge(const SurfaceContact *contact, const Meeting *meeting) {
    const Tile *tile = &meeting->tile;
    const Vec3 travel = contact->encounter->travel, lowest = convex_vertex(&contact->b, meeting->lowest);
    const float slop = contact->encounter->slop;
    if (max_u32(max_u32(tile->falls[0], tile->falls[1]), tile->falls[2]) > GENTLE_FALL) return true;
    for (uint32_t edge = 0; edge < 3; edge++) {
        if (tile->falls[edge] == FLAT_EDGE) continue;
        const Vec3 start = tile->corners[edge],
                   outward = vec_unit(vec_cross(triangle_edge(tile->corners, edge), tile->normal));
        if (vec_dot(outward, vec_sub(lowest, start)) + max_f(vec_dot(outward, travel), 0) < -slop) continue;
        const Vec3 onward = beyond_edge(tile->normal, outward, tile->falls[edge]);
        const Vec3 down = beyond_edge(outward, vec_negate(tile->normal), tile->falls[edge]);
        const Vec3 next_lowest = convex_vertex(&contact->b, convex_support(&contact->b, down));
        if (vec_dot(onward, vec_sub(next_lowest, start)) + min_f(vec_dot(onward, travel), 0) <= slop)
            return true;
    }
    return false;
}

// Replaces or drops the face's candidates if b really meets the triangle at an edge.
static void check_edges(const SurfaceContact *contact, Meeting *meeting) {
    const Encounter *encounter = contact->encounter;
    Candidates *candidates = &meeting->candidates;
    Convex triangle;
    cn_place_triangle(meeting->tile.corners, &triangle);
    Difference difference = {&triangle, &contact->b, vec_zero()};
    // A search from the face's normal would stay with it, though a sunken shape may have a shorter way out.
    const bool sunk = least_gap(candidates->gaps, candidates->count) < -CLEAR_SLOPS * encounter->slop;
    CollisionCache hint = {.axis = sunk ? vec_zero() : meeting->tile.normal};
    Separation separation;
    if (!cn_separate(encounter, &difference, &hint, &separation)) {
        candidates->count = 0;
        return;
    }
    const float gap = separation.gap - contact->b.radius;
    const bool clear = cn_prefer_clear_face(encounter, &difference, &separation);
    if (!clear) cn_follow_flight(encounter, &difference, &separation);
    if (lean_of(&meeting->tile, separation.support.of_a, separation.normal) == OVER_AN_EDGE) {
        separation.has_witness &= !clear;
        meeting->facing.approach = cn_find_candidates(encounter, &difference, &separation, candidates);
        meeting->facing.normal = separation.normal;
        return;
    }
    // A shape that only grazes the triangle from the side may reach far below its plane, as beside a stair.
    const bool grazes = gap > -SHALLOW_SHARE * contact->b.inner_radius &&
                        vec_dot(separation.normal, meeting->tile.normal) < 0.5f;
    meeting->doubtful = grazes && least_gap(candidates->gaps, candidates->count) <
                                      2 * min_f(gap, 0) - CLEAR_SLOPS * encounter->slop;
    if (meeting->doubtful && gap > encounter->slop) candidates->count = 0;
}

// ---- The surface

static void meet_front(const SurfaceContact *contact, Meeting *meeting) {
    const float slop = contact->encounter->slop;
    if (!meeting->beside) find_face_candidates(contact, meeting);
    if (meeting->candidates.count && skims(contact, meeting)) meeting->candidates.count = 0;
    const float nearest = least_gap(meeting->candidates.gaps, meeting->candidates.count);
    const bool has_the_lowest = nearest <= meeting->gap + slop / 4;
    if (nearest < -CLEAR_SLOPS * slop ||
        (!has_the_lowest && has_edges(&meeting->tile) && may_meet_an_edge(contact, meeting)))
        check_edges(contact, meeting);
}

// Whether b's centre is straight under a heightfield's triangle, within its thickness.
static bool is_buried(const SurfaceContact *contact, const Tile *tile, Vec3 area) {
    const cairn_shape *surface = contact->encounter->shape_a;
    if (surface->kind != CAIRN_SHAPE_HEIGHTFIELD) return false;
    bool under =
        vec_dot(area, vec_sub(tile->corners[0], contact->b.centre)) < surface->field.thickness * area.y;
    for (uint32_t edge = 0; edge < 3; edge++)
        under &=
            vec_cross(triangle_edge(tile->corners, edge), vec_sub(contact->b.centre, tile->corners[edge]))
                .y >= 0;
    return under;
}

// A shape about as large as a closed mesh may touch a corner of it with its centre behind the triangles
// there.
static bool may_reach_round(const SurfaceContact *contact) {
    const cairn_shape *surface = contact->encounter->shape_a;
    return surface->closed && contact->b.core_reach > REACHING_SHARE * surface->core_reach;
}

static void meet_from_behind(const SurfaceContact *contact, Meeting *meeting, bool buried) {
    meeting->facing.normal = meeting->tile.normal, meeting->facing.approach = vec_zero();
    if (buried)
        add_candidate(&meeting->candidates, contact->b.centre, meeting->gap);
    else if (has_edges(&meeting->tile))
        check_edges(contact, meeting);
}

static float meet_triangle(void *context, const Triangle *triangle, float limit) {
    SurfaceContact *contact = context;
    const Encounter *encounter = contact->encounter;
    const Convex *b = &contact->b;
    Meeting meeting;
    Tile *tile = &meeting.tile;
    meeting.beside = meeting.doubtful = false;
    meeting.candidates.count = 0;
    for (int i = 0; i < 3; i++) tile->corners[i] = vec_sub(triangle->corners[i], encounter->offset);
    const Vec3 area = triangle_area(tile->corners);
    const bool faces_away = vec_dot(area, vec_sub(b->centre, tile->corners[0])) < 0;
    const bool back = faces_away && is_two_sided(encounter->shape_a), behind = faces_away && !back;
    const bool buried = behind && is_buried(contact, tile, area);
    if (vec_length_squared(area) < FLT_MIN || (behind && !buried && !may_reach_round(contact))) return limit;
    if (back) turn_over(tile->corners);
    const Vec3 normal = tile->normal = vec_unit(back ? vec_negate(area) : area);
    meeting.lowest = convex_support(b, vec_negate(normal));
    meeting.gap = vec_dot(normal, vec_sub(convex_vertex(b, meeting.lowest), tile->corners[0])) - b->radius;
    if (meeting.gap > encounter->range) return limit;
    cn_triangle_falls(encounter->shape_a, triangle->slot, back, tile->falls);
    if (!buried && is_beyond_an_edge(contact, &meeting)) return limit;
    if (behind)
        meet_from_behind(contact, &meeting, buried);
    else
        meet_front(contact, &meeting);
    if (meeting.candidates.count == 0) return limit;
    meeting.facing.materials[0] = triangle_material(encounter->shape_a, triangle->slot);
    meeting.facing.materials[1] = NULL;
    cn_merge_candidates(meeting.doubtful ? &contact->doubtful : &contact->merger, &meeting.candidates,
                        &meeting.facing);
    return limit;
}

void cn_collide_surface_convex(const Encounter *encounter, Collision *result) {
    SurfaceContact contact;
    contact.encounter = encounter;
    start_merging(&contact.merger, encounter->slop, false);
    start_merging(&contact.doubtful, encounter->slop, false);
    cn_place_b(encounter, &contact.b);
    Bounds reach = reach_in_a(encounter, cn_shape_bounds(encounter->shape_b, encounter->rotation));
    if (encounter->shape_a->kind == CAIRN_SHAPE_HEIGHTFIELD)
        reach.max.y += encounter->shape_a->field.thickness;
    const Beam beam = beam_of_bounds(reach);
    cn_walk_surface(encounter->shape_a, &beam, 1, meet_triangle, &contact);
    cn_merge_if_untouched(&contact.merger, &contact.doubtful);
    cn_merge_finish(&contact.merger, encounter->cache, result);
}
