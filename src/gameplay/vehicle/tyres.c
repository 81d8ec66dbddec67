// Springs, tyres and brakes, in each substep.
#include "gameplay/vehicle/drive.h"

// m/s. Slip is measured against no less than this, and anti-lock brakes let a slower wheel lock.
#define CRAWLING_SPEED 1.0f

// A rigid tyre is sliding by three times this slip.
#define LEAST_PEAK 0.01f

// m/s^2. A load that would do more than this to the chassis was a blow, and is not carried into the next
// step.
#define GREATEST_CARRY 100.0f

static void push(const Footprint *footprint, cairn_coupled_body *bodies, int direction, float impulse) {
    pull_lever(&footprint->levers[direction], bodies, impulse);
    if (footprint->member)
        pull_lever(&footprint->ground_levers[direction], &bodies[footprint->member], -impulse);
}

// ---- Starting

static void plant(const Drive *drive, Footprint *footprint, const cairn_coupled_body *bodies, Vec3 heading) {
    const Vec3 normal = footprint->normal,
               along = vec_unit_or(vec_across(heading, normal), vec_perpendicular(normal));
    const Vec3 directions[DIRECTIONS] = {along, vec_cross(along, normal), normal};
    const Vec3 arm = vec_between(pose_apply(&drive->pose, drive->centre), footprint->point);
    for (int i = 0; i < DIRECTIONS; i++) {
        footprint->levers[i] = lever_at(bodies, arm, directions[i]);
        footprint->responses[i] = footprint->levers[i].response + LEAST_RESPONSE;
        if (i != NORMAL) footprint->belt_speeds[i] = vec_dot(footprint->belt, directions[i]);
        if (!footprint->member) continue;
        footprint->ground_levers[i] =
            lever_at(&bodies[footprint->member], footprint->ground_arm, directions[i]);
        footprint->responses[i] += footprint->ground_levers[i].response;
    }
}

static void start_wheel(const Drive *drive, const Steering *steering, uint32_t index,
                        const cairn_coupled_body *bodies) {
    Wheel *wheel = &drive->rig.wheels[index];
    Footprint *footprint = &drive->footprints[index];
    const cairn_spring *spring = &wheel->def.spring;
    const float share = drive->mass / (float)drive->rig.wheel_count, frequency = 2 * PI * spring->frequency;
    footprint->stiffness = spring->stiffness + share * frequency * frequency;
    footprint->damping = spring->damping + 2 * spring->damping_ratio * share * frequency;
    footprint->partner = index, footprint->anti_roll = 0;
    footprint->speed =
        vec_dot(vec_import(bodies->velocity), quat_rotate(drive->pose.rotation, steering->forward));
    wheel->ground = footprint->ground, wheel->point = footprint->point;
    wheel->normal = footprint->normal, wheel->material = footprint->material;
    wheel->length = clamp_f(footprint->reach, 0, wheel->def.travel);
    if (footprint->ground.id)
        plant(drive, footprint, bodies, quat_rotate(drive->pose.rotation, cn_heading_of(steering, wheel)));
    if (!footprint->ground.id || !(wheel->load <= GREATEST_CARRY * drive->mass))
        wheel->load = wheel->forces[ALONG] = wheel->forces[ACROSS] = wheel->slips[ALONG] =
            wheel->slips[ACROSS] = 0;
}

void cn_start_wheels(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    Drive *drive = context;
    const Vehicle *vehicle =
        (const Vehicle *)cn_find_entry(drive->table, drive->id); // it may have moved, or gone
    drive->rig = vehicle ? rig_in(drive->table, vehicle) : (Rig){0};
    if (!vehicle) return;
    const Rig *rig = &drive->rig;
    drive->drift = substep->drift;
    cn_follow_controls(drive, bodies);
    const Steering steering = cn_steering_of(rig);
    for (uint32_t i = 0; i < rig->wheel_count; i++) start_wheel(drive, &steering, i, bodies);
    for (uint32_t i = 0; i < rig->axle_count; i++) {
        const cairn_axle_def *axle = &rig->axles[i].def;
        Footprint *left = &drive->footprints[axle->left], *right = &drive->footprints[axle->right];
        left->partner = axle->right, right->partner = axle->left;
        left->anti_roll = right->anti_roll = axle->anti_roll;
    }
    for (uint32_t i = 0; i < rig->wheel_count; i++) {
        const Wheel *wheel = &rig->wheels[i];
        for (int k = 0; k < DIRECTIONS && wheel->ground.id; k++)
            push(&drive->footprints[i], bodies, k,
                 (k == NORMAL ? wheel->load : wheel->forces[k]) * substep->kick);
    }
}

// ---- The spring

static float reach_now(const Footprint *footprint, const cairn_coupled_body *bodies) {
    float parted = lever_travel(&footprint->levers[NORMAL], bodies);
    if (footprint->member)
        parted -= lever_travel(&footprint->ground_levers[NORMAL], &bodies[footprint->member]);
    return footprint->reach + parted * footprint->stretch;
}

