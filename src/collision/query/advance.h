// When two moving convex shapes come to a given gap, by conservative advancement. No point can reach the
// plane between them sooner than the gap divided by the greatest closing speed, so time can safely move on by
// that much. Without turning this is Newton's method, on a distance that is convex in time.
#ifndef CAIRN_COLLISION_QUERY_ADVANCE_H
#define CAIRN_COLLISION_QUERY_ADVANCE_H

#include "collision/query/gap.h"

// A motion over the time from 0 to 1: a steady shift, and two steady turns about a pivot. The own turn is
// about an axis that the other carries round, which is how a free body tumbles.
typedef struct {
    Pose start;
    Point pivot;
    Vec3 shift, turn, own_turn; // in world axes, as they stand at the start
} Path;

static inline Path straight_path(Pose start, Vec3 shift) {
    return (Path){start, start.position, .shift = shift};
}
static inline bool path_turns(const Path *path) {
    return !vec_is_zero(path->turn) || !vec_is_zero(path->own_turn);
}

static inline Quat path_rotation(const Path *path, float time) {
    return quat_mul(quat_of_turn(vec_scale(path->turn, time)), quat_of_turn(vec_scale(path->own_turn, time)));
}

Pose cn_path_pose(const Path *path, double time);

// The most that turning moves the surface of a shape that follows the path.
float cn_path_swing(const Path *path, const cairn_shape *shape);

typedef struct {
    const cairn_shape *a, *b;
    Path path_a, path_b;
    double time;
    Gap gap; // at that time
} Approach;

// Sets the time, and measures the gap there.
void cn_approach_at(Approach *approach, double time);

// Moves on to when the gap is first `target`, within `allowance` and its noise. False if that is not by
// `limit`. A turning shape may dip past the target and out again, unnoticed, by a quarter of the thinner
// shape's inner radius.
bool cn_advance(Approach *approach, float target, float allowance, double limit);

#endif
