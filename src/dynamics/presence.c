#include "dynamics/presence.h"

#include "dynamics/bounds.h"
#include "dynamics/graph.h"
#include "dynamics/joints/links.h"
#include "dynamics/sleep.h"
#include "dynamics/targets.h"

// ---- Boxes

bool cn_reserve_boxes(Memory *memory, State *state, Place place, uint32_t extra) {
    return is_awake(place) ? cn_reserve_proxies(memory, &state->awake, extra)
                           : cn_tree_reserve(memory, resting_tree(state, place),
                                             state->catalog.colliders.count + extra, extra);
}

void cn_add_box(State *state, uint32_t collider) {
    const Collider *record = &state->catalog.colliders.items[collider];
    const Place place = place_of(state, record->body);
    if (place & PLACE_DISABLED) return;
    const Bounds box = cn_tight_bounds(record, pose_of(state, record->body));
    if (is_awake(place)) {
        cn_add_proxy(state, collider, box); // it finds its own neighbours
        return;
    }
    cn_tree_insert(resting_tree(state, place), collider, box);
    cn_disturb_collider(state, collider);
}

void cn_refit_box(State *state, uint32_t collider) {
    const Collider *record = &state->catalog.colliders.items[collider];
    const Place place = place_of(state, record->body);
    if (place & PLACE_DISABLED) return;
    const Bounds box = cn_tight_bounds(record, pose_of(state, record->body));
    if (!is_awake(place)) {
        cn_tree_move(resting_tree(state, place), collider, box);
        return;
    }
    const uint32_t proxy = state->sleeping.proxies.items[collider];
    cn_tree_move(&state->awake.tree, proxy, state->awake.boxes.items[proxy] = box);
    state->awake.moved.items[proxy] = true;
}

void cn_remove_box(State *state, uint32_t collider) {
    const Place place = place_of(state, state->catalog.colliders.items[collider].body);
    cn_disturb_collider(state, collider);
    if (place & PLACE_DISABLED) return;
    if (is_awake(place))
        cn_remove_proxy(state, collider);
    else
        cn_tree_remove(resting_tree(state, place), collider);
}

// ---- Bodies

void cn_withdraw_body(State *state, uint32_t body) {
    cn_disturb_body(state, body);
    cn_drop_target(state, body);
    FOR_JOINTS(joint, state, body) { cn_restart_joint(state, joint); }
    FOR_COLLIDERS(collider, state, body) { cn_remove_box(state, collider); }
    state->sleeping.places.items[body] |= PLACE_DISABLED | PLACE_REMADE;
    Mover *mover = mover_of(state, body);
    if (!mover) return;
    mover->colours[CONTACT_COLOURS] = 0; // its manifolds will go, when it may no longer be dynamic
    mover->acceleration = mover->spin_acceleration = vec_zero();
    mover->force = mover->torque = mover->lasting_force = mover->lasting_torque = vec_zero();
    mover->tension = 0;
}

static void free_sleeper(Sleeping *sleeping, uint32_t index) {
    list_push(&sleeping->free_sleepers, &edit_sleeper(sleeping, index)->slot, index);
}

void cn_admit_body(State *state, uint32_t body) {
    const Place place = state->sleeping.places.items[body] &= ~(Place)PLACE_DISABLED;
    if (is_parked(state, place)) {
        cn_add_mover(state, mover_at(state, place));
        free_sleeper(&state->sleeping, place & PLACE_INDEX);
    }
    cn_disturb_body(state, body);
    FOR_COLLIDERS(collider, state, body) { cn_add_box(state, collider); }
    FOR_JOINTS(joint, state, body) { cn_review_joined_pairs(state, joint); }
}

void cn_drop_mover(State *state, uint32_t body) {
    const Place place = place_of(state, body);
    cn_drop_target(state, body);
    if (is_awake(place))
        cn_remove_mover(state, place & PLACE_INDEX);
    else if (is_parked(state, place))
        free_sleeper(&state->sleeping, place & PLACE_INDEX);
    else if (place & PLACE_ASLEEP)
        mover_at(state, place)->body = NONE; // its island is waking
}

bool cn_park_disabled(State *state, Memory *memory) {
    for (uint32_t i = 0; i < state->awake.disturbed.count; i++) {
        const Place place = place_of(state, state->awake.disturbed.items[i]);
        if (!(place & PLACE_DISABLED) || !is_awake(place)) continue;
        if (!cn_reserve_sleepers(memory, &state->sleeping, 1)) return false;
        cn_bed_mover(state, place & PLACE_INDEX, NONE);
    }
    return true;
}
