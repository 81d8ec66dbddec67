// A group's substeps. cn_take_substep is the whole scheme; a large group that meets nothing dynamic goes
// through it as a team.
#include "dynamics/tolerances.h"
#include "dynamics/world.h"
#include "soft/contact/contact.h"

#include <string.h>

#define DRIFTING_SPEED 1e-4f // m/s above which a body that nothing holds does not rest

enum {
    CONTACT_ROUNDS = 6,
    GUARD_ROUNDS = 32, // at most
    BLOCKS_A_CHUNK = 32,
    TEAM_PARTICLES = 2000,
};

// One pass over one body.
typedef struct {
    SoftGroup *group;
    Soft *soft;
    Sweep sweep;
    ElementKernel *kernel;
    const Elements *elements;
    uint32_t first_block;
} Job;

static float softness(float modulus, float h) { return 1 / max_f(modulus * h * h, 1e-30f); }

static void begin_body(const SoftGroup *group, Soft *soft) {
    const cairn_soft_settings *settings = &soft->settings;
    const float h = group->h;
    const Moduli moduli = cn_moduli_of(settings);
    const bool is_rope = kind_of(soft) == CAIRN_SOFT_ROPE;
    const float area = soft->work->fabric.size * (is_rope                    ? 2 * settings->radius
                                                  : is_closed(kind_of(soft)) ? 0.5f
                                                                             : 1);
    const float exposure = group->air_density * settings->drag * area * h / (2 * mass_of(soft));
    soft->work->sweep = (Sweep){soft->particles.items,
                                soft->work->urges.items,
                                exposure > 0,
                                soft->work->bend_period > 1,
                                is_rope,
                                exposure,
                                settings->lift,
                                h,
                                vec_scale(group->gravity, settings->gravity_scale * h * h),
                                vec_scale(group->wind, h),
                                softness(settings->stretch, h),
                                softness(settings->shear, h),
                                softness(settings->bend, h),
                                moduli.mu * h * h,
                                moduli.lambda * h * h,
                                1 / mass_of(soft)};
    for (uint32_t i = 0; i < particle_count(soft); i++) {
        Particle *particle = &soft->particles.items[i];
        soft->previous.items[i] = particle->place, particle->move = vec_scale(particle->move, h);
    }
    memset(soft->particles.items + particle_count(soft), 0,
           (soft->particles.count - particle_count(soft)) * sizeof(Particle));
    if (exposure > 0)
        group->kernels->aim_breezes(&soft->work->sweep, &soft->work->fabric.facings, 0,
                                    soft->particles.count / BLOCK);
}

void cn_begin_group(SoftGroup *group) {
    FOR_MEMBERS(soft, group) { begin_body(group, soft); }
}

// ---- Passes

static void advance(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job *job = context;
    job->group->kernels->advance(&job->sweep, job->group->taken == 0, begin, end);
}

static void sweep_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job *job = context;
    job->kernel(&job->sweep, job->elements, job->first_block + begin, job->first_block + end);
}

static void sweep(Job *job, Member *member, ElementKernel *kernel, const Elements *elements) {
    job->kernel = kernel, job->elements = elements, job->first_block = 0;
    for (uint32_t i = 0; i < elements->colour_ends.count; job->first_block = elements->colour_ends.items[i++])
        cn_team_for(member, elements->colour_ends.items[i] - job->first_block, BLOCKS_A_CHUNK, sweep_blocks,
                    job);
}

static void solve_walls(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job *job = context;
    cn_solve_walls(job->group, job->soft, begin, end);
}

// ---- Bending for several substeps: a copy of the particles takes one long one, and they share what that
// did.

static void look_ahead(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job *job = context;
    const Workspace *work = job->soft->work;
    job->group->kernels->look_ahead(&work->sweep, work->bent.items,
                                    (float)(work->bend_period + (job->group->taken > 0)), begin, end);
}

static void keep_bending(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Job *job = context;
    const Workspace *work = job->soft->work;
    job->group->kernels->keep_bending(&work->sweep, work->bent.items,
                                      1 / ((float)work->bend_period * (float)work->bend_period), begin, end);
}

static void for_particles(Job *job, Member *member, ChunkFunction *function) {
    cn_team_for(member, job->soft->particles.count / BLOCK, BLOCKS_A_CHUNK, function, job);
}

