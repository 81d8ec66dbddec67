#include "dynamics/sweep.h"

#include "collision/query/impact.h"
#include "collision/query/search.h"
#include "dynamics/pairs.h"
#include "dynamics/tolerances.h"

// A centre is stopped this share of its shape's inner radius short of the surface.
#define STANDOFF_SHARE 0.25f

// Each hit turns the rest of the step into a slide. Three planes make a corner.
enum { MOVERS_A_CHUNK = 128, MAX_HITS = 3 };

static bool is_obstacle(const State *state, uint32_t index, uint32_t collider) {
    return !state->catalog.colliders.items[index].sensor && cn_may_collide(state, index, collider);
}

// Between two dynamic bodies, it is the lighter that is put back.
static bool gives_way(const Mover *mover, const Mover *other) {
    return (mover->fast || other->fast) && mover->inverse_mass >= other->inverse_mass;
}

// ---- Shapes

typedef struct {
    const State *state;
    const Mover *mover;
    bool meets_dynamic;
    bool sliding; // obstacles then stand where they ended
    Path path;    // of the body
    uint32_t collider;
    bool leaves_are_proxies;
    Impact impact;
    uint32_t obstacle;
} Sweep;

// What the body did in this step, if it went straight.
static Path actual_path(const State *state, uint32_t body) {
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

static Path obstacle_path(const Sweep *sweep, uint32_t body) {
    return sweep->sliding ? straight_path(*pose_of(sweep->state, body), vec_zero())
                          : actual_path(sweep->state, body);
}

static bool meet_shape(void *context, uint32_t leaf) {
    Sweep *sweep = context;
    const State *state = sweep->state;
    const uint32_t index = sweep->leaves_are_proxies ? state->awake.proxy_colliders.items[leaf] : leaf;
    const Collider *obstacle = &state->catalog.colliders.items[index],
                   *own = &state->catalog.colliders.items[sweep->collider];
    const Place place = place_of(state, obstacle->body);
    if (is_dynamic(place) && !(sweep->meets_dynamic && gives_way(sweep->mover, mover_at(state, place))))
        return true;
    if (!is_obstacle(state, index, sweep->collider)) return true;
    Flight flight = {obstacle->shape,
                     own->shape,
                     obstacle_path(sweep, obstacle->body),
                     sweep->path,
                     min_f(obstacle->shape->slop, own->shape->slop),
                     CROSSING_SHARE * own->shape->inner_radius};
    flight.path_a.start = collider_pose(obstacle, &flight.path_a.start);
    flight.path_b.start = collider_pose(own, &flight.path_b.start);
    const Impact impact = cn_first_impact(&flight);
    if (impact.found &&
        (impact.time < sweep->impact.time || (impact.time == sweep->impact.time && index < sweep->obstacle)))
        sweep->impact = impact, sweep->obstacle = index;
    return true;
}

static Bounds path_bounds(const Mover *mover, const Path *path) {
    return bounds_at(path->pivot,
                     bounds_swept(bounds_around(vec_zero(), vec_splat(mover->reach)), path->shift));
}

static bool find_impact(Sweep *sweep) {
    const State *state = sweep->state;
    const Bounds bounds = path_bounds(sweep->mover, &sweep->path);
    const Tree *trees[] = {&state->catalog.tree, &state->sleeping.tree, &state->awake.tree};
    sweep->impact = (Impact){.time = 1}, sweep->obstacle = NONE;
    FOR_COLLIDERS(collider, state, sweep->mover->body) {
        sweep->collider = collider;
        for (int i = 0; i < 3 && !state->catalog.colliders.items[collider].sensor; i++) {
            sweep->leaves_are_proxies = trees[i] == &state->awake.tree;
            cn_tree_query(trees[i], bounds, meet_shape, sweep);
        }
    }
    return sweep->impact.found;
}

// The body stays on the obstacle as that finishes its step, and what is left of its path runs along the
// surface.
static void slide_from_impact(Sweep *sweep) {
    const Path obstacle = obstacle_path(sweep, sweep->state->catalog.colliders.items[sweep->obstacle].body);
    const Pose then = cn_path_pose(&obstacle, (double)sweep->impact.time), now = cn_path_pose(&obstacle, 1);
    const Pose hit = cn_path_pose(&sweep->path, (double)sweep->impact.time);
    const Quat carried = quat_mul(now.rotation, quat_conjugate(then.rotation));
    const Pose start = {
        precise_add(now.position, precise_rotate(carried, precise_sub(hit.position, then.position))),
        quat_unit(quat_mul(carried, hit.rotation))};
    const Point centre = pose_apply(&start, sweep->mover->centre);
    const Vec3 normal = quat_rotate(carried, sweep->impact.normal);
    const Vec3 left = vec_between(centre, point_add(sweep->path.pivot, sweep->path.shift));
    const Vec3 slide = vec_madd(left, normal, max_f(-vec_dot(left, normal), 0));
    sweep->path = (Path){start, centre, .shift = vec_mul(slide, free_axes(sweep->mover->locks))};
    sweep->sliding = true;
}

// Holding a body back must not give it energy: not that of the fall that it did not make, nor of a spin about
// another of its axes.
static void put_back(const State *state, Mover *mover, Motion *motion, Pose pose) {
    if (mover->locks & CAIRN_LOCK_ROTATION) pose.rotation = mover->pose.rotation;
    const Vec3 moved =
        vec_mul(vec_between(centre_of(mover), pose_apply(&pose, mover->centre)), free_axes(mover->locks));
    const float gained = -2 * mover->gravity_scale * vec_dot(state->awake.settings.gravity, moved);
    const float square = vec_length_squared(mover->velocity);
    if (gained > 0)
        mover->velocity = vec_scale(mover->velocity, square > gained ? sqrtf(1 - gained / square) : 0);
    const Point centre = point_add(centre_of(mover), moved);
    if (!(mover->locks & CAIRN_LOCK_ROTATION))
        mover->spin = quat_rotate(pose.rotation, quat_unrotate(mover->pose.rotation, mover->spin));
    mover->pose =
        (Pose){point_add(centre, vec_negate(quat_rotate(pose.rotation, mover->centre))), pose.rotation};
    mover->orientation = quat_mul(pose.rotation, mover->principal);
    // Its pairs, whose gaps the solver has advanced, are then collided afresh.
    motion->swung += mover->reach + vec_length(moved);
}

// Returns whether it was put back.
static bool sweep_shapes(const State *state, Mover *mover, Motion *motion, bool meets_dynamic) {
    Sweep sweep = {state, mover, meets_dynamic, .path = actual_path(state, mover->body)};
    int hits = 0;
    for (; hits < MAX_HITS && find_impact(&sweep); hits++) slide_from_impact(&sweep);
    if (hits) put_back(state, mover, motion, cn_path_pose(&sweep.path, hits < MAX_HITS));
    return hits;
}

// ---- Centres

typedef struct {
    const State *state;
    uint32_t collider;
    Point from;
    Vec3 reach;
    uint32_t obstacle; // the nearest so far
    float fraction;
    Vec3 normal;
} Track;

static bool meet_centre(void *context, uint32_t index) {
    Track *track = context;
    const State *state = track->state;
    const Collider *obstacle = &state->catalog.colliders.items[index];
    const Pose pose = collider_pose(obstacle, pose_of(state, obstacle->body));
    const cairn_hit hit = cn_cast_ray(obstacle->shape, &pose, track->from, track->reach, track->fraction);
    if (hit.found && (hit.fraction < track->fraction || index < track->obstacle) &&
        is_obstacle(state, index, track->collider))
        track->obstacle = index, track->fraction = hit.fraction, track->normal = vec_import(hit.normal);
    return true;
}

// The share of the step that a body can take, and what stops it there.
typedef struct {
    float share;
    Vec3 normal;
    Vec3 centre; // the one that is stopped, in the body's frame
    Point at;
} Stop;

// `within` is the centre's place in the collider.
static void follow_centre(const State *state, const Mover *mover, uint32_t index, const cairn_shape *shape,
                          Vec3 within, Stop *stop) {
    if (!is_convex(shape)) return; // a mesh's centre may be in the air
    const Collider *collider = &state->catalog.colliders.items[index];
    const Vec3 centre = collider->at_origin ? within : transform_apply(collider->transform, within);
    const bool centred = vec_is_zero(centre);
    Track track = {state, index, centred ? mover->previous.position : pose_apply(&mover->previous, centre),
                   .obstacle = NONE, .fraction = 1};
    track.reach = vec_between(track.from, centred ? mover->pose.position : pose_apply(&mover->pose, centre));
    const float length = vec_length(track.reach), standoff = STANDOFF_SHARE * shape->inner_radius;
    if (length < 1e-12f) return;
    // The track runs on a little, so that a centre never comes to lie in the surface itself.
    const float extension = 1 + standoff / length;
    track.reach = vec_scale(track.reach, extension);
    cn_tree_query(&state->catalog.tree, bounds_at(track.from, bounds_swept((Bounds){0}, track.reach)),
                  meet_centre, &track);
    if (track.obstacle == NONE) return;
    const float share = clamp_f(track.fraction * extension - standoff / length, 0, 1);
    if (share < stop->share)
        *stop = (Stop){share, track.normal, centre,
                       point_add(track.from, vec_scale(track.reach, share / extension))};
}

static void sweep_centres(const State *state, Mover *mover, Motion *motion) {
    Stop stop = {.share = 1};
    FOR_COLLIDERS(index, state, mover->body) {
        const Collider *collider = &state->catalog.colliders.items[index];
        const cairn_shape *shape = collider->shape;
        if (collider->sensor) continue;
        follow_centre(state, mover, index, shape, shape->centre, &stop);
        for (uint32_t i = 0; shape->kind == CAIRN_SHAPE_COMPOUND && i < shape->compound.part_count; i++) {
            const Part *part = &shape->compound.parts[i];
            follow_centre(state, mover, index, part->shape,
                          transform_apply(part->transform, part->shape->centre), &stop);
        }
    }
    if (stop.share == 1) return;
    const Quat rotation = pose_between(&mover->previous, &mover->pose, stop.share).rotation;
    put_back(state, mover, motion,
             (Pose){point_add(stop.at, vec_negate(quat_rotate(rotation, stop.centre))), rotation});
    mover->velocity =
        vec_madd(mover->velocity, stop.normal, max_f(-vec_dot(mover->velocity, stop.normal), 0));
    mover->velocity = vec_mul(mover->velocity, free_axes(mover->locks));
}

// ---- Bodies

// Its shapes need sweeping only if it has gone where its contacts were not made for. It then stays watched if
// there may be dynamic bodies to sweep it against.
static inline void sweep_body(const State *state, Mover *mover, Motion *motion) {
    const float crossing = CROSSING_SHARE * mover->inner_radius,
                spare = crossing - motion->swung - motion->turn * mover->core_reach;
    // Most bodies are too slow to need the square roots: (|a| + |b|)^2 is at most 2 (a^2 + b^2).
    const float squares = 2 * (vec_length_squared(motion->shift) + vec_length_squared(motion->travel));
    if (spare > 0 && squares < spare * spare && !shared_get(&mover->watched)) return;
    const float off_course = vec_length(vec_sub(motion->shift, motion->travel)) +
                             fabsf(motion->swung - motion->turn * mover->core_reach);
    const bool strayed = off_course > crossing || shared_get(&mover->watched);
    if (mover->inverse_mass == 0 || (!strayed && vec_length(motion->shift) + motion->swung <= crossing))
        return;
    shared_set(&mover->watched, strayed && state->catalog.has_fast);
    if (strayed) sweep_shapes(state, mover, motion, false);
    sweep_centres(state, mover, motion);
}

static void sweep_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const State *state = context;
    for (uint32_t i = begin; i < end; i++)
        sweep_body(state, &state->awake.movers.items[i], &state->awake.motions.items[i]);
}

