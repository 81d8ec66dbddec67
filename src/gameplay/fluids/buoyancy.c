// Water's part in a step. Each wet collider is a coupling of its one body, whose force is
//
//   F = B - g rho plane D - rho (damping + drag s / 2) facing U - skin friction
//
// B is Archimedes' as the step began, D the displacement since, U the velocity through the water, and s its
// size. A light body makes that stiff, so each substep solves for the F that agrees with the velocity which
// it causes.
#include "core/levers.h"
#include "gameplay/fluids/wetting.h"

typedef struct Float {
    cairn_body body;
    Sea sea;
    Skin skin;
    Pose pose;
    Point centre;
    float weight; // N of each m^3 of water
    float drift;  // s
    Wetting wetting;
    float held[6];
} Float;

static void join(Vec3 linear, Vec3 angular, float six[6]) {
    for (int i = 0; i < 3; i++) six[i] = linear.raw[i], six[3 + i] = angular.raw[i];
}

static float row_times(const Matrix6 *matrix, int row, const float six[6]) {
    float sum = 0;
    for (int i = 0; i < 6; i++) sum += matrix->at[row][i] * six[i];
    return sum;
}

static void hold(Float *floating, cairn_coupled_body *body, const float change[6], float kick) {
    for (int i = 0; i < 6; i++) floating->held[i] += change[i];
    give_impulse(body, vec_scale(vec(change[0], change[1], change[2]), kick),
                 vec_scale(vec(change[3], change[4], change[5]), kick));
}

// The volume can gain no more than the shape has, nor lose more than is wet.
static void find_lift(const Float *floating, const cairn_coupled_body *body, float lift[6]) {
    const Wetting *wetting = &floating->wetting;
    const Vec3 up = vec_import(floating->sea.def.up), turned = vec_import(body->turned);
    float moved[6], lost[6];
    join(vec_import(body->moved), turned, moved);
    for (int i = 0; i < 6; i++) lost[i] = row_times(&wetting->plane, i, moved);
    const float loss = vec_dot(up, vec(lost[0], lost[1], lost[2]));
    const float most = loss > 0                    ? wetting->volume
                       : floating->skin.volume > 0 ? max_f(floating->skin.volume - wetting->volume, 0)
                                                   : INFINITY;
    const float share = fabsf(loss) > most ? most / fabsf(loss) : 1;
    const Vec3 moment = vec_add(wetting->moment, vec_cross(turned, wetting->moment));
    join(vec_scale(up, wetting->volume), vec_cross(moment, up), lift);
    for (int i = 0; i < 6; i++) lift[i] = floating->weight * (lift[i] - share * lost[i]);
}

static void start_floating(void *context, const cairn_substep *substep, cairn_coupled_body *body) {
    Float *floating = context;
    float lift[6];
    cn_wet(&floating->sea, &floating->skin, &floating->pose, floating->centre, &floating->wetting);
    floating->drift = substep->drift;
    memset(floating->held, 0, sizeof floating->held);
    find_lift(floating, body, lift);
    hold(floating, body, lift, substep->kick);
}

// Gauss, with the largest pivot. The last column is the right side, and ends as the answer.
static void solve_six(double system[6][7]) {
    for (int column = 0; column < 6; column++) {
        int pivot = column;
        for (int row = column + 1; row < 6; row++)
            if (fabs(system[row][column]) > fabs(system[pivot][column])) pivot = row;
        const double scale = 1 / system[pivot][column];
        for (int k = column; k < 7; k++) {
            const double value = system[pivot][k] * scale;
            system[pivot][k] = system[column][k], system[column][k] = value;
        }
        for (int row = 0; row < 6; row++)
            for (int k = 6; k >= column && row != column; k--)
                system[row][k] -= system[row][column] * system[column][k];
    }
}

