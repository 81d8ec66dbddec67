// How a body moves: velocities, forces, impulses, mass and the settings that go with them.
#include "dynamics/api/calls.h"
#include "dynamics/mass.h"
#include "dynamics/solver/bodies.h"
#include "dynamics/targets.h"

// For a getter: all zeros if the body is static or the handle stale.
static const Mover *read_mover(const cairn_world *world, cairn_body body) {
    static const Mover none;
    const uint32_t index = find_body(world, body);
    const Mover *mover = index == NONE ? NULL : mover_of(&world->state, index);
    return mover ? mover : &none;
}

uint32_t cn_find_moving(cairn_world *world, cairn_body body, Place refused, const char *what) {
    const uint32_t index = body_to_change(world, body);
    const Place fault = index == NONE ? 0 : place_of(&world->state, index) & refused;
    if (!fault) return index;
    cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "the body is %s, and so takes no %s",
            fault & PLACE_STATIC      ? "static"
            : fault & PLACE_KINEMATIC ? "kinematic"
                                      : "disabled",
            what);
    return NONE;
}

// A kinematic body goes as it is told.
static uint32_t locks_in_force(const Mover *mover) { return mover->inverse_mass > 0 ? mover->locks : 0; }

// ---- Velocities

static cairn_status set_velocity(cairn_world *world, cairn_body body, cairn_vec3 velocity, bool angular) {
    const char *field = angular ? "angular velocity" : "velocity";
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC, field);
    if (index == NONE ||
        !cn_check_vector(&world->last_error, field, velocity, -GREATEST_SPEED, GREATEST_SPEED))
        return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    cn_drop_target(&world->state, index);
    const Mover *old = mover_of(&world->state, index);
    const Vec3 given = vec_mul(vec_import(velocity), angular ? free_spin_axes(locks_in_force(old))
                                                             : free_axes(locks_in_force(old)));
    // Telling a still body to stay still, as a game does to a lift every frame, does not keep it awake.
    if (!vec_is_zero(given) || !vec_is_zero(angular ? old->spin : old->velocity)) {
        Mover *mover = cn_edit_mover(&world->state, index);
        *(angular ? &mover->spin : &mover->velocity) = given;
    }
    cn_float_mode_leave(host);
    return CAIRN_OK;
}

cairn_status cairn_body_set_velocity(cairn_world *world, cairn_body body, cairn_vec3 velocity) {
    return set_velocity(world, body, velocity, false);
}
cairn_status cairn_body_set_angular_velocity(cairn_world *world, cairn_body body, cairn_vec3 velocity) {
    return set_velocity(world, body, velocity, true);
}
cairn_vec3 cairn_body_velocity(const cairn_world *world, cairn_body body) {
    return vec_export(read_mover(world, body)->velocity);
}
cairn_vec3 cairn_body_angular_velocity(const cairn_world *world, cairn_body body) {
    return vec_export(read_mover(world, body)->spin);
}

cairn_vec3 cairn_body_acceleration(const cairn_world *world, cairn_body body) {
    return vec_export(read_mover(world, body)->acceleration);
}
cairn_vec3 cairn_body_angular_acceleration(const cairn_world *world, cairn_body body) {
    return vec_export(read_mover(world, body)->spin_acceleration);
}

cairn_vec3 cairn_body_velocity_at(const cairn_world *world, cairn_body body, cairn_point point) {
    const Mover *mover = read_mover(world, body);
    cairn_error error;
    if (!cn_check_point(&error, "point", point)) {
        cn_record_error(world, &error);
        return (cairn_vec3){0, 0, 0};
    }
    const FloatMode host = cn_float_mode_enter();
    const Vec3 velocity =
        vec_add(mover->velocity, vec_cross(mover->spin, vec_between(centre_of(mover), point)));
    cn_float_mode_leave(host);
    return vec_export(velocity);
}

// ---- Forces and impulses

typedef struct {
    const char *field;
    cairn_vec3 vector;
    const cairn_point *point; // where it acts; null for the centre of mass
    bool angular, impulse;
} Load;

static bool check_outcome(cairn_error *error, const Load *load, Vec3 linear, Vec3 angular) {
    const double limit = load->impulse ? GREATEST_SPEED : GREATEST_ACCELERATION;
    const cairn_vec3 v = load->vector;
    return (cn_check_vector(NULL, "", vec_export(linear), -limit, limit) &&
            cn_check_vector(NULL, "", vec_export(angular), -limit, limit)) ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT,
                   "%s is (%g, %g, %g), which would take the body's %s past %g", load->field, (double)v.x,
                   (double)v.y, (double)v.z, load->impulse ? "speed" : "acceleration", limit);
}

