// A game that embeds Lua, and runs a test's script. The global `host` lets that play the game's part.
#include "cairn/cairn.h"
#include "cairn/lua.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static cairn_world *world;
static lua_Integer allocations_left = -1; // before all fail; negative for ever

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    if (size == 0) return free(block), NULL;
    const bool grows = !block || size > old_size;
    if (grows && allocations_left == 0) return NULL;
    allocations_left -= grows && allocations_left > 0;
    return realloc(block, size);
}

// host.starve(n, f) calls f with memory for n allocations, and gives whether that was enough.
static int starve(lua_State *lua) {
    allocations_left = luaL_checkinteger(lua, 1);
    const int status = lua_pcall(lua, 0, 0, 0);
    allocations_left = -1;
    if (status != LUA_OK && status != LUA_ERRMEM) lua_error(lua);
    return lua_pushboolean(lua, status == LUA_OK), 1;
}

static int lend_world(lua_State *lua) { return cairn_lua_lend_world(lua, world), 1; }

// Gives a hook's error, if any.
static int step(lua_State *lua) { return cairn_world_step(world), cairn_lua_take_error(lua, world); }

int main(int count, char **words) {
    lua_State *lua = lua_newstate(allocate, NULL);
    world = cairn_world_create(NULL, NULL);
    luaL_openlibs(lua), luaL_requiref(lua, "cairn", luaopen_cairn, false), lua_newtable(lua);
    luaL_setfuncs(lua, (luaL_Reg[]){{"starve", starve}, {"world", lend_world}, {"step", step}, {0}}, 0);
    lua_setglobal(lua, "host");
    const bool failed = count != 2 || luaL_dofile(lua, words[1]);
    if (failed) (void)fprintf(stderr, "%s\n", luaL_tolstring(lua, -1, NULL));
    lua_close(lua);
    const cairn_status status = cairn_world_step(world); // no hook of the closed state may be left in it
    cairn_world_destroy(world);
    return failed || status != CAIRN_OK;
}
