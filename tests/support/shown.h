// A digest of what a world shows, through the public getters alone. It leaves out what a later version may
// compute a little differently from the same save.
#ifndef CAIRN_TESTS_SHOWN_H
#define CAIRN_TESTS_SHOWN_H

#include "support/ram_scene.h"

#include <stdlib.h>

enum { MOST_SHOWN = 4096 };

static inline void see_bytes(uint64_t *digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *digest = (*digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
}

// Of a value with no padding.
#define SEE(Type, value) see_bytes(digest, (Type[]){value}, sizeof(Type))

static inline void see_shape(uint64_t *digest, const cairn_shape *shape) {
    cairn_shape_info info = cairn_shape_describe(shape);
    if (info.kind == CAIRN_SHAPE_HULL || info.kind == CAIRN_SHAPE_ROUNDED_HULL) {
        info.vertex_count = info.face_count = 0; // which corners count as flat is decided anew
        SEE(cairn_bounds, info.bounds);
    }
    see_bytes(digest, &info, offsetof(cairn_shape_info, rows) + sizeof info.rows);
    for (uint32_t i = 0; i < info.child_count; i++) {
        SEE(cairn_transform, cairn_shape_child(shape, i).transform);
        see_shape(digest, cairn_shape_child(shape, i).shape);
    }
    for (uint32_t i = 0; i < info.columns * info.rows; i++) {
        SEE(float, cairn_shape_height(shape, i % info.columns, i / info.columns));
        SEE(uint16_t, cairn_shape_cell(shape, i % info.columns, i / info.columns));
    }
}

static inline void see_collider(uint64_t *digest, const cairn_world *world, cairn_collider collider) {
    const cairn_material material = cairn_collider_material(world, collider);
    const cairn_filter filter = cairn_collider_filter(world, collider);
    SEE(cairn_collider, collider), SEE(cairn_transform, cairn_collider_transform(world, collider));
    SEE(float, cairn_collider_density(world, collider)), SEE(uint32_t, cairn_collider_flags(world, collider));
    SEE(uint64_t, cairn_collider_user(world, collider)), SEE(uint32_t, material.user_id);
    see_bytes(digest, &material, offsetof(cairn_material, restitution_combine) + 1);
    see_bytes(digest, &filter, offsetof(cairn_filter, group) + sizeof filter.group);
    see_shape(digest, cairn_collider_shape(world, collider));
}

static inline void see_body(uint64_t *digest, const cairn_world *world, cairn_body body) {
    static cairn_collider colliders[MOST_SHOWN];
    static cairn_joint joints[MOST_SHOWN];
    static cairn_body others[MOST_SHOWN];
    SEE(cairn_body, body), SEE(cairn_body_kind, cairn_body_kind_of(world, body)),
        SEE(uint64_t, cairn_body_user(world, body));
    SEE(cairn_pose, cairn_body_pose(world, body)), SEE(cairn_pose, cairn_body_target(world, body));
    SEE(cairn_vec3, cairn_body_velocity(world, body)),
        SEE(cairn_vec3, cairn_body_angular_velocity(world, body));
    SEE(cairn_vec3, cairn_body_acceleration(world, body)),
        SEE(cairn_vec3, cairn_body_angular_acceleration(world, body));
    SEE(cairn_vec3, cairn_body_force(world, body)), SEE(cairn_vec3, cairn_body_torque(world, body));
    SEE(cairn_mass, cairn_body_mass(world, body)), SEE(cairn_damping, cairn_body_damping(world, body));
    SEE(float, cairn_body_gravity_scale(world, body)), SEE(uint32_t, cairn_body_locked_axes(world, body));
    SEE(bool, cairn_body_is_awake(world, body)), SEE(bool, cairn_body_is_enabled(world, body));
    SEE(bool, cairn_body_can_sleep(world, body)), SEE(bool, cairn_body_is_fast(world, body));
    see_bytes(digest, joints, cairn_body_joints(world, body, joints, MOST_SHOWN) * sizeof *joints);
    see_bytes(digest, others, cairn_body_ignored(world, body, others, MOST_SHOWN) * sizeof *others);
    for (uint32_t i = cairn_body_colliders(world, body, colliders, MOST_SHOWN); i--;)
        see_collider(digest, world, colliders[i]);
}

static inline void see_joint(uint64_t *digest, cairn_world *world, cairn_joint joint) {
    cairn_joint_row rows[CAIRN_MAX_JOINT_ROWS];
    float forces[CAIRN_MAX_JOINT_ROWS];
    SEE(cairn_joint, joint), SEE(cairn_joint_kind, cairn_joint_kind_of(world, joint)),
        SEE(uint64_t, cairn_joint_user(world, joint));
    SEE(cairn_body, cairn_joint_body_a(world, joint)), SEE(cairn_body, cairn_joint_body_b(world, joint));
    SEE(cairn_body, cairn_joint_carrier(world, joint)),
        SEE(cairn_joint_frames, cairn_joint_frames_of(world, joint));
    SEE(float, cairn_joint_ratio(world, joint)),
        SEE(cairn_joint_strength, cairn_joint_strength_of(world, joint));
    SEE(bool, cairn_joint_is_enabled(world, joint)), SEE(bool, cairn_joint_is_broken(world, joint));
    SEE(bool, cairn_joint_collide(world, joint)), SEE(cairn_vec3, cairn_joint_state_of(world, joint).force);
    SEE(bool, cairn_joint_path(world, joint) && cairn_path_is_closed(cairn_joint_path(world, joint)));
    for (cairn_axis axis = 0; axis < CAIRN_AXIS_COUNT; axis++)
        SEE(cairn_joint_axis, cairn_joint_axis_of(world, joint, axis));
    cairn_world_clear_error(world); // of the axes that it lacks
    for (uint32_t i = cairn_joint_rows(world, joint, rows, CAIRN_MAX_JOINT_ROWS); i--;)
        see_bytes(digest, &rows[i].a, sizeof *rows - offsetof(cairn_joint_row, a));
    see_bytes(digest, forces,
              cairn_joint_row_forces(world, joint, forces, CAIRN_MAX_JOINT_ROWS) * sizeof *forces);
}

// Contacts may come in another order.
static inline uint64_t digest_of_contact(const cairn_contact *contact) {
    uint64_t own = 1, *digest = &own;
    see_bytes(digest, contact, offsetof(cairn_contact, patch));
    SEE(float, contact->impulse), SEE(cairn_vec3, contact->friction), SEE(uint32_t, contact->material_b);
    see_bytes(digest, contact->forces, sizeof contact->forces);
    return own;
}

static inline uint64_t digest_of_shown(cairn_world *world) {
    static cairn_body bodies[MOST_SHOWN];
    static cairn_joint joints[MOST_SHOWN];
    static cairn_contact contacts[MOST_SHOWN];
    const cairn_counters counters = cairn_world_counters(world);
    uint64_t all = hash_events(world, 1), *digest = &all;
    if (cairn_world_contacts(world, NULL, 0) > MOST_SHOWN || counters.colliders > MOST_SHOWN) abort();
    SEE(cairn_vec3, cairn_world_gravity(world)), SEE(double, cairn_world_step_length(world)),
        SEE(bool, cairn_world_sleep(world));
    SEE(uint32_t, cairn_world_substeps(world)), SEE(uint32_t, cairn_world_max_steps(world)),
        SEE(uint16_t, cairn_world_id(world));
    SEE(float, cairn_world_interpolation(world)), SEE(float, cairn_world_reports(world).impact_speed);
    SEE(cairn_method, cairn_world_dispatch(world).general), SEE(uint64_t, counters.steps),
        SEE(uint32_t, counters.awake_bodies);
    for (uint32_t i = cairn_world_bodies(world, bodies, MOST_SHOWN); i--;) see_body(digest, world, bodies[i]);
    for (uint32_t i = cairn_world_joints(world, joints, MOST_SHOWN); i--;)
        see_joint(digest, world, joints[i]);
    for (uint32_t i = cairn_world_contacts(world, contacts, MOST_SHOWN); i--;)
        all += digest_of_contact(&contacts[i]);
    return all;
}

#endif
