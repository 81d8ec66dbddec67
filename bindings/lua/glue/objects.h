// The module's objects, as Lua's userdata: boxes, which own something of Cairn's, and handles into a world.
#ifndef CAIRN_LUA_OBJECTS_H
#define CAIRN_LUA_OBJECTS_H

#include "cairn/cairn.h"

#include <lauxlib.h>
#include <lua.h>

// A world's user values. Each class of handle has a weak table of them by id, so that a body is always the
// same Lua value, and can be a key.
enum {
    BODY_SLOT = 1,
    COLLIDER_SLOT,
    JOINT_SLOT,
    SOFT_SLOT,
    CHARACTER_SLOT,
    VEHICLE_SLOT,
    RAGDOLL_SLOT,
    WATER_SLOT,
    AIRFOIL_SLOT,
    THRUSTER_SLOT,
    HOOKS_SLOT, // and the next: a list for each cairn_moment
    HOOK_ERROR_SLOT = HOOKS_SLOT + 2,
    HOOK_THREAD_SLOT,
    WORLD_VALUE_COUNT = HOOK_THREAD_SLOT
};

typedef struct {
    const char *name;
    const luaL_Reg *const *methods;  // lists of them, ending in null; may be null
    int handle_slot;                 // 0 for a box
    void (*release)(void *contents); // of a box
    lua_CFunction collect;           // in place of that
    size_t size;                     // of a box that is the start of something larger; or 0
    int value_count;                 // a box's user values
} Class;

typedef struct {
    const Class *class;
    void *contents; // null until it is filled, and once it is destroyed
} Box;

// Its user value is its world, which it so keeps alive.
typedef struct {
    const Class *class;
    const Box *world; // only to compare
    uint64_t id;
} Handle;

extern const Class cl_world_class, cl_module_class;

void cl_add_class(lua_State *lua, const Class *class);

// Null if the value is anything else.
void *cl_test_object(lua_State *lua, int index, const Class *class);

// For messages: "a string", "a body".
const char *cl_describe(lua_State *lua, int index);

// Pushes an empty one.
Box *cl_new_box(lua_State *lua, const Class *class);
void cl_empty_box(Box *box);

// Tells the collector of memory that it cannot see.
void cl_add_pressure(lua_State *lua, uint64_t bytes);

// Nil for the null handle.
void cl_push_handle(lua_State *lua, int world_index, const Class *class, uint64_t id);

#endif
