// Bodies and their colliders.
#include "api/types.h"

CAIRN_TYPE(body_def);
CAIRN_TYPE(collider_def);
DECLARE_TYPE(locks, uint32_t);

ENUMERATION(body_kind, "dynamic", "kinematic", "static");
SET(locks, "x", "y", "z", "rotation_x", "rotation_y", "rotation_z");
SET(collider_flags, "sensor", "sense_static", "report_contacts", "report_impacts", "call_filter",
    "edit_contacts", "meet_dynamic_only");
STRUCT(damping, FIELD(damping, linear, float), FIELD(damping, angular, float));
STRUCT(filter, FIELD(filter, category, u64), FIELD(filter, mask, u64), FIELD(filter, group, i32));
DEF(body_def, cairn_body_defaults(), FIELD(body_def, kind, body_kind), FIELD(body_def, position, point),
    FIELD(body_def, rotation, quat), FIELD(body_def, velocity, vec3), FIELD(body_def, angular_velocity, vec3),
    FIELD(body_def, mass, float), FIELD(body_def, damping, damping), FIELD(body_def, gravity_scale, float),
    FIELD(body_def, locked_axes, locks), FIELD(body_def, can_sleep, boolean), FIELD(body_def, fast, boolean),
    FIELD(body_def, enabled, boolean), FIELD(body_def, user, u64), FIELD(body_def, shape, shape),
    FIELD(body_def, density, float), FIELD(body_def, material, material), FIELD(body_def, filter, filter),
    FIELD(body_def, flags, collider_flags));
DEF(collider_def, cairn_collider_defaults(), FIELD(collider_def, shape, shape),
    FIELD(collider_def, transform, transform), FIELD(collider_def, density, float),
    FIELD(collider_def, material, material), FIELD(collider_def, filter, filter),
    FIELD(collider_def, flags, collider_flags), FIELD(collider_def, user, u64));

// ---- Many bodies at once

// Setting a table's numbers makes no Lua object, so no script runs here, and nothing is left to collect.
static int read_poses(Call *call) {
    enum { BATCH = 64, NUMBERS = 7 };
    cl_check_table(call, 2);
    const cairn_world *world = WORLD;
    const bool of_all = !IS_GIVEN(3);
    const uint32_t all = of_all ? cairn_world_bodies(world, NULL, 0) : 0;
    cairn_body *bodies = of_all ? cl_borrow(call, all, sizeof *bodies) : cl_read_list(call, 3, &cl_body_type);
    const uint32_t count = of_all ? cairn_world_bodies(world, bodies, all) : cl_length(bodies);
    for (uint32_t i = 0; i < count && !of_all; i++)
        if (!cairn_body_exists(world, bodies[i])) cl_fail(call, "argument 2[%u] has been destroyed", i + 1);
    lua_Integer written = 0;
    for (uint32_t first = 0; first < count; first += BATCH) {
        cairn_pose poses[BATCH];
        const uint32_t size = count - first < BATCH ? count - first : BATCH;
        cl_check_status(call, cairn_bodies_render_poses(world, bodies + first, size, poses));
        for (const cairn_pose *pose = poses; pose < poses + size; pose++) {
            const cairn_quat q = pose->rotation;
            const double numbers[NUMBERS] = {pose->position.x, pose->position.y, pose->position.z,
                                             (double)q.x,      (double)q.y,      (double)q.z,
                                             (double)q.w};
            for (int i = 0; i < NUMBERS; i++)
                lua_pushnumber(call->lua, numbers[i]), lua_rawseti(call->lua, 2, ++written);
        }
    }
    cl_end_list(call, 2, written);
    lua_pushinteger(call->lua, count);
    return 1;
}

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(create_body, GIVE(body, cairn_body_create(WORLD, &OPTION(2, body_def), CAUSE)))                   \
    METHOD(create_bodies, GIVE_EACH(2, body_def, body, cairn_bodies_create(WORLD, EACH, results)))           \
    METHOD(destroy_bodies, DO(cairn_bodies_destroy(WORLD, LIST(2, body))))                                   \
    METHOD(bodies, GIVE_LIST(body, cairn_world_bodies(WORLD, ROOM)))                                         \
    METHOD(colliders, GIVE_LIST(collider, cairn_world_colliders(WORLD, ROOM)))                               \
    METHOD(read_poses, return read_poses(call))
