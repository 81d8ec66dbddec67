// From the controls to the wheels: steering, gears, the engine and the differentials.
#include "gameplay/vehicle/drive.h"

// m/s. Below this a vehicle counts as stopped, and may change between forward and reverse.
#define STOPPED_SPEED 0.5f

// m/s of slip that traction control always allows, so that it can move off.
#define LAUNCH_SLIP 0.5f

// An automatic gearbox changes up at a share of the engine's top speed that grows with the throttle, and down
// if the lower gear would be well short of that.
#define GENTLE_SHIFT 0.5f
#define HARD_SHIFT 0.93f
#define DOWNSHIFT_MARGIN 0.8f

// The share of the way from idle to top speed at which the clutch holds the engine, at full throttle.
#define CLUTCH_SHARE 0.3f

// ---- Steering

Steering cn_steering_of(const Rig *rig) {
    const cairn_vehicle_settings *settings = &rig->vehicle->settings;
    const Vec3 forward = vec_import(settings->forward), right = vec_cross(forward, vec_import(settings->up));
    Vec3 all = vec_zero(), fixed = vec_zero();
    float fixed_count = 0;
    for (const Wheel *wheel = rig->wheels; wheel < rig->wheels + rig->wheel_count; wheel++) {
        all = vec_madd(all, vec_import(wheel->def.position), 1 / (float)rig->wheel_count);
        if (wheel->def.max_steer == 0) fixed = vec_add(fixed, vec_import(wheel->def.position)), fixed_count++;
    }
    return (Steering){forward, right,
                      fixed_count > 0 ? vec_dot(fixed, forward) / fixed_count : vec_dot(all, forward),
                      vec_dot(all, right), rig->vehicle->steering};
}

// Ackermann: a wheel that is L ahead of the pivot and x to the right has tan a = L tan d / (L - x tan d).
Vec3 cn_heading_of(const Steering *steering, const Wheel *wheel) {
    const float angle = wheel->def.max_steer * steering->steering;
    if (angle == 0) return steering->forward;
    const Quat turn = quat_of_turn(vec(angle, 0, 0));
    const Vec3 at = vec_import(wheel->def.position);
    const float sine = 2 * turn.x * turn.w, cosine = 1 - 2 * turn.x * turn.x;
    const float ahead = vec_dot(at, steering->forward) - steering->pivot,
                aside = vec_dot(at, steering->right) - steering->middle;
    const float along = fabsf(ahead) > wheel->def.radius ? max_f(cosine - aside / ahead * sine, 0) : cosine;
    return vec_unit(vec_madd(vec_scale(steering->forward, along), steering->right, sine));
}

// At a speed v, a wheel L ahead of the pivot gives the acceleration a at the angle L a / v^2, and some slip.
// It may always steer as far as the tail has swung out, to catch a slide.
static float steering_limit(const Drive *drive, Vec3 velocity) {
    const Rig *rig = &drive->rig;
    const Steering steering = drive->steering;
    const float speed = vec_dot(velocity, steering.forward);
    const float slide = max_f(vec_dot(velocity, steering.right) * sign_f(rig->vehicle->controls.steering), 0);
    float limit = 1;
    for (const Wheel *wheel = rig->wheels; wheel < rig->wheels + rig->wheel_count && speed > 1; wheel++) {
        const float ahead =
            fabsf(vec_dot(vec_import(wheel->def.position), steering.forward) - steering.pivot);
        const float angle =
            max_f(ahead, wheel->def.radius) * rig->vehicle->settings.cornering_limit / (speed * speed) +
            wheel->def.tyre.peak_slip_angle / 4 + slide / speed;
        if (angle < limit * fabsf(wheel->def.max_steer)) limit = angle / fabsf(wheel->def.max_steer);
    }
    return limit;
}

