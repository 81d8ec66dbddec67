// The part of airfoils and thrusters in a step. Each is a coupling that holds one force at one point of its
// body.
#include "gameplay/fluids/air.h"

#include "core/levers.h"
#include "gameplay/fluids/wetting.h"

// The coefficient of drag of a wing that is moved face on.
#define PLATE_DRAG 1.2f

typedef struct Jet {
    cairn_body body;
    Vec3 arm;      // from the body's centre, as the step began
    Quat rotation; // likewise
    Vec3 thrust;   // in that frame
    cairn_airfoil_def airfoil;
    cairn_air air;
    float stall_sine;
    Vec3 force, torque; // that it holds
} Jet;

static Quat turn_so_far(const cairn_coupled_body *body) { return quat_of_turn(vec_import(body->turned)); }

static void hold(Jet *jet, cairn_coupled_body *body, Vec3 force, Vec3 arm, float kick) {
    const Vec3 torque = vec_cross(arm, force);
    give_impulse(body, vec_scale(vec_sub(force, jet->force), kick),
                 vec_scale(vec_sub(torque, jet->torque), kick));
    jet->force = force, jet->torque = torque;
}

static void solve_thruster(void *context, const cairn_substep *substep, cairn_coupled_body *body) {
    Jet *jet = context;
    const Quat turn = turn_so_far(body);
    hold(jet, body, quat_rotate(quat_mul(turn, jet->rotation), jet->thrust), quat_rotate(turn, jet->arm),
         substep->kick);
}

// ---- Airfoils. These are in the airfoil's frame, for each unit of the air's density.

// Lift is square to the flow over the chord, and grows with the sine of the angle of attack until the wing
// stalls.
static Vec3 wing_force(const Jet *jet, Vec3 velocity) {
    const cairn_airfoil_def *wing = &jet->airfoil;
    const float speed = sqrtf(velocity.y * velocity.y + velocity.z * velocity.z);
    if (wing->wing_area == 0 || speed < 1e-6f) return vec_zero();
    const float sine = -velocity.y / speed, stalled = clamp_f(fabsf(sine) / jet->stall_sine - 1, 0, 1);
    const float lift = wing->lift_slope * clamp_f(sine, -jet->stall_sine, jet->stall_sine) * (1 - stalled);
    const Vec3 along = vec(0, velocity.y, velocity.z),
               across = vec_scale(vec(0, velocity.z, -velocity.y), sign_f(velocity.z));
    const Vec3 flying = vec_madd(vec_scale(across, lift), along, -wing->induced_drag * lift * lift);
    return vec_scale(vec_madd(flying, vec(0, velocity.y, 0), -PLATE_DRAG * stalled),
                     wing->wing_area * speed / 2);
}

static Vec3 air_force(const Jet *jet, Vec3 velocity, Vec3 spin) {
    const cairn_airfoil_def *airfoil = &jet->airfoil;
    const Vec3 areas = vec_import(airfoil->areas);
    const float area = (areas.x + areas.y + areas.z) / 3;
    const Vec3 drag = vec_scale(vec_mul(areas, velocity), -airfoil->drag * vec_length(velocity) / 2);
    const Vec3 magnus =
        vec_scale(vec_cross(spin, velocity), airfoil->spin_lift * area * sqrtf(area / PI) / 2);
    return vec_add(vec_add(drag, magnus), wing_force(jet, velocity));
}

// A feather's drag would overshoot, so the force goes only as far toward its law as the change that it makes
// in the velocity allows: F += (law - F) / (1 + kick gain response), where the gain bounds the law's slope.
static void solve_airfoil(void *context, const cairn_substep *substep, cairn_coupled_body *body) {
    Jet *jet = context;
    const cairn_airfoil_def *airfoil = &jet->airfoil;
    const Quat turn = turn_so_far(body), rotation = quat_mul(turn, jet->rotation);
    const Vec3 arm = quat_rotate(turn, jet->arm), spin = vec_import(body->angular_velocity);
    const Vec3 velocity =
        vec_sub(vec_add(vec_import(body->velocity), vec_cross(spin, arm)), vec_import(jet->air.wind));
    const Vec3 law = quat_rotate(
        rotation, air_force(jet, quat_unrotate(rotation, velocity), quat_unrotate(rotation, spin)));
    const float area = vec_greatest(vec_import(airfoil->areas));
    const float gain = vec_length(velocity) * (airfoil->drag * area +
                                               airfoil->wing_area * max_f(airfoil->lift_slope, PLATE_DRAG)) +
                       vec_length(spin) * airfoil->spin_lift * area * sqrtf(area);
    const Vec3 lack = vec_sub(vec_scale(law, jet->air.density), jet->force);
    const float response = lever_at(body, arm, vec_unit_or(lack, vec_zero())).response;
    hold(jet, body, vec_madd(jet->force, lack, 1 / (1 + substep->kick * jet->air.density * gain * response)),
         arm, substep->kick);
}

