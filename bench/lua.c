// What a script pays, as a Markdown table. Two copies of a scene take turns, so that both meet the same
// noise: one is stepped from C, and one from Lua with a hook. Each step counts with its best time of a few
// runs.
#include "cairn/lua.h"
#include "cairn/cairn.h"
#include "clock.h"
#include "scenes/scene.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cairn_world *engine_world(void);

enum { STEPS = 100, RUNS = 6 };
enum { FROM_C, FROM_LUA, READING, COSTS };

static const char script[] = "local world, poses = ..., {}\n"
                             "world:add_hook('before_step', function() end)\n"
                             "return function() world:step() end, function() world:read_poses(poses) end";

static double time_call(lua_State *lua, int function) {
    const double start = milliseconds();
    lua_pushvalue(lua, function), lua_call(lua, 0, 0);
    return milliseconds() - start;
}

static double time_step(cairn_world *world) {
    const double start = milliseconds();
    if (cairn_world_step(world) != CAIRN_OK) abort();
    return milliseconds() - start;
}

static int bytes_in(lua_State *lua) { return 1024 * lua_gc(lua, LUA_GCCOUNT) + lua_gc(lua, LUA_GCCOUNTB); }

// Returns the bytes of garbage. Whichever goes second finds the code warm, so runs differ in which does.
static int run_both(double best[STEPS][COSTS], bool lua_first) {
    cairn_world *worlds[2] = {cairn_world_create(NULL, NULL), cairn_world_create(NULL, NULL)};
    lua_State *lua = luaL_newstate();
    cairn_world_copy(worlds[0], engine_world()), cairn_world_copy(worlds[1], engine_world());
    luaL_requiref(lua, "cairn", luaopen_cairn, false), lua_settop(lua, 0);
    luaL_loadstring(lua, script), cairn_lua_lend_world(lua, worlds[1]), lua_call(lua, 1, 2);
    lua_gc(lua, LUA_GCSTOP), time_step(worlds[0]), time_call(lua, 1), time_call(lua, 2);
    const int before = bytes_in(lua);
    for (int step = 0; step < STEPS; step++) {
        if (lua_first) best[step][FROM_LUA] = fmin(best[step][FROM_LUA], time_call(lua, 1));
        best[step][FROM_C] = fmin(best[step][FROM_C], time_step(worlds[0]));
        if (!lua_first) best[step][FROM_LUA] = fmin(best[step][FROM_LUA], time_call(lua, 1));
        best[step][READING] = fmin(best[step][READING], time_call(lua, 2));
    }
    const int garbage = bytes_in(lua) - before;
    if (cairn_world_hash(worlds[0]) != cairn_world_hash(worlds[1])) abort();
    lua_close(lua), cairn_world_destroy(worlds[0]), cairn_world_destroy(worlds[1]);
    return garbage;
}

static void time_scene(const char *name) {
    const SpeedScene *scene = speed_scenes;
    double best[STEPS][COSTS], means[COSTS] = {0};
    int garbage = 0;
    while (strcmp(scene->name, name) != 0) scene++;
    begin(G, 1, scene->sleep), scene->build(), engine_built(), run(30);
    for (int i = 0; i < STEPS * COSTS; i++) best[i / COSTS][i % COSTS] = INFINITY;
    for (int i = 0; i < RUNS; i++) garbage += run_both(best, i % 2);
    for (int i = 0; i < STEPS * COSTS; i++) means[i % COSTS] += best[i / COSTS][i % COSTS] / STEPS;
    const uint32_t bodies = cairn_world_counters(engine_world()).bodies;
    printf("| %s | %u | %.4g | %.4g | %.3f | %.3f | %d |\n", name, bodies, means[FROM_C], means[FROM_LUA],
           means[FROM_LUA] / means[FROM_C], 1000 * means[READING] / bodies, garbage);
}

int main(void) {
    puts("| scene | bodies | ms a step from C | from Lua | ratio | µs to read a pose | bytes of garbage |");
    puts("| --- | --- | --- | --- | --- | --- | --- |");
    time_scene("small"), time_scene("pyramid"), time_scene("ragdolls"), time_scene("city");
    return 0;
}
