#include "dynamics/turning.h"

#include "collision/query/impact.h"

// rad in half a step. Past this a body is tumbling, and its gaps cannot be carried back to first order.
#define GREATEST_ROCK 0.1f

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

// From a patch of the moment of the hit, when b's origin is at `origin`, to one for the start of the step. It
// keeps its arms. The solver sees each gap close at a steady rate, so it gets the gap that such a rate uses
// up just then.
static Patch wound_back(const Flight *flight, float time, Point origin, Patch patch) {
    const Path *a = &flight->path_a, *b = &flight->path_b;
    for (uint32_t i = 0; i < patch.count; i++) {
        const Point point = point_add(origin, patch.points[i]);
        const Vec3 travel = vec_sub(point_travel(b, time, point), point_travel(a, time, point));
        patch.gaps[i] = max_f(patch.gaps[i], 0) + max_f(-vec_dot(patch.normal, travel), 0) * time;
        patch.points[i] = vec_madd(vec_between(b->start.position, point), b->shift, -time);
    }
    patch.approach = vec_madd(patch.approach, vec_sub(b->shift, a->shift), time);
    return patch;
}

void cn_collide_turning(const State *state, const Pair *pair, const CollisionPair *shapes,
                        const Point centres[2], CollisionCache *cache, Collision *found,
                        CollisionCounts *counts) {
    Flight flight = {shapes->shape_a,
                     shapes->shape_b,
                     expected_path(state, pair->bodies[0], shapes->pose_a, centres[0]),
                     expected_path(state, pair->bodies[1], shapes->pose_b, centres[1]),
                     shapes->slop,
                     0};
    Impact impact = cn_first_impact(&flight);
    found->count = 0;
    if (impact.time == 0) {
        cn_collide(shapes, cache, found, counts);
        flight.depth = CURVING_SHARE * min_f(shapes->shape_a->inner_radius, shapes->shape_b->inner_radius);
        impact = cn_first_impact(&flight);
    }
    if (!impact.found) return;
    CollisionPair then = *shapes;
    Collision hit;
    then.pose_a = cn_path_pose(&flight.path_a, (double)impact.time);
    then.pose_b = cn_path_pose(&flight.path_b, (double)impact.time);
    then.travel = vec_scale(shapes->travel, 1 - impact.time);
    cn_collide(&then, &(CollisionCache){0}, &hit, counts);
    if (hit.count) found->count = min_u32(found->count, MAX_PATCHES / 2);
    for (uint32_t i = 0; i < hit.count && found->count < MAX_PATCHES; i++)
        found->patches[found->count++] =
            wound_back(&flight, impact.time, then.pose_b.position, hit.patches[i]);
}

void cn_collide_rocking(const State *state, const Pair *pair, CollisionPair *shapes, const Point centres[2],
                        CollisionCache *cache, Collision *found, CollisionCounts *counts) {
    Pose *poses[2] = {&shapes->pose_a, &shapes->pose_b};
    Vec3 turns[2] = {vec_zero(), vec_zero()};
    for (int side = 0; side < 2; side++) {
        const Place place = place_of(state, pair->bodies[side]);
        if (!is_awake(place) || !can_rock(&state->catalog.colliders.items[pair->colliders[side]])) continue;
        const Vec3 turn =
            vec_scale(mover_at(state, place)->spin, (float)state->awake.settings.step_length / 2);
        if (vec_length(turn) > GREATEST_ROCK) continue;
        *poses[side] = cn_path_pose(&(Path){*poses[side], centres[side], .turn = turns[side] = turn}, 1);
    }
    cn_collide(shapes, cache, found, counts);
    for (Patch *patch = found->patches; patch < found->patches + found->count; patch++) {
        for (uint32_t i = 0; i < patch->count; i++) {
            const Point point = point_add(shapes->pose_b.position, patch->points[i]);
            const Vec3 of_a = vec_cross(turns[0], vec_between(centres[0], point_add(point, patch->approach)));
            patch->gaps[i] -=
                vec_dot(patch->normal, vec_sub(vec_cross(turns[1], vec_between(centres[1], point)), of_a));
        }
    }
}
