// Soft bodies.
#include "api/types.h"

CAIRN_TYPE(soft_kind);
CAIRN_TYPE(soft_settings);
CAIRN_TYPE(soft_def);
CAIRN_TYPE(soft_state);
CAIRN_TYPE(pin);

ENUMERATION(soft_kind, "rope", "cloth", "shell", "volume");
STRUCT(soft_settings, FIELD(soft_settings, mass, float), FIELD(soft_settings, stretch, float),
       FIELD(soft_settings, shear, float), FIELD(soft_settings, bend, float),
       FIELD(soft_settings, max_stretch, float), FIELD(soft_settings, youngs_modulus, float),
       FIELD(soft_settings, poisson_ratio, float), FIELD(soft_settings, pressure, float),
       FIELD(soft_settings, radius, float), FIELD(soft_settings, friction, float),
       FIELD(soft_settings, friction_combine, combine), FIELD(soft_settings, damping, float),
       FIELD(soft_settings, drag, float), FIELD(soft_settings, lift, float),
       FIELD(soft_settings, gravity_scale, float), FIELD(soft_settings, rate, float),
       FIELD(soft_settings, self_collision, boolean), FIELD(soft_settings, can_sleep, boolean),
       FIELD(soft_settings, filter, filter), FIELD(soft_settings, user, u64));
STRUCT(soft_def, FIELD(soft_def, kind, soft_kind), FIELD(soft_def, pose, pose),
       FIELD(soft_def, velocity, vec3), LIST_FIELD(soft_def, vertices, vec3, 1, vertex_count),
       LIST_FIELD(soft_def, indices, index, 3, triangle_count),
       LIST_FIELD(soft_def, tetrahedra, index, 4, tetrahedron_count), FIELD(soft_def, cell_size, float),
       FIELD(soft_def, shape, borrowed_shape), FIELD(soft_def, columns, u32), FIELD(soft_def, rows, u32),
       FIELD(soft_def, width, float), FIELD(soft_def, length, float), FIELD(soft_def, warp, vec3),
       FIELD(soft_def, settings, soft_settings));
STRUCT(soft_state, FIELD(soft_state, kind, soft_kind), FIELD(soft_state, vertex_count, u32),
       FIELD(soft_state, triangle_count, u32), FIELD(soft_state, awake, boolean),
       FIELD(soft_state, mass, float), FIELD(soft_state, centre, point), FIELD(soft_state, velocity, vec3),
       FIELD(soft_state, bounds, bounds), FIELD(soft_state, volume, float),
       FIELD(soft_state, pressure, float), FIELD(soft_state, rate, float));
STRUCT(pin, FIELD(pin, vertex, index), FIELD(pin, body, body), FIELD(pin, point, point));

static int create_soft(Call *call) {
    const cairn_soft_def defaults = cairn_soft_defaults(KIND(2, soft_kind));
    GIVE(soft, cairn_soft_create(WORLD, &EDIT(2, soft_def, defaults), CAUSE));
}

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(create_soft, return create_soft(call))                                                            \
    METHOD(softs, GIVE_LIST(soft, cairn_world_softs(WORLD, ROOM)))
DEFINE_METHODS(world_soft_methods, WORLD_METHODS);
#undef CLASS

#define CLASS soft

static void fill_table(const Call *call, int index, const cairn_vec3 *vectors, uint32_t count,
                       cairn_point origin) {
    lua_Integer written = 0;
    for (const cairn_vec3 *v = vectors; v < vectors + count; v++) {
        const double numbers[3] = {origin.x + (double)v->x, origin.y + (double)v->y, origin.z + (double)v->z};
        for (int i = 0; i < 3; i++)
            lua_pushnumber(call->lua, numbers[i]), lua_rawseti(call->lua, index, ++written);
    }
    cl_end_list(call, index, written);
}

// Like read_poses, it makes no Lua object.
static int read_vertices(Call *call) {
    cl_check_table(call, 2);
    if (IS_GIVEN(3)) cl_check_table(call, 3);
    const cairn_soft_state state = cairn_soft_state_of(SELF);
    const uint32_t count = state.vertex_count;
    cairn_vec3 *positions = cl_borrow(call, 2 * count, sizeof *positions),
               *normals = IS_GIVEN(3) ? positions + count : NULL;
    cl_check_status(
        call, cairn_soft_read(SELF, &(cairn_soft_buffer){positions, normals, 0, count, state.centre, true}));
    fill_table(call, 2, positions, count, state.centre);
    if (normals) fill_table(call, 3, normals, count, (cairn_point){0});
    lua_pushinteger(call->lua, count);
    return 1;
}

static int set_vertices(Call *call) {
    const cairn_vec3 *positions = IS_GIVEN(3) ? cl_read_list(call, 3, &cl_vec3_type) : NULL;
    const cairn_vec3 *velocities = IS_GIVEN(4) ? cl_read_list(call, 4, &cl_vec3_type) : NULL;
    const uint32_t count = positions ? cl_length(positions) : cl_length(velocities);
    cl_check_length(call, "argument 3", velocities, cairn_soft_state_of(SELF).vertex_count);
    DO(cairn_soft_set_vertices(SELF, ARG(2, point), positions, velocities, count));
}

static int set_pin(Call *call) {
    uint32_t vertex;
    cl_read_field(call, 2, "vertex", &cl_index_type, &vertex); // it has no default
    DO(cairn_soft_set_pin(SELF, ARG(2, pin)));
}

#define METHODS(METHOD)                                                                                      \
    METHOD(destroy, DO(cairn_soft_destroy(SELF)))                                                            \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_soft_exists(SELF)))                                       \
    METHOD(settings, GIVE(soft_settings, cairn_soft_settings_of(SELF)))                                      \
    METHOD(set_settings,                                                                                     \
           DO(cairn_soft_set_settings(SELF, &EDIT(2, soft_settings, cairn_soft_settings_of(SELF)))))         \
    METHOD(wake, DO(cairn_soft_wake(SELF)))                                                                  \
    METHOD(state, GIVE(soft_state, cairn_soft_state_of(SELF)))                                               \
    METHOD(read, return read_vertices(call))                                                                 \
    METHOD(triangles, GIVE_LIST(index, 3 * cairn_soft_triangles(SELF, items, capacity / 3)))                 \
    METHOD(position, GIVE(point, cairn_soft_position(SELF, ARG(2, index))))                                  \
    METHOD(velocity, GIVE(vec3, cairn_soft_velocity(SELF, ARG(2, index))))                                   \
    METHOD(set_vertices, return set_vertices(call))                                                          \
    METHOD(apply_impulse_at,                                                                                 \
           DO(cairn_soft_apply_impulse_at(SELF, ARG(2, vec3), ARG(3, point), OPTION(4, float))))             \
    METHOD(pin, DO(cairn_soft_pin(SELF, ARG(2, index), OPTION(3, body))))                                    \
    METHOD(set_pin, return set_pin(call))                                                                    \
    METHOD(unpin, DO(cairn_soft_unpin(SELF, ARG(2, index))))                                                 \
    METHOD(pins, GIVE_LIST(pin, cairn_soft_pins(SELF, ROOM)))                                                \
    METHOD(pin_force, GIVE(vec3, cairn_soft_pin_force(SELF, ARG(2, index))))
DEFINE_METHODS(soft_methods, METHODS);