// A change d in the force changes the velocity by kick W d, and so the law by -G times that. So
// (1 + kick G W) d = the law's force less what is held.
static void solve_floating(void *context, const cairn_substep *substep, cairn_coupled_body *body) {
    Float *floating = context;
    const Wetting *wetting = &floating->wetting;
    const cairn_water_def *water = &floating->sea.def;
    if (!(wetting->area > 0)) return;
    const Vec3 flow = vec_madd(vec_import(water->current), wetting->flow, 1 / wetting->area),
               spin = vec_import(body->angular_velocity);
    const Vec3 through = vec_sub(vec_import(body->velocity), flow);
    const float speed =
        sqrtf(vec_length_squared(through) + vec_length_squared(spin) * wetting->spread / wetting->area / 2);
    const float pressing = water->density * (water->damping + water->drag * speed / 2);
    const float rubbing = water->density * water->skin_friction * (water->damping + speed / 2);
    float motion[6], lift[6], change[6];
    double system[6][7];
    join(through, spin, motion);
    find_lift(floating, body, lift);
    for (int i = 0; i < 6; i++) {
        const float skin = rubbing * (i < 3 ? wetting->area : wetting->spread * 2 / 3),
                    stiffness = floating->weight * floating->drift;
        float gains[6];
        for (int k = 0; k < 6; k++) // drag's own slope is up to twice its size
            gains[k] = 2 * (pressing * wetting->facing.at[i][k] + (i == k ? skin : 0)) +
                       stiffness * wetting->plane.at[i][k];
        join(vec_mul(vec(gains[0], gains[1], gains[2]), vec_import(body->inverse_masses)),
             sym_apply(&body->inverse_inertia, vec(gains[3], gains[4], gains[5])), gains);
        for (int k = 0; k < 6; k++) system[i][k] = (double)(gains[k] * substep->kick) + (i == k);
        system[i][6] =
            (double)(lift[i] - pressing * row_times(&wetting->facing, i, motion) - skin * motion[i] -
                     stiffness * row_times(&wetting->plane, i, motion) - floating->held[i]);
    }
    solve_six(system);
    for (int i = 0; i < 6; i++) change[i] = (float)system[i][6];
    hold(floating, body, change, substep->kick);
}

// ---- Finding what is wet. A sleeper is coupled too, in case something wakes it within the step.

static bool list_floats(Gameplay *gameplay, cairn_world *world, const Water *water) {
    Sea sea = sea_of(gameplay, water);
    const float gravity = max_f(-vec_dot(vec_import(cairn_world_gravity(world)), vec_import(sea.def.up)), 0);
    const float weight = water->def.density * gravity, dt = (float)cairn_world_step_length(world);
    sea.margin = gravity * dt * dt / 2;
    cairn_water_def raised = water->def;
    raised.wave_height += sea.margin;
    if (!cn_find_bathers(gameplay, world, &raised) ||
        !array_reserve_more(&gameplay->memory, &gameplay->floats, gameplay->nearby.count))
        return false;
    for (uint32_t i = 0; i < gameplay->nearby.count; i++) {
        const cairn_nearby_collider *collider = &gameplay->nearby.items[i];
        const Skin *skin = cn_skin_of(gameplay, collider->shape);
        if (!skin) return false;
        Float *floating = array_push(&gameplay->floats);
        floating->sea = sea;
        floating->skin = *skin;
        floating->pose = collider->pose;
        floating->weight = weight;
        floating->body = collider->body, floating->centre = cairn_body_centre_of_mass(world, collider->body);
    }
    return true;
}

// Still water holds what floats on it, so that may sleep. What is under it may be rising, however slowly.
static bool couple(cairn_world *world, Float *floating) {
    const float depth = still_depth(&floating->sea.def, floating->pose.position);
    const bool near_surface = depth < floating->skin.reach + floating->sea.def.wave_height;
    cairn_coupling_def def = cairn_coupling_defaults();
    def.bodies = &floating->body, def.body_count = 1, def.holds = near_surface;
    def.start = start_floating, def.solve = solve_floating, def.context = floating;
    if (near_surface && (floating->sea.waves.function || !vec_is_zero(vec_import(floating->sea.def.current))))
        cairn_body_wake(world, floating->body);
    return cairn_world_add_coupling(world, &def) != CAIRN_OUT_OF_MEMORY;
}

bool cn_plan_water(Gameplay *gameplay, cairn_world *world) {
    const Table *table = &gameplay->kept.tables[WATERS];
    gameplay->floats.count = 0;
    cn_shed_skins(gameplay, false);
    for (uint32_t i = 0; i < table->records.count; i++)
        if (!list_floats(gameplay, world, (const Water *)entry_at(table, i))) return false;
    for (uint32_t i = 0; i < gameplay->floats.count; i++)
        if (!couple(world, &gameplay->floats.items[i])) return false;
    return true;
}

void cn_release_floats(Gameplay *gameplay) {
    cn_shed_skins(gameplay, true);
    array_release(&gameplay->memory, &gameplay->skins), array_release(&gameplay->memory, &gameplay->floats);
}
