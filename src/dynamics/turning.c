#include "dynamics/turning.h"

#include "collision/query/impact.h"

// A free body turns about its momentum L at |L| / Iy, and the rest of its spin is about an axis of its own.
// That is exact if two of its inertias are equal.
static Path expected_path(const State *state, uint32_t body, Pose start, Point centre) {
    const Place place = place_of(state, body);
    if (!is_awake(place)) return (Path){start, .pivot = centre};
    const Mover *mover = mover_at(state, place);
    const float dt = (float)state->awake.settings.step_length;
    const Vec3 turn = vec_scale(mover->spin, dt);
    Path path = {start, centre, vec_scale(mover->velocity, dt), turn, vec_zero()};
    if (!is_dynamic(place) || mover->locks & CAIRN_LOCK_ROTATION) return path;
    const Vec3 ratios = vec_scale(mover->inertia, 1 / mover->inertia.y);
    path.turn = quat_rotate(mover->orientation, vec_mul(ratios, quat_unrotate(mover->orientation, turn)));
    path.own_turn = vec_sub(turn, path.turn);
    return path;
}

// How far the body's point would go in a whole step, at the speed that the solver will find for it.
static Vec3 point_travel(const Path *path, float time, Point point) {
    const Vec3 spin =
        vec_add(path->turn, quat_rotate(quat_of_turn(vec_scale(path->turn, time)), path->own_turn));
    return vec_add(path->shift,
                   vec_cross(spin, vec_between(point_add(path->pivot, vec_scale(path->shift, time)), point)));
}

// The solver sees each gap close at a steady rate, so give it the gap that such a rate uses up just at the
// hit.
static void wind_back(const Flight *flight, float time, Point origin, Patch *patch) {
    for (uint32_t i = 0; i < patch->count; i++) {
        const Point point = point_add(origin, patch->points[i]);
        const Vec3 travel =
            vec_sub(point_travel(&flight->path_b, time, point), point_travel(&flight->path_a, time, point));
        patch->gaps[i] = max_f(patch->gaps[i], 0) + max_f(-vec_dot(patch->normal, travel), 0) * time;
    }
}

bool cn_collide_turning(const State *state, const Pair *pair, CollisionPair *shapes, Point centres[2],
                        Collision *found, CollisionCounts *counts) {
    const Flight flight = {shapes->shape_a,
                           shapes->shape_b,
                           expected_path(state, pair->bodies[0], shapes->pose_a, centres[0]),
                           expected_path(state, pair->bodies[1], shapes->pose_b, centres[1]),
                           shapes->slop,
                           0};
    const Impact impact = cn_first_impact(&flight);
    if (impact.time == 0) return false;
    found->count = 0;
    if (!impact.found) return true;
    shapes->pose_a = cn_path_pose(&flight.path_a, (double)impact.time);
    shapes->pose_b = cn_path_pose(&flight.path_b, (double)impact.time);
    shapes->travel = vec_scale(shapes->travel, 1 - impact.time);
    centres[0] = point_add(centres[0], vec_scale(flight.path_a.shift, impact.time));
    centres[1] = point_add(centres[1], vec_scale(flight.path_b.shift, impact.time));
    cn_collide(shapes, &(CollisionCache){0}, found, counts);
    for (uint32_t i = 0; i < found->count; i++)
        wind_back(&flight, impact.time, shapes->pose_b.position, &found->patches[i]);
    return true;
}
