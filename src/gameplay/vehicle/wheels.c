// The coupling of a vehicle: it brings the wheels onto the lanes, visits them in each substep, and keeps what
// they hold.
#include "core/levers.h"
#include "gameplay/vehicle/drive.h"

// A rigid tyre is sliding by three times this slip.
#define LEAST_PEAK 0.01f

// m/s^2. A load that would do more than this to the chassis was a blow, and is not carried into the next
// step.
#define GREATEST_CARRY 100.0f

// ---- Starting

static void load_wheel(const Drive *drive, uint32_t index) {
    const Wheel *wheel = &drive->rig.wheels[index];
    const cairn_wheel_def *def = &wheel->def;
    Quad *quad = &drive->quads[index / QUAD];
    const uint32_t i = index % QUAD;
    const float share = drive->mass / (float)drive->rig.wheel_count,
                frequency = 2 * PI * def->spring.frequency;
    quad->stiffness[i] = def->spring.stiffness + share * frequency * frequency;
    quad->damping[i] = def->spring.damping + 2 * def->spring.damping_ratio * share * frequency;
    quad->travel[i] = def->travel, quad->radius[i] = def->radius, quad->mobility[i] = 1 / def->inertia;
    quad->fading[i] = 1 - def->tyre.sliding_share;
    quad->rolling[i] = def->tyre.rolling_resistance * def->radius;
    quad->peaks[ALONG][i] = def->tyre.peak_slip_ratio, quad->peaks[ACROSS][i] = def->tyre.peak_slip_angle;
    for (int k = 0; k < 2; k++) quad->sharpness[k][i] = 1 / max_f(quad->peaks[k][i], LEAST_PEAK);
    quad->spin[i] = wheel->spin, quad->angle[i] = wheel->angle, quad->brake_torque[i] = wheel->brake_torque;
    quad->reach[i] = drive->footprints[index].reach;
    drive->footprints[index].partner = index;
}

// The wheels are all solved at once, so each takes the bodies to be lighter by as many times as there are
// wheels. The margin is for the rows' pull on each other.
static void plant_wheel(const Drive *drive, uint32_t index, const cairn_coupled_body *bodies,
                        float touching) {
    static const float margins[DIRECTIONS] = {1.25f, 1.25f, 1.5f};
    const Wheel *wheel = &drive->rig.wheels[index];
    const Footprint *footprint = &drive->footprints[index];
    Quad *quad = &drive->quads[index / QUAD];
    const uint32_t i = index % QUAD;
    const Vec3 heading = quat_rotate(drive->pose.rotation, cn_heading_of(&drive->steering, wheel));
    const Vec3 normal = footprint->normal, along = vec_unit(vec_across(heading, normal));
    const Vec3 directions[DIRECTIONS] = {along, vec_cross(along, normal), normal};
    const Vec3 arm = vec_between(pose_apply(&drive->pose, drive->centre), footprint->point);
    const bool carries = wheel->load <= GREATEST_CARRY * drive->mass;
    for (int k = 0; k < DIRECTIONS; k++) {
        float response = lever_at(bodies, arm, directions[k]).response + LEAST_RESPONSE;
        if (footprint->member)
            response += lever_at(&bodies[footprint->member], footprint->ground_arm, directions[k]).response;
        quad->responses[k][i] = response * touching * margins[k];
        quad->arm.raw[k][i] = arm.raw[k];
        for (int axis = 0; axis < 3; axis++) quad->directions[k].raw[axis][i] = directions[k].raw[axis];
        quad->forces[k][i] = !carries ? 0 : k == NORMAL ? wheel->load : wheel->forces[k];
        if (k != NORMAL) quad->belts[k][i] = vec_dot(footprint->belt, directions[k]);
    }
    quad->touching[i] = 1, quad->friction[i] = footprint->friction;
    quad->stretch[i] =
        1 / vec_dot(normal, quat_rotate(drive->pose.rotation, vec_import(drive->rig.vehicle->settings.up)));
}

static void clear_quad(Quad *quad) {
    memset(quad, 0, sizeof *quad);
    for (int i = 0; i < QUAD; i++) {
        quad->radius[i] = quad->mobility[i] = quad->stretch[i] = 1;
        for (int k = 0; k < DIRECTIONS; k++) quad->responses[k][i] = 1;
    }
}