DEFINE_METHODS(world_body_methods, WORLD_METHODS);
#undef CLASS

// ---- A body

#define CLASS body
#define BODY_METHODS(METHOD)                                                                                 \
    METHOD(destroy, DO(cairn_body_destroy(SELF)))                                                            \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_body_exists(SELF)))                                       \
    METHOD(create_collider, GIVE(collider, cairn_collider_create(SELF, &ARG(2, collider_def), CAUSE)))       \
    METHOD(kind, GIVE(body_kind, cairn_body_kind_of(SELF)))                                                  \
    METHOD(set_kind, DO(cairn_body_set_kind(SELF, ARG(2, body_kind))))                                       \
    METHOD(is_enabled, GIVE(boolean, cairn_body_is_enabled(SELF)))                                           \
    METHOD(set_enabled, DO(cairn_body_set_enabled(SELF, ARG(2, boolean))))                                   \
    METHOD(is_ignoring, GIVE(boolean, cairn_body_is_ignoring(SELF, ARG(2, body))))                           \
    METHOD(set_ignoring, DO(cairn_body_set_ignoring(SELF, ARG(2, body), ARG(3, boolean))))                   \
    METHOD(colliders, GIVE_LIST(collider, cairn_body_colliders(SELF, ROOM)))                                 \
    METHOD(joints, GIVE_LIST(joint, cairn_body_joints(SELF, ROOM)))                                          \
    METHOD(ignored, GIVE_LIST(body, cairn_body_ignored(SELF, ROOM)))                                         \
    METHOD(pose, GIVE(pose, cairn_body_pose(SELF)))                                                          \
    METHOD(render_pose, GIVE(pose, cairn_body_render_pose(SELF)))                                            \
    METHOD(set_pose, DO(cairn_body_set_pose(SELF, EDIT(2, pose, cairn_body_pose(SELF)))))                    \
    METHOD(target, GIVE(pose, cairn_body_target(SELF)))                                                      \
    METHOD(set_target, DO(cairn_body_set_target(SELF, EDIT(2, pose, cairn_body_target(SELF)))))              \
    METHOD(centre_of_mass, GIVE(point, cairn_body_centre_of_mass(SELF)))                                     \
    METHOD(velocity, GIVE(vec3, cairn_body_velocity(SELF)))                                                  \
    METHOD(set_velocity, DO(cairn_body_set_velocity(SELF, ARG(2, vec3))))                                    \
    METHOD(angular_velocity, GIVE(vec3, cairn_body_angular_velocity(SELF)))                                  \
    METHOD(set_angular_velocity, DO(cairn_body_set_angular_velocity(SELF, ARG(2, vec3))))                    \
    METHOD(velocity_at, GIVE(vec3, cairn_body_velocity_at(SELF, ARG(2, point))))                             \
    METHOD(acceleration, GIVE(vec3, cairn_body_acceleration(SELF)))                                          \
    METHOD(angular_acceleration, GIVE(vec3, cairn_body_angular_acceleration(SELF)))                          \
    METHOD(apply_force, DO(cairn_body_apply_force(SELF, ARG(2, vec3))))                                      \
    METHOD(apply_force_at, DO(cairn_body_apply_force_at(SELF, ARG(2, vec3), ARG(3, point))))                 \
    METHOD(apply_torque, DO(cairn_body_apply_torque(SELF, ARG(2, vec3))))                                    \
    METHOD(force, GIVE(vec3, cairn_body_force(SELF)))                                                        \
    METHOD(torque, GIVE(vec3, cairn_body_torque(SELF)))                                                      \
    METHOD(apply_impulse, DO(cairn_body_apply_impulse(SELF, ARG(2, vec3))))                                  \
    METHOD(apply_impulse_at, DO(cairn_body_apply_impulse_at(SELF, ARG(2, vec3), ARG(3, point))))             \
    METHOD(apply_angular_impulse, DO(cairn_body_apply_angular_impulse(SELF, ARG(2, vec3))))                  \
    METHOD(mass, GIVE(mass, cairn_body_mass(SELF)))                                                          \
    METHOD(set_mass,                                                                                         \
           DO(cairn_body_set_mass(SELF, IS_GIVEN(2) ? &EDIT(2, mass, cairn_body_mass(SELF)) : NULL)))        \
    METHOD(set_total_mass, DO(cairn_body_set_total_mass(SELF, ARG(2, float))))                               \
    METHOD(damping, GIVE(damping, cairn_body_damping(SELF)))                                                 \
    METHOD(set_damping, DO(cairn_body_set_damping(SELF, EDIT(2, damping, cairn_body_damping(SELF)))))        \
    METHOD(gravity_scale, GIVE(float, cairn_body_gravity_scale(SELF)))                                       \
    METHOD(set_gravity_scale, DO(cairn_body_set_gravity_scale(SELF, ARG(2, float))))                         \
    METHOD(locked_axes, GIVE(locks, cairn_body_locked_axes(SELF)))                                           \
    METHOD(set_locked_axes, DO(cairn_body_set_locked_axes(SELF, ARG(2, locks))))                             \
    METHOD(is_fast, GIVE(boolean, cairn_body_is_fast(SELF)))                                                 \
    METHOD(set_fast, DO(cairn_body_set_fast(SELF, ARG(2, boolean))))                                         \
    METHOD(can_sleep, GIVE(boolean, cairn_body_can_sleep(SELF)))                                             \
    METHOD(set_can_sleep, DO(cairn_body_set_can_sleep(SELF, ARG(2, boolean))))                               \
    METHOD(is_awake, GIVE(boolean, cairn_body_is_awake(SELF)))                                               \
    METHOD(wake, DO(cairn_body_wake(SELF)))                                                                  \
    METHOD(user, GIVE(u64, cairn_body_user(SELF)))                                                           \
    METHOD(set_user, DO(cairn_body_set_user(SELF, ARG(2, u64))))