static void steer(Drive *drive, Vec3 velocity) {
    Vehicle *vehicle = drive->rig.vehicle;
    const float limit = vehicle->controls.steering != 0 ? steering_limit(drive, velocity) : 1;
    const float wanted = vehicle->controls.steering * limit, time = vehicle->settings.steering_time;
    const float most = time > 0 ? max_f(limit, fabsf(vehicle->steering)) * drive->dt / time : 2;
    drive->steering.steering = vehicle->steering =
        clamp_f(wanted, vehicle->steering - most, vehicle->steering + most);
}

// ---- Gears

// `spin` is that of the driven wheels if they did not slip.
static int32_t automatic_gear(const Drive *drive, float speed, float spin) {
    const Vehicle *vehicle = drive->rig.vehicle;
    const cairn_gearbox *gearbox = &vehicle->settings.gearbox;
    const float throttle = vehicle->controls.throttle;
    const int32_t gear = vehicle->gear;
    if (throttle < 0 && speed < STOPPED_SPEED) return -1;
    if (gear <= 0) return gear == 0 || (throttle > 0 && speed > -STOPPED_SPEED) ? 1 : gear;
    if (vehicle->shifting > 0) return gear;
    const float highest = vehicle->settings.engine.max_speed *
                          (GENTLE_SHIFT + (HARD_SHIFT - GENTLE_SHIFT) * max_f(throttle, 0));
    if (gear < (int32_t)gearbox->gear_count && ratio_of(gearbox, gear) * spin > highest) return gear + 1;
    return gear > 1 && ratio_of(gearbox, gear - 1) * spin < DOWNSHIFT_MARGIN * highest ? gear - 1 : gear;
}

// Sets each wheel's `drive` to its share of the torque.
static void share_out(const Drive *drive) {
    const Rig *rig = &drive->rig;
    float total = 0;
    for (uint32_t i = 0; i < rig->axle_count; i++) total += rig->axles[i].def.drive_share;

    for (uint32_t i = 0; i < rig->axle_count && total > 0; i++) {
        const cairn_axle_def *axle = &rig->axles[i].def;
        OF_WHEEL(drive, drive, axle->left) += axle->drive_share / total / 2;
        OF_WHEEL(drive, drive, axle->right) += axle->drive_share / total / 2;
    }
}

static void shift(const Drive *drive, float speed) {
    Vehicle *vehicle = drive->rig.vehicle;
    float spin = 0;
    for (uint32_t i = 0; i < drive->rig.wheel_count; i++)
        spin += OF_WHEEL(drive, drive, i) * speed / drive->rig.wheels[i].def.radius;
    const int32_t gear =
        vehicle->settings.gearbox.automatic ? automatic_gear(drive, speed, spin) : vehicle->controls.gear;
    vehicle->shifting = max_f(vehicle->shifting - drive->dt, 0);
    if (gear != vehicle->gear && gear > 0 && vehicle->gear > 0)
        vehicle->shifting = vehicle->settings.gearbox.shift_time;
    vehicle->gear = gear;
}

static float torque_at(const cairn_engine *engine, float speed) {
    const float place = min_f(max_f(speed / engine->max_speed, 0), 1) * (CAIRN_CURVE_POINTS - 1);
    const int low = place < CAIRN_CURVE_POINTS - 1 ? (int)place : CAIRN_CURVE_POINTS - 2;
    return engine->torque *
           (engine->curve[low] + (engine->curve[low + 1] - engine->curve[low]) * (place - (float)low));
}

