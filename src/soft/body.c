// One soft body's memory, and what follows from its settings.
#include "soft/soft.h"

#include <string.h>

// Substeps a second. An infinitely stiff sheet gets the first. Such a rope gets at least the second, and
// enough that its own weight stretches it by under a thousandth: the third times its count of particles, over
// the root of its length.
#define SHEET_RATE 480.0f
#define ROPE_RATE 1920.0f
#define ROPE_FACTOR 160.0f
#define GREATEST_RATE 7680.0f

// The mean of s that a substep may have; see kernels.c. The error in a stiffness is about a sixth of its
// square.
#define STRETCH_S 0.3f
#define YIELDING_S 1.0f // of shear and bending
#define SOLID_S 0.4f

// Pinned cloth that should not stretch takes more substeps while a rigid body is near, so that the weight of
// that strains one thread by this much, but no more than this many a second times its count of particles.
#define LOAD_STRAIN 0.005f
#define LOAD_BUDGET 2e6f
#define USUAL_GRAVITY 10 // m/s^2

#define PRESSURE_STRAIN 0.02f // that a shell which should not stretch may get from its gas
#define STIFFEST_SOLID 1e15f  // Pa; far past any rate

static void release_workspace(Memory *memory, Workspace *work) {
    if (!work || --work->references) return;
    cn_release_fabric(memory, &work->fabric);
    cn_tree_release(memory, &work->tree);
    array_release(memory, &work->boxes), array_release(memory, &work->moved);
    cn_release_workspace_scratch(memory, work);
    cn_release(memory, work, sizeof *work);
}