// F = k x + bar (x - its partner's) - c dl/dt, with the length l and the compression x, taken where it is
// going. The ground's load does the same work, so it is F times the stretch. At full compression it is a
// contact.
static void solve_spring(const Drive *drive, uint32_t index, cairn_coupled_body *bodies, float kick) {
    const Footprint *footprint = &drive->footprints[index];
    Wheel *wheel = &drive->rig.wheels[index];
    const Wheel *partner = &drive->rig.wheels[footprint->partner];
    const float reach = reach_now(footprint, bodies), stretch = footprint->stretch,
                compression = wheel->def.travel - reach;
    const float rate = rate_at(footprint, bodies, NORMAL), response = footprint->responses[NORMAL] * kick;
    const float twist = wheel->def.travel - wheel->length - (partner->def.travel - partner->length);
    const float gain =
        (footprint->damping + (footprint->stiffness + 2 * footprint->anti_roll) * drive->drift) * stretch *
        stretch;
    const float sprung =
        (footprint->stiffness * compression + footprint->anti_roll * twist) * stretch - gain * rate;
    const float soft = compression > 0 ? wheel->load + (sprung - wheel->load) / (1 + gain * response) : 0;
    const float stopped = wheel->load - (rate + max_f(reach, 0) / (stretch * drive->drift)) / response;
    const float load = max_f(max_f(soft, stopped), 0);
    push(footprint, bodies, NORMAL, (load - wheel->load) * kick);
    wheel->load = load;
}

// ---- The tyre and the brake

// A tyre as two rows, each of which wants  slip + give F = 0,  with both forces within `grip` together.
typedef struct {
    float slips[2], gives[2], responses[2]; // m/s; m/s for each N; m/s for each N more, over this kick
    float grip;
} Tread;

// Up to its peak, at a slip s of 1, it gives s (2 - s) of its grip. Then it fades, until at 3 it is sliding.
static void find_grip(const Wheel *wheel, const Footprint *footprint, Tread *tread) {
    const cairn_tyre *tyre = &wheel->def.tyre;
    const float speed = fabsf(footprint->speed), peaks[2] = {tyre->peak_slip_ratio, tyre->peak_slip_angle};
    const float along = tread->slips[ALONG] / max_f(peaks[ALONG], LEAST_PEAK),
                across = tread->slips[ACROSS] / max_f(peaks[ACROSS], LEAST_PEAK);
    const float slip = sqrtf(along * along + across * across) / max_f(speed, CRAWLING_SPEED);
    tread->grip =
        footprint->friction * wheel->load * (1 - (1 - tyre->sliding_share) * clamp_f((slip - 1) / 2, 0, 1));
    const float give = speed / max_f(tread->grip * (2 - min_f(slip, 1)), 1e-12f);
    for (int i = 0; i < 2; i++) tread->gives[i] = peaks[i] * give;
}

// A sliding tyre takes the same mass both ways, or its force would not oppose its slip.
static void find_forces(const Tread *tread, const float held[2], float forces[2]) {
    float excess[2], responses[2];
    for (int i = 0; i < 2; i++) {
        excess[i] = tread->slips[i] + tread->gives[i] * held[i],
        responses[i] = tread->responses[i] + tread->gives[i];
        forces[i] = held[i] - excess[i] / responses[i];
    }
    if (forces[0] * forces[0] + forces[1] * forces[1] <= tread->grip * tread->grip) return;
    const float mass = 1 / max_f(responses[0], responses[1]);
    for (int i = 0; i < 2; i++) forces[i] = held[i] - excess[i] * mass;
    const float size = sqrtf(forces[0] * forces[0] + forces[1] * forces[1]),
                share = size > tread->grip ? tread->grip / size : 1;
    for (int i = 0; i < 2; i++) forces[i] *= share;
}

// Changes the brake's torque, and the wheel's spin with it.
static void set_brake(Wheel *wheel, const Footprint *footprint, float torque, float kick) {
    wheel->spin += (torque - wheel->brake_torque) * kick * footprint->mobility;
    wheel->brake_torque = torque;
}