// The engine turns with the driven wheels, unless the clutch is open or they are so slow that it slips. Then
// its own speed is only for its curve, and for the ear.
static void engage(Drive *drive, float throttle) {
    Vehicle *vehicle = drive->rig.vehicle;
    const cairn_engine *engine = &vehicle->settings.engine;
    const float ratio = ratio_of(&vehicle->settings.gearbox, vehicle->gear),
                held = vehicle->shifting > 0 ? 0 : ratio;
    float geared = 0;
    drive->drive_response = drive->launch_speed = 0;
    for (uint32_t i = 0; i < drive->rig.wheel_count; i++) {
        const cairn_wheel_def *wheel = &drive->rig.wheels[i].def;
        const float share = OF_WHEEL(drive, drive, i), each = OF_WHEEL(drive, drive, i) = share * held;
        geared += ratio * share * OF_WHEEL(drive, spin, i);
        OF_WHEEL(drive, allowance, i) = each * (1 + wheel->tyre.peak_slip_ratio) / wheel->radius;
        drive->launch_speed += fabsf(each) * LAUNCH_SLIP / wheel->radius;
        drive->drive_response += each * each * OF_WHEEL(drive, mobility, i);
    }
    const float free = engine->idle_speed +
                       (engine->max_speed - engine->idle_speed) * throttle * (ratio != 0 ? CLUTCH_SHARE : 1);
    const float most = engine->inertia > 0 ? engine->torque / engine->inertia * drive->dt : INFINITY;
    const float wanted = clamp_f(geared, free, max_f(engine->max_speed, free));
    drive->clutched = held != 0 && geared >= free;
    vehicle->engine_speed = drive->clutched
                                ? geared
                                : clamp_f(wanted, vehicle->engine_speed - most, vehicle->engine_speed + most);
    if (drive->drive_response == 0) vehicle->engine_torque = 0;
    drive->least_torque =
        -engine->braking_torque *
        clamp_f((geared - engine->idle_speed) / (engine->max_speed - engine->idle_speed), 0, 4);
    drive->most_torque =
        throttle * torque_at(engine, vehicle->engine_speed) + (1 - throttle) * drive->least_torque;
}

void cn_follow_controls(Drive *drive, const cairn_coupled_body *bodies) {
    const Vehicle *vehicle = drive->rig.vehicle;
    const cairn_vehicle_controls *controls = &vehicle->controls;
    const uint32_t under = drive->footprints->member; // its speed is over the ground of its first wheel
    const Vec3 over_ground =
        vec_sub(vec_import(bodies->velocity), under ? vec_import(bodies[under].velocity) : vec_zero());
    const Vec3 velocity = quat_unrotate(drive->pose.rotation, over_ground);
    steer(drive, velocity);
    share_out(drive);
    const float speed = vec_dot(velocity, drive->steering.forward);
    shift(drive, speed);
    const bool opposed = vehicle->settings.gearbox.automatic && controls->throttle * (float)vehicle->gear < 0;
    const float brake = opposed ? max_f(controls->brake, fabsf(controls->throttle)) : controls->brake;

    for (uint32_t i = 0; i < drive->rig.wheel_count; i++) {
        const cairn_wheel_def *wheel = &drive->rig.wheels[i].def;
        const float handbrake = controls->handbrake * wheel->handbrake_torque;
        OF_WHEEL(drive, braking, i) = brake * wheel->brake_torque + handbrake;
        OF_WHEEL(drive, anti_lock, i) = (float)(vehicle->settings.anti_lock && handbrake == 0);
        OF_WHEEL(drive, speed, i) = speed; // which serves in the air
    }
    engage(drive, opposed ? 0 : fabsf(controls->throttle));
}

// ---- Torques among the wheels

static void turn_wheel(const Drive *drive, uint32_t wheel, float impulse) {
    OF_WHEEL(drive, spin, wheel) += impulse * OF_WHEEL(drive, mobility, wheel);
}

static void turn_axle(const Drive *drive, const Axle *axle, float left, float right) {
    turn_wheel(drive, axle->def.left, left), turn_wheel(drive, axle->def.right, right);
}

static void turn_driven(const Drive *drive, float impulse) {
    for (Quad *quad = drive->quads; quad < drive->quads + divide_up(drive->rig.wheel_count, QUAD); quad++)
        for (int i = 0; i < QUAD; i++) quad->spin[i] += quad->drive[i] * quad->mobility[i] * impulse;
}

