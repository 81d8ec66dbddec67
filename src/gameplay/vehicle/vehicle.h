// What a world keeps of a vehicle. Forces and torques are those that the solver last held, and start the next
// step.
#ifndef CAIRN_GAMEPLAY_VEHICLE_H
#define CAIRN_GAMEPLAY_VEHICLE_H

#include "gameplay/calls.h"

enum { WHEELS, AXLES }; // its lists of parts

#define FASTEST_WHEEL 1e6f // rad/s

typedef struct {
    cairn_wheel_def def;
    cairn_shape *shape; // a cylinder along y
    float spin, angle;  // rad/s and rad, forward
    float length;       // m of its spring, down from full compression
    float brake_torque;
    // As in cairn_wheel_state.
    cairn_body ground;
    Point point;
    Vec3 normal;
    uint32_t material;
    float load, forces[2], slips[2]; // along and across
} Wheel;

typedef struct {
    cairn_axle_def def;
    float lock_torque;   // forward on the left wheel, and back on the right
    float centre_torque; // forward on this axle, and back on the last driven one before it
} Axle;

typedef struct {
    Entry entry;
    cairn_vehicle_settings settings; // `forward` is of unit length, and `up` is square to it
    cairn_vehicle_controls controls;
    float steering;
    float engine_speed, engine_torque;
    float shifting; // s until the gear takes hold
    int32_t gear;
} Vehicle;

// A vehicle and its parts.
typedef struct {
    Vehicle *vehicle;
    Wheel *wheels;
    Axle *axles;
    uint32_t wheel_count, axle_count;
} Rig;

static inline Rig rig_in(const Table *table, const Vehicle *vehicle) {
    const Entry *entry = &vehicle->entry;
    return (Rig){(Vehicle *)vehicle, parts_of(table, entry, WHEELS), parts_of(table, entry, AXLES),
                 entry->parts[WHEELS].count, entry->parts[AXLES].count};
}

// ---- records.c. Each check names the field that it refuses.

bool cn_check_vehicle_settings(cairn_error *error, cairn_vehicle_settings *settings); // squares its axes
bool cn_check_controls(cairn_error *error, const Vehicle *vehicle, cairn_vehicle_controls controls);
bool cn_check_wheel(cairn_error *error, const cairn_wheel_def *def);
bool cn_check_axles(cairn_error *error, const Rig *rig);

// ---- Steering, in drivetrain.c

// What all wheels' angles follow from.
typedef struct {
    Vec3 forward, right; // in the chassis' frame
    float pivot;         // m forward, of the line that the unsteered wheels are on
    float middle;        // m to the right, of the centre line
    float steering;
} Steering;

Steering cn_steering_of(const Rig *rig);

// The unit direction in which a wheel rolls, in the chassis' frame.
Vec3 cn_heading_of(const Steering *steering, const Wheel *wheel);

// Of the engine's speed to the wheels'; zero in neutral.
static inline float ratio_of(const cairn_gearbox *gearbox, int32_t gear) {
    return gear > 0 ? gearbox->ratios[gear - 1] : gear < 0 ? -gearbox->reverse_ratio : 0;
}

#endif
