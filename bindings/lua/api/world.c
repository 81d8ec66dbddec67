// Making a world, its settings, and what it can tell about itself.
#include "api/world.h"

#include <math.h>
#include <string.h>

CAIRN_TYPE(pair_algorithm);
CAIRN_TYPE(reports);
CAIRN_TYPE(world_def);
CAIRN_TYPE(counters);
CAIRN_TYPE(profile);
CAIRN_TYPE(explosion_def);
DECLARE_TYPE(stage_seconds, double);

ENUMERATION(pair_algorithm, "auto", "tree", "sweep", "axes", "grid", "kd", "brute");
STRUCT(reports, FIELD(reports, moves, boolean), FIELD(reports, sleep, boolean),
       FIELD(reports, impact_speed, float));
DEF(world_def, cairn_world_defaults(), FIELD(world_def, gravity, vec3), FIELD(world_def, step_length, double),
    FIELD(world_def, substeps, u32), FIELD(world_def, max_steps, u32), FIELD(world_def, sleep, boolean),
    FIELD(world_def, id, u16), FIELD(world_def, reports, reports), FIELD(world_def, threads, u32),
    FIELD(world_def, lanes, u32), FIELD(world_def, broad_phase, pair_algorithm));
STRUCT(counters, FIELD(counters, steps, u64), FIELD(counters, bodies, u32),
       FIELD(counters, awake_bodies, u32), FIELD(counters, colliders, u32), FIELD(counters, joints, u32),
       FIELD(counters, pairs, u32), FIELD(counters, contacts, u32), FIELD(counters, sleeping_contacts, u32),
       FIELD(counters, threads, u32), FIELD(counters, lanes, u32), FIELD(counters, instruction_set, text),
       FIELD(counters, bytes, u64), FIELD(counters, peak_bytes, u64), FIELD(counters, allocations, u64));
DEF(explosion_def, cairn_explosion_defaults(), FIELD(explosion_def, position, point),
    FIELD(explosion_def, radius, float), FIELD(explosion_def, impulse, float),
    FIELD(explosion_def, mask, u64), FIELD(explosion_def, shield_mask, u64));

static void push_stage_seconds(const Call *call, const Type *type, const void *value) {
    (void)type;
    lua_createtable(call->lua, 0, CAIRN_STAGE_COUNT);
    for (cairn_stage stage = 0; stage < CAIRN_STAGE_COUNT; stage++)
        lua_pushnumber(call->lua, ((const double *)value)[stage]),
            lua_setfield(call->lua, -2, cairn_stage_name(stage));
}

const Type cl_stage_seconds_type = {.push = push_stage_seconds};
STRUCT(profile, FIELD(profile, step_seconds, double), WHOLE_FIELD(profile, stage_seconds, stage_seconds),
       FIELD(profile, islands, u32), FIELD(profile, colours, u32), FIELD(profile, pairs_collided, u32),
       FIELD(profile, closed_form_calls, u32), FIELD(profile, gjk_calls, u32),
       FIELD(profile, xenocollide_calls, u32), FIELD(profile, epa_calls, u32),
       FIELD(profile, broad_phase, pair_algorithm));

// ---- Life

static int make_world(Call *call) {
    enum { BYTES_A_THREAD = 1 << 18 }; // so that the collector also keeps up with idle threads
    Box *box = cl_new_box(call->lua, &cl_world_class);
    box->contents = cairn_world_create(&OPTION(1, world_def), CAUSE), cl_check(call);
    const cairn_counters counters = cairn_world_counters(box->contents);
    cl_add_pressure(call->lua, counters.bytes + counters.threads * BYTES_A_THREAD);
    return 1;
}

static int destroy_world(Call *call) {
    if (cl_own_world(call)->is_lent) cl_fail(call, "the world is the game's, and a script cannot destroy it");
    cl_empty_box(call->world);
    return 0;
}

