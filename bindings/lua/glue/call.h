// One call from a script.
//
// Whenever Lua makes an object it may run a finalizer, which is a script, and may destroy anything. So a call
// makes the object for its result first. It then reads its arguments and calls Cairn, neither of which makes
// one, and last it pushes its results from copies of its own.
#ifndef CAIRN_LUA_CALL_H
#define CAIRN_LUA_CALL_H

#include "glue/objects.h"

// A call's stack: its arguments, the world that it is about, and room for its results.
enum { MAX_ARGUMENTS = 6, WORLD_SLOT, BUFFER_SLOT };

typedef struct {
    lua_State *lua;
    const char *name;
    bool is_method;
    Box *world;   // that `self` is or belongs to; or null
    uint64_t id;  // of `self`, if that is a handle
    Box *scratch; // once a list has been read
    cairn_error error;
} Call;

void cl_add_scratch(lua_State *lua); // once, as the module opens

void cl_begin(Call *call, lua_State *lua, const char *name, const Class *self);
int cl_end(Call *call, int result_count);

// Raises a Lua error that names the function and the script's line.
_Noreturn void cl_fail(const Call *call, const char *format, ...)
#if defined(__GNUC__)
    __attribute__((format(printf, 2, 3)))
#endif
    ;

// The call's world, unless it has been destroyed.
cairn_world *cl_world(const Call *call);

// What an argument holds, unless it is of another class or has been destroyed.
void *cl_contents(const Call *call, int index, const Class *class);

// Raises what Cairn has just refused, if anything.
void cl_check(const Call *call);
void cl_check_status(const Call *call, cairn_status status);

// Zeroed memory for a list that is read. It is no Lua object, and lasts until any call ends.
void *cl_borrow(Call *call, uint32_t length, size_t item_size);
uint32_t cl_length(const void *borrowed); // 0 for null

// Memory for results, which lasts until this call returns or asks again. It is a Lua object.
void *cl_new_buffer(const Call *call, uint32_t count, size_t item_size);

#endif
