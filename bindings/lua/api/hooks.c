// Stepping, and the script's hooks within it. A Lua error must not unwind through the library, so a hook's is
// caught, and raised again once the step has returned.
#include "api/world.h"

CAIRN_TYPE(moment);
ENUMERATION(moment, "before_step", "after_step");

// ---- The lists. One is never changed but replaced, so a hook may add and remove others.

static void push_hooks(lua_State *lua, int world_index, cairn_moment moment) {
    if (lua_getiuservalue(lua, world_index, HOOKS_SLOT + moment) != LUA_TTABLE)
        lua_pop(lua, 1), lua_newtable(lua);
}

// Its place in the list on top, or 0.
static lua_Integer find_hook(lua_State *lua, int hook_index) {
    for (lua_Integer i = 1;; i++) {
        const bool is_past = lua_rawgeti(lua, -1, i) == LUA_TNIL, is_it = lua_rawequal(lua, -1, hook_index);
        lua_pop(lua, 1);
        if (is_past || is_it) return is_past ? 0 : i;
    }
}

// With the third argument added, or else removed.
static void replace_hooks(const Call *call, cairn_moment moment, bool adding) {
    lua_State *lua = call->lua;
    lua_newtable(lua);
    push_hooks(lua, WORLD_SLOT, moment);
    const lua_Integer unwanted = adding ? 0 : find_hook(lua, 3);
    lua_Integer count = 0;
    if (!adding && !unwanted) cl_fail(call, "the world has no such hook");
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++)
        i == unwanted ? lua_pop(lua, 1) : lua_rawseti(lua, -3, ++count);
    lua_pop(lua, 2);
    if (adding) lua_pushvalue(lua, 3), lua_rawseti(lua, -2, ++count);
    lua_setiuservalue(lua, WORLD_SLOT, HOOKS_SLOT + moment);
}

// ---- Running them

// Takes the world and the moment.
static int run_hooks(lua_State *lua) {
    const Box *world = cl_test_object(lua, 1, &cl_world_class);
    const cairn_moment moment = lua_toboolean(lua, 2);
    if (!world) return 0;
    push_hooks(lua, 1, moment);
    for (lua_Integer i = 1; world->contents && lua_rawgeti(lua, 3, i) != LUA_TNIL; i++, lua_settop(lua, 3)) {
        push_hooks(lua, 1, moment);
        if (!lua_rawequal(lua, 3, -1) && !find_hook(lua, 4)) continue; // an earlier one has removed it
        lua_copy(lua, 1, -1), lua_call(lua, 1, 0);
    }
    return 0;
}

static void guard_hooks(World *world, cairn_moment moment) {
    lua_State *lua = world->stepper ? world->stepper : world->lent_thread;
    if (world->has_failed || !lua) return;
    world->stepper ? lua_pushvalue(lua, WORLD_SLOT)
                   : (void)lua_rawgetp(lua, LUA_REGISTRYINDEX, world->box.contents);
    lua_pushcfunction(lua, run_hooks), lua_pushvalue(lua, -2), lua_pushboolean(lua, moment);
    if (lua_pcall(lua, 2, 0, 0) != LUA_OK) {
        world->has_failed = true;
        lua_touserdata(lua, -2) == world ? (void)lua_setiuservalue(lua, -2, HOOK_ERROR_SLOT)
                                         : lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static void run_before(void *context, cairn_world *world) {
    (void)world, guard_hooks(context, CAIRN_BEFORE_STEP);
}
static void run_after(void *context, cairn_world *world) {
    (void)world, guard_hooks(context, CAIRN_AFTER_STEP);
}
static cairn_hook *const runners[] = {run_before, run_after};

void cl_take_hook_error(lua_State *lua, int world_index, World *world) {
    world->has_failed = false;
    lua_getiuservalue(lua, world_index, HOOK_ERROR_SLOT);
    lua_pushnil(lua), lua_setiuservalue(lua, world_index, HOOK_ERROR_SLOT);
}

void cl_detach_world(World *world) {
    for (cairn_moment moment = 0; moment < 2; moment++)
        if (world->has_hook[moment])
            cairn_world_remove_hook(world->box.contents, moment, runners[moment], world);
    if (cairn_world_waves(world->box.contents).context == world)
        cairn_world_set_waves(world->box.contents, (cairn_waves){0});
}

// ---- Methods

static int change_hooks(Call *call, bool adding) {
    World *world = cl_own_world(call);
    const cairn_moment moment = ARG(2, moment);
    if (!lua_isfunction(call->lua, 3))
        cl_fail(call, "argument 2 is %s, but must be a function", cl_describe(call->lua, 3));
    cairn_world *living = WORLD;
    if (adding && !world->has_hook[moment])
        cl_check_status(call, cairn_world_add_hook(living, moment, runners[moment], world));
    world->has_hook[moment] |= adding;
    replace_hooks(call, moment, adding);
    return 0;
}

static int pass_time(Call *call, bool by_seconds) {
    World *world = cl_own_world(call);
    const double seconds = by_seconds ? ARG(2, double) : 0;
    cairn_world *living = WORLD;
    lua_State *outer = world->stepper;
    world->stepper = call->lua;
    const cairn_status status = by_seconds ? cairn_world_advance(living, seconds) : cairn_world_step(living);
    world->stepper = outer;
    if (world->has_failed) cl_take_hook_error(call->lua, WORLD_SLOT, world), lua_error(call->lua);
    DO(status);
}

#define CLASS world
#define METHODS(METHOD)                                                                                      \
    METHOD(step, return pass_time(call, false))                                                              \
    METHOD(advance, return pass_time(call, true))                                                            \
    METHOD(add_hook, return change_hooks(call, true))                                                        \
    METHOD(remove_hook, return change_hooks(call, false))
DEFINE_METHODS(step_methods, METHODS);
