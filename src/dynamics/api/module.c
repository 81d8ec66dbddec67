// Adding and removing the game's modules.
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

cairn_status cairn_world_add_module(cairn_world *world, const cairn_module_def *def) {
    if (!cn_may_change(world) || !check_def(&world->last_error, &world->modules, def)) return refusal(world);
    Module *module = &world->modules.items[world->modules.count++];
    for (; module > world->modules.items && strcmp(module[-1].name, def->name) > 0; module--)
        *module = module[-1];
    *module = (Module){.def = *def};
    module->def.name = NULL;
    memcpy(module->name, def->name, strlen(def->name) + 1);
    return CAIRN_OK;
}

cairn_status cairn_world_remove_module(cairn_world *world, const char *name) {
    if (!cn_may_change(world) || !check_name(&world->last_error, name)) return refusal(world);
    Modules *modules = &world->modules;
    const Module *module = cn_find_module(modules, name);
    if (!module) {
        cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "name is \"%s\", which no module has", name);
        return refusal(world);
    }
    modules->count--;
    for (ptrdiff_t i = module - modules->items; i < (ptrdiff_t)modules->count; i++)
        modules->items[i] = modules->items[i + 1];
    return CAIRN_OK;
}
