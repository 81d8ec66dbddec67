// A vehicle within a step. It is a coupling of its chassis, first, and the moving bodies that its wheels are
// on.
//
// Each wheel adds one freedom, its spin. Springs, tyres, brakes, locks and the engine are rows among those
// freedoms and the bodies'. As in the solver, each holds a force, and is visited once after every kick to
// correct it.
#ifndef CAIRN_GAMEPLAY_VEHICLE_DRIVE_H
#define CAIRN_GAMEPLAY_VEHICLE_DRIVE_H

#include "gameplay/rows.h"
#include "gameplay/vehicle/vehicle.h"

enum { ALONG, ACROSS, NORMAL, DIRECTIONS };

// Where a wheel meets the ground, which counts as a plane for the step.
typedef struct Footprint {
    // What its probe found.
    cairn_body ground; // null in the air
    uint32_t member;   // its place in the coupling; 0 if it does not move
    Point point;
    Vec3 normal, belt, ground_arm;
    float reach; // m that the spring would have to be long to touch it
    float friction;
    uint32_t material;
    // What is fixed as the solver starts.
    Lever levers[DIRECTIONS], ground_levers[DIRECTIONS];
    float responses[DIRECTIONS], belt_speeds[2];
    float stretch; // m of spring for each m along the normal
    float stiffness, damping, anti_roll;
    uint32_t partner; // across its axle
    float drive;      // the engine's rad/s for each of its own
    float mobility;   // 1 / its inertia
    float braking;    // N m that its brakes can give
    bool anti_lock;
    // As of the latest kick.
    float speed; // m/s of its hub over the ground
} Footprint;

typedef struct Drive {
    uint64_t id;
    const Table *table;
    Rig rig; // with no vehicle unless it takes part
    Footprint *footprints;
    Pose pose;
    Vec3 centre; // of mass, in the chassis' frame
    float mass, dt;
    float throttle, drive_response;
    bool clutched;
    float drift; // s; a whole substep
} Drive;

// ---- drivetrain.c

// Steers, chooses a gear, and sets each wheel's drive and brakes.
void cn_follow_controls(Drive *drive, const cairn_coupled_body *bodies);

// Gives the wheels the torques that the engine and the locks hold, and then corrects those.
void cn_kick_drivetrain(const Drive *drive, float kick);
void cn_solve_drivetrain(const Drive *drive, float kick);

// ---- tyres.c

cairn_coupling_function cn_start_wheels, cn_solve_wheels;

// m/s of a wheel's hub over the ground, in one direction.
static inline float rate_at(const Footprint *footprint, const cairn_coupled_body *bodies, int direction) {
    const float own = lever_rate(&footprint->levers[direction], bodies);
    return footprint->member
               ? own - lever_rate(&footprint->ground_levers[direction], &bodies[footprint->member])
               : own;
}

#endif
