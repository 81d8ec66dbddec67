// A vehicle's settings: their defaults, their ranges, and how they are saved.
#include "gameplay/vehicle/vehicle.h"

#define GREATEST_TORQUE 1e12 // N m, or N
#define LEAST_RATIO 1e-3f
#define GREATEST_RATIO 1e4

// ---- Defaults

cairn_wheel_def cairn_wheel_defaults(void) {
    return (cairn_wheel_def){.cookie = DEF_COOKIE,
                             .radius = 0.33f,
                             .width = 0.22f,
                             .inertia = 1.2f,
                             .travel = 0.3f,
                             .spring = {.frequency = 1.5f, .damping_ratio = 0.5f},
                             .brake_torque = 1800,
                             .tyre = {2.4f, CAIRN_COMBINE_DEFAULT, 0.8f, 0.1f, 0.12f, 0.012f}};
}

cairn_vehicle_def cairn_vehicle_defaults(void) {
    return (cairn_vehicle_def){
        .cookie = DEF_COOKIE,
        .settings = {
            .forward = {0, 0, 1},
            .up = {0, 1, 0},
            .engine = {300, {0.55f, 0.65f, 0.8f, 0.92f, 0.98f, 1, 0.98f, 0.92f, 0.8f}, 90, 680, 0.12f, 60},
            .gearbox = {5, {12, 7.6f, 5.4f, 4.2f, 3.4f}, 12, 0.25f, true},
            .steering_time = 0.25f,
            .cornering_limit = 11,
            .anti_lock = true,
            .traction_control = true}};
}

// The rear tyres grip a little more and the front bar is stiffer, so at its limit it runs wide and does not
// spin.
cairn_vehicle_def cairn_car_defaults(cairn_wheel_def wheels[4], cairn_axle_def axles[2]) {
    cairn_vehicle_def def = cairn_vehicle_defaults();
    if (!wheels || !axles) return def;
    for (int i = 0; i < 4; i++) {
        wheels[i] = cairn_wheel_defaults();
        wheels[i].position = (cairn_vec3){i % 2 ? -0.8f : 0.8f, 0, i < 2 ? 1.3f : -1.3f};
        if (i < 2) {
            wheels[i].max_steer = 0.6f;
        } else {
            wheels[i].brake_torque = 900;
            wheels[i].handbrake_torque = 3000;
            wheels[i].tyre.friction = 3;
            wheels[i].tyre.peak_slip_angle = 0.09f;
        }
    }
    axles[0] = (cairn_axle_def){0, 1, 0.4f, 0, 16000}, axles[1] = (cairn_axle_def){2, 3, 0.6f, 50, 10000};
    def.wheels = wheels, def.wheel_count = 4, def.axles = axles, def.axle_count = 2;
    def.settings.centre_lock_torque = 200;
    return def;
}

// ---- Layouts

// clang-format off
static const Layout spring_layout = LAYOUT(cairn_spring,
    BOUNDED(cairn_spring, stiffness, FLOAT, 0, GREATEST_TORQUE),
    BOUNDED(cairn_spring, damping, FLOAT, 0, GREATEST_TORQUE),
    BOUNDED(cairn_spring, frequency, FLOAT, 0, 1000),
    BOUNDED(cairn_spring, damping_ratio, FLOAT, 0, 1000));

static const Layout tyre_layout = LAYOUT(cairn_tyre,
    BOUNDED(cairn_tyre, friction, FLOAT, 0, GREATEST_FRICTION),
    BOUNDED(cairn_tyre, friction_combine, U8, 0, CAIRN_COMBINE_DEFAULT_AVERAGE),
    BOUNDED(cairn_tyre, sliding_share, FLOAT, 0, 1),
    BOUNDED(cairn_tyre, peak_slip_ratio, FLOAT, 0, 1),
    BOUNDED(cairn_tyre, peak_slip_angle, FLOAT, 0, 1),
    BOUNDED(cairn_tyre, rolling_resistance, FLOAT, 0, 1));

static const Layout wheel_def_layout = LAYOUT(cairn_wheel_def,
    FLOATS(cairn_wheel_def, position, 1000),
    BOUNDED(cairn_wheel_def, radius, FLOAT, (double)1e-3f, 100),
    BOUNDED(cairn_wheel_def, width, FLOAT, (double)1e-3f, 100),
    BOUNDED(cairn_wheel_def, inertia, FLOAT, (double)1e-9f, 1e9),
    BOUNDED(cairn_wheel_def, travel, FLOAT, 0, 100),
    RECORD(cairn_wheel_def, spring, spring_layout),
    FLOATS(cairn_wheel_def, max_steer, 1.4f),
    BOUNDED(cairn_wheel_def, brake_torque, FLOAT, 0, GREATEST_TORQUE),
    BOUNDED(cairn_wheel_def, handbrake_torque, FLOAT, 0, GREATEST_TORQUE),
    RECORD(cairn_wheel_def, tyre, tyre_layout));