DEFINE_METHODS(body_methods, BODY_METHODS);
#undef CLASS

// ---- A collider

#define CLASS collider
#define COLLIDER_METHODS(METHOD)                                                                             \
    METHOD(destroy, DO(cairn_collider_destroy(SELF)))                                                        \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_collider_exists(SELF)))                                   \
    METHOD(body, GIVE(body, cairn_collider_body(SELF)))                                                      \
    METHOD(shape, GIVE_SHAPE(cairn_collider_shape(SELF)))                                                    \
    METHOD(set_shape, DO(cairn_collider_set_shape(SELF, BOX(2, shape))))                                     \
    METHOD(transform, GIVE(transform, cairn_collider_transform(SELF)))                                       \
    METHOD(set_transform,                                                                                    \
           DO(cairn_collider_set_transform(SELF, EDIT(2, transform, cairn_collider_transform(SELF)))))       \
    METHOD(density, GIVE(float, cairn_collider_density(SELF)))                                               \
    METHOD(set_density, DO(cairn_collider_set_density(SELF, ARG(2, float))))                                 \
    METHOD(bounds, GIVE(bounds, cairn_collider_bounds(SELF)))                                                \
    METHOD(material, GIVE(material, cairn_collider_material(SELF)))                                          \
    METHOD(set_material,                                                                                     \
           DO(cairn_collider_set_material(SELF, EDIT(2, material, cairn_collider_material(SELF)))))          \
    METHOD(filter, GIVE(filter, cairn_collider_filter(SELF)))                                                \
    METHOD(set_filter, DO(cairn_collider_set_filter(SELF, EDIT(2, filter, cairn_collider_filter(SELF)))))    \
    METHOD(flags, GIVE(collider_flags, cairn_collider_flags(SELF)))                                          \
    METHOD(set_flags, DO(cairn_collider_set_flags(SELF, ARG(2, collider_flags))))                            \
    METHOD(user, GIVE(u64, cairn_collider_user(SELF)))                                                       \
    METHOD(set_user, DO(cairn_collider_set_user(SELF, ARG(2, u64))))
DEFINE_METHODS(collider_methods, COLLIDER_METHODS);
