// The game's callbacks and hooks.
#include "dynamics/api/calls.h"

cairn_status cairn_world_set_callbacks(cairn_world *world, cairn_callbacks callbacks) {
    if (!cn_may_change(world)) return refusal(world);
    const Catalog *catalog = &world->state.catalog;
    world->rules.callbacks = callbacks;
    for (uint32_t i = 0; i < catalog->colliders.count; i++)
        if (in_use(catalog->colliders.items[i].slot) &&
            catalog->colliders.items[i].flags & (CAIRN_CALL_FILTER | CAIRN_EDIT_CONTACTS))
            cn_disturb_collider(&world->state, i);
    return CAIRN_OK;
}

cairn_callbacks cairn_world_callbacks(const cairn_world *world) {
    return world ? world->rules.callbacks : (cairn_callbacks){0};
}

// ---- Hooks

static bool check_hook(cairn_world *world, cairn_moment moment, cairn_hook *hook) {
    return cn_may_change(world) &&
           cn_check_range(&world->last_error, "moment", moment, CAIRN_BEFORE_STEP, CAIRN_AFTER_STEP) &&
           (hook || cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "hook is null"));
}

// Not while they are being run, which goes by their places.
static void close_gaps(cairn_world *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->hooks.count; i++)
        if (world->hooks.items[i].function) world->hooks.items[kept++] = world->hooks.items[i];
    world->hooks.count = kept;
}

cairn_status cairn_world_add_hook(cairn_world *world, cairn_moment moment, cairn_hook *hook, void *context) {
    if (!check_hook(world, moment, hook) || !(array_reserve_more(&world->memory, &world->hooks, 1) ||
                                              cn_fail_memory(&world->last_error, "adding a hook")))
        return refusal(world);
    *array_push(&world->hooks) = (Hook){hook, context, moment};
    return CAIRN_OK;
}

cairn_status cairn_world_remove_hook(cairn_world *world, cairn_moment moment, cairn_hook *hook,
                                     void *context) {
    if (!check_hook(world, moment, hook)) return refusal(world);
    for (uint32_t i = 0; i < world->hooks.count; i++) {
        Hook *added = &world->hooks.items[i];
        if (added->function != hook || added->context != context || added->moment != moment) continue;
        added->function = NULL;
        if (world->activity == IDLE) close_gaps(world);
        return CAIRN_OK;
    }
    cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "hook was not added with this moment and context");
    return refusal(world);
}

void cn_run_hooks(cairn_world *world, cairn_moment moment, FloatMode *host) {
    const uint32_t count = world->hooks.count;
    if (count == 0) return;
    cn_float_mode_leave(*host);
    world->activity = IN_HOOK;
    for (uint32_t i = 0; i < count && !world->doomed; i++) {
        const Hook hook = world->hooks.items[i];
        if (hook.function && hook.moment == moment) hook.function(hook.context, world);
    }
    world->activity = IDLE;
    *host = cn_float_mode_enter();
    close_gaps(world);
}

// ---- The game's own broad phase

cairn_status cairn_world_set_pair_finder(cairn_world *world, cairn_pair_finder finder) {
    if (!cn_may_change(world)) return refusal(world);
    world->pairs.custom = finder;
    cn_forget_proxies(&world->pairs);
    return CAIRN_OK;
}

cairn_pair_finder cairn_world_pair_finder(const cairn_world *world) {
    return world ? world->pairs.custom : (cairn_pair_finder){0};
}
