// What a body is and where: its parts, what it ignores, its pose and its target.
#include "dynamics/api/calls.h"

#include "dynamics/filter.h"
#include "dynamics/presence.h"
#include "dynamics/targets.h"

// ---- What it is

bool cairn_body_exists(const cairn_world *world, cairn_body body) {
    return cn_look_up(world, BODY_HANDLE, body.id) != NONE;
}

cairn_body_kind cairn_body_kind_of(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    return kind_of_place(index == NONE ? 0 : place_of(&world->state, index));
}

// A body's lists are newest first, so these fill from the back.
uint32_t cairn_body_colliders(const cairn_world *world, cairn_body body, cairn_collider *colliders,
                              uint32_t capacity) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return 0;
    const uint32_t count = count_colliders(&world->state, index);
    uint32_t at = count;
    FOR_COLLIDERS(collider, &world->state, index) {
        if (--at < capacity && colliders) colliders[at] = collider_handle(&world->state, collider);
    }
    return count;
}

uint32_t cairn_body_joints(const cairn_world *world, cairn_body body, cairn_joint *joints,
                           uint32_t capacity) {
    const uint32_t index = find_body(world, body);
    uint32_t count = 0;
    if (index == NONE) return 0;
    FOR_JOINTS(joint, &world->state, index) {
        count += has_handle(&world->state.catalog.joints.items[joint]);
    }
    uint32_t at = count;
    FOR_JOINTS(joint, &world->state, index) {
        if (!has_handle(&world->state.catalog.joints.items[joint])) continue;
        if (--at < capacity && joints) joints[at] = joint_handle(&world->state, joint);
    }
    return count;
}

cairn_status cairn_body_set_user(cairn_world *world, cairn_body body, uint64_t user) {
    const uint32_t index = body_to_change(world, body);
    if (index == NONE) return refusal(world);
    world->state.catalog.bodies.items[index].user = user;
    mark_body(&world->state, index);
    return CAIRN_OK;
}

uint64_t cairn_body_user(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    return index == NONE ? 0 : world->state.catalog.bodies.items[index].user;
}

// ---- What it ignores

static uint32_t find_other(const cairn_world *world, cairn_body other) {
    return cn_find(world, BODY_HANDLE, other.id, "other");
}

cairn_status cairn_body_set_ignoring(cairn_world *world, cairn_body body, cairn_body other, bool ignoring) {
    const uint32_t a = body_to_change(world, body), b = a == NONE ? NONE : find_other(world, other);
    if (b == NONE ||
        (a == b && !cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "body and other are the same body")))
        return refusal(world);
    Catalog *catalog = &world->state.catalog;
    const uint32_t exemption = cn_find_exemption(catalog, a, b);
    if (ignoring == (exemption != NONE)) return CAIRN_OK;
    if (ignoring && !slots_reserve(&world->memory, &catalog->exemptions, &catalog->free_exemptions, 1)) {
        cn_fail_memory(&world->last_error, "ignoring a body");
        return refusal(world);
    }
    if (ignoring)
        cn_add_exemption(catalog, a, b);
    else
        cn_drop_exemption(catalog, exemption);
    cn_review_pairs_of(&world->state, a);
    cn_review_pairs_of(&world->state, b);
    return CAIRN_OK;
}

bool cairn_body_is_ignoring(const cairn_world *world, cairn_body body, cairn_body other) {
    const uint32_t a = find_body(world, body), b = a == NONE ? NONE : find_other(world, other);
    return b != NONE && cn_find_exemption(&world->state.catalog, a, b) != NONE;
}

uint32_t cairn_body_ignored(const cairn_world *world, cairn_body body, cairn_body *others,
                            uint32_t capacity) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return 0;
    const Catalog *catalog = &world->state.catalog;
    const uint32_t first = catalog->bodies.items[index].first_exemption;
    uint32_t count = 0;
    for (uint32_t i = first; i != NONE; i = next_exemption(catalog, i, index)) count++;
    for (uint32_t i = first, at = count; i != NONE; i = next_exemption(catalog, i, index)) {
        const Exemption *exemption = &catalog->exemptions.items[i];
        if (--at < capacity && others)
            others[at] = body_handle(&world->state, exemption->bodies[!side_in_exemption(exemption, index)]);
    }
    return count;
}

// ---- Where it is

cairn_pose cairn_body_pose(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    return index == NONE ? pose_identity() : *pose_of(&world->state, index);
}

cairn_point cairn_body_centre_of_mass(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return (Point){0, 0, 0};
    const FloatMode host = cn_float_mode_enter();
    const Mover *mover = mover_of(&world->state, index);
    const Point centre = mover ? centre_of(mover) : pose_of(&world->state, index)->position;
    cn_float_mode_leave(host);
    return centre;
}

static void teleport(State *state, uint32_t body, const Pose *pose) {
    cn_drop_target(state, body);
    Mover *mover = mover_of(state, body);
    if (mover) {
        mover->pose = mover->previous = *pose;
        mover->orientation = quat_mul(pose->rotation, mover->principal);
    } else {
        state->catalog.bodies.items[body].pose = *pose;
    }
    cn_disturb_body(state, body);
    cn_flag_joined_islands(state, body);
    FOR_COLLIDERS(collider, state, body) {
        cn_disturb_collider(state, collider);
        cn_refit_box(state, collider);
        cn_disturb_collider(state, collider);
    }
}

cairn_status cairn_body_set_pose(cairn_world *world, cairn_body body, cairn_pose pose) {
    const uint32_t index = body_to_change(world, body);
    if (index == NONE) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    const bool valid = cn_check_pose(&world->last_error, "pose", &pose);
    if (valid) teleport(&world->state, index, &pose);
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : refusal(world);
}

// ---- Where it is going

static bool aim(cairn_world *world, uint32_t body, Pose pose) {
    Awake *awake = &world->state.awake;
    const Mover *old = mover_of(&world->state, body);
    if (!cn_check_pose(&world->last_error, "target", &pose)) return false;
    const double distance = precise_length(precise_sub(pose.position, old->pose.position));
    if (distance > GREATEST_SPEED * awake->settings.step_length)
        return cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT,
                       "target is %g m away, which in one step would take a speed past %g", distance,
                       GREATEST_SPEED);
    // Telling a still body to stay where it is, as a game does to a door every frame, does not keep it awake.
    if (same_pose(&pose, &old->pose) && vec_is_zero(old->velocity) && vec_is_zero(old->spin)) {
        cn_drop_target(&world->state, body);
        return true;
    }
    if (!array_reserve_more(&world->memory, &awake->targets, old->target == NONE))
        return cn_fail_memory(&world->last_error, "setting a target");
    Mover *mover = cn_edit_mover(&world->state, body);
    if (mover->target == NONE) mover->target = awake->targets.count++;
    awake->targets.items[mover->target] = (Target){pose, body, .in_one_step = world->activity == IN_HOOK};
    return true;
}

cairn_status cairn_body_set_target(cairn_world *world, cairn_body body, cairn_pose target) {
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC | PLACE_DISABLED, "target");
    if (index == NONE) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    const bool done = is_dynamic(place_of(&world->state, index))
                          ? cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT,
                                    "the body is dynamic, and so takes no target; a target joint can draw it")
                          : aim(world, index, target);
    cn_float_mode_leave(host);
    return done ? CAIRN_OK : refusal(world);
}

cairn_pose cairn_body_target(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    if (index == NONE) return pose_identity();
    const Mover *mover = mover_of(&world->state, index);
    return mover && mover->target != NONE ? world->state.awake.targets.items[mover->target].pose
                                          : *pose_of(&world->state, index);
}
