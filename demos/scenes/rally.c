// The default car, with a ramp, kerbs, ice and cones. Left alone, it laps them.
#include "scenes/scenes.h"

#include <stdio.h>

#define LAP 22.0 // m; the radius

static void drive(void *context, cairn_world *world) {
    Stage *stage = context;
    const cairn_vehicle car = *(const cairn_vehicle *)stage->memory;
    const cairn_vehicle_state state = cairn_vehicle_state_of(world, car);
    const cairn_pose pose = cairn_body_pose(world, stage->player);
    const double ahead = atan2(pose.position.z, pose.position.x) + 0.4;
    const cairn_vehicle_controls by_hand = {stage->pad.forward, .handbrake = stage->pad.jump,
                                            .steering = stage->pad.right};
    const cairn_vehicle_controls lapping = {
        state.speed < 11 ? 0.7f : 0, .steering = steering_for(pose, LAP * cos(ahead), LAP * sin(ahead))};
    cairn_vehicle_set_controls(world, car, stage->pad.is_held ? by_hand : lapping);
    (void)snprintf(stage->caption, sizeof stage->caption, "%.0f km/h, gear %d, %.0f rpm",
                   3.6 * (double)state.speed, state.gear, (double)state.engine_speed * 60 / TURN);
}

static void add_car(Stage *stage, cairn_vehicle *car) {
    cairn_shape *hull =
        hold(stage, cairn_shape_rounded_box((cairn_vec3){0.72f, 0.24f, 2}, 0.12f, NULL, NULL));
    cairn_shape *cabin =
        hold(stage, cairn_shape_rounded_box((cairn_vec3){0.64f, 0.3f, 0.95f}, 0.18f, NULL, NULL));
    const cairn_child parts[] = {{hull, {.rotation.w = 1}}, {cabin, {{0, 0.38f, -0.25f}, {0, 0, 0, 1}}}};
    cairn_wheel_def wheels[4];
    cairn_axle_def axles[2];
    cairn_vehicle_def def = cairn_car_defaults(wheels, axles);
    def.chassis = stage->player =
        add_body(stage, body_at(compound_shape(stage, parts, (uint16_t[]){0, 1}, 2), LAP, 0.55, 0, RED));
    def.settings.probe = CAIRN_PROBE_SHAPE;
    check_call(stage, cairn_body_set_mass(stage->world, def.chassis,
                                          &(cairn_mass){1300, {0, 0, 0}, {1800, 2000, 450, 0, 0, 0}}));
    if (!stage_failed(stage)) *car = cairn_vehicle_create(stage->world, &def, &stage->error);
}

// Lying along the lap, at this angle round it.
static cairn_body_def on_lap(cairn_shape *shape, double angle, double y, double slope, uint32_t look) {
    cairn_body_def def = body_at(shape, LAP * cos(angle), y, LAP * sin(angle), look);
    const cairn_quat turn = rotation_about(Y_AXIS, -angle), tilt = rotation_about(X_AXIS, -slope);
    def.rotation = (cairn_quat){turn.w * tilt.x, turn.y * tilt.w, -turn.y * tilt.x, turn.w * tilt.w};
    return def;
}

void build_rally(Stage *stage) {
    cairn_vehicle *car = scene_memory(stage, sizeof *car);
    if (!car) return;
    add_ground(stage);
    add_static(stage, on_lap(box_shape(stage, 3.5f, 0.5f, 3.5f), 1.3, 0.04, 0.16, YELLOW));
    cairn_shape *kerb = box_shape(stage, 3, 0.04f, 0.2f),
                *cone = hold(stage, cairn_shape_cone(0.22f, 0.35f, NULL, NULL));
    for (int i = 0; i < 6; i++)
        add_static(stage, on_lap(kerb, 3.2 + 0.06 * i, 0.04, 0, i % 2 ? RED : 0xF0F0F0));
    cairn_body_def ice = body_at(cylinder_shape(stage, 11, 0.01f), 0, 0, 0, 0xBFE4F5 | METAL);
    ice.material.friction = 0.01f;
    add_static(stage, ice);
    for (int i = 0; i < 72; i++) {
        const double radius = LAP + (i % 2 ? 5.5 : -5.5);
        cairn_body_def def =
            body_at(cone, radius * cos(TURN * i / 72), 0.35, radius * sin(TURN * i / 72), 0xFF7A1A);
        def.mass = 3, def.material.rolling_resistance = 0.2f;
        add_body(stage, def);
    }
    add_car(stage, car);
    add_hook(stage, CAIRN_BEFORE_STEP, drive);
    look_at(stage, (cairn_point){16, 8, 43}, (cairn_point){4, 0, 17});
}