static const Layout wheel_layout = LAYOUT(Wheel,
    RECORD(Wheel, def, wheel_def_layout),
    FLOATS(Wheel, spin, FASTEST_WHEEL),
    FLOATS(Wheel, angle, 2 * PI),
    BOUNDED(Wheel, length, FLOAT, 0, 100),
    FIELD(Wheel, brake_torque, FLOAT),
    FIELD(Wheel, ground, U64),
    BOUNDED(Wheel, point, DOUBLE, -FARTHEST_SAVED, FARTHEST_SAVED),
    FLOATS(Wheel, normal, 2),
    VALUES(Wheel, material, "material", CAIRN_VALUE_U32 | CAIRN_VALUE_UNCOMPARED, 0, 0),
    FIELD(Wheel, load, FLOAT),
    FIELD(Wheel, forces, FLOAT),
    FIELD(Wheel, slips, FLOAT));

static const Layout axle_def_layout = LAYOUT(cairn_axle_def,
    FIELD(cairn_axle_def, left, U32),
    FIELD(cairn_axle_def, right, U32),
    BOUNDED(cairn_axle_def, drive_share, FLOAT, 0, 1e6),
    BOUNDED(cairn_axle_def, lock_torque, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_axle_def, anti_roll, FLOAT, 0, GREATEST_TORQUE));

static const Layout axle_layout = LAYOUT(Axle,
    RECORD(Axle, def, axle_def_layout),
    FIELD(Axle, lock_torque, FLOAT),
    FIELD(Axle, centre_torque, FLOAT));

static const Layout engine_layout = LAYOUT(cairn_engine,
    BOUNDED(cairn_engine, torque, FLOAT, 0, GREATEST_TORQUE),
    BOUNDED(cairn_engine, curve, FLOAT, 0, 1000),
    BOUNDED(cairn_engine, idle_speed, FLOAT, 0, 1e5),
    BOUNDED(cairn_engine, max_speed, FLOAT, (double)1e-3f, 1e5),
    BOUNDED(cairn_engine, inertia, FLOAT, 0, 1e9),
    BOUNDED(cairn_engine, braking_torque, FLOAT, 0, GREATEST_TORQUE));

static const Layout gearbox_layout = LAYOUT(cairn_gearbox,
    BOUNDED(cairn_gearbox, gear_count, U32, 1, CAIRN_MAX_GEARS),
    BOUNDED(cairn_gearbox, ratios, FLOAT, 0, GREATEST_RATIO),
    BOUNDED(cairn_gearbox, reverse_ratio, FLOAT, (double)LEAST_RATIO, GREATEST_RATIO),
    BOUNDED(cairn_gearbox, shift_time, FLOAT, 0, 100),
    FIELD(cairn_gearbox, automatic, BOOL));

static const Layout settings_layout = LAYOUT(cairn_vehicle_settings,
    UNIT(cairn_vehicle_settings, forward),
    UNIT(cairn_vehicle_settings, up),
    BOUNDED(cairn_vehicle_settings, probe, U32, 0, CAIRN_PROBE_SHAPE),
    RECORD(cairn_vehicle_settings, engine, engine_layout),
    RECORD(cairn_vehicle_settings, gearbox, gearbox_layout),
    BOUNDED(cairn_vehicle_settings, centre_lock_torque, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_vehicle_settings, steering_time, FLOAT, 0, 100),
    BOUNDED(cairn_vehicle_settings, cornering_limit, FLOAT, (double)1e-3f, (double)INFINITY),
    FIELD(cairn_vehicle_settings, anti_lock, BOOL),
    FIELD(cairn_vehicle_settings, traction_control, BOOL));

static const Layout controls_layout = LAYOUT(cairn_vehicle_controls,
    FLOATS(cairn_vehicle_controls, throttle, 1),
    BOUNDED(cairn_vehicle_controls, brake, FLOAT, 0, 1),
    BOUNDED(cairn_vehicle_controls, handbrake, FLOAT, 0, 1),
    FLOATS(cairn_vehicle_controls, steering, 1),
    FIELD(cairn_vehicle_controls, gear, U32));

