// Vehicles.
#include "api/types.h"

CAIRN_TYPE(tyre);
CAIRN_TYPE(wheel_def);
CAIRN_TYPE(axle_def);
CAIRN_TYPE(engine);
CAIRN_TYPE(gearbox);
CAIRN_TYPE(wheel_probe);
CAIRN_TYPE(vehicle_settings);
CAIRN_TYPE(vehicle_def);
CAIRN_TYPE(vehicle_controls);
CAIRN_TYPE(vehicle_state);
CAIRN_TYPE(wheel_state);

ENUMERATION(wheel_probe, "ray", "shape");
STRUCT(tyre, FIELD(tyre, friction, float), FIELD(tyre, friction_combine, combine),
       FIELD(tyre, sliding_share, float), FIELD(tyre, peak_slip_ratio, float),
       FIELD(tyre, peak_slip_angle, float), FIELD(tyre, rolling_resistance, float));
DEF(wheel_def, cairn_wheel_defaults(), FIELD(wheel_def, position, vec3), FIELD(wheel_def, radius, float),
    FIELD(wheel_def, width, float), FIELD(wheel_def, inertia, float), FIELD(wheel_def, travel, float),
    FIELD(wheel_def, spring, spring), FIELD(wheel_def, max_steer, float),
    FIELD(wheel_def, brake_torque, float), FIELD(wheel_def, handbrake_torque, float),
    FIELD(wheel_def, tyre, tyre));
STRUCT(axle_def, FIELD(axle_def, left, index), FIELD(axle_def, right, index),
       FIELD(axle_def, drive_share, float), FIELD(axle_def, lock_torque, float),
       FIELD(axle_def, anti_roll, float));
STRUCT(engine, FIELD(engine, torque, float), ARRAY_FIELD(engine, curve, float),
       FIELD(engine, idle_speed, float), FIELD(engine, max_speed, float), FIELD(engine, inertia, float),
       FIELD(engine, braking_torque, float));
STRUCT(gearbox, UP_TO_FIELD(gearbox, ratios, float, gear_count), FIELD(gearbox, reverse_ratio, float),
       FIELD(gearbox, shift_time, float), FIELD(gearbox, automatic, boolean));
STRUCT(vehicle_settings, FIELD(vehicle_settings, forward, vec3), FIELD(vehicle_settings, up, vec3),
       FIELD(vehicle_settings, probe, wheel_probe), FIELD(vehicle_settings, engine, engine),
       FIELD(vehicle_settings, gearbox, gearbox), FIELD(vehicle_settings, centre_lock_torque, float),
       FIELD(vehicle_settings, steering_time, float), FIELD(vehicle_settings, cornering_limit, float),
       FIELD(vehicle_settings, anti_lock, boolean), FIELD(vehicle_settings, traction_control, boolean));
DEF(vehicle_def, cairn_vehicle_defaults(), FIELD(vehicle_def, chassis, body),
    LIST_FIELD(vehicle_def, wheels, wheel_def, 1, wheel_count),
    LIST_FIELD(vehicle_def, axles, axle_def, 1, axle_count), FIELD(vehicle_def, settings, vehicle_settings));
STRUCT(vehicle_controls, FIELD(vehicle_controls, throttle, float), FIELD(vehicle_controls, brake, float),
       FIELD(vehicle_controls, handbrake, float), FIELD(vehicle_controls, steering, float),
       FIELD(vehicle_controls, gear, i32));
STRUCT(vehicle_state, FIELD(vehicle_state, speed, float), FIELD(vehicle_state, engine_speed, float),
       FIELD(vehicle_state, engine_torque, float), FIELD(vehicle_state, steering, float),
       FIELD(vehicle_state, gear, i32));
