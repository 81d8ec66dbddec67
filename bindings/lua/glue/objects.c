#include "glue/objects.h"

#include <string.h>

// A metatable says the class, as is usual. The object says it too, since `debug` can change a metatable.
void *cl_test_object(lua_State *lua, int index, const Class *class) {
    Box *object = lua_touserdata(lua, index);
    if (!object || !lua_getmetatable(lua, index)) return NULL;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, class);
    const bool matches = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return matches && lua_rawlen(lua, index) >= sizeof(Box) && object->class == class ? object : NULL;
}

const char *cl_describe(lua_State *lua, int index) {
    static const char *const types[] = {"nil",     "a boolean",  "a userdata", "a number", "a string",
                                        "a table", "a function", "a userdata", "a thread"};
    if (lua_type(lua, index) == LUA_TUSERDATA && luaL_getmetafield(lua, index, "__name") == LUA_TSTRING)
        return lua_pushfstring(lua, "a %s", lua_tostring(lua, -1));
    return lua_isnone(lua, index) ? "nil" : types[lua_type(lua, index)];
}

// ---- Boxes

Box *cl_new_box(lua_State *lua, const Class *class) {
    const size_t size = class->size ? class->size : sizeof(Box);
    Box *box = memset(lua_newuserdatauv(lua, size, class->value_count), 0, size);
    box->class = class;
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, class) != LUA_TTABLE) luaL_error(lua, "the module is not open");
    lua_setmetatable(lua, -2);
    return box;
}

void cl_empty_box(Box *box) {
    void *contents = box->contents;
    box->contents = NULL;
    if (contents) box->class->release(contents);
}

void cl_add_pressure(lua_State *lua, uint64_t bytes) {
    const uint64_t kilobytes = bytes >> 10, most = 1 << 20;
    if (kilobytes && lua_gc(lua, LUA_GCISRUNNING) == 1)
        lua_gc(lua, LUA_GCSTEP, (int)(kilobytes < most ? kilobytes : most));
}

static const Class *own_class(lua_State *lua) { return lua_touserdata(lua, lua_upvalueindex(1)); }

static int collect_box(lua_State *lua) {
    Box *box = cl_test_object(lua, 1, own_class(lua));
    if (box) cl_empty_box(box);
    return 0;
}

static int are_equal(lua_State *lua) {
    const Class *class = own_class(lua);
    const void *a = cl_test_object(lua, 1, class), *b = cl_test_object(lua, 2, class);
    const Handle *first = a, *second = b;
    const Box *left = a, *right = b;
    lua_pushboolean(lua, a && b &&
                             (class->handle_slot ? first->world == second->world && first->id == second->id
                                                 : left->contents && left->contents == right->contents));
    return 1;
}

// ---- Handles

static void push_known_handles(lua_State *lua, int world_index, const Class *class) {
    if (lua_getiuservalue(lua, world_index, class->handle_slot) == LUA_TTABLE) return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_createtable(lua, 0, 1), lua_pushliteral(lua, "v"), lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1), lua_setiuservalue(lua, world_index, class->handle_slot);
}

void cl_push_handle(lua_State *lua, int world_index, const Class *class, uint64_t id) {
    if (!id) {
        lua_pushnil(lua);
        return;
    }
    push_known_handles(lua, world_index, class);
    if (lua_rawgeti(lua, -1, (lua_Integer)id) == LUA_TNIL) {
        lua_pop(lua, 1);
        Handle *handle = lua_newuserdatauv(lua, sizeof *handle, 1);
        *handle = (Handle){class, lua_touserdata(lua, world_index), id};
        lua_rawgetp(lua, LUA_REGISTRYINDEX, class), lua_setmetatable(lua, -2);
        lua_pushvalue(lua, world_index), lua_setiuservalue(lua, -2, 1);
        lua_pushvalue(lua, -1), lua_rawseti(lua, -3, (lua_Integer)id);
    }
    lua_remove(lua, -2);
}

static const Handle *check_handle(lua_State *lua) {
    const Handle *handle = cl_test_object(lua, 1, own_class(lua));
    if (!handle) luaL_typeerror(lua, 1, own_class(lua)->name);
    return handle;
}

static int handle_id(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)check_handle(lua)->id);
    return 1;
}

static int handle_world(lua_State *lua) {
    check_handle(lua);
    lua_getiuservalue(lua, 1, 1);
    return 1;
}

static int handle_text(lua_State *lua) {
    const Handle *handle = check_handle(lua);
    lua_pushfstring(lua, "%s %I", handle->class->name, (lua_Integer)handle->id);
    return 1;
}

// ---- Classes

static void set_closure(lua_State *lua, const Class *class, const char *name, lua_CFunction function) {
    lua_pushlightuserdata(lua, (void *)class);
    lua_pushcclosure(lua, function, 1);
    lua_setfield(lua, -2, name);
}

void cl_add_class(lua_State *lua, const Class *class) {
    const bool known = lua_rawgetp(lua, LUA_REGISTRYINDEX, class) == LUA_TTABLE;
    lua_pop(lua, 1);
    if (known) return;
    lua_newtable(lua);
    lua_pushstring(lua, class->name), lua_setfield(lua, -2, "__name");
    lua_pushstring(lua, class->name), lua_setfield(lua, -2, "__metatable"); // scripts cannot reach it
    set_closure(lua, class, "__eq", are_equal);
    if (class->handle_slot) set_closure(lua, class, "__tostring", handle_text);
    if (!class->handle_slot) set_closure(lua, class, "__gc", class->collect ? class->collect : collect_box);
    lua_newtable(lua);
    for (const luaL_Reg *const *methods = class->methods; methods && *methods; methods++)
        luaL_setfuncs(lua, *methods, 0);
    if (class->handle_slot)
        set_closure(lua, class, "id", handle_id), set_closure(lua, class, "world", handle_world);
    if (lua_getfield(lua, -1, "destroy") == LUA_TFUNCTION && !class->handle_slot)
        lua_setfield(lua, -3, "__close");
    else
        lua_pop(lua, 1);
    lua_setfield(lua, -2, "__index");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, class);
}
