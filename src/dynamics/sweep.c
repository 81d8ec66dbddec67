#include "dynamics/sweep.h"

#include "collision/query/impact.h"
#include "collision/query/search.h"
#include "dynamics/course.h"
#include "dynamics/filter.h"
#include "dynamics/graph.h"
#include "dynamics/tolerances.h"

#include <string.h>

// A centre is stopped this share of its shape's inner radius short of the surface.
#define STANDOFF_SHARE 0.25f

// Each hit turns the rest of the step into a slide. Three planes make a corner.
enum { MOVERS_A_CHUNK = 128, MAX_HITS = 3 };

// What every sweep reads.
typedef struct {
    State *state;
    const Rules *rules;
    const KeySet *waived;
} Scene;

static bool is_obstacle(const Scene *scene, uint32_t index, uint32_t collider) {
    return !is_sensor(&scene->state->catalog.colliders.items[index]) &&
           !key_set_has(scene->waived, pair_key(index, collider)) &&
           cn_may_collide(scene->state, scene->rules, index, collider);
}

// Between two dynamic bodies, it is the lighter that is put back.
static bool gives_way(const Mover *mover, const Mover *other) {
    return (mover->fast || other->fast) && mover->inverse_mass >= other->inverse_mass;
}

// ---- Shapes

typedef struct {
    const Scene *scene;
    const Mover *mover;
    bool meets_dynamic;
    bool sliding; // obstacles then stand where they ended
    Path path;    // of the body
    uint32_t collider;
    Impact impact;
    uint32_t obstacle;
} Sweep;

static Path obstacle_path(const Sweep *sweep, uint32_t body) {
    return sweep->sliding ? straight_path(*pose_of(sweep->scene->state, body), vec_zero())
                          : actual_path(sweep->scene->state, body);
}

