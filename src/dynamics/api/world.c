// Making and destroying a world, and its settings.
#include "broadphase/kernels/kernels.h"
#include "core/variants.h"
#include "dynamics/api/calls.h"
#include "dynamics/history/copy.h"

#include <string.h>

cairn_world_def cairn_world_defaults(void) {
    return (cairn_world_def){.cookie = DEF_COOKIE,
                             .gravity = {0, -9.81f, 0},
                             .step_length = 1.0 / 60,
                             .substeps = 8,
                             .max_steps = 4,
                             .sleep = true,
                             .reports.impact_speed = 1,
                             .threads = 1};
}

static bool check_gravity(cairn_error *error, cairn_vec3 gravity) {
    return cn_check_vector(error, "gravity", gravity, -GREATEST_SPEED, GREATEST_SPEED);
}
static bool check_step_length(cairn_error *error, double seconds) {
    return cn_check_range(error, "step_length", seconds, 1e-6, 1);
}
static bool check_substeps(cairn_error *error, uint32_t substeps) {
    return cn_check_range(error, "substeps", substeps, 1, MAX_SUBSTEPS);
}
static bool check_max_steps(cairn_error *error, uint32_t steps) {
    return cn_check_range(error, "max_steps", steps, 1, UINT32_MAX);
}

static bool check_reports(cairn_error *error, cairn_reports reports) {
    return cn_check_range(error, "reports.impact_speed", (double)reports.impact_speed, 0, GREATEST_SPEED);
}

static bool check_def(cairn_error *error, const cairn_world_def *def) {
    return cn_check_cookie(error, "cairn_world_defaults", def->cookie) &&
           check_gravity(error, def->gravity) && check_step_length(error, def->step_length) &&
           check_substeps(error, def->substeps) && check_max_steps(error, def->max_steps) &&
           cn_check_threads(error, def->threads, def->jobs) && cn_check_lanes(error, def->lanes) &&
           check_reports(error, def->reports) && cn_check_allocator(error, def->allocator) &&
           cn_check_algorithm(error, "broad_phase", def->broad_phase);
}

// The schedule is cut to fit the threads and the lanes.
static void outdate_schedule(cairn_world *world) {
    world->solver.schedule.islands_built = world->islands.builds - 1;
}

static void use_lanes(cairn_world *world, uint32_t lanes) {
    world->solver.kernels = cn_kernels_for(lanes);
    world->pairs.kernels = cn_box_kernels_for(lanes);
    outdate_schedule(world);
}

static bool use_threads(cairn_world *world, uint32_t threads, cairn_error *error) {
    if (!cn_tasks_replace(&world->memory, &world->tasks, threads, world->jobs.submit ? &world->jobs : NULL,
                          error))
        return false;
    outdate_schedule(world);
    return true;
}

cairn_world *cn_create_world(const cairn_world_def *def, cairn_error *error) {
    const cairn_world_def defaults = cairn_world_defaults();
    if (!def) def = &defaults;
    if (!check_def(error, def)) return NULL;
    Memory memory = cn_memory_from(def->allocator);
    cairn_world *world = cn_allocate(&memory, sizeof *world);
    if (!world) {
        cn_fail_memory(error, "creating a world");
        return NULL;
    }
    memset(world, 0, sizeof *world);
    world->memory = memory;
    world->state.awake.settings = (Settings){vec_import(def->gravity),
                                             def->step_length,
                                             def->substeps,
                                             def->max_steps,
                                             def->sleep,
                                             def->id,
                                             def->reports};
    world->rules.world = world;
    world->pairs.finder.setting = def->broad_phase;
    world->state.awake.interpolation = 1;
    if (def->jobs) world->jobs = *def->jobs;
    use_lanes(world, def->lanes);
    if (!use_threads(world, def->threads, error)) {
        cairn_world_destroy(world);
        return NULL;
    }
    cn_succeed(error);
    return world;
}

void cairn_world_destroy(cairn_world *world) {
    if (!cn_may_change(world)) return;
    if (world->activity == IN_HOOK) {
        world->doomed = true;
        return;
    }
    for (const Module *module = world->modules.items; module < world->modules.items + world->modules.count;
         module++)
        if (module->def.release) module->def.release(module->def.context);
    Memory memory = world->memory;
    cn_release_couplings(&memory, &world->couplings);
    cn_tasks_destroy(&memory, world->tasks);
    cn_release_state(&memory, &world->state);
    cn_release_lineage(world->history.lineage);
    cn_release_pair_scratch(&memory, &world->pairs);
    cn_release_contact_scratch(&memory, &world->contacts);
    cn_release_overlap_scratch(&memory, &world->overlaps);
    array_release(&memory, &world->hooks);
    release_arrivals(&memory, &world->arrivals);
    array_release(&memory, &world->waived.cells);
    cn_release_groups(&memory, &world->groups);
    cn_release_islands(&memory, &world->islands);
    cn_release_solver(&memory, &world->solver);
    array_release(&memory, &world->sleep.beds);
    array_release(&memory, &world->sleep.order);
    cn_release(&memory, world, sizeof *world);
}