static int make_rotation(Call *call) {
    const cairn_point axis = ARG(1, point);
    const double half = ARG(2, double) / 2,
                 scale = sin(half) / sqrt(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z);
    if (!isfinite(scale * axis.x + scale * axis.y + scale * axis.z))
        cl_fail(call, "the axis must not be zero, and all must be finite");
    GIVE(quat, ((cairn_quat){(float)(scale * axis.x), (float)(scale * axis.y), (float)(scale * axis.z),
                             (float)cos(half)}));
}

#define CLASS module
#define FUNCTIONS(METHOD)                                                                                    \
    METHOD(world, return make_world(call))                                                                   \
    METHOD(rotation, return make_rotation(call))                                                             \
    METHOD(version, GIVE(text, cairn_version()))                                                             \
    METHOD(simulation_version, GIVE(u64, cairn_simulation_version()))
DEFINE_METHODS(world_functions, FUNCTIONS);
#undef CLASS

// ---- Methods

static int find_handle(Call *call) {
    static const Class *const classes[] = {
        &cl_body_class,    &cl_collider_class, &cl_joint_class, &cl_soft_class,    &cl_character_class,
        &cl_vehicle_class, &cl_ragdoll_class,  &cl_water_class, &cl_airfoil_class, &cl_thruster_class};
    const char *name = TEXT(2);
    for (size_t i = 0; i < sizeof classes / sizeof(const Class *); i++)
        if (strcmp(name, classes[i]->name) == 0)
            return cl_push_handle(call->lua, WORLD_SLOT, classes[i], ARG(3, u64)), 1;
    cl_fail(call, "argument 1 is \"%.60s\", but must be a kind of handle, such as \"body\"", name);
}

#define CLASS world
#define METHODS(METHOD)                                                                                      \
    METHOD(destroy, return destroy_world(call))                                                              \
    METHOD(handle, return find_handle(call))                                                                 \
    METHOD(id, GIVE(u16, cairn_world_id(WORLD)))                                                             \
    METHOD(interpolation, GIVE(float, cairn_world_interpolation(WORLD)))                                     \
    METHOD(gravity, GIVE(vec3, cairn_world_gravity(WORLD)))                                                  \
    METHOD(set_gravity, DO(cairn_world_set_gravity(WORLD, ARG(2, vec3))))                                    \
    METHOD(step_length, GIVE(double, cairn_world_step_length(WORLD)))                                        \
    METHOD(set_step_length, DO(cairn_world_set_step_length(WORLD, ARG(2, double))))                          \
    METHOD(substeps, GIVE(u32, cairn_world_substeps(WORLD)))                                                 \
    METHOD(set_substeps, DO(cairn_world_set_substeps(WORLD, ARG(2, u32))))                                   \
    METHOD(max_steps, GIVE(u32, cairn_world_max_steps(WORLD)))                                               \
    METHOD(set_max_steps, DO(cairn_world_set_max_steps(WORLD, ARG(2, u32))))                                 \
    METHOD(set_threads, DO(cairn_world_set_threads(WORLD, ARG(2, u32))))                                     \
    METHOD(set_lanes, DO(cairn_world_set_lanes(WORLD, ARG(2, u32))))                                         \
    METHOD(broad_phase, GIVE(pair_algorithm, cairn_world_broad_phase(WORLD)))                                \
    METHOD(set_broad_phase, DO(cairn_world_set_broad_phase(WORLD, ARG(2, pair_algorithm))))                  \
    METHOD(sleep, GIVE(boolean, cairn_world_sleep(WORLD)))                                                   \
    METHOD(set_sleep, DO(cairn_world_set_sleep(WORLD, ARG(2, boolean))))                                     \
    METHOD(reports, GIVE(reports, cairn_world_reports(WORLD)))                                               \
    METHOD(set_reports, DO(cairn_world_set_reports(WORLD, EDIT(2, reports, cairn_world_reports(WORLD)))))    \
    METHOD(profile, GIVE(profile, cairn_world_profile(WORLD)))                                               \
    METHOD(counters, GIVE(counters, cairn_world_counters(WORLD)))                                            \
    METHOD(explode, DO(cairn_world_explode(WORLD, &ARG(2, explosion_def))))
DEFINE_METHODS(world_methods, METHODS);