static const Layout vehicle_layout = LAYOUT(Vehicle,
    RECORD(Vehicle, settings, settings_layout),
    RECORD(Vehicle, controls, controls_layout),
    FLOATS(Vehicle, steering, 1),
    FIELD(Vehicle, engine_speed, FLOAT),
    FIELD(Vehicle, engine_torque, FLOAT),
    BOUNDED(Vehicle, shifting, FLOAT, 0, 100),
    FIELD(Vehicle, gear, U32));
// clang-format on

// ---- Checks

static bool check_ratios(cairn_error *error, const cairn_gearbox *gearbox) {
    for (uint32_t i = 0; i < gearbox->gear_count; i++)
        if (gearbox->ratios[i] < LEAST_RATIO || (i && gearbox->ratios[i] >= gearbox->ratios[i - 1]))
            return cn_fail(error, CAIRN_INVALID_ARGUMENT,
                           "gearbox.ratios[%u] is %g, but must be at least %g and less than the one before",
                           i, (double)gearbox->ratios[i], (double)LEAST_RATIO);
    return true;
}

bool cn_check_vehicle_settings(cairn_error *error, cairn_vehicle_settings *settings) {
    if (!cn_check_direction(error, "forward", &settings->forward) ||
        !cn_check_direction(error, "up", &settings->up))
        return false;
    const float lean = fabsf(vec_dot(vec_import(settings->up), vec_import(settings->forward)));
    if (lean > 0.999f) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "up is along forward");
    if (lean > 1e-5f)
        settings->up =
            vec_export(vec_unit(vec_across(vec_import(settings->up), vec_import(settings->forward))));
    return cn_check_record(error, &settings_layout, settings) && check_ratios(error, &settings->gearbox) &&
           (settings->engine.idle_speed < settings->engine.max_speed ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "engine.idle_speed is %g, but must be less than max_speed",
                    (double)settings->engine.idle_speed));
}

bool cn_check_controls(cairn_error *error, const Vehicle *vehicle, cairn_vehicle_controls controls) {
    return cn_check_record(error, &controls_layout, &controls) &&
           cn_check_range(error, "gear", controls.gear, -1, vehicle->settings.gearbox.gear_count);
}

bool cn_check_wheel(cairn_error *error, const cairn_wheel_def *def) {
    return cn_check_record(error, &wheel_def_layout, def) &&
           (def->spring.damping_ratio == 0 || def->spring.frequency > 0 ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT,
                    "spring.damping_ratio is %g, but there is no frequency for it",
                    (double)def->spring.damping_ratio));
}

static bool check_axle(cairn_error *error, const cairn_axle_def *def, uint32_t wheel_count, bool *taken) {
    if (!cn_check_record(error, &axle_def_layout, def) ||
        !cn_check_range(error, "left", def->left, 0, wheel_count - 1) ||
        !cn_check_range(error, "right", def->right, 0, wheel_count - 1))
        return false;
    if (taken[def->left] || taken[def->right])
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s is a wheel that another axle has",
                       taken[def->left] ? "left" : "right");
    return taken[def->left] = taken[def->right] = true;
}

bool cn_check_axles(cairn_error *error, const Rig *rig) {
    bool taken[CAIRN_MAX_WHEELS] = {false};
    for (uint32_t i = 0; i < rig->axle_count; i++)
        if (!check_axle(error, &rig->axles[i].def, rig->wheel_count, taken))
            return cn_fail_within(error, "axles[%u]", i);
    return true;
}

static bool check_loaded(cairn_error *error, Object object) {
    const Rig rig = {(Vehicle *)object.entry, object.parts[WHEELS], object.parts[AXLES],
                     object.entry->parts[WHEELS].count, object.entry->parts[AXLES].count};
    Vehicle copy = *rig.vehicle;
    for (uint32_t i = 0; i < rig.wheel_count; i++)
        if (cairn_shape_describe(rig.wheels[i].shape).kind != CAIRN_SHAPE_CYLINDER)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "a wheel's shape is no cylinder");
    return cn_check_range(error, "wheels", rig.wheel_count, 1, CAIRN_MAX_WHEELS) &&
           cn_check_vehicle_settings(error, &copy.settings) &&
           cn_check_controls(error, &copy, copy.controls) &&
           cn_check_range(error, "gear", copy.gear, -1, copy.settings.gearbox.gear_count) &&
           cn_check_axles(error, &rig);
}

const Kind cn_vehicle_kind = {
    {"vehicle", &vehicle_layout, 0, 0},
    {{"wheels", &wheel_layout, offsetof(Wheel, shape), 1}, {"axles", &axle_layout, 0, 0}},
    CAIRN_MAX_WHEELS,
    check_loaded};