static bool meet_shape(void *context, uint32_t index) {
    Sweep *sweep = context;
    const State *state = sweep->scene->state;
    const Collider *obstacle = &state->catalog.colliders.items[index],
                   *own = &state->catalog.colliders.items[sweep->collider];
    const Place place = place_of(state, obstacle->body);
    if (is_dynamic(place) && !(sweep->meets_dynamic && gives_way(sweep->mover, mover_at(state, place))))
        return true;
    if (!is_obstacle(sweep->scene, index, sweep->collider)) return true;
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

static bool find_impact(Sweep *sweep) {
    const State *state = sweep->scene->state;
    const Bounds bounds = path_bounds(sweep->mover, &sweep->path);
    sweep->impact = (Impact){.time = 1}, sweep->obstacle = NONE;
    FOR_COLLIDERS(collider, state, sweep->mover->body) {
        sweep->collider = collider;
        if (!is_sensor(&state->catalog.colliders.items[collider]))
            cn_visit_colliders(state, bounds, meet_shape, sweep);
    }
    return sweep->impact.found;
}

// The body stays on the obstacle as that finishes its step, and what is left of its path runs along the
// surface.
static void slide_from_impact(Sweep *sweep) {
    const Path obstacle =
        obstacle_path(sweep, sweep->scene->state->catalog.colliders.items[sweep->obstacle].body);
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

static void change_velocity(const State *state, Mover *mover, Vec3 velocity) {
    mover->acceleration = vec_madd(mover->acceleration, vec_sub(velocity, mover->velocity),
                                   (float)(1 / state->awake.settings.step_length));
    mover->velocity = velocity;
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
        change_velocity(state, mover,
                        vec_scale(mover->velocity, square > gained ? sqrtf(1 - gained / square) : 0));
    const Point centre = point_add(centre_of(mover), moved);
    if (!(mover->locks & CAIRN_LOCK_ROTATION))
        mover->spin = quat_rotate(pose.rotation, quat_unrotate(mover->pose.rotation, mover->spin));
    mover->pose =
        (Pose){point_add(centre, vec_negate(quat_rotate(pose.rotation, mover->centre))), pose.rotation};
    mover->orientation = quat_mul(pose.rotation, mover->principal);
    mover->bend = vec_zero();
    // Its pairs, whose gaps the solver has advanced, are then collided afresh.
    motion->swung += mover->reach + vec_length(moved);
}

// Returns whether it was put back.
static bool sweep_shapes(const Scene *scene, Mover *mover, Motion *motion, bool meets_dynamic) {
    const State *state = scene->state;
    Sweep sweep = {scene, mover, meets_dynamic, .path = actual_path(state, mover->body)};
    int hits = 0;
    for (; hits < MAX_HITS && find_impact(&sweep); hits++) slide_from_impact(&sweep);
    if (hits) put_back(state, mover, motion, cn_path_pose(&sweep.path, hits < MAX_HITS));
    return hits;
}

// ---- Centres

typedef struct {
    const Scene *scene;
    uint32_t collider;
    Point from;
    Vec3 reach;
    uint32_t obstacle; // the nearest so far
    float fraction;
    Vec3 normal;
} Track;

static bool meet_centre(void *context, uint32_t index) {
    Track *track = context;
    const State *state = track->scene->state;
    const Collider *obstacle = &state->catalog.colliders.items[index];
    const Pose pose = collider_pose(obstacle, pose_of(state, obstacle->body));
    const cairn_hit hit = cn_cast_ray(obstacle->shape, &pose, track->from, track->reach, track->fraction);
    if (hit.found && (hit.fraction < track->fraction || index < track->obstacle) &&
        is_obstacle(track->scene, index, track->collider))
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
static void follow_centre(const Scene *scene, const Mover *mover, uint32_t index, const cairn_shape *shape,
                          Vec3 within, Stop *stop) {
    if (!is_convex(shape)) return; // a mesh's centre may be in the air
    const State *state = scene->state;
    const Collider *collider = &state->catalog.colliders.items[index];
    const Vec3 centre = collider->at_origin ? within : transform_apply(collider->transform, within);
    const bool centred = vec_is_zero(centre);
    Track track = {scene, index, centred ? mover->previous.position : pose_apply(&mover->previous, centre),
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

static void sweep_centres(const Scene *scene, Mover *mover, Motion *motion) {
    const State *state = scene->state;
    Stop stop = {.share = 1};
    FOR_COLLIDERS(index, state, mover->body) {
        const Collider *collider = &state->catalog.colliders.items[index];
        const cairn_shape *shape = collider->shape;
        if (is_sensor(collider)) continue;
        follow_centre(scene, mover, index, shape, shape->centre, &stop);
        for (uint32_t i = 0; shape->kind == CAIRN_SHAPE_COMPOUND && i < shape->compound.part_count; i++) {
            const Part *part = &shape->compound.parts[i];
            follow_centre(scene, mover, index, part->shape,
                          transform_apply(part->transform, part->shape->centre), &stop);
        }
    }
    if (stop.share == 1) return;
    const Quat rotation = pose_between(&mover->previous, &mover->pose, stop.share).rotation;
    put_back(state, mover, motion,
             (Pose){point_add(stop.at, vec_negate(quat_rotate(rotation, stop.centre))), rotation});
    const Vec3 along =
        vec_madd(mover->velocity, stop.normal, max_f(-vec_dot(mover->velocity, stop.normal), 0));
    change_velocity(state, mover, vec_mul(along, free_axes(mover->locks)));
}

// ---- Bodies

// Its shapes need sweeping only if it has gone where its contacts were not made for. It then stays watched if
// there may be dynamic bodies to sweep it against.
static inline void sweep_body(const Scene *scene, Mover *mover, Motion *motion) {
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
    State *state = scene->state;
    shared_set(&mover->watched, strayed && state->catalog.has_fast);
    if (strayed && state->catalog.flags_seen & CAIRN_SENSOR) {
        shared_set(&state->awake.strays, mover->strayed = true);
        find_bend(mover, motion, (float)state->awake.settings.step_length, crossing);
    }
    if (strayed) sweep_shapes(scene, mover, motion, false);
    sweep_centres(scene, mover, motion);
}

static void sweep_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Scene *scene = context;
    const State *state = scene->state;
    for (uint32_t i = begin; i < end; i++) {
        Mover *mover = &state->awake.movers.items[i];
        prefetch_past(&mover->core_reach, MOVERS_AHEAD * sizeof *mover);
        prefetch_past(&mover->watched, MOVERS_AHEAD * sizeof *mover);
        sweep_body(scene, mover, &state->awake.motions.items[i]);
    }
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

static void sweep_among_dynamic(const Scene *scene) {
    State *state = scene->state;
    Awake *awake = &state->awake;
    for (uint32_t i = 0; i < awake->movers.count; i++)
        if (shared_get(&awake->movers.items[i].watched) == true)
            announce_path(state, &awake->movers.items[i]);
    refit_awake_tree(awake, NULL);
    for (uint32_t i = 0; i < awake->movers.count; i++) {
        Mover *mover = &awake->movers.items[i];
        if (!shared_get(&mover->watched)) continue;
        shared_set(&mover->watched, false);
        if (sweep_shapes(scene, mover, &awake->motions.items[i], true))
            sweep_centres(scene, mover, &awake->motions.items[i]);
    }
}

bool cn_list_waived_pairs(const Awake *awake, KeySet *waived, Memory *memory) {
    if (waived->count) memset(waived->cells.items, 0, waived->cells.count * sizeof *waived->cells.items);
    waived->count = 0;
    FOR_WATCHED_PAIRS(pair, awake) {
        if (!pair->waived) continue;
        if (!cn_key_set_reserve(memory, waived, 1)) return false;
        key_set_add(waived, pair_key(pair->colliders[0], pair->colliders[1]));
    }
    return true;
}

// A filter callback may read any body, so then only one is moved at a time.
void cn_sweep_bodies(State *state, const KeySet *waived, Tools tools) {
    Scene scene = {state, tools.rules, waived};
    cn_parallel_for(tools.rules->callbacks.filter ? NULL : tools.tasks, state->awake.movers.count,
                    MOVERS_A_CHUNK, sweep_chunk, &scene);
    if (state->catalog.has_fast) sweep_among_dynamic(&scene);
}
