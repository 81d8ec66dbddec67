// Before a step: each body looks round, those that may touch are grouped, and the groups that are awake make
// room for all that they will need.
#include "cairn/air.h"
#include "core/sort.h"
#include "core/variants.h"
#include "dynamics/world.h"
#include "soft/contact/contact.h"

#include <string.h>

#define BEND_MARGIN 0.5f // of the longest time for which bending could be solved at once

enum {
    TOUCHES_A_FACE = 48, // enough for a pile of layers; more are dropped
    BLOCKS_A_CHUNK = 32,
    MOST_INNER = 1024,
};

extern const SoftKernels EVERY_VARIANT(, soft_kernels);

static float fastest_surface(const State *state) {
    float fastest = 0;
    for (uint32_t i = 0; i < state->awake.movers.count; i++)
        fastest = max_f(fastest, surface_speed(&state->awake.movers.items[i]));
    FOR_WAKING_SLEEPERS(i, &state->sleeping) {
        fastest = max_f(fastest, surface_speed(&state->sleeping.sleepers.items[i].mover));
    }
    return fastest;
}

// ---- Grouping

static uint32_t first_of_group(const Soft *list, uint32_t index) {
    while (list[index].work->link != index)
        index = list[index].work->link = list[list[index].work->link].work->link;
    return index;
}