static void sweep_hinges(Job *job, Member *member) {
    const SoftKernels *kernels = job->group->kernels;
    sweep(job, member, kind_of(job->soft) == CAIRN_SOFT_ROPE ? kernels->rope_hinges : kernels->sheet_hinges,
          &job->soft->work->fabric.hinges);
}

static void bend_ahead(Job job, Member *member) {
    const Workspace *work = job.soft->work;
    job.sweep.particles = work->bent.items;
    job.sweep.bend_softness /= (float)work->bend_period * (float)work->bend_period;
    for_particles(&job, member, look_ahead);
    sweep_hinges(&job, member);
    for_particles(&job, member, keep_bending);
}

// ---- What one thread does alone

typedef void Chore(SoftGroup *group);

typedef struct {
    SoftGroup *group;
    Chore *chore;
} Errand;

static void run_errand(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)begin, (void)end, (void)worker;
    const Errand *errand = context;
    errand->chore(errand->group);
}

static void once(SoftGroup *group, Member *member, Chore *chore) {
    cn_team_for(member, 1, 1, run_errand, &(Errand){group, chore});
}

static bool holds_gas(const Soft *soft) {
    return kind_of(soft) == CAIRN_SOFT_SHELL && soft->settings.pressure > 0;
}

static void open_substep(SoftGroup *group) {
    cn_aim_carriers(group);
    FOR_MEMBERS(soft, group) {
        if (holds_gas(soft)) cn_press_gas(group, soft);
        cn_aim_holds(group, soft), cn_steady_pins(group, soft);
        if (holds_gas(soft)) soft->work->spin = cn_rigid_motion_of(soft, NULL).spin;
    }
}

static void pull_tethers(SoftGroup *group) {
    FOR_MEMBERS(soft, group) {
        cn_ease_pins(soft);
        if (holds_gas(soft)) cn_restore_spin(soft, soft->work->spin);
        cn_pull_tethers(group, soft);
    }
}

static bool meet_rigid_bodies(SoftGroup *group, bool with_walls) {
    bool again = false;
    FOR_MEMBERS(soft, group) {
        if (with_walls && soft->work->obstacles.count)
            cn_solve_walls(group, soft, 0, soft->particles.count / BLOCK);
        again |= cn_solve_pokes(group, soft), cn_hold_pins(group, soft);
    }
    return again;
}

// Contacts undo each other, so they are gone over again while any is in danger. A crossing is for good, and a
// dent in a floor is not, so in the end only the guard is left.
static void close_substep(SoftGroup *group) {
    bool again = meet_rigid_bodies(group, false);
    cn_find_touches(group), cn_solve_touches(group);
    again |= group->touch_count > 0;
    for (int round = 0; again && round < GUARD_ROUNDS; round++) {
        again = round < CONTACT_ROUNDS && meet_rigid_bodies(group, true);
        cn_find_touches(group), again |= cn_guard_touches(group);
    }
    cn_move_carriers(group);
    group->taken++;
}

// ---- The scheme

void cn_take_substep(SoftGroup *group, Member *member, uint32_t index) {
    FOR_MEMBERS(soft, group) {
        Job job = {group, soft, .sweep = soft->work->sweep};
        if (soft->work->bend_period > 1 && index % soft->work->bend_period == 0) bend_ahead(job, member);
        for_particles(&job, member, advance);
    }
    once(group, member, open_substep);
    FOR_MEMBERS(soft, group) {
        const SoftKernels *kernels = group->kernels;
        ElementKernel *const by_kind[] = {kernels->links, kernels->triangles, kernels->triangles,
                                          kernels->solids};
        Job job = {group, soft, .sweep = soft->work->sweep};
        if (soft->work->bend_period == 1) sweep_hinges(&job, member);
        sweep(&job, member, kernels->quads, &soft->work->fabric.quads);
        sweep(&job, member, by_kind[kind_of(soft)], &soft->work->fabric.cells);
    }
    once(group, member, pull_tethers);
    FOR_MEMBERS(soft, group) {
        if (soft->work->obstacles.count) for_particles(&(Job){group, .soft = soft}, member, solve_walls);
    }
    once(group, member, close_substep);
}

static void take_substeps(void *context, Member *member) {
    SoftGroup *group = context;
    once(group, member, cn_begin_group);
    for (uint32_t i = 0; i < group->substeps; i++) cn_take_substep(group, member, i);
}

// ---- After the step

