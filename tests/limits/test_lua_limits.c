// The one limit that the Lua module adds.
#include "support/worlds.h"

#include <cairn/lua.h>
#include <lauxlib.h>
#include <lualib.h>

TEST(waves) {
    cairn_world *world = make_empty_world();
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    luaL_requiref(lua, "cairn", luaopen_cairn, true);
    cairn_lua_lend_world(lua, world);
    lua_setglobal(lua, "world");
    assert_false(luaL_dostring(
        lua, "waves = {} for i = 1, 16 do waves[i] = {height = 0.1} end world:set_waves(waves)"));
    assert_true(luaL_dostring(lua, "waves[17] = {height = 0.1} world:set_waves(waves)"));
    assert_contains(lua_tostring(lua, -1), "there are 17 waves, but there may be at most 16");
    assert_false(luaL_dostring(lua, "assert(#world:waves() == 16)"));
    lua_close(lua);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(waves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
