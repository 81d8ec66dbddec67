// The way that a body really went in the latest step.
#ifndef CAIRN_DYNAMICS_COURSE_H
#define CAIRN_DYNAMICS_COURSE_H

#include "collision/query/advance.h"
#include "dynamics/state.h"

// If it went straight.
static inline Path actual_path(const State *state, uint32_t body) {
    const Place place = place_of(state, body);
    if (!is_awake(place)) return straight_path(*pose_of(state, body), vec_zero());
    const Mover *mover = mover_at(state, place);
    const Point from = pose_apply(&mover->previous, mover->centre);
    const Vec3 turn =
        is_dynamic(place)
            ? quat_turn(quat_mul(mover->pose.rotation, quat_conjugate(mover->previous.rotation)))
            : vec_scale(mover->spin, (float)state->awake.settings.step_length);
    return (Path){mover->previous, from, vec_between(from, centre_of(mover)), turn, vec_zero()};
}

static inline Bounds path_bounds(const Mover *mover, const Path *path) {
    return bounds_at(path->pivot,
                     bounds_swept(bounds_around(vec_zero(), vec_splat(mover->reach)), path->shift));
}

// A body that was deflected once went at its first velocity for the share t of the step, and at its last for
// the rest: shift = t first + (1 - t) last. If no t comes within `tolerance` of that, it counts as straight.
static inline void find_bend(Mover *mover, const Motion *motion, float dt, float tolerance) {
    const Vec3 last = vec_scale(mover->velocity, dt), change = vec_sub(motion->travel, last);
    const Vec3 extra = vec_sub(motion->shift, last);
    const float size = vec_length(change),
                time = size > tolerance ? vec_dot(extra, change) / (size * size) : 0;
    const bool fits =
        time > 0 && time < 1 && vec_length(vec_madd(extra, change, -time)) < tolerance + size / 64;
    mover->bend_time = fits ? time : 0.5f;
    mover->bend = fits ? vec_scale(vec_sub(motion->travel, motion->shift), time) : vec_zero();
}

#endif
