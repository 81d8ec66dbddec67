#include "glue/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Lists that are read

typedef struct Block {
    struct Block *next;
    uint32_t length;
    double items[]; // or anything else that is no more strictly aligned
} Block;

static void free_blocks(void *first) {
    for (Block *block = first, *next; block; block = next) next = block->next, free(block);
}

// An error skips cl_end, so the blocks hang from the registry, where the next call finds them.
static const Class scratch_class = {.name = "cairn scratch", .release = free_blocks};

static Box *find_scratch(lua_State *lua) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &scratch_class.release);
    Box *scratch = cl_test_object(lua, -1, &scratch_class);
    lua_pop(lua, 1);
    return scratch;
}

void cl_add_scratch(lua_State *lua) {
    if (find_scratch(lua)) return;
    cl_add_class(lua, &scratch_class);
    cl_new_box(lua, &scratch_class);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &scratch_class.release);
}

void *cl_borrow(Call *call, uint32_t length, size_t item_size) {
    if (!call->scratch && (call->scratch = find_scratch(call->lua))) cl_empty_box(call->scratch);
    const bool fits = call->scratch && length < (SIZE_MAX - sizeof(Block)) / item_size;
    Block *block = fits ? calloc(1, sizeof(Block) + length * item_size) : NULL;
    if (!block) cl_fail(call, "out of memory while reading a list of %u", length);
    block->next = call->scratch->contents, block->length = length;
    call->scratch->contents = block;
    return block->items;
}

uint32_t cl_length(const void *borrowed) {
    uint32_t length = 0;
    if (borrowed)
        memcpy(&length, (const char *)borrowed - offsetof(Block, items) + offsetof(Block, length),
               sizeof length);
    return length;
}

void *cl_new_buffer(const Call *call, uint32_t count, size_t item_size) {
    if (count >= SIZE_MAX / item_size) cl_fail(call, "out of memory while listing %u results", count);
    void *buffer = lua_newuserdatauv(call->lua, count * item_size, 0);
    lua_replace(call->lua, BUFFER_SLOT);
    return buffer;
}

// ---- The call

void cl_fail(const Call *call, const char *format, ...) {
    char cause[1024];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    luaL_error(call->lua, "%s: %s", call->name, cause);
    abort(); // not reached
}

static void find_self(Call *call, const Class *class) {
    lua_State *lua = call->lua;
    const void *self = cl_test_object(lua, 1, class);
    if (!self)
        cl_fail(call, "it is a method of a %s, and needs a colon: object:%s(...)", class->name, call->name);
    if (class->handle_slot) {
        call->id = ((const Handle *)self)->id;
        lua_getiuservalue(lua, 1, 1);
    } else {
        lua_pushvalue(lua, 1);
    }
    lua_replace(lua, WORLD_SLOT);
    call->world = cl_test_object(lua, WORLD_SLOT, &cl_world_class);
}

void cl_begin(Call *call, lua_State *lua, const char *name, const Class *self) {
    call->lua = lua, call->name = name, call->is_method = self != &cl_module_class;
    call->world = call->scratch = NULL, call->id = 0, call->error.status = CAIRN_OK;
    lua_settop(lua, MAX_ARGUMENTS), lua_settop(lua, BUFFER_SLOT);
    if (call->is_method) find_self(call, self);
}

int cl_end(Call *call, int result_count) {
    if (call->scratch) cl_empty_box(call->scratch);
    return result_count;
}

// A getter shows a refusal only as the world's last error, so each use of the world starts with none.
cairn_world *cl_world(const Call *call) {
    if (!call->world || !call->world->contents) cl_fail(call, "the world has been destroyed");
    cairn_world_clear_error(call->world->contents);
    return call->world->contents;
}

void cl_check(const Call *call) {
    if (call->error.status != CAIRN_OK) cl_fail(call, "%s", call->error.message);
    if (!call->world || !call->world->contents) return;
    const cairn_error error = cairn_world_last_error(call->world->contents);
    if (error.status != CAIRN_OK) cl_fail(call, "%s", error.message);
}

void cl_check_status(const Call *call, cairn_status status) {
    if (status != CAIRN_OK) cl_check(call), cl_fail(call, "%s", cairn_status_name(status));
}

void *cl_contents(const Call *call, int index, const Class *class) {
    const Box *box = cl_test_object(call->lua, index, class);
    if (!box)
        cl_fail(call, "argument %d is %s, but must be a %s", index - call->is_method,
                cl_describe(call->lua, index), class->name);
    if (!box->contents) cl_fail(call, "the %s has been destroyed", class->name);
    return box->contents;
}