STRUCT(wheel_state, FIELD(wheel_state, transform, transform), FIELD(wheel_state, spin, float),
       FIELD(wheel_state, steer, float), FIELD(wheel_state, compression, float),
       FIELD(wheel_state, ground, body), FIELD(wheel_state, point, point), FIELD(wheel_state, normal, vec3),
       FIELD(wheel_state, material, u32), FIELD(wheel_state, load, float),
       FIELD(wheel_state, drive_force, float), FIELD(wheel_state, side_force, float),
       FIELD(wheel_state, drive_slip, float), FIELD(wheel_state, side_slip, float));

#define CLASS module
#define FUNCTIONS(METHOD)                                                                                    \
    METHOD(car_defaults,                                                                                     \
           GIVE(vehicle_def, cairn_car_defaults((cairn_wheel_def[4]){0}, (cairn_axle_def[2]){0})))
DEFINE_METHODS(vehicle_functions, FUNCTIONS);
#undef CLASS

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(create_vehicle, GIVE(vehicle, cairn_vehicle_create(WORLD, &ARG(2, vehicle_def), CAUSE)))          \
    METHOD(vehicles, GIVE_LIST(vehicle, cairn_world_vehicles(WORLD, ROOM)))
DEFINE_METHODS(world_vehicle_methods, WORLD_METHODS);
#undef CLASS

#define CLASS vehicle

// The second argument, which is the number of a wheel or an axle.
static uint32_t read_part(Call *call, uint32_t count) {
    cl_check(call);
    const uint32_t index = ARG(2, index);
    if (index >= count) cl_fail(call, "argument 1 is %llu, but the vehicle has %u", index + 1ULL, count);
    return index;
}

static int set_wheel(Call *call) {
    cairn_wheel_def *wheels = cl_borrow(call, CAIRN_MAX_WHEELS, sizeof *wheels);
    const uint32_t index = read_part(call, cairn_vehicle_wheels(SELF, wheels, CAIRN_MAX_WHEELS));
    DO(cairn_vehicle_set_wheel(SELF, index, &EDIT(3, wheel_def, wheels[index])));
}

static int set_axle(Call *call) {
    cairn_axle_def *axles = cl_borrow(call, CAIRN_MAX_WHEELS, sizeof *axles);
    const uint32_t index = read_part(call, cairn_vehicle_axles(SELF, axles, CAIRN_MAX_WHEELS));
    DO(cairn_vehicle_set_axle(SELF, index, EDIT(3, axle_def, axles[index])));
}

#define METHODS(METHOD)                                                                                      \
    METHOD(destroy, DO(cairn_vehicle_destroy(SELF)))                                                         \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_vehicle_exists(SELF)))                                    \
    METHOD(chassis, GIVE(body, cairn_vehicle_chassis(SELF)))                                                 \
    METHOD(controls, GIVE(vehicle_controls, cairn_vehicle_controls_of(SELF)))                                \
    METHOD(set_controls,                                                                                     \
           DO(cairn_vehicle_set_controls(SELF, EDIT(2, vehicle_controls, cairn_vehicle_controls_of(SELF))))) \
    METHOD(settings, GIVE(vehicle_settings, cairn_vehicle_settings_of(SELF)))                                \
    METHOD(set_settings, DO(cairn_vehicle_set_settings(                                                      \
                             SELF, &EDIT(2, vehicle_settings, cairn_vehicle_settings_of(SELF)))))            \
    METHOD(wheels, GIVE_LIST(wheel_def, cairn_vehicle_wheels(SELF, ROOM)))                                   \
    METHOD(set_wheel, return set_wheel(call))                                                                \
    METHOD(axles, GIVE_LIST(axle_def, cairn_vehicle_axles(SELF, ROOM)))                                      \
    METHOD(set_axle, return set_axle(call))                                                                  \
    METHOD(set_speed, DO(cairn_vehicle_set_speed(SELF, ARG(2, float))))                                      \
    METHOD(state, GIVE(vehicle_state, cairn_vehicle_state_of(SELF)))                                         \
    METHOD(wheel_states, GIVE_LIST(wheel_state, cairn_vehicle_wheel_states(SELF, ROOM)))
DEFINE_METHODS(vehicle_methods, METHODS);