// A light wheel would pass little between its brake and its tyre in one visit, so the two are solved
// together. The brake holds the wheel if it can; otherwise it gives all that it has, and the wheel turns
// freely under the tyre.
static void solve_tyre(const Drive *drive, uint32_t index, cairn_coupled_body *bodies, float kick) {
    Footprint *footprint = &drive->footprints[index];
    Wheel *wheel = &drive->rig.wheels[index];
    const float radius = wheel->def.radius, turning = kick * footprint->mobility;
    const float speed = footprint->speed = rate_at(footprint, bodies, ALONG) - footprint->belt_speeds[ALONG];
    Tread tread = {
        {speed - wheel->spin * radius, rate_at(footprint, bodies, ACROSS) - footprint->belt_speeds[ACROSS]},
        .responses = {footprint->responses[ALONG] * kick, footprint->responses[ACROSS] * kick}};
    find_grip(wheel, footprint, &tread);

    const float rolling = wheel->def.tyre.rolling_resistance * wheel->load * radius,
                strength = footprint->braking + rolling;
    const bool eases = footprint->anti_lock && fabsf(speed) > CRAWLING_SPEED;
    const float held_spin = eases ? (1 - wheel->def.tyre.peak_slip_ratio) * speed / radius : 0;
    const float least = eases && speed < 0 ? rolling : -strength,
                most = eases && speed > 0 ? -rolling : strength;
    float forces[2], needed = (held_spin - wheel->spin) / turning + wheel->brake_torque;
    // The tyre can change what the brake needs by no more than this.
    const float doubt = radius * (tread.grip + fabsf(wheel->forces[ALONG]));
    const bool may_hold = needed + doubt >= least && needed - doubt <= most;
    if (may_hold) {
        tread.slips[ALONG] = speed - held_spin * radius;
        find_forces(&tread, wheel->forces, forces);
        needed += radius * (forces[ALONG] - wheel->forces[ALONG]);
    }
    set_brake(wheel, footprint, clamp_f(needed, least, most), kick);
    if (!may_hold || wheel->brake_torque != needed) {
        tread.slips[ALONG] = speed - wheel->spin * radius,
        tread.responses[ALONG] += radius * radius * turning;
        find_forces(&tread, wheel->forces, forces);
    }
    wheel->spin -= radius * (forces[ALONG] - wheel->forces[ALONG]) * turning;
    for (int i = 0; i < 2; i++)
        push(footprint, bodies, i, (forces[i] - wheel->forces[i]) * kick), wheel->forces[i] = forces[i];
    wheel->slips[ALONG] = speed - wheel->spin * radius, wheel->slips[ACROSS] = tread.slips[ACROSS];
}

static void brake_in_the_air(Wheel *wheel, const Footprint *footprint, float kick) {
    const float needed = wheel->brake_torque - wheel->spin / (kick * footprint->mobility);
    set_brake(wheel, footprint, clamp_f(needed, -footprint->braking, footprint->braking), kick);
}

// ---- A substep

// What is kept must be finite even if the chassis has overflowed, and must not decay into denormals.
static void settle(float *value, float limit) {
    if (!(fabsf(*value) > 1e-18f && fabsf(*value) <= limit)) *value = 0;
}

static void end_step(const Drive *drive) {
    const Rig *rig = &drive->rig;
    settle(&rig->vehicle->engine_torque, FLT_MAX), settle(&rig->vehicle->engine_speed, FLT_MAX),
        settle(&rig->vehicle->steering, 1);
    for (uint32_t i = 0; i < rig->axle_count; i++)
        settle(&rig->axles[i].lock_torque, FLT_MAX), settle(&rig->axles[i].centre_torque, FLT_MAX);
    for (Wheel *wheel = rig->wheels; wheel < rig->wheels + rig->wheel_count; wheel++) {
        settle(&wheel->spin, FASTEST_WHEEL), settle(&wheel->angle, FASTEST_WHEEL);
        wheel->angle =
            (float)((double)wheel->angle - WHOLE_TURN * whole_below((double)wheel->angle / WHOLE_TURN + 0.5));
        settle(&wheel->brake_torque, FLT_MAX), settle(&wheel->load, FLT_MAX);
        for (int i = 0; i < 2; i++) settle(&wheel->forces[i], FLT_MAX), settle(&wheel->slips[i], FLT_MAX);
    }
}

void cn_solve_wheels(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    const Drive *drive = context;
    const Rig *rig = &drive->rig;
    const float kick = substep->kick;
    if (!rig->vehicle) return;
    cn_kick_drivetrain(drive, kick);
    for (uint32_t i = 0; i < rig->wheel_count; i++) {
        Wheel *wheel = &rig->wheels[i];
        const Footprint *footprint = &drive->footprints[i];
        wheel->spin +=
            (wheel->brake_torque - wheel->def.radius * wheel->forces[ALONG]) * kick * footprint->mobility;
        if (wheel->ground.id) wheel->length = clamp_f(reach_now(footprint, bodies), 0, wheel->def.travel);
    }
    cn_solve_drivetrain(drive, kick);
    for (uint32_t i = 0; i < rig->wheel_count; i++)
        if (rig->wheels[i].ground.id) solve_spring(drive, i, bodies, kick);
    for (uint32_t i = 0; i < rig->wheel_count; i++) {
        Wheel *wheel = &rig->wheels[i];
        wheel->ground.id ? solve_tyre(drive, i, bodies, kick)
                         : brake_in_the_air(wheel, &drive->footprints[i], kick);
        wheel->angle += wheel->spin * substep->drift;
    }
    if (substep->drift == 0) end_step(drive);
}