// ---- Planning

// Null if the body takes no forces.
static Jet *add_jet(Gameplay *gameplay, const cairn_world *world, cairn_body body, cairn_transform place) {
    if (!is_moved_by_forces(world, body)) return NULL;
    const Quat rotation = cairn_body_pose(world, body).rotation;
    const Vec3 arm = vec_sub(vec_import(place.position), vec_import(cairn_body_mass(world, body).centre));
    Jet *jet = array_push(&gameplay->jets);
    *jet = (Jet){body, quat_rotate(rotation, arm), quat_mul(rotation, place.rotation),
                 .air = gameplay->kept.air};
    return jet;
}

static bool couple(cairn_world *world, Jet *jet, cairn_coupling_function *solve) {
    cairn_coupling_def def = cairn_coupling_defaults();
    def.bodies = &jet->body, def.body_count = 1, def.solve = solve, def.context = jet;
    return cairn_world_add_coupling(world, &def) != CAIRN_OUT_OF_MEMORY;
}

static bool is_under_water(const Gameplay *gameplay, Point point) {
    const Table *table = &gameplay->kept.tables[WATERS];
    for (uint32_t i = 0; i < table->records.count; i++) {
        const Sea sea = sea_of(gameplay, (const Water *)entry_at(table, i));
        if (point_is_within(&sea.def.bounds, point) && cn_sound(&sea, point).depth > 0) return true;
    }
    return false;
}

static bool plan_thruster(Gameplay *gameplay, cairn_world *world, const Thruster *thruster) {
    const cairn_thruster_def *def = &thruster->def;
    const Vec3 thrust = vec_scale(vec_import(def->force), def->throttle);
    const Pose pose = cairn_body_pose(world, thruster->entry.body);
    if (vec_is_zero(thrust) ||
        (def->needs_water && !is_under_water(gameplay, pose_apply(&pose, vec_import(def->position)))))
        return true;
    Jet *jet =
        add_jet(gameplay, world, thruster->entry.body, (cairn_transform){def->position, quat_identity()});
    if (!jet) return true;
    jet->thrust = thrust;
    cairn_body_wake(world, jet->body);
    return couple(world, jet, solve_thruster);
}

static bool plan_airfoil(Gameplay *gameplay, cairn_world *world, const Airfoil *airfoil) {
    Jet *jet = add_jet(gameplay, world, airfoil->entry.body, airfoil->def.transform);
    if (!jet) return true;
    jet->airfoil = airfoil->def, jet->stall_sine = quat_of_turn(vec(2 * airfoil->def.stall_angle, 0, 0)).x;
    return couple(world, jet, solve_airfoil);
}

bool cn_plan_air(Gameplay *gameplay, cairn_world *world) {
    const Table *airfoils = &gameplay->kept.tables[AIRFOILS], *thrusters = &gameplay->kept.tables[THRUSTERS];
    bool done = array_renew(&gameplay->memory, &gameplay->jets,
                            (uint64_t)airfoils->records.count + thrusters->records.count);
    for (uint32_t i = 0; i < thrusters->records.count && done; i++)
        done = plan_thruster(gameplay, world, (const Thruster *)entry_at(thrusters, i));
    for (uint32_t i = 0; i < airfoils->records.count && done; i++)
        done = plan_airfoil(gameplay, world, (const Airfoil *)entry_at(airfoils, i));
    return done;
}

void cn_release_jets(Gameplay *gameplay) { array_release(&gameplay->memory, &gameplay->jets); }
