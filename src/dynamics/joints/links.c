#include "dynamics/joints/links.h"

#include "dynamics/graph.h"
#include "dynamics/handles.h"
#include "dynamics/joints/forms.h"
#include "dynamics/sleep.h"

#include <string.h>

bool cn_reserve_joints(Memory *memory, State *state, uint32_t extra) {
    Catalog *catalog = &state->catalog;
    return slots_reserve(memory, &catalog->joints, &catalog->free_joints, extra) &&
           array_reserve(memory, &catalog->joint_details, catalog->joints.capacity) &&
           array_reserve(memory, &state->sleeping.joint_places, catalog->joints.capacity);
}

// ---- The bodies' lists

static void link_joint(State *state, uint32_t index) {
    Joint *joint = &state->catalog.joints.items[index];
    mark_joint(state, index);
    for (int side = 0; side < JOINT_SIDES; side++) {
        cn_disturb_body(state, joint->bodies[side]);
        if (joint->bodies[side] == NONE) continue;
        Body *body = &state->catalog.bodies.items[joint->bodies[side]];
        joint->next[side] = body->first_joint;
        body->first_joint = index;
    }
}

static void unlink_joint(State *state, uint32_t index) {
    mark_joint(state, index);
    cn_deactivate_joint(state, index);
    cn_review_joined_pairs(state, index);
    for (int side = 0; side < JOINT_SIDES; side++) {
        const uint32_t body = state->catalog.joints.items[index].bodies[side];
        if (body == NONE) continue;
        uint32_t *link = &state->catalog.bodies.items[body].first_joint;
        while (*link != index) {
            Joint *newer = &state->catalog.joints.items[*link];
            if (newer->next[side_in_joint(newer, body)] == index) mark_joint(state, *link);
            link = &newer->next[side_in_joint(newer, body)];
        }
        *link = next_joint(state, index, body);
    }
}

void cn_review_joined_pairs(State *state, uint32_t index) {
    for (int side = 0; side < JOINT_SIDES; side++)
        cn_review_pairs_of(state, state->catalog.joints.items[index].bodies[side]);
}

void cn_move_joint(State *state, uint32_t index, const uint32_t bodies[JOINT_SIDES]) {
    Joint *joint = &state->catalog.joints.items[index];
    if (memcmp(joint->bodies, bodies, sizeof joint->bodies) == 0) return;
    unlink_joint(state, index);
    memcpy(joint->bodies, bodies, sizeof joint->bodies);
    link_joint(state, index);
}

// ---- Changes

void cn_review_row(State *state, uint32_t index) {
    Joint *joint = &state->catalog.joints.items[index];
    const JointDetail *detail = &state->catalog.joint_details.items[index];
    const uint32_t active = state->sleeping.joint_places.items[index].active;
    const JointTraits old = joint->traits;
    joint->traits = cn_joint_traits(joint, detail);
    state->catalog.has_watched_joints |= joint->traits.motorised || joint->traits.breakable;
    mark_joint(state, index);
    for (int side = 0; side < JOINT_SIDES; side++)
        if (is_dynamic(place_of(state, joint->bodies[side]))) (void)cn_edit_mover(state, joint->bodies[side]);
    if (active == NONE) return;
    ActiveJoint *record = &state->awake.joints.items[active];
    const uint32_t bound = bounding_joint(joint, detail);
    if (old.form != joint->traits.form || old.steered != joint->traits.steered || bound != record->bound)
        note_joints_changed(&state->awake);
    record->traits = joint->traits, record->bound = bound;
}

void cn_review_joint(State *state, uint32_t index) {
    JointDetail *details = state->catalog.joint_details.items;
    cn_review_row(state, index);
    FOR_ROWS(row, state, index) {
        details[row].strength = details[index].strength;
        cn_review_row(state, row);
    }
}

void cn_restart_joint(State *state, uint32_t index) {
    cn_deactivate_joint(state, index);
    cn_review_joined_pairs(state, index);
    mark_joint(state, index);
    unload(load_of(state, index));
}

static void enable_one(State *state, uint32_t index, bool enabled) {
    cn_restart_joint(state, index);
    state->catalog.joints.items[index].enabled = enabled;
}

void cn_enable_joint(State *state, uint32_t index, bool enabled) {
    enable_one(state, index, enabled);
    FOR_ROWS(row, state, index) { enable_one(state, row, enabled); }
}

// ---- Adding and removing

uint32_t cn_add_joint(State *state, const Joint *joint, const JointDetail *detail) {
    Catalog *catalog = &state->catalog;
    const uint32_t index = slot_take(&catalog->joints, &catalog->free_joints);
    const Slot slot = catalog->joints.items[index].slot;
    catalog->joint_details.count = state->sleeping.joint_places.count = catalog->joints.count;
    catalog->joints.items[index] = *joint;
    catalog->joints.items[index].slot = slot;
    catalog->joint_details.items[index] = *detail;
    catalog->joint_count += has_handle(joint);
    state->sleeping.joint_places.items[index] = (JointPlace){fresh_load(), NONE};
    cairn_path_retain(detail->path);
    link_joint(state, index);
    cn_review_row(state, index);
    return index;
}

static void drop_one(State *state, uint32_t index) {
    Joint *joint = &state->catalog.joints.items[index];
    JointDetail *detail = &state->catalog.joint_details.items[index];
    unlink_joint(state, index);
    cairn_path_release(detail->path);
    detail->path = NULL;
    state->catalog.joint_count -= has_handle(joint);
    joint->slot.generation++;
    recycle_slot(&state->catalog.free_joints, &joint->slot, index);
}

void cn_drop_rows(State *state, uint32_t after) {
    FOR_ROWS(row, state, after) { drop_one(state, row); }
    mark_joint(state, after);
    state->catalog.joint_details.items[after].next_row = NONE;
}

void cn_drop_joint(State *state, uint32_t index) {
    cn_drop_rows(state, index);
    drop_one(state, index);
}

void cn_drop_joints_of(State *state, uint32_t body) {
    for (uint32_t index; (index = state->catalog.bodies.items[body].first_joint) != NONE;) {
        if (has_handle(&state->catalog.joints.items[index])) {
            cn_drop_joint(state, index);
            continue;
        }
        cn_move_joint(state, index, (uint32_t[]){NONE, NONE, NONE});
        *load_of(state, index) = (JointLoad){0};
    }
}
