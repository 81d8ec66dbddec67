#include "collision/query/impact.h"

#include "collision/query/pieces.h"

typedef struct {
    const Flight *flight;
    Impact impact;
} Watch;

static float meet_pieces(void *context, const Piece *a, const Piece *b, float limit) {
    Watch *watch = context;
    const Flight *flight = watch->flight;
    if (cn_faces_away(a, b->surface ? pose_apply(&flight->path_b.start, flight->b->centre) : piece_centre(b)))
        return limit;
    Approach approach = {a->shape, b->shape, flight->path_a, .path_b = flight->path_b};
    approach.path_a.start = a->pose, approach.path_b.start = b->pose;
    cn_approach_at(&approach, 0);
    const float tolerance = flight->slop / 2 + gap_noise(a->shape, b->shape),
                sunk = min_f(approach.gap.distance, 0);
    if (flight->depth > 0) {
        // Two triangles can overlap only by as much as the smaller is wide.
        const float depth = a->surface && b->surface
                                ? min_f(flight->depth, min_f(a->shape->core_reach, b->shape->core_reach) / 8)
                                : flight->depth;
        Approach deep = approach;
        if (!cn_advance(&deep, sunk - depth - 4 * tolerance, tolerance, 1)) return limit;
        if (!cn_advance(&approach, sunk - 2 * tolerance, tolerance, deep.time)) approach = deep;
        // Beside the next tile of a floor, the shallow normal is the ghost of an edge.
        if (vec_dot(approach.gap.normal, deep.gap.normal) < 0.5f) approach.gap.normal = deep.gap.normal;
    } else if (!cn_advance(&approach, 0, tolerance, 1)) {
        return limit;
    }
    if (!watch->impact.found || (float)approach.time < watch->impact.time)
        watch->impact = (Impact){true, (float)approach.time, approach.gap.normal};
    return watch->impact.time;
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
