/* For a game that embeds Lua 5.4 and links cairn::lua: see docs/lua.md. The thread rules of Lua apply. */
#ifndef CAIRN_LUA_HOST_H
#define CAIRN_LUA_HOST_H

#include <cairn/types.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* Opens the module, as `require "cairn"` does. It is for luaL_requiref. */
int luaopen_cairn(struct lua_State *lua);

/* Pushes the game's own world, which scripts can use but not destroy. The module must be open, and the world
 * must outlive the Lua state. If memory runs out it raises a Lua error. */
void cairn_lua_lend_world(struct lua_State *lua, cairn_world *world);

/* Call it after the game steps a world that it has lent. If a script's hook has failed, it pushes the error
 * and returns true. No script's hook runs between the failure and this call. */
bool cairn_lua_take_error(struct lua_State *lua, const cairn_world *world);

#ifdef __cplusplus
}
#endif
#endif
