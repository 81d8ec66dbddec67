// Builders and measures for the tests of gameplay.
#ifndef CAIRN_TESTS_PLAYING_H
#define CAIRN_TESTS_PLAYING_H

#include "support/joints.h"

#define X_AXIS ((cairn_vec3){1, 0, 0})
#define Y_AXIS ((cairn_vec3){0, 1, 0})
#define Z_AXIS ((cairn_vec3){0, 0, 1})

static inline cairn_world *make_world_at(double hertz) {
    cairn_world_def def = cairn_world_defaults();
    def.step_length = 1 / hertz;
    return make_world(def);
}

static inline int steps_in(const cairn_world *world, double seconds) {
    return (int)(seconds / cairn_world_step_length(world) + 0.5);
}

static inline void run_for(cairn_world *world, double seconds) { run_steps(world, steps_in(world, seconds)); }

// Fails if any call on it was refused.
static inline void finish(cairn_world *world) {
    assert_string_equal(cairn_world_last_error(world).message, "");
    cairn_world_destroy(world);
}

// The call must fail with this in its message, and change nothing.
#define assert_refused(world, failed, text)                                                                  \
    do {                                                                                                     \
        const uint64_t hash_before = cairn_world_hash(world);                                                \
        assert_true(failed);                                                                                 \
        assert_contains(cairn_world_last_error(world).message, text);                                        \
        assert_int_equal(cairn_world_hash(world), hash_before);                                              \
    } while (0)

// The same box as twelve triangles.
static inline cairn_shape *box_mesh(cairn_vec3 half_extents) {
    cairn_shape *box = cairn_shape_box(half_extents, NULL, NULL);
    cairn_triangle triangles[12];
    cairn_vec3 corners[36];
    assert_ok(cairn_shape_triangles(box, NULL, triangles, 12, &(uint32_t){0}, NULL));
    for (int i = 0; i < 36; i++) corners[i] = triangles[i / 3].corners[i % 3];
    return replacing(box, mesh_of(corners, 12));
}

static inline cairn_body_def block_def(cairn_vec3 half_extents, cairn_point position, bool as_mesh) {
    return as_mesh ? body_def(box_mesh(half_extents), position) : box_def(half_extents, position);
}

// A slab whose top passes through the origin, and rises toward +x.
static inline cairn_body_def slope_def(double angle, bool as_mesh) {
    cairn_body_def def = block_def(vector(40, 1, 40), point(sin(angle), -cos(angle), 0), as_mesh);
    def.rotation = rotation_about(Z_AXIS, angle);
    return def;
}

// ---- Characters

static inline cairn_character add_character_like(cairn_world *world, cairn_character_def def,
                                                 cairn_point position) {
    cairn_error error;
    def.position = position;
    const cairn_character character = cairn_character_create(world, &def, &error);
    assert_string_equal(error.message, "");
    return character;
}

static inline cairn_character add_character(cairn_world *world, cairn_point position) {
    return add_character_like(world, cairn_character_defaults(), position);
}

static inline cairn_point soles_of(const cairn_world *world, cairn_character character) {
    return cairn_character_state_of(world, character).position;
}

static inline bool is_grounded(const cairn_world *world, cairn_character character) {
    return cairn_character_state_of(world, character).footing == CAIRN_FOOTING_GROUND;
}

// ---- Cars

// It must not move once it is filled in.
typedef struct {
    cairn_wheel_def wheels[4];
    cairn_axle_def axles[2];
    cairn_vehicle_def def;
    cairn_body chassis;
    cairn_vehicle vehicle;
} Car;

static inline void place_car(cairn_world *world, Car *car, double mass, cairn_pose pose) {
    cairn_body_def def = box_def(vector(0.85, 0.25, 2), pose.position);
    cairn_error error;
    def.mass = (float)mass, def.rotation = pose.rotation;
    car->def.chassis = car->chassis = add_body(world, def);
    car->vehicle = cairn_vehicle_create(world, &car->def, &error);
    assert_string_equal(error.message, "");
}

static inline void control(cairn_world *world, const Car *car, cairn_vehicle_controls controls) {
    assert_ok(cairn_vehicle_set_controls(world, car->vehicle, controls));
}

static inline cairn_wheel_state wheel_of(const cairn_world *world, const Car *car, int index) {
    cairn_wheel_state states[4];
    assert_int_equal(cairn_vehicle_wheel_states(world, car->vehicle, states, 4), 4);
    return states[index];
}

static inline double forward_speed(const cairn_world *world, const Car *car) {
    return cairn_vehicle_state_of(world, car->vehicle).speed;
}

#endif
