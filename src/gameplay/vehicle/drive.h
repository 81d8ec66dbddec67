// A vehicle within a step. It is a coupling of its chassis, first, and the moving bodies that its wheels are
// on.
//
// Each wheel adds one freedom, its spin. Springs, tyres, brakes, locks and the engine are rows among those
// freedoms and the bodies'. As in the solver, each holds a force, and is visited once after every kick to
// correct it.
#ifndef CAIRN_GAMEPLAY_VEHICLE_DRIVE_H
#define CAIRN_GAMEPLAY_VEHICLE_DRIVE_H

#include "gameplay/vehicle/vehicle.h"

enum { ALONG, ACROSS, NORMAL, DIRECTIONS };

// Where a wheel meets the ground, which counts as a plane for the step.
typedef struct Footprint {
    cairn_body ground; // null in the air
    uint32_t member;   // its place in the coupling; 0 if it does not move
    Point point;
    Vec3 normal, belt, ground_arm;
    float reach; // m that the spring would have to be long to touch it
    float friction;
    uint32_t material;
    uint32_t partner; // the wheel across its axle
} Footprint;

enum { QUAD = 4 };
typedef float Four[QUAD];
typedef struct {
    Four raw[3];
} FourVectors;

// Four wheels side by side, for the lanes. One that is only padding has all zeros, but for its radius and
// mobility.
typedef struct Quad {
    FourVectors arm, directions[DIRECTIONS];
    Four responses[DIRECTIONS], belts[2];
    Four touching;               // 1 on the ground
    Four reach, travel, stretch; // the last is m of spring for each m along the normal
    Four stiffness, damping, anti_roll;
    Four radius, mobility; // 1 / its inertia
    Four friction, fading, peaks[2], sharpness[2], rolling;
    Four braking, anti_lock; // N m that its brakes can give; 1 or 0
    Four drive;              // the engine's rad/s for each of its own
    Four allowance;          // the same that traction control allows for each m/s of its hub
    // What changes. `speed` is that of its hub over the ground, and the rest is as in Wheel.
    Four spin, angle, length, speed, brake_torque, forces[DIRECTIONS], slips[2];
} Quad;

#define OF_WHEEL(drive, field, wheel) ((drive)->quads[(wheel) / QUAD].field[(wheel) % QUAD])

typedef struct Drive {
    uint64_t id;
    const Table *table;
    Rig rig; // with no vehicle unless it takes part
    Footprint *footprints;
    Quad *quads;
    Pose pose;
    Vec3 centre; // of mass, in the chassis' frame
    Steering steering;
    float mass, dt;
    float drift;       // s; a whole substep
    bool ground_moves; // under some wheel
    // The engine.
    float least_torque, most_torque; // that it can give in this step
    float drive_response, launch_speed;
    bool clutched;
} Drive;

// ---- probes.c

// Fills in the footprints, but for their members, arms and partners.
void cn_probe_wheels(const cairn_world *world, const Drive *drive);

// ---- drivetrain.c

// Steers, chooses a gear, and sets each wheel's drive and brakes.
void cn_follow_controls(Drive *drive, const cairn_coupled_body *bodies);

// Gives the wheels the torques that the engine and the locks hold, and then corrects those.
void cn_turn_drivetrain(const Drive *drive, float kick);

// ---- wheels.c

cairn_coupling_function cn_start_wheels, cn_solve_wheels;

// ---- tyres.c

// Gives the bodies the forces that four wheels hold.
void cn_apply_tyres(const Drive *drive, uint32_t index, cairn_coupled_body *bodies, float kick);

// Gives the wheels theirs, and measures their springs.
void cn_kick_tyres(const Drive *drive, uint32_t index, const cairn_coupled_body *bodies, float kick);

void cn_solve_tyres(const Drive *drive, uint32_t index, cairn_coupled_body *bodies,
                    const cairn_substep *substep);

#endif