void cn_start_wheels(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    Drive *drive = context;
    // The vehicle may have moved, or gone.
    const Vehicle *vehicle = (const Vehicle *)cn_find_entry(drive->table, drive->id);
    drive->rig = vehicle ? rig_in(drive->table, vehicle) : (Rig){0};
    if (!vehicle) return;
    const Rig *rig = &drive->rig;
    const uint32_t quads = divide_up(rig->wheel_count, QUAD);
    float touching = 0;
    drive->drift = substep->drift;
    for (uint32_t i = 0; i < quads; i++) clear_quad(&drive->quads[i]);
    for (uint32_t i = 0; i < rig->wheel_count; i++)
        load_wheel(drive, i), touching += (float)(drive->footprints[i].ground.id != 0);
    cn_follow_controls(drive, bodies);
    for (uint32_t i = 0; i < rig->wheel_count; i++)
        if (drive->footprints[i].ground.id) plant_wheel(drive, i, bodies, touching);
    for (uint32_t i = 0; i < rig->axle_count; i++) {
        const cairn_axle_def *axle = &rig->axles[i].def;
        drive->footprints[axle->left].partner = axle->right;
        drive->footprints[axle->right].partner = axle->left;
        OF_WHEEL(drive, anti_roll, axle->left) = OF_WHEEL(drive, anti_roll, axle->right) = axle->anti_roll;
    }
    for (uint32_t i = 0; i < quads; i++) cn_apply_tyres(drive, i, bodies, substep->kick);
}

// ---- Ending

// What is kept must be finite even if the chassis has overflowed, and must not decay into denormals.
static float kept(float value, float limit) {
    return fabsf(value) > 1e-18f && fabsf(value) <= limit ? value : 0;
}

static void store_wheel(const Drive *drive, uint32_t index) {
    Wheel *wheel = &drive->rig.wheels[index];
    const Footprint *footprint = &drive->footprints[index];
    const Quad *quad = &drive->quads[index / QUAD];
    const uint32_t i = index % QUAD;
    const double angle = (double)kept(quad->angle[i], FASTEST_WHEEL);
    wheel->ground = footprint->ground, wheel->point = footprint->point;
    wheel->normal = footprint->normal, wheel->material = footprint->material;
    wheel->spin = kept(quad->spin[i], FASTEST_WHEEL), wheel->length = kept(quad->length[i], FLT_MAX);
    wheel->angle = (float)(angle - WHOLE_TURN * whole_below(angle / WHOLE_TURN + 0.5));
    wheel->brake_torque = kept(quad->brake_torque[i], FLT_MAX);
    wheel->load = kept(quad->forces[NORMAL][i], FLT_MAX);
    for (int k = 0; k < 2; k++) {
        wheel->forces[k] = kept(quad->forces[k][i], FLT_MAX);
        wheel->slips[k] = kept(quad->slips[k][i] * quad->touching[i], FLT_MAX);
    }
}

static void end_step(const Drive *drive) {
    Vehicle *vehicle = drive->rig.vehicle;
    vehicle->engine_torque = kept(vehicle->engine_torque, FLT_MAX);
    vehicle->engine_speed = kept(vehicle->engine_speed, FLT_MAX);
    vehicle->steering = kept(vehicle->steering, 1);
    for (uint32_t i = 0; i < drive->rig.axle_count; i++) {
        Axle *axle = &drive->rig.axles[i];
        axle->lock_torque = kept(axle->lock_torque, FLT_MAX);
        axle->centre_torque = kept(axle->centre_torque, FLT_MAX);
    }
    for (uint32_t i = 0; i < drive->rig.wheel_count; i++) store_wheel(drive, i);
}

void cn_solve_wheels(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    const Drive *drive = context;
    if (!drive->rig.vehicle) return;
    const uint32_t quads = divide_up(drive->rig.wheel_count, QUAD);
    for (uint32_t i = 0; i < quads; i++) cn_kick_tyres(drive, i, bodies, substep->kick);
    cn_turn_drivetrain(drive, substep->kick);
    for (uint32_t i = 0; i < quads; i++) cn_solve_tyres(drive, i, bodies, substep);
    if (substep->drift == 0) end_step(drive);
}
