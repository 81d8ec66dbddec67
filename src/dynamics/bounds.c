#include "dynamics/bounds.h"

#include "dynamics/tolerances.h"

// A fatter box is renewed less often but makes more pairs. It gets up to this share of its shape's reach on
// each side, up to GREATEST_PADDING metres, and room for this many steps of travel.
#define PADDING_SHARE 0.1f
#define GREATEST_PADDING 0.1f
#define STEPS_AHEAD 2.0f

// m. A box that grows by this takes in the whole world, and is still finite, which a great force need not
// leave it.
#define GREATEST_SWING 1e10f

enum { MOVERS_A_CHUNK = 128 };

typedef struct {
    State *state;
    bool stepped;
    float dt, least_margin;
} Job;

Bounds cn_tight_bounds(const Collider *collider, const Pose *pose) {
    const Pose placed = collider_pose(collider, pose);
    return bounds_at(placed.position, cn_shape_bounds(collider->shape, placed.rotation));
}

// From a half to all of the full padding, spread evenly over the colliders by the golden ratio. Bodies that
// move alike would otherwise all renew their boxes, and find their new pairs, in the same step.
static float padding_of(const cairn_shape *shape, uint32_t collider) {
    const float share = 0.5f + (float)(collider * UINT32_C(0x9E3779B9) >> 24) / 512;
    return share * min_f(PADDING_SHARE * (shape->core_reach + shape->radius), GREATEST_PADDING);
}

// Renews the collider's box if need be, and returns how far the collider is from its sides.
static float fit_box(const Job *job, uint32_t index, const Mover *mover, const Motion *motion) {
    const Collider *collider = &job->state->catalog.colliders.items[index];
    const cairn_shape *shape = collider->shape;
    const uint32_t proxy = job->state->sleeping.proxies.items[index];
    Bounds *box = &job->state->awake.boxes.items[proxy];
    const Bounds near =
        bounds_grown(cn_tight_bounds(collider, &mover->pose), margin_for(shape->slop, job->least_margin));
    const Bounds needed = bounds_grown(bounds_swept(near, motion->travel), motion->swing);
    const float padding = padding_of(shape, index);
    const Bounds fat =
        bounds_grown(bounds_swept(near, vec_scale(motion->travel, STEPS_AHEAD)), motion->swing + padding);
    const bool baggy = vec_greatest(vec_sub(bounds_half(*box), bounds_half(fat))) > 2 * padding;
    if (baggy || !bounds_contain(box, &needed)) {
        *box = fat;
        job->state->awake.moved.items[proxy] = true;
    }
    return vec_least(vec_min(vec_sub(near.min, box->min), vec_sub(box->max, near.max)));
}

static void time_rest(Mover *mover, float speed, float moved, float dt) {
    // A kinematic body goes on at any speed that it is given.
    const float limit = mover->inverse_mass > 0 ? min_f(REST_SPEED, mover->reach) : 0;
    const bool pushed =
        !vec_is_zero(mover->force) || !vec_is_zero(mover->torque) || shared_get(&mover->conveyed);
    shared_set(&mover->conveyed, false);
    const bool rests = mover->can_sleep && !pushed && speed <= limit && moved <= limit * dt;
    mover->rest_time = rests ? min_f(mover->rest_time + dt, SLEEP_DELAY) : 0;
}

static void move_mover(const Job *job, Mover *mover, Motion *motion) {
    const float speed = vec_length(mover->velocity), spin = vec_length(mover->spin);
    if (job->stepped) {
        const float moved = vec_length(motion->shift) + motion->swung;
        mover->leeway -= moved;
        time_rest(mover, speed + spin * mover->reach, moved, job->dt);
    }
    motion->travel = vec_scale(mover->velocity, job->dt);
    motion->turn = spin * job->dt;
    motion->swing = min_f(motion->turn, 2) * mover->core_reach;
    // Travel leaves acceleration out, which the margin covers only for plain gravity.
    if (!vec_is_zero(mover->force) || fabsf(mover->gravity_scale) > 1) {
        const Vec3 beyond =
            vec_scale(job->state->awake.settings.gravity, max_f(fabsf(mover->gravity_scale) - 1, 0));
        motion->swing +=
            (vec_length(mover->force) * mover->inverse_mass + vec_length(beyond)) * job->dt * job->dt / 2;
    }
    motion->swing = min_f(motion->swing, GREATEST_SWING);
    if (mover->leeway > speed * job->dt + motion->swing) return;
    mover->leeway = FLT_MAX;
    FOR_COLLIDERS(collider, job->state, mover->body) {
        mover->leeway = clamp_f(fit_box(job, collider, mover, motion), 0, mover->leeway);
    }
}

static void move_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job *job = context;
    Awake *awake = &job->state->awake;
    for (uint32_t i = begin; i < end; i++) {
        Mover *mover = &awake->movers.items[i];
        prefetch_past(&mover->velocity, MOVERS_AHEAD * sizeof *mover);
        prefetch_past(&mover->torque, MOVERS_AHEAD * sizeof *mover);
        if (job->stepped || mover->leeway < 0) move_mover(job, mover, &awake->motions.items[i]);
    }
}

static void move_all(State *state, Tasks *tasks, bool stepped) {
    Awake *awake = &state->awake;
    Job job = {state, stepped, (float)awake->settings.step_length, least_margin(&awake->settings)};
    cn_parallel_for(tasks, awake->movers.count, MOVERS_A_CHUNK, move_chunk, &job);
    refit_awake_tree(awake, tasks);
    awake->has_stale_bounds = false;
}

void cn_refresh_bounds(State *state, Tasks *tasks) {
    if (state->awake.has_stale_bounds) move_all(state, tasks, false);
}

void cn_move_bounds(State *state, Tasks *tasks) { move_all(state, tasks, true); }