static void kick_wheels(const Drive *drive, float kick) {
    turn_driven(drive, drive->rig.vehicle->engine_torque * kick);
    const Axle *before = NULL;
    for (const Axle *axle = drive->rig.axles; axle && axle < drive->rig.axles + drive->rig.axle_count;
         axle++) {
        turn_axle(drive, axle, axle->lock_torque * kick, -axle->lock_torque * kick);
        if (axle->def.drive_share == 0) continue;
        const float half = axle->centre_torque * kick / 2;
        if (before) turn_axle(drive, axle, half, half), turn_axle(drive, before, -half, -half);
        before = axle;
    }
}

// Changes a held torque by what would cancel `rate`, within its bounds. Returns the impulse.
static float correct(float *torque, float rate, float response, float least, float most, float kick) {
    const float old = *torque;
    *torque = clamp_f(old - rate * (1 / (response * kick)), least, most);
    return (*torque - old) * kick;
}

// A motor that seeks its top speed, or with traction control the tyres' peak, with what the throttle gives
// it.
static void solve_engine(const Drive *drive, float kick) {
    Vehicle *vehicle = drive->rig.vehicle;
    const cairn_engine *engine = &vehicle->settings.engine;
    float speed = 0, gripping = drive->launch_speed;
    for (const Quad *quad = drive->quads; quad < drive->quads + divide_up(drive->rig.wheel_count, QUAD);
         quad++)
        for (int i = 0; i < QUAD; i++) {
            speed += quad->drive[i] * quad->spin[i];
            gripping += max_f(quad->allowance[i] * quad->speed[i], 0);
        }
    const float limit =
        vehicle->settings.traction_control ? min_f(gripping, engine->max_speed) : engine->max_speed;
    // The wheels get the engine's torque, less what it takes for its own speed to follow theirs.
    const float inertia = drive->clutched ? engine->inertia : 0, response = drive->drive_response * kick;
    const float lent = inertia / kick * (vehicle->engine_speed + response * vehicle->engine_torque - speed);
    const float share = 1 / (1 + inertia * drive->drive_response);
    const float impulse =
        correct(&vehicle->engine_torque, speed - limit, drive->drive_response,
                share * (lent + drive->least_torque), share * (lent + drive->most_torque), kick);
    turn_driven(drive, impulse);
    if (drive->clutched) vehicle->engine_speed = speed + impulse * drive->drive_response;
}

static float mobility_of(const Drive *drive, const Axle *axle) {
    return OF_WHEEL(drive, mobility, axle->def.left) + OF_WHEEL(drive, mobility, axle->def.right);
}

static void solve_centre_lock(const Drive *drive, Axle *axle, const Axle *before, float kick) {

    const float most = drive->rig.vehicle->settings.centre_lock_torque;
    float rate = 0, response = 0;
    for (int i = 0; i < 2; i++) {
        const Axle *end = i ? before : axle;
        rate += (OF_WHEEL(drive, spin, end->def.left) + OF_WHEEL(drive, spin, end->def.right)) *
                (i ? -0.5f : 0.5f);
        response += mobility_of(drive, end) / (end->def.left == end->def.right ? 2.0f : 4.0f);
    }
    const float half = correct(&axle->centre_torque, rate, response, -most, most, kick) / 2;
    turn_axle(drive, axle, half, half), turn_axle(drive, before, -half, -half);
}

void cn_turn_drivetrain(const Drive *drive, float kick) {
    kick_wheels(drive, kick);
    if (drive->drive_response > 0) solve_engine(drive, kick);
    const Axle *before = NULL;
    for (Axle *axle = drive->rig.axles; axle && axle < drive->rig.axles + drive->rig.axle_count; axle++) {
        const float apart = OF_WHEEL(drive, spin, axle->def.left) - OF_WHEEL(drive, spin, axle->def.right);
        const float most = axle->def.lock_torque;
        if (most > 0) {
            const float impulse =
                correct(&axle->lock_torque, apart, mobility_of(drive, axle), -most, most, kick);
            turn_axle(drive, axle, impulse, -impulse);
        }
        if (axle->def.drive_share == 0) continue;
        if (before) solve_centre_lock(drive, axle, before, kick);
        before = axle;
    }
}
