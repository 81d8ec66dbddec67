#include "dynamics/sweep.h"

#include "collision/ray.h"
#include "dynamics/pairs.h"
#include "dynamics/tolerances.h"

// A centre is stopped this share of its shape's inner radius short of the surface.
#define STANDOFF_SHARE 0.25f

enum { MOVERS_A_CHUNK = 128 };

typedef struct {
    const State *state;
    uint32_t collider;
    Point from;
    Vec3 reach;
    uint32_t obstacle; // the nearest so far
    ShapeHit hit;
} Path;

static bool meet_obstacle(void *context, uint32_t index) {
    Path *path = context;
    const State *state = path->state;
    const Collider *obstacle = &state->catalog.colliders.items[index];
    const Pose pose = collider_pose(obstacle, pose_of(state, obstacle->body));
    ShapeHit hit;
    if (cn_shape_cast_ray(obstacle->shape, &pose, path->from, path->reach, path->hit.fraction, &hit) &&
        (hit.fraction < path->hit.fraction || index < path->obstacle) &&
        cn_may_collide(state, index, path->collider))
        path->obstacle = index, path->hit = hit;
    return true;
}

// The share of its step that a collider can take; if that is less than all, `normal` is what stops it.
static float free_share(const State *state, const Mover *mover, uint32_t index, Vec3 *normal) {
    const Collider *collider = &state->catalog.colliders.items[index];
    const Vec3 centre = collider->at_origin ? collider->shape->centre
                                            : transform_apply(collider->transform, collider->shape->centre);
    Path path = {state, index, pose_apply(&mover->previous, centre), .obstacle = NONE, .hit.fraction = 1};
    path.reach = vec_between(path.from, pose_apply(&mover->pose, centre));
    const float length = vec_length(path.reach), standoff = STANDOFF_SHARE * collider->shape->inner_radius;
    if (length < 1e-12f) return 1;
    // The path runs on a little, so that a centre never comes to lie in the surface itself.
    const float extension = 1 + standoff / length;
    path.reach = vec_scale(path.reach, extension);
    cn_tree_query(&state->catalog.tree, bounds_at(path.from, bounds_swept((Bounds){0}, path.reach)),
                  meet_obstacle, &path);
    if (path.obstacle == NONE) return 1;
    *normal = path.hit.normal;
    return clamp_f(path.hit.fraction * extension - standoff / length, 0, 1);
}

static void sweep_body(const State *state, Mover *mover, Motion *motion) {
    float share = 1;
    Vec3 normal = vec_zero();
    FOR_COLLIDERS(collider, state, mover->body) {
        Vec3 own_normal = vec_zero();
        const float own_share = free_share(state, mover, collider, &own_normal);
        if (own_share < share) share = own_share, normal = own_normal;
    }
    if (share == 1) return;
    mover->pose = pose_between(&mover->previous, &mover->pose, share);
    mover->orientation = quat_mul(mover->pose.rotation, mover->principal);
    mover->velocity = vec_madd(mover->velocity, normal, max_f(-vec_dot(mover->velocity, normal), 0));
    mover->velocity = vec_mul(mover->velocity, free_axes(mover->locks));
    motion->swung +=
        mover->reach; // so that its pairs, whose gaps the solver has advanced, are collided afresh
}

static void sweep_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const State *state = context;
    for (uint32_t i = begin; i < end; i++) {
        Mover *mover = &state->awake.movers.items[i];
        Motion *motion = &state->awake.motions.items[i];
        const bool fast = vec_length(motion->shift) + motion->swung > CROSSING_SHARE * mover->inner_radius;
        if (!fast && !shared_get(&mover->sunk)) continue;
        shared_set(&mover->sunk, false);
        if (mover->inverse_mass > 0) sweep_body(state, mover, motion);
    }
}

void cn_sweep_bodies(State *state, Tasks *tasks) {
    if (state->catalog.tree.count)
        cn_parallel_for(tasks, state->awake.movers.count, MOVERS_A_CHUNK, sweep_chunk, state);
}
