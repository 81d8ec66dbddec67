// Adding and removing modules, and what the world offers them.
#include "dynamics/api/calls.h"

cairn_module_def cairn_module_defaults(void) {
    return (cairn_module_def){.cookie = DEF_COOKIE, .version = 1};
}

static bool check_name(cairn_error *error, const char *name) {
    return cn_check_not_null(error, "name", name) &&
           (cn_is_module_name(name) ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "name must be 1 to %d printable ASCII characters",
                    MODULE_NAME_SIZE - 1));
}

static bool check_def(cairn_error *error, const Modules *modules, const cairn_module_def *def) {
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_module_defaults", def->cookie) || !check_name(error, def->name) ||
        !cn_check_range(error, "version", def->version, 1, UINT32_MAX))
        return false;
    if (!def->save || !def->load)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s is null", def->save ? "load" : "save");
    if (cn_find_module(modules, def->name))
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "name is \"%s\", which another module has", def->name);
    return modules->count < CAIRN_MAX_MODULES ||
           cn_fail(error, CAIRN_LIMIT_EXCEEDED, "a world has at most %d modules", CAIRN_MAX_MODULES);
}

static bool may_change_modules(cairn_world *world) {
    return cn_may_change(world) &&
           (!world->modules_run ||
            cn_fail(&world->last_error, CAIRN_BUSY, "a module's step may not add or remove a module"));
}

cairn_status cairn_world_add_module(cairn_world *world, const cairn_module_def *def) {
    if (!may_change_modules(world) || !check_def(&world->last_error, &world->modules, def))
        return refusal(world);
    Module *module = &world->modules.items[world->modules.count++];
    for (; module > world->modules.items && strcmp(module[-1].name, def->name) > 0; module--)
        *module = module[-1];
    *module = (Module){.def = *def};
    module->def.name = NULL;
    memcpy(module->name, def->name, strlen(def->name) + 1);
    return CAIRN_OK;
}

cairn_status cairn_world_remove_module(cairn_world *world, const char *name) {
    if (!may_change_modules(world) || !check_name(&world->last_error, name)) return refusal(world);
    Modules *modules = &world->modules;
    const Module *module = cn_find_module(modules, name);
    if (!module) {
        cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "name is \"%s\", which no module has", name);
        return refusal(world);
    }
    if (module->def.release) module->def.release(module->def.context);
    modules->count--;
    for (ptrdiff_t i = module - modules->items; i < (ptrdiff_t)modules->count; i++)
        modules->items[i] = modules->items[i + 1];
    return CAIRN_OK;
}

void *cairn_world_module(const cairn_world *world, const char *name) {
    const Module *module = world && name ? cn_find_module(&world->modules, name) : NULL;
    return module ? module->def.context : NULL;
}

// ---- Services

cairn_allocator cairn_world_allocator(const cairn_world *world) {
    return world ? world->memory.allocator : cn_memory_from(NULL).allocator;
}

cairn_status cairn_world_may_change(cairn_world *world) {
    return cn_may_change(world) ? CAIRN_OK : refusal(world);
}

cairn_status cairn_world_report_error(const cairn_world *world, const cairn_error *error) {
    return error ? cn_record_error(world, error) : CAIRN_INVALID_ARGUMENT;
}

cairn_status cairn_world_run_tasks(cairn_world *world, uint32_t count, uint32_t grain, cairn_task *task,
                                   void *context) {
    if (!cn_may_change(world) || !cn_check_range(&world->last_error, "grain", grain, 1, INT32_MAX) ||
        !cn_check_range(&world->last_error, "count", count, 0, INT32_MAX) ||
        !(task || cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "task is null")))
        return refusal(world);
    const Activity outer = world->activity;
    const FloatMode host = cn_float_mode_enter();
    world->activity = IN_STEP;
    cn_parallel_for(world->tasks, count, grain, task, context);
    world->activity = outer;
    cn_float_mode_leave(host);
    return CAIRN_OK;
}