// ---- Dynamic bodies against each other. One sweep moves what another reads, so these go one by one.

enum { IN_THE_WAY = 2 }; // in place of `watched`, for a body that has not strayed itself

typedef struct {
    const State *state;
    const Mover *mover;
} Stray;

static bool watch_if_in_the_way(void *context, uint32_t proxy) {
    const Stray *stray = context;
    const State *state = stray->state;
    Mover *other =
        mover_of(state, state->catalog.colliders.items[state->awake.proxy_colliders.items[proxy]].body);
    if (gives_way(other, stray->mover) && !shared_get(&other->watched))
        shared_set(&other->watched, IN_THE_WAY);
    return true;
}

// Lets other sweeps find a body all along its path, and has those in its way swept.
static void announce_path(State *state, Mover *mover) {
    Awake *awake = &state->awake;
    const Path path = actual_path(state, mover->body);
    const Bounds bounds = path_bounds(mover, &path);
    cn_tree_query(&awake->tree, bounds, watch_if_in_the_way, &(Stray){state, mover});
    FOR_COLLIDERS(collider, state, mover->body) {
        const uint32_t proxy = state->sleeping.proxies.items[collider];
        if (bounds_contain(&awake->boxes.items[proxy], &bounds)) continue;
        awake->boxes.items[proxy] = bounds_union(awake->boxes.items[proxy], bounds);
        awake->moved.items[proxy] = true;
        mover->leeway = -1;
    }
}

static void sweep_among_dynamic(State *state) {
    Awake *awake = &state->awake;
    for (uint32_t i = 0; i < awake->movers.count; i++)
        if (shared_get(&awake->movers.items[i].watched) == true)
            announce_path(state, &awake->movers.items[i]);
    cn_tree_refit(&awake->tree, &(BoxSet){awake->boxes.items, awake->moved.items, awake->boxes.count});
    for (uint32_t i = 0; i < awake->movers.count; i++) {
        Mover *mover = &awake->movers.items[i];
        if (!shared_get(&mover->watched)) continue;
        shared_set(&mover->watched, false);
        if (sweep_shapes(state, mover, &awake->motions.items[i], true))
            sweep_centres(state, mover, &awake->motions.items[i]);
    }
}

void cn_sweep_bodies(State *state, Tasks *tasks) {
    cn_parallel_for(tasks, state->awake.movers.count, MOVERS_A_CHUNK, sweep_chunk, state);
    if (state->catalog.has_fast) sweep_among_dynamic(state);
}