// One that is not from a hook lasts until the call that it is for has ended.
static void add_force(cairn_world *world, Mover *mover, Vec3 force, Vec3 torque) {
    Awake *awake = &world->state.awake;
    mover->force = vec_add(force, mover->force), mover->torque = vec_add(torque, mover->torque);
    *(world->activity == IN_HOOK ? &awake->has_passing_forces : &awake->has_lasting_forces) = true;
    if (world->activity == IN_HOOK) return;
    mover->lasting_force = vec_add(force, mover->lasting_force);
    mover->lasting_torque = vec_add(torque, mover->lasting_torque);
}

static bool add_load(cairn_world *world, uint32_t body, const Load *load) {
    const Mover *old = mover_of(&world->state, body);
    const Vec3 given = vec_import(load->vector);
    if (vec_is_zero(given)) return true;
    const Vec3 linear = load->angular ? vec_zero() : given;
    const Vec3 angular = load->angular ? given
                         : load->point ? vec_cross(vec_between(centre_of(old), *load->point), given)
                                       : vec_zero();
    const Screw outcome =
        load->impulse ? cn_speeds_after(old, linear, angular)
                      : cn_response_to(old, vec_add(linear, old->force), vec_add(angular, old->torque));
    if (!check_outcome(&world->last_error, load, outcome.linear, outcome.angular)) return false;

    Mover *mover = cn_edit_mover(&world->state, body);
    if (load->impulse)
        mover->velocity = outcome.linear, mover->spin = outcome.angular;
    else
        add_force(world, mover, linear, angular);
    return true;
}

static cairn_status apply(cairn_world *world, cairn_body body, Load load) {
    const uint32_t index = cn_find_moving(
        world, body, PLACE_STATIC | PLACE_KINEMATIC | (load.impulse ? 0 : PLACE_DISABLED), load.field);
    if (index == NONE ||
        !cn_check_vector(&world->last_error, load.field, load.vector, (double)-FLT_MAX, (double)FLT_MAX) ||
        (load.point && !cn_check_point(&world->last_error, "point", *load.point)))
        return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    const bool added = add_load(world, index, &load);
    cn_float_mode_leave(host);
    return added ? CAIRN_OK : refusal(world);
}

cairn_status cairn_body_apply_force(cairn_world *world, cairn_body body, cairn_vec3 force) {
    return apply(world, body, (Load){.field = "force", .vector = force});
}

cairn_status cairn_body_apply_force_at(cairn_world *world, cairn_body body, cairn_vec3 force,
                                       cairn_point point) {
    return apply(world, body, (Load){.field = "force", .vector = force, .point = &point});
}

cairn_status cairn_body_apply_torque(cairn_world *world, cairn_body body, cairn_vec3 torque) {
    return apply(world, body, (Load){.field = "torque", .vector = torque, .angular = true});
}

cairn_status cairn_body_apply_impulse(cairn_world *world, cairn_body body, cairn_vec3 impulse) {
    return apply(world, body, (Load){.field = "impulse", .vector = impulse, .impulse = true});
}

cairn_status cairn_body_apply_impulse_at(cairn_world *world, cairn_body body, cairn_vec3 impulse,
                                         cairn_point point) {
    return apply(world, body,
                 (Load){.field = "impulse", .vector = impulse, .point = &point, .impulse = true});
}

cairn_status cairn_body_apply_angular_impulse(cairn_world *world, cairn_body body, cairn_vec3 impulse) {
    return apply(world, body,
                 (Load){.field = "angular impulse", .vector = impulse, .angular = true, .impulse = true});
}

cairn_vec3 cairn_body_force(const cairn_world *world, cairn_body body) {
    return vec_export(read_mover(world, body)->force);
}
cairn_vec3 cairn_body_torque(const cairn_world *world, cairn_body body) {
    return vec_export(read_mover(world, body)->torque);
}

// ---- Mass

bool cn_check_total_mass(cairn_error *error, float mass) {
    return mass == 0 || cn_check_range(error, "mass", (double)mass, (double)(float)LEAST_MASS,
                                       (double)(float)GREATEST_MASS);
}

// With no `mass`, the colliders' is scaled to `total`.
static cairn_status set_mass(cairn_world *world, cairn_body body, const cairn_mass *mass, float total) {
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC | PLACE_KINEMATIC, "mass");
    if (index == NONE || !cn_check_total_mass(&world->last_error, total)) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    Body *record = &world->state.catalog.bodies.items[index];
    const cairn_mass wanted =
        mass ? *mass : cn_sum_mass(&world->state.catalog, record->first_collider, NULL, NONE, total);
    const bool valid = cn_check_mass(&world->last_error, "mass", &wanted);
    if (valid) {
        record->given_mass = total;
        record->has_given_inertia = mass != NULL;
        cn_refit_body(&world->state, index, &wanted);
    }
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : refusal(world);
}