// Sweeps along x. A float's bits sort as it does, once a positive one's sign is set and a negative one is
// inverted.
static void link_neighbours(const Soft *list, uint64_t *keys, uint32_t count) {
    for (uint32_t i = 0, bits; i < count; i++) {
        memcpy(&bits, &(float){bounds_at(list[i].origin, list[i].work->reach).min.x}, sizeof bits);
        keys[i] = (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | i, list[i].work->link = i;
    }
    cn_sort_by_upper_half(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        const Soft *soft = &list[(uint32_t)keys[i]];
        const float end = bounds_at(soft->origin, soft->work->reach).max.x;
        for (uint32_t k = i + 1; k < count; k++) {
            const Soft *other = &list[(uint32_t)keys[k]];
            if (bounds_at(other->origin, other->work->reach).min.x > end) break;
            if (!cn_may_touch(soft, other)) continue;
            const uint32_t a = first_of_group(list, (uint32_t)keys[i]),
                           b = first_of_group(list, (uint32_t)keys[k]);
            list[max_u32(a, b)].work->link = min_u32(a, b);
        }
    }
}

// Lists only the groups that are awake.
static bool form_groups(Softs *softs) {
    static const SoftKernels *const copies[] = {EVERY_VARIANT(&, soft_kernels)};
    Soft *list = softs->kept.list.items;
    const uint32_t count = softs->kept.list.count;
    if (!array_renew(&softs->memory, &softs->keys, 2 * (uint64_t)count) ||
        !array_resize(&softs->memory, &softs->members, count) ||
        !array_renew(&softs->memory, &softs->groups, count))
        return false;
    uint64_t *keys = softs->keys.items;
    link_neighbours(list, keys, count);
    for (uint32_t i = 0; i < count; i++) keys[i] = (uint64_t)first_of_group(list, i) << 32 | i;
    cn_sort_by_upper_half(keys, keys + count, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        bool awake = false;
        for (; end < count && keys[end] >> 32 == keys[first] >> 32; end++) {
            const Soft *soft = softs->members.items[end] = &list[(uint32_t)keys[end]];
            awake |= soft->awake || soft->work->stirred;
        }
        if (awake)
            *array_push(&softs->groups) =
                (SoftGroup){softs, copies[cn_variant_for(softs->world->solver.kernels->lanes)],
                            softs->members.items + first, .member_count = end - first, .listed = NONE};
    }
    return true;
}

// ---- Making room

// Bending is usually so soft that it can be solved for several substeps at once.
static uint32_t bend_period_of(const SoftGroup *group, const Soft *soft) {
    const float rate = cn_bending_rate(soft);
    uint32_t period = group->substeps;
    while (period > 1 && (group->substeps % period || !((float)period * group->h * rate <= BEND_MARGIN)))
        period--;
    return period;
}

static bool make_room(const SoftGroup *group, const Soft *soft, bool has_touches) {
    Memory *memory = &group->softs->memory;
    Workspace *work = soft->work;
    const uint32_t count = particle_count(soft), padded = soft->particles.count,
                   watched = work->obstacles.count ? padded : 0;
    work->bend_period =
        soft->settings.bend > 0 && work->fabric.hinges.colour_ends.count ? bend_period_of(group, soft) : 0;
    const bool done = array_renew(memory, &work->watches, (uint64_t)WATCH_NUMBERS * watched) &&
                      array_renew(memory, &work->wall_counts, watched) &&
                      array_renew(memory, &work->walls, (uint64_t)MOST_WALLS * watched) &&
                      array_renew(memory, &work->bent, work->bend_period > 1 ? padded : 0) &&
                      array_renew(memory, &work->urges, (uint64_t)URGE_NUMBERS * padded) &&
                      array_renew(memory, &work->areas, kind_of(soft) == CAIRN_SOFT_SHELL ? count : 0) &&
                      array_renew(memory, &work->roamings, has_touches ? count : 0) &&
                      array_renew(memory, &work->facets, has_touches ? work->fabric.faces.count : 0);
    if (done && watched)
        memset(watch_of(work->watches.items, padded - BLOCK), 0, sizeof(float) * WATCH_NUMBERS * BLOCK);
    return done;
}

static void time_group(SoftGroup *group) {
    const Settings *settings = &group->softs->world->state.awake.settings;
    const cairn_air air = cairn_world_air(group->softs->world);
    const double drift = settings->step_length / settings->substeps;
    float rate = 0;
    FOR_MEMBERS(soft, group) {
        rate = max_f(rate, max_f(cn_rate_of(soft), cn_rate_under_load(soft)));
        group->particle_count += particle_count(soft);
    }
    group->inner = (uint32_t)clamp_f((float)(drift * (double)rate) + 0.99f, 1, MOST_INNER);
    group->substeps = group->inner * settings->substeps, group->h = (float)(drift / group->inner);
    group->gravity = settings->gravity, group->wind = vec_import(air.wind), group->air_density = air.density;
}

static bool equip_group(SoftGroup *group) {
    Softs *softs = group->softs;
    const bool has_touches = group->member_count > 1 || group->members[0]->settings.self_collision;
    uint64_t touches = 0;
    time_group(group);
    if (!array_reserve_more(&softs->memory, &softs->carriers, 1)) return false;
    group->first_carrier = softs->carriers.count, group->carrier_count = 1;
    *array_push(&softs->carriers) = (Carrier){.turn = quat_identity()};
    FOR_MEMBERS(soft, group) {
        if (!make_room(group, soft, has_touches) || !cn_plan_obstacles(group, soft) ||
            !cn_plan_holds(group, soft))
            return false;
        touches += (uint64_t)has_touches * TOUCHES_A_FACE * (soft->work->fabric.faces.count + PATCH);
    }
    group->first_touch = softs->touches.count, group->touch_capacity = (uint32_t)touches;
    return array_resize(&softs->memory, &softs->touches, softs->touches.count + touches) &&
           cn_couple_group(group);
}

// ---- The first contacts

typedef struct {
    const SoftGroup *group;
    const Soft *soft;
} Outlook;

static void find_first_walls(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Outlook *outlook = context;
    cn_find_first_walls(outlook->group, outlook->soft, begin, end);
}

static bool find_contacts(SoftGroup *group) {
    Softs *softs = group->softs;
    group->carriers = softs->carriers.items + group->first_carrier;
    group->touches = group->touch_capacity ? softs->touches.items + group->first_touch : NULL;
    group->stride = group->travel = cn_stride_of_carriers(group);
    FOR_MEMBERS(soft, group) {
        if (!cn_find_burials(group, soft)) return false;
        if (soft->work->obstacles.count)
            cairn_world_run_tasks(softs->world, soft->particles.count / BLOCK, BLOCKS_A_CHUNK,
                                  find_first_walls, &(Outlook){group, soft});
        if (!cn_plan_pokes(group, soft)) return false;
    }
    group->travel = 0;
    return true;
}

bool cn_plan_softs(void *context, cairn_world *world) {
    Softs *softs = context;
    softs->groups.count = softs->carriers.count = softs->touches.count = 0;
    if (softs->kept.list.count == 0) return true;
    const float fastest = fastest_surface(&world->state);
    bool done = true;
    for (uint32_t i = 0; done && i < softs->kept.list.count; i++)
        done = cn_gather_for_soft(softs, &softs->kept.list.items[i], fastest);
    done = done && form_groups(softs);
    for (uint32_t i = 0; done && i < softs->groups.count; i++) done = equip_group(&softs->groups.items[i]);
    for (uint32_t i = 0; done && i < softs->groups.count; i++) done = find_contacts(&softs->groups.items[i]);
    return done;
}

// ---- Releasing it

void cn_release_workspace_scratch(Memory *memory, Workspace *work) {
    cn_drop_obstacles(work), cn_tree_release(memory, &work->obstacle_tree);
    array_release(memory, &work->obstacles), array_release(memory, &work->obstacle_boxes);
    array_release(memory, &work->watches);
    array_release(memory, &work->walls);
    array_release(memory, &work->pokes), array_release(memory, &work->burials);
    array_release(memory, &work->holds), array_release(memory, &work->pin_of);
    array_release(memory, &work->tethers), array_release(memory, &work->tethered);
    array_release(memory, &work->urges), array_release(memory, &work->areas);
    array_release(memory, &work->bent), array_release(memory, &work->wall_counts);
    array_release(memory, &work->roamings), array_release(memory, &work->facets);
}

void cn_release_module_scratch(Softs *softs) {
    Memory *memory = &softs->memory;
    array_release(memory, &softs->groups);
    array_release(memory, &softs->members);
    array_release(memory, &softs->touches);
    array_release(memory, &softs->carriers);
    array_release(memory, &softs->carrier_of);
    array_release(memory, &softs->coupled);
    array_release(memory, &softs->nearby), array_release(memory, &softs->pieces);
    array_release(memory, &softs->keys), array_release(memory, &softs->bytes);
}