// The origin follows the body, so that its floats stay small. It stays while the body rests.
static void follow(Soft *soft, Bounds bounds) {
    const Vec3 centre = bounds_centre(bounds),
               slack = vec_madd(vec_splat(soft->work->fabric.spacing), bounds_half(bounds), 0.2f);
    if (vec_greatest(vec_sub(vec_abs(centre), slack)) <= 0) return;
    soft->origin = within_world(point_add(soft->origin, centre));
    for (uint32_t i = 0; i < particle_count(soft); i++) {
        soft->particles.items[i].place = vec_sub(soft->particles.items[i].place, centre);
        soft->previous.items[i] = vec_sub(soft->previous.items[i], centre);
    }
}

// A body whose numbers have run away, as under a pin that is put kilometres off, stays where it was.
static void end_body(const SoftGroup *group, Soft *soft) {
    const float dt = group->h * (float)group->substeps, rate = 1 / group->h;
    Particle *particles = soft->particles.items;
    Bounds bounds = bounds_empty();
    float farthest = 0, total = 0;
    for (uint32_t i = 0; i < particle_count(soft); i++) {
        particles[i].place = vec_add(particles[i].place, particles[i].move);
        particles[i].move = vec_max(vec_min(vec_scale(particles[i].move, rate), vec_splat(FASTEST_PARTICLE)),
                                    vec_splat(-FASTEST_PARTICLE));
        const float squared = vec_length_squared(vec_sub(particles[i].place, soft->previous.items[i]));
        farthest = max_f(farthest, squared);
        total += squared;
        bounds = bounds_with_point(bounds, particles[i].place);
    }
    if (total < INFINITY &&
        vec_greatest(vec_max(vec_abs(bounds.min), vec_abs(bounds.max))) < FARTHEST_PARTICLE / 4) {
        cn_damp(group, soft), follow(soft, bounds);
    } else {
        for (uint32_t i = 0; i < particle_count(soft); i++)
            particles[i].place = soft->previous.items[i], particles[i].move = vec_zero();
    }
    cn_fit_patches(soft), cn_finish_pins(group, soft);
    const float limit =
        dt * (soft->work->held || group->member_count > 1 || group->is_coupled ? REST_SPEED : DRIFTING_SPEED);
    const bool rests = soft->settings.can_sleep && group->softs->world->state.awake.settings.sleep &&
                       farthest <= limit * limit && soft->signature == soft->work->signature;
    soft->rest_time = rests ? min_f(soft->rest_time + dt, SLEEP_DELAY) : 0;
}

// With dynamic bodies it sleeps when they do, which they cannot until it has rested as long.
static void end_group(SoftGroup *group) {
    bool sleeps = true;
    if (group->taken) cn_keep_credits(group);
    FOR_MEMBERS(soft, group) {
        if (group->taken) end_body(group, soft);
        sleeps = sleeps && (group->is_coupled ? soft->rest_time > 0 : soft->rest_time >= SLEEP_DELAY);
        soft->signature = soft->work->signature;
    }
    for (const Carrier *carrier = group->carriers + 1; carrier < group->carriers + group->carrier_count;
         carrier++)
        sleeps = sleeps && !(cairn_body_exists(group->softs->world, carrier->handle) &&
                             cairn_body_is_awake(group->softs->world, carrier->handle));
    FOR_MEMBERS(soft, group) {
        soft->awake = !sleeps;
        for (uint32_t i = 0; sleeps && i < particle_count(soft); i++) {
            soft->particles.items[i].move = vec_zero();
            soft->previous.items[i] = soft->particles.items[i].place;
        }
    }
}

static void finish_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Softs *softs = context;
    for (SoftGroup *group = softs->groups.items + begin; group < softs->groups.items + end; group++) {
        if (!group->is_coupled && group->taken == 0) take_substeps(group, NULL);
        end_group(group);
    }
}

void cn_finish_softs(void *context, cairn_world *world) {
    Softs *softs = context;
    for (uint32_t i = 0; i < softs->groups.count; i++) {
        SoftGroup *group = &softs->groups.items[i];
        if (!group->is_coupled && group->particle_count >= TEAM_PARTICLES)
            cn_run_team(world->tasks, take_substeps, group);
    }
    cairn_world_run_tasks(world, softs->groups.count, 1, finish_groups, softs);
    softs->groups.count = 0;
    for (uint32_t i = 0; i < softs->kept.list.count; i++) cn_drop_obstacles(softs->kept.list.items[i].work);
}