cairn_status cairn_body_set_mass(cairn_world *world, cairn_body body, const cairn_mass *mass) {
    return set_mass(world, body, mass, 0);
}
cairn_status cairn_body_set_total_mass(cairn_world *world, cairn_body body, float mass) {
    return set_mass(world, body, NULL, mass);
}

cairn_mass cairn_body_mass(const cairn_world *world, cairn_body body) {
    const Mover *mover = read_mover(world, body);
    return mover->inverse_mass > 0 ? world->state.catalog.bodies.items[mover->body].mass : (cairn_mass){0};
}

// ---- Settings

bool cn_check_damping(cairn_error *error, cairn_damping damping) {
    return cn_check_range(error, "damping.linear", (double)damping.linear, 0, 1e6) &&
           cn_check_range(error, "damping.angular", (double)damping.angular, 0, 1e6);
}

bool cn_check_gravity_scale(cairn_error *error, float scale) {
    return cn_check_range(error, "gravity_scale", (double)scale, -1e3, 1e3);
}

bool cn_check_locks(cairn_error *error, uint32_t locks) {
    return cn_check_range(error, "locked_axes", locks, 0, 63);
}

cairn_status cairn_body_set_damping(cairn_world *world, cairn_body body, cairn_damping damping) {
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC, "damping");
    if (index == NONE || !cn_check_damping(&world->last_error, damping)) return refusal(world);
    cn_edit_mover(&world->state, index)->damping = damping;
    return CAIRN_OK;
}

cairn_status cairn_body_set_gravity_scale(cairn_world *world, cairn_body body, float scale) {
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC, "gravity scale");
    if (index == NONE || !cn_check_gravity_scale(&world->last_error, scale)) return refusal(world);
    cn_edit_mover(&world->state, index)->gravity_scale = scale;
    return CAIRN_OK;
}

cairn_status cairn_body_set_locked_axes(cairn_world *world, cairn_body body, uint32_t axes) {
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC, "locks");
    if (index == NONE || !cn_check_locks(&world->last_error, axes)) return refusal(world);
    Mover *mover = cn_edit_mover(&world->state, index);
    mover->locks = axes;
    note_joints_changed(&world->state.awake);
    mover->velocity = vec_mul(mover->velocity, free_axes(locks_in_force(mover)));
    mover->spin = vec_mul(mover->spin, free_spin_axes(locks_in_force(mover)));
    return CAIRN_OK;
}

cairn_damping cairn_body_damping(const cairn_world *world, cairn_body body) {
    return read_mover(world, body)->damping;
}
float cairn_body_gravity_scale(const cairn_world *world, cairn_body body) {
    return read_mover(world, body)->gravity_scale;
}
uint32_t cairn_body_locked_axes(const cairn_world *world, cairn_body body) {
    return read_mover(world, body)->locks;
}

// ---- Sleep

cairn_status cairn_body_set_can_sleep(cairn_world *world, cairn_body body, bool can_sleep) {
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC, "sleep setting");
    if (index == NONE) return refusal(world);
    if (mover_of(&world->state, index)->can_sleep != can_sleep)
        cn_edit_mover(&world->state, index)->can_sleep = can_sleep;
    return CAIRN_OK;
}

bool cairn_body_is_fast(const cairn_world *world, cairn_body body) { return read_mover(world, body)->fast; }

cairn_status cairn_body_set_fast(cairn_world *world, cairn_body body, bool fast) {
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC, "fast flag");
    if (index == NONE) return refusal(world);
    if (mover_of(&world->state, index)->fast == fast) return CAIRN_OK;
    cn_edit_mover(&world->state, index)->fast = fast;
    world->state.catalog.has_fast |= fast;
    return CAIRN_OK;
}

cairn_status cairn_body_wake(cairn_world *world, cairn_body body) {
    const uint32_t index = cn_find_moving(world, body, PLACE_STATIC, "waking");
    if (index == NONE) return refusal(world);
    cn_edit_mover(&world->state, index);
    return CAIRN_OK;
}

bool cairn_body_can_sleep(const cairn_world *world, cairn_body body) {
    return read_mover(world, body)->can_sleep;
}

bool cairn_body_is_awake(const cairn_world *world, cairn_body body) {
    const uint32_t index = find_body(world, body);
    const Place place = index == NONE ? PLACE_STATIC : place_of(&world->state, index);
    return !(place & (PLACE_STATIC | PLACE_DISABLED)) && (is_awake(place) || is_waking(&world->state, place));
}
