// A scene that is a Lua script. It is given the stage's world, and may return how to show it.
#include "program/program.h"

#include "cairn/lua.h"

#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

static void close_script(void *lua) { lua_close(lua); }

// Makes any error a string.
static int describe_error(lua_State *lua) {
    if (!lua_isstring(lua, 1) && !luaL_callmeta(lua, 1, "__tostring"))
        lua_pushfstring(lua, "the script raised a %s as an error", luaL_typename(lua, 1));
    luaL_tolstring(lua, -1, NULL);
    return 1;
}

// With the error that is on top of the stack.
static void fail_script(Stage *stage) {
    lua_State *lua = stage->script;
    lua_pushcfunction(lua, describe_error), lua_insert(lua, -2);
    const bool described = lua_pcall(lua, 1, 1, 0) == LUA_OK;
    fail_stage(stage, CAIRN_BAD_FILE, described ? lua_tostring(lua, -1) : "the script raised an error");
    lua_pop(lua, 1);
}

// So that a report in JSON stands alone.
static int print_aside(lua_State *lua) {
    for (int i = 1, count = lua_gettop(lua); i <= count; i++, lua_pop(lua, 1))
        (void)fprintf(stderr, "%s%s", i > 1 ? "\t" : "", luaL_tolstring(lua, i, NULL));
    (void)fputc('\n', stderr);
    return 0;
}

// Pushes the script's folder, in which `require` then looks first.
static void push_folder(lua_State *lua, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *folder =
        slash ? lua_pushlstring(lua, path, (size_t)(slash - path)) : lua_pushliteral(lua, ".");
    lua_getglobal(lua, "package"), lua_getfield(lua, -1, "path");
    lua_pushfstring(lua, "%s/?.lua;%s", folder, lua_tostring(lua, -1)), lua_setfield(lua, -3, "path");
    lua_pop(lua, 2);
}

static void open_libraries(lua_State *lua, const Options *options) {
    luaL_openlibs(lua);
    luaL_requiref(lua, "cairn", luaopen_cairn, false), lua_pop(lua, 1);
    if (options->json) lua_register(lua, "print", print_aside);
    lua_getglobal(lua, "math"), lua_getfield(lua, -1, "randomseed"); // so that each run is the same
    lua_pushinteger(lua, 1), lua_call(lua, 1, 0), lua_pop(lua, 1);
}

// A field of the table on top, if it has one: {1, 2, 3} or {x = 1, y = 2, z = 3}.
static void read_place(lua_State *lua, const Options *options, const char *name, cairn_point *place) {
    double *const numbers[] = {&place->x, &place->y, &place->z};
    const bool is_given = lua_getfield(lua, -1, name) != LUA_TNIL;
    for (int i = 0; i < 3 && is_given; i++, lua_pop(lua, 1)) {
        const bool is_table = lua_istable(lua, -1);
        if (is_table && lua_geti(lua, -1, i + 1) == LUA_TNIL)
            lua_pop(lua, 1), lua_getfield(lua, -1, (const char[]){"xyz"[i], '\0'});
        if (!is_table || lua_type(lua, -1) != LUA_TNUMBER ||
            !(fabs(*numbers[i] = lua_tonumber(lua, -1)) <= 1e9))
            luaL_error(lua, "%s: the %s that it returns must be three numbers within 1e9", options->subject,
                       name);
    }
    lua_pop(lua, 1);
}

static void read_view(lua_State *lua, const Options *options, Stage *stage) {
    read_place(lua, options, "eye", &stage->eye), read_place(lua, options, "focus", &stage->focus);
    if (lua_getfield(lua, -1, "caption") != LUA_TSTRING) return;
    (void)snprintf(stage->caption, sizeof stage->caption, "%s", lua_tostring(lua, -1));
    make_printable(stage->caption);
}

// Takes the stage and the options.
static int run_script(lua_State *lua) {
    Stage *stage = lua_touserdata(lua, 1);
    const Options *options = lua_touserdata(lua, 2);
    open_libraries(lua, options);
    if (luaL_loadfilex(lua, options->subject, "t") != LUA_OK) {
        if (!strstr(lua_tostring(lua, -1), options->subject) && strncmp(lua_tostring(lua, -1), "...", 3) != 0)
            lua_pushfstring(lua, "%s: %s", options->subject, lua_tostring(lua, -1));
        lua_error(lua);
    }
    cairn_lua_lend_world(lua, stage->world), push_folder(lua, options->subject);
    lua_call(lua, 2, 1);
    look_at_bodies(stage);
    if (lua_istable(lua, -1)) read_view(lua, options, stage);
    return 0;
}

int open_script(Stage *stage, const Options *options) {
    lua_State *lua = stage->script = luaL_newstate();
    if (!lua) return complain(STATUS_FAILED, "out of memory while starting Lua");
    stage->close_script = close_script;
    lua_pushcfunction(lua, run_script), lua_pushlightuserdata(lua, stage),
        lua_pushlightuserdata(lua, (void *)options);
    if (lua_pcall(lua, 2, 0, 0) != LUA_OK) fail_script(stage);
    if (stage_failed(stage)) return complain(STATUS_FAILED, "%s", stage->error.message);
    if (!cairn_world_counters(stage->world).bodies && !cairn_world_softs(stage->world, NULL, 0))
        complain(STATUS_DONE, "%s has put nothing in the world that it was given, as in: local world = ...",
                 options->subject);
    return STATUS_DONE;
}

int check_script(Stage *stage) {
    if (!stage->script || !cairn_lua_take_error(stage->script, stage->world)) return STATUS_DONE;
    stage->error.status = CAIRN_OK; // so that it takes this error, and not an earlier one
    fail_script(stage);
    return complain(STATUS_FAILED, "%s", stage->error.message);
}
