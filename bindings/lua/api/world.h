// A world's box, and what a script adds to its step.
#ifndef CAIRN_LUA_WORLD_H
#define CAIRN_LUA_WORLD_H

#include "api/types.h"

enum { MAX_SWELLS = 16 };

// One train of sine waves.
typedef struct {
    float height, length, speed, phase;
    cairn_vec3 direction, up;
} Swell;

typedef struct {
    Box box;
    bool is_lent;
    bool has_hook[2];       // for each moment, whether the world calls this box
    bool has_failed;        // a hook has, and the error is waiting
    lua_State *stepper;     // the thread whose call is stepping it, with the box in its WORLD_SLOT; or null
    lua_State *lent_thread; // for hooks when the game steps it
    uint32_t swell_count;
    Swell swells[MAX_SWELLS];
} World;

static inline World *cl_own_world(const Call *call) { return (World *)call->world; }

// ---- hooks.c

// Takes from a world all that points to its box.
void cl_detach_world(World *world);

// Pushes the error of a failed hook, and forgets it.
void cl_take_hook_error(lua_State *lua, int world_index, World *world);

#endif