// ---- Settings

static const Settings *settings_of(const cairn_world *world) {
    static const Settings none;
    return world ? &world->state.awake.settings : &none;
}

// Travel and margins follow the settings, so every box is looked at again.
static Settings *edit_settings(cairn_world *world) {
    Awake *awake = &world->state.awake;
    for (uint32_t i = 0; i < awake->movers.count; i++) awake->movers.items[i].leeway = -1;
    awake->has_stale_bounds = true;
    return &awake->settings;
}

static void wake_all(State *state) {
    for (uint32_t body = 0; body < state->catalog.bodies.count; body++)
        if (!(place_of(state, body) & PLACE_STATIC)) cn_edit_mover(state, body);
}

cairn_status cairn_world_set_gravity(cairn_world *world, cairn_vec3 gravity) {
    if (!cn_may_change(world) || !check_gravity(&world->last_error, gravity)) return refusal(world);
    const Vec3 old = settings_of(world)->gravity;
    if (old.x == gravity.x && old.y == gravity.y && old.z == gravity.z) return CAIRN_OK;
    edit_settings(world)->gravity = vec_import(gravity);
    wake_all(&world->state);
    return CAIRN_OK;
}

cairn_status cairn_world_set_step_length(cairn_world *world, double seconds) {
    if (!cn_may_change(world) || !check_step_length(&world->last_error, seconds)) return refusal(world);
    if (seconds != settings_of(world)->step_length) edit_settings(world)->step_length = seconds;
    return CAIRN_OK;
}

cairn_status cairn_world_set_substeps(cairn_world *world, uint32_t substeps) {
    if (!cn_may_change(world) || !check_substeps(&world->last_error, substeps)) return refusal(world);
    if (substeps != settings_of(world)->substeps) edit_settings(world)->substeps = substeps;
    return CAIRN_OK;
}

cairn_status cairn_world_set_max_steps(cairn_world *world, uint32_t max_steps) {
    if (!cn_may_change(world) || !check_max_steps(&world->last_error, max_steps)) return refusal(world);
    world->state.awake.settings.max_steps = max_steps;
    return CAIRN_OK;
}

cairn_status cairn_world_set_threads(cairn_world *world, uint32_t threads) {
    return cn_may_change(world) && cn_check_threads(&world->last_error, threads, NULL) &&
                   use_threads(world, threads, &world->last_error)
               ? CAIRN_OK
               : refusal(world);
}

cairn_status cairn_world_set_lanes(cairn_world *world, uint32_t lanes) {
    if (!cn_may_change(world) || !cn_check_lanes(&world->last_error, lanes)) return refusal(world);
    use_lanes(world, lanes);
    return CAIRN_OK;
}

cairn_status cairn_world_set_broad_phase(cairn_world *world, cairn_pair_algorithm algorithm) {
    if (!cn_may_change(world) || !cn_check_algorithm(&world->last_error, "algorithm", algorithm))
        return refusal(world);
    world->pairs.finder.setting = algorithm;
    return CAIRN_OK;
}

cairn_pair_algorithm cairn_world_broad_phase(const cairn_world *world) {
    return world ? world->pairs.finder.setting : CAIRN_PAIRS_AUTOMATIC;
}

cairn_status cairn_world_set_sleep(cairn_world *world, bool sleep) {
    if (!cn_may_change(world)) return refusal(world);
    if (sleep == settings_of(world)->sleep) return CAIRN_OK;
    edit_settings(world)->sleep = sleep;
    if (!sleep) wake_all(&world->state);
    return CAIRN_OK;
}

cairn_status cairn_world_set_reports(cairn_world *world, cairn_reports reports) {
    if (!cn_may_change(world) || !check_reports(&world->last_error, reports)) return refusal(world);
    world->state.awake.settings.reports = reports;
    return CAIRN_OK;
}

cairn_reports cairn_world_reports(const cairn_world *world) { return settings_of(world)->reports; }
cairn_vec3 cairn_world_gravity(const cairn_world *world) { return vec_export(settings_of(world)->gravity); }
double cairn_world_step_length(const cairn_world *world) { return settings_of(world)->step_length; }
uint32_t cairn_world_substeps(const cairn_world *world) { return settings_of(world)->substeps; }
uint32_t cairn_world_max_steps(const cairn_world *world) { return settings_of(world)->max_steps; }
bool cairn_world_sleep(const cairn_world *world) { return settings_of(world)->sleep; }
uint16_t cairn_world_id(const cairn_world *world) { return settings_of(world)->id; }
