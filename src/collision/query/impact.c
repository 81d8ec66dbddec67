#include "collision/query/impact.h"

#include "collision/contact/edges.h"
#include "collision/query/pieces.h"
#include "collision/shapes/support.h"

typedef struct {
    const Flight *flight;
    Impact impact;
} Watch;

// If a's normal is one that its triangle has and its surface has not, turns it into the face's, and returns
// true.
static bool straighten_ghost(const Piece *a, Approach *approach) {
    if (!a->surface) return false;
    const Quat rotation = cn_path_pose(&approach->path_a, approach->time).rotation;
    const Vec3 normal = quat_unrotate(rotation, approach->gap.normal);
    const bool back = is_two_sided(a->surface) && vec_dot(triangle_area(a->shape->corners), normal) < 0;
    Tile tile;
    if (!make_tile(a->surface, a->slot, a->shape->corners, back, &tile) ||
        lean_of(&tile, farthest_corner(tile.corners, 3, normal), normal) != GHOST)
        return false;
    approach->gap.normal = quat_rotate(rotation, tile.normal);
    return true;
}

// How far b is above a's plane with this normal, at the start.
static float height_at_start(const Piece *a, const Piece *b, Vec3 normal) {
    const Vec3 lowest = quat_rotate(
        b->pose.rotation, cn_core_point(b->shape, quat_unrotate(b->pose.rotation, vec_negate(normal))));
    return vec_dot(normal, vec_add(vec_between(a->pose.position, b->pose.position), lowest)) -
           b->shape->radius;
}

// Moves on to when b has begun to sink, if it goes on to sink by the flight's depth.
static bool sinks(const Flight *flight, const Piece *a, const Piece *b, float tolerance, Approach *approach) {
    // Two triangles can overlap only by as much as the smaller is wide.
    const float width =
        a->surface && b->surface ? min_f(a->shape->core_reach, b->shape->core_reach) / 8 : INFINITY;
    const float depth = min_f(flight->depth, width) + 4 * (tolerance + approach->gap.noise);
    float sunk = min_f(approach->gap.distance, 0);
    Approach deep = *approach;
    if (!cn_advance(&deep, sunk - depth, tolerance, 1)) return false;
    // A body that is already sunk in a floor comes no deeper by sliding onto its next triangle.
    if (straighten_ghost(a, &deep)) {
        sunk = min_f(sunk, height_at_start(a, b, deep.gap.normal));
        if (!cn_advance(&deep, sunk - depth, tolerance, 1)) return false;
        straighten_ghost(a, &deep);
    }
    if (!cn_advance(approach, sunk - 2 * (tolerance + approach->gap.noise), tolerance, deep.time))
        *approach = deep;
    straighten_ghost(a, approach);
    // Beside the next tile of a floor, the shallow normal is the ghost of an edge.
    if (vec_dot(approach->gap.normal, deep.gap.normal) < 0.5f) approach->gap.normal = deep.gap.normal;
    return true;
}

static float meet_pieces(void *context, const Piece *a, const Piece *b, float limit) {
    Watch *watch = context;
    const Flight *flight = watch->flight;
    if (cn_faces_away(a, b->surface ? pose_apply(&flight->path_b.start, flight->b->centre) : piece_centre(b)))
        return limit;
    Approach approach = {a->shape, b->shape, flight->path_a, .path_b = flight->path_b};
    approach.path_a.start = a->pose, approach.path_b.start = b->pose;
    cn_approach_at(&approach, 0);
    const float tolerance = flight->slop / 2;
    if (flight->depth > 0 ? !sinks(flight, a, b, tolerance, &approach)
                          : !cn_advance(&approach, 0, tolerance, (double)limit))
        return limit;
    if (!watch->impact.found || (float)approach.time < watch->impact.time)
        watch->impact = (Impact){true, (float)approach.time, approach.gap.normal};
    return watch->impact.time > 0 ? watch->impact.time : -1;
}

// No point gets further from where a straight path would put it than across its circle.
static float straying(const Path *path, const cairn_shape *shape, float radius) {
    return min_f(cn_path_swing(path, shape),
                 min_f(vec_length(path->turn) + vec_length(path->own_turn), 2) * radius);
}

static float reach_from(Point pivot, const Path *path, const cairn_shape *shape) {
    return vec_length(vec_between(pivot, pose_apply(&path->start, shape->centre))) + shape_reach(shape);
}

Impact cn_first_impact(const Flight *flight) {
    const Path *a = &flight->path_a, *b = &flight->path_b;
    const Vec3 shift = vec_sub(b->shift, a->shift);
    const float of_b = straying(b, flight->b, reach_from(b->pivot, b, flight->b));
    // Only the part of a that b can get to matters.
    const float of_a = straying(a, flight->a, reach_from(a->pivot, b, flight->b) + vec_length(shift) + of_b);
    Watch watch = {flight, .impact.time = 1};
    cn_walk_piece_pairs(
        &(Passing){flight->a, flight->b, a->start, b->start, shift, of_a + of_b + flight->slop}, 1,
        meet_pieces, &watch);
    return watch.impact;
}
