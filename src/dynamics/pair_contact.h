// One pair of the contacts stage: how it is collided, its manifolds, and how long they will stand.
#ifndef CAIRN_DYNAMICS_PAIR_CONTACT_H
#define CAIRN_DYNAMICS_PAIR_CONTACT_H

#include "dynamics/contact_edit.h"
#include "dynamics/events.h"
#include "dynamics/graph.h"
#include "dynamics/manifold.h"
#include "dynamics/tolerances.h"
#include "dynamics/turning.h"

// A manifold stands until its bodies have moved this many slops relative to each other. Meanwhile the solver
// keeps its gaps right to first order.
#define STANDING_SLOPS 0.5f

// rad in a step. Past this, the inertia that a body began the step with would give it energy.
#define VIOLENT_TURN 0.5f

static inline const Motion *motion_of(const State *state, uint32_t body) {
    static const Motion still;
    const Place place = state->sleeping.places.items[body];
    return is_awake(place) ? &state->awake.motions.items[place & PLACE_INDEX] : &still;
}

// The shapes of a pair as they stand, with no travel.
FORCE_INLINE CollisionPair shapes_of(const State *state, const Pair *pair, float least_margin) {
    const Collider *a = &state->catalog.colliders.items[pair->colliders[0]],
                   *b = &state->catalog.colliders.items[pair->colliders[1]];
    const float slop = min_f(a->shape->slop, b->shape->slop);
    return (CollisionPair){a->shape,
                           b->shape,
                           collider_pose(a, pose_of(state, a->body)),
                           collider_pose(b, pose_of(state, b->body)),
                           .margin = margin_for(slop, least_margin),
                           .slop = slop};
}

// A static body has no centre, and takes the other's.
static inline void find_centres(const State *state, const Pair *pair, Point centres[2]) {
    const Mover *a = mover_of(state, pair->bodies[0]);
    centres[1] = centre_of(mover_of(state, pair->bodies[1]));
    centres[0] = a ? centre_of(a) : centres[1];
}

// What lies on a belt must not sleep, however slowly that runs. So the pair is looked at in every step.
static inline void convey(const State *state, const Pair *pair, const Manifold *manifold,
                          PairChange *change) {
    change->slack = -1;
    for (int side = 0; side < 2 && is_touch(manifold->clearance, manifold->slop, true); side++)
        if (is_awake_dynamic(place_of(state, pair->bodies[side])))
            shared_set(&mover_of(state, pair->bodies[side])->conveyed, true);
}

// Returns how many the contact callback has left.
static inline uint32_t make_manifolds(const State *state, const Rules *rules, const Pair *pair,
                                      const CollisionPair *shapes, const Point centres[2],
                                      const Motion *motion, Collision *found, PairChange *change,
                                      Manifold *manifolds) {
    // A glancing hit turns this much travel into a violent spin.
    const float blow = VIOLENT_TURN * shape_reach(shapes->shape_b);
    const ManifoldFrame frame = {
        vec_between(centres[1], shapes->pose_b.position), vec_between(centres[0], centres[1]), shapes->slop,
        motion->turn > VIOLENT_TURN || vec_length_squared(motion->travel) > blow * blow,
        pair->flags & CAIRN_REPORT_IMPACTS};
    const Collider *colliders = state->catalog.colliders.items;
    uint32_t count = 0;
    for (Patch *patch = found->patches; patch < found->patches + found->count; patch++) {
        if (!patch->materials[0]) patch->materials[0] = &colliders[pair->colliders[0]].material;
        if (!patch->materials[1]) patch->materials[1] = &colliders[pair->colliders[1]].material;
        cairn_contact_material material = blend_materials(patch->materials[0], patch->materials[1], shapes);
        const uint32_t ids[2] = {patch->materials[0]->user_id, patch->materials[1]->user_id};
        if (pair->flags & CAIRN_EDIT_CONTACTS &&
            !cn_edit_contact(state, rules, pair, shapes->pose_b.position, patch, &material, change))
            continue;
        Manifold *manifold = &manifolds[count++];
        fill_manifold(manifold, &frame, patch, &material);
        manifold->arms[1].material_id = ids[0], manifold->arms[2].material_id = ids[1];
        if (is_belt(manifold)) convey(state, pair, manifold, change);
    }
    FOR_MANIFOLDS(index, &state->awake, pair) {
        const Manifold *old = &state->awake.manifolds.items[index];
        Manifold *heir = NULL;
        float best = INHERITING_COSINE;
        for (uint32_t i = 0; i < count; i++) {
            const float cosine = vec_dot(manifolds[i].normal, old->normal);
            if (cosine > best) best = cosine, heir = &manifolds[i];
        }
        if (heir) inherit_forces(heir, old);
    }
    return count;
}

// Has the sweep stage look at the pair's bodies.
static inline void watch(const State *state, const Pair *pair) {
    for (int side = 0; side < 2; side++)
        if (is_awake_dynamic(place_of(state, pair->bodies[side])))
            shared_set(&mover_of(state, pair->bodies[side])->watched, true);
}

static inline bool must_follow_turning(const State *state, const Pair *pair, const CollisionPair *shapes,
                                       const Motion *motion) {
    const float allowed = CURVING_SHARE * min_f(shapes->shape_a->inner_radius, shapes->shape_b->inner_radius);
    if (motion->turn * (motion->swing + vec_length(motion->travel)) <= allowed ||
        curving(motion_of(state, pair->bodies[0]), motion_of(state, pair->bodies[1]), motion->travel) <=
            allowed)
        return false;
    return !is_dynamic(place_of(state, pair->bodies[0])) || mover_of(state, pair->bodies[0])->fast ||
           mover_of(state, pair->bodies[1])->fast;
}

static inline void find_manifolds(const State *state, const Rules *rules, const Pair *pair,
                                  CollisionPair *shapes, const Motion *motion, PairChange *change,
                                  Manifold *manifolds) {
    const float margin = shapes->margin;
    const bool turning = must_follow_turning(state, pair, shapes, motion);
    const Collider *colliders = state->catalog.colliders.items;
    const bool rocking = motion->turn > 0 && (can_rock(&colliders[pair->colliders[0]]) ||
                                              can_rock(&colliders[pair->colliders[1]]));
    Collision found;
    Point centres[2];
    if (turning || rocking) find_centres(state, pair, centres);
    shapes->travel = motion->travel;
    if (!turning) shapes->margin += motion->swing;
    if (turning)
        cn_collide_turning(state, pair, shapes, centres, &change->cache, &found, &change->calls);
    else if (rocking)
        cn_collide_rocking(state, pair, shapes, centres, &change->cache, &found, &change->calls);
    else
        cn_collide(shapes, &change->cache, &found, &change->calls);
    change->slack = turning       ? -1
                    : found.count ? STANDING_SLOPS * shapes->slop
                                  : found.clearance - margin - (rocking ? motion->swing : 0);
    if (found.count == 0) return;
    if (!turning && !rocking) find_centres(state, pair, centres);
    if (rocking && found.patches[0].count < 3)
        change->slack = min_f(change->slack, 0); // its point moves with any turn
    change->count = make_manifolds(state, rules, pair, shapes, centres, motion, &found, change, manifolds);
    // A surface has no inside to push from, so a body that is deep in one may be crushed through it.
    if (turning || (!is_convex(shapes->shape_a) &&
                    collision_gap(&found) < -CROSSING_SHARE * shapes->shape_b->inner_radius))
        watch(state, pair);
}

#endif