// The tree keeps the shape that it has at rest, since patches that are neighbours stay so.
static bool plant_tree(Softs *softs, Workspace *work) {
    const Fabric *fabric = &work->fabric;
    const uint32_t count = divide_up(fabric->faces.count, PATCH);
    if (!array_resize(&softs->memory, &work->boxes, count) ||
        !array_resize(&softs->memory, &work->moved, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        work->boxes.items[i] = bounds_empty(), work->moved.items[i] = true;
        for (uint32_t k = 3 * PATCH * i; k < 3 * patch_end(fabric, i); k++)
            work->boxes.items[i] = bounds_with_point(
                work->boxes.items[i], fabric->pattern.rest.items[fabric->faces.items[k / 3].corners[k % 3]]);
    }
    return cn_tree_build(&softs->memory, &work->tree,
                         &(BoxSet){work->boxes.items, work->moved.items, count, 0}, &softs->bytes);
}

Workspace *cn_make_workspace(Softs *softs, Pattern *pattern, cairn_error *error) {
    Workspace *work = cn_allocate(&softs->memory, sizeof *work);
    if (!work) {
        cn_release_pattern(&softs->memory, pattern), fail_making(error);
        return NULL;
    }
    memset(work, 0, sizeof *work);
    work->references = 1, work->fabric.pattern = *pattern;
    if (cn_weave(&softs->memory, &work->fabric, error) && (plant_tree(softs, work) || fail_making(error)))
        return work;
    release_workspace(&softs->memory, work);
    return NULL;
}

bool cn_make_particles(Memory *memory, Soft *soft) {
    const uint32_t count = particle_count(soft), padded = divide_up(count + 1, BLOCK) * BLOCK;
    if (!array_resize(memory, &soft->particles, padded) || !array_resize(memory, &soft->previous, count))
        return false;
    memset(soft->particles.items, 0, padded * sizeof(Particle));
    return true;
}

void cn_weigh_particles(Soft *soft) {
    const float mass = mass_of(soft), *shares = soft->work->fabric.shares.items;
    for (uint32_t i = 0; i < particle_count(soft); i++)
        soft->particles.items[i].weight = 1 / (mass * shares[i]);
}

void cn_fit_patches(Soft *soft) {
    Workspace *work = soft->work;
    const Face *faces = work->fabric.faces.items;
    work->bounds = bounds_empty();
    for (uint32_t i = 0; i < work->boxes.count; i++) {
        Bounds box = bounds_empty();
        for (const Face *face = faces + (size_t)i * PATCH; face < faces + patch_end(&work->fabric, i); face++)
            UNROLL for (int k = 0; k < 3; k++) box =
                bounds_with_point(box, soft->particles.items[face->corners[k]].place);
        work->boxes.items[i] = bounds_grown(box, soft->settings.radius);
        work->bounds = bounds_union(work->bounds, work->boxes.items[i]);
    }
    cn_tree_refit(&work->tree, &(BoxSet){work->boxes.items, work->moved.items, work->boxes.count, 0}, NULL);
}

void cn_release_workspace(Memory *memory, Soft *soft) {
    release_workspace(memory, soft->work), soft->work = NULL;
}

void cn_release_soft(Memory *memory, Soft *soft) {
    cn_release_workspace(memory, soft);
    array_release(memory, &soft->particles), array_release(memory, &soft->previous);
    array_release(memory, &soft->pins), array_release(memory, &soft->credits);
}

Moduli cn_moduli_of(const cairn_soft_settings *settings) {
    const float young = min_f(settings->youngs_modulus, STIFFEST_SOLID), ratio = settings->poisson_ratio;
    return (Moduli){young / (2 * (1 + ratio)), young * ratio / ((1 + ratio) * (1 - 2 * ratio))};
}

static float rate_for(float modulus, float stiffness, float mass, float if_infinite) {
    return modulus == INFINITY ? if_infinite : stiffness > 0 ? sqrtf(modulus * stiffness / mass) : 0;
}

float cn_bending_rate(const Soft *soft) {
    return rate_for(soft->settings.bend, soft->work->fabric.hinges.stiffness / YIELDING_S, mass_of(soft),
                    INFINITY);
}

float cn_rate_of(const Soft *soft) {
    const cairn_soft_settings *settings = &soft->settings;
    const Fabric *fabric = &soft->work->fabric;
    const float mass = mass_of(soft),
                usual =
                    kind_of(soft) == CAIRN_SOFT_ROPE
                        ? max_f(ROPE_RATE, ROPE_FACTOR * (float)particle_count(soft) / sqrtf(fabric->size))
                        : SHEET_RATE;
    if (settings->rate > 0) return settings->rate;
    if (kind_of(soft) == CAIRN_SOFT_VOLUME) {
        const Moduli moduli = cn_moduli_of(settings);
        return min_f(sqrtf((2 * moduli.mu * fabric->cells.stiffness + moduli.lambda * fabric->swelling) /
                           mass / SOLID_S),
                     GREATEST_RATE);
    }
    float rate = max_f(rate_for(settings->stretch, fabric->cells.stiffness / STRETCH_S, mass, usual),
                       settings->bend == INFINITY ? usual : cn_bending_rate(soft));
    if (kind_of(soft) != CAIRN_SOFT_ROPE)
        rate = max_f(rate, rate_for(settings->shear, 2 * fabric->cells.stiffness / YIELDING_S, mass, usual));
    if (kind_of(soft) == CAIRN_SOFT_SHELL && settings->stretch == INFINITY) {
        const float tension = 1.5f * settings->pressure * fabric->volume / fabric->size; // p r / 2, in a ball
        rate = max_f(rate, rate_for(tension / PRESSURE_STRAIN, fabric->cells.stiffness, mass, usual));
    }
    return min_f(rate, GREATEST_RATE);
}

// A sheet is as stiff as its particles' mass over h^2.
float cn_rate_under_load(const Soft *soft) {
    const Workspace *work = soft->work;
    const bool is_taut =
        kind_of(soft) == CAIRN_SOFT_CLOTH && soft->settings.stretch == INFINITY && soft->pins.count;
    const float count = (float)particle_count(soft),
                stiffness =
                    is_taut ? work->heaviest * USUAL_GRAVITY / (work->fabric.spacing * LOAD_STRAIN) : 0;
    const float wanted = max_f(sqrtf(stiffness * count / mass_of(soft)), work->darting);
    return soft->settings.rate > 0 ? 0 : min_f(wanted, min_f(LOAD_BUDGET / count, GREATEST_RATE / 2));
}
