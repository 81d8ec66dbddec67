// Numbers, vectors, words and objects.
#include "glue/values.h"

#include <stdio.h>
#include <string.h>

#define PLAIN_TYPE(name, reader, pusher)                                                                     \
    const Type cl_##name##_type = {sizeof(name##_value), reader, .push = (pusher)}

// ---- Booleans, reals and text

static void read_boolean(Call *call, const Type *type, const Place *place, void *value) {
    (void)type;
    if (!lua_isboolean(call->lua, -1)) cl_reject(call, place, "true or false");
    *(bool *)value = lua_toboolean(call->lua, -1);
}

static void push_boolean(const Call *call, const Type *type, const void *value) {
    (void)type;
    lua_pushboolean(call->lua, *(const bool *)value);
}

static void read_real(Call *call, const Type *type, const Place *place, void *value) {
    if (lua_type(call->lua, -1) != LUA_TNUMBER) cl_reject(call, place, "a number");
    if (type->size == sizeof(float))
        *(float *)value = (float)lua_tonumber(call->lua, -1);
    else
        *(double *)value = lua_tonumber(call->lua, -1);
}

static void push_real(const Call *call, const Type *type, const void *value) {
    lua_pushnumber(call->lua,
                   type->size == sizeof(float) ? (double)*(const float *)value : *(const double *)value);
}

// The argument keeps the string alive.
static void read_text(Call *call, const Type *type, const Place *place, void *value) {
    (void)type;
    if (lua_type(call->lua, -1) != LUA_TSTRING) cl_reject(call, place, "a string");
    const char *text = *(const char **)value = lua_tostring(call->lua, -1);
    if (strlen(text) != lua_rawlen(call->lua, -1)) cl_fail_at(call, place, "has a zero byte in it");
}

static void push_text(const Call *call, const Type *type, const void *value) {
    cl_push_letters(call, type, *(const char *const *)value);
}

void cl_push_letters(const Call *call, const Type *type, const void *value) {
    (void)type;
    lua_pushstring(call->lua, value);
}

PLAIN_TYPE(boolean, read_boolean, push_boolean);
PLAIN_TYPE(float, read_real, push_real);
PLAIN_TYPE(double, read_real, push_real);
PLAIN_TYPE(text, read_text, push_text);
PLAIN_TYPE(letters, NULL, cl_push_letters);

// ---- Integers

static lua_Integer read_between(const Call *call, const Place *place, lua_Integer least, lua_Integer most) {
    int is_whole = 0;
    const lua_Integer number =
        lua_type(call->lua, -1) == LUA_TNUMBER ? lua_tointegerx(call->lua, -1, &is_whole) : 0;
    if (is_whole && number >= least && number <= most) return number;
    char wanted[80] = "a whole number";
    if (least > LUA_MININTEGER)
        (void)snprintf(wanted, sizeof wanted, "a whole number from %lld to %lld", (long long)least,
                       (long long)most);
    cl_reject(call, place, wanted);
}

// Lua's number is C's plus `base`.
#define INTEGER_TYPE(name, least, most, base)                                                                \
    static void read_##name(Call *call, const Type *type, const Place *place, void *value) {                 \
        (void)type;                                                                                          \
        const lua_Integer number =                                                                           \
            read_between(call, place, (lua_Integer)(least) + (base), (lua_Integer)(most) + (base));          \
        *(name##_value *)value = (name##_value)(number - (base));                                            \
    }                                                                                                        \
    static void push_##name(const Call *call, const Type *type, const void *value) {                         \
        (void)type;                                                                                          \
        lua_pushinteger(call->lua, (lua_Integer) * (const name##_value *)value + (base));                    \
    }                                                                                                        \
    PLAIN_TYPE(name, read_##name, push_##name)

INTEGER_TYPE(u16, 0, UINT16_MAX, 0);
INTEGER_TYPE(u32, 0, UINT32_MAX, 0);
INTEGER_TYPE(i32, INT32_MIN, INT32_MAX, 0);
INTEGER_TYPE(u64, LUA_MININTEGER, LUA_MAXINTEGER, 0); // the same 64 bits
INTEGER_TYPE(index, 0, UINT32_MAX, 1);
INTEGER_TYPE(short_index, 0, UINT16_MAX, 1);
INTEGER_TYPE(signed_index, -1, INT32_MAX, 1);

// ---- Vectors: {1, 2, 3} or {x = 1, y = 2, z = 3}

static const char *const component_names[] = {"x", "y", "z", "w"};

static const Type *component_type(const Type *type) {
    return type == &cl_point_type ? &cl_double_type : &cl_float_type;
}

// The number of the component whose key is under the top of the stack; or 4 or more.
static lua_Unsigned find_component(lua_State *lua) {
    if (lua_isinteger(lua, -2)) return (lua_Unsigned)lua_tointeger(lua, -2) - 1;
    lua_Unsigned number = lua_type(lua, -2) == LUA_TSTRING && lua_rawlen(lua, -2) == 1 ? 0 : 4;
    while (number < 4 && *lua_tostring(lua, -2) != *component_names[number]) number++;
    return number;
}

static void read_vector(Call *call, const Type *type, const Place *place, void *value) {
    const Type *part = component_type(type);
    const size_t count = type->size / part->size;
    const char *wanted = count == 4 ? "four numbers, {x, y, z, w}" : "three numbers, {x, y, z}";
    uint32_t found = 0;
    if (!lua_istable(call->lua, -1)) cl_reject(call, place, wanted);
    for (lua_pushnil(call->lua); lua_next(call->lua, -2); lua_pop(call->lua, 1)) {
        const lua_Unsigned number = find_component(call->lua);
        if (number >= count || found >> number & 1) lua_pop(call->lua, 2), cl_reject(call, place, wanted);
        read_real(call, part, &(Place){place, component_names[number], 0},
                  (char *)value + number * part->size);
        found |= 1u << number;
    }
    if (found != (1u << count) - 1) cl_reject(call, place, wanted);
}

static void push_vector(const Call *call, const Type *type, const void *value) {
    const Type *part = component_type(type);
    lua_createtable(call->lua, 0, 4);
    for (size_t i = 0; i < type->size / part->size; i++) {
        push_real(call, part, (const char *)value + i * part->size);
        lua_setfield(call->lua, -2, component_names[i]);
    }
}

PLAIN_TYPE(vec3, read_vector, push_vector);
PLAIN_TYPE(point, read_vector, push_vector);
PLAIN_TYPE(quat, read_vector, push_vector);

// ---- Enumerations are words, and flags are sets of them

static uint32_t find_word(const Call *call, const Type *type, const Place *place) {
    char wanted[400] = "one of ";
    size_t length = 0;
    const char *text = lua_type(call->lua, -1) == LUA_TSTRING ? lua_tolstring(call->lua, -1, &length) : "";
    for (uint32_t i = 0; type->words[i]; i++)
        if (strlen(type->words[i]) == length && strcmp(type->words[i], text) == 0) return i;
    for (uint32_t i = 0; type->words[i]; i++)
        (void)snprintf(wanted + strlen(wanted), sizeof wanted - strlen(wanted), "%s%s", i ? ", " : "",
                       type->words[i]);
    cl_reject(call, place, wanted);
}

void cl_read_word(Call *call, const Type *type, const Place *place, void *value) {
    const uint32_t number = find_word(call, type, place);
    if (type->size == 1)
        *(uint8_t *)value = (uint8_t)number;
    else
        *(uint32_t *)value = number;
}

void cl_push_word(const Call *call, const Type *type, const void *value) {
    const char *const *word = type->words;
    for (uint32_t i = type->size == 1 ? *(const uint8_t *)value : *(const uint32_t *)value; i && *word; i--)
        word++;
    lua_pushstring(call->lua, *word);
}

// "sensor", {"sensor", "sense_static"} or {sensor = true}.
void cl_read_set(Call *call, const Type *type, const Place *place, void *value) {
    lua_State *lua = call->lua;
    uint32_t bits = lua_istable(lua, -1) ? 0 : 1u << find_word(call, type, place);
    if (!bits)
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 2)) {
            const bool is_keyed = lua_isboolean(lua, -1), is_in = lua_toboolean(lua, -1);
            lua_pushvalue(lua, is_keyed ? -2 : -1);
            bits |= (uint32_t)is_in << find_word(call, type, place);
        }
    *(uint32_t *)value = bits;
}

void cl_push_set(const Call *call, const Type *type, const void *value) {
    lua_newtable(call->lua);
    for (uint32_t i = 0; type->words[i]; i++)
        if (*(const uint32_t *)value >> i & 1)
            lua_pushboolean(call->lua, true), lua_setfield(call->lua, -2, type->words[i]);
}

// ---- Objects

static const void *check_object(const Call *call, const Type *type, const Place *place) {
    const void *object = cl_test_object(call->lua, -1, type->class);
    if (object) return object;
    char wanted[40];
    (void)snprintf(wanted, sizeof wanted, "a %s", type->class->name);
    cl_reject(call, place, wanted);
}

void cl_read_handle_value(Call *call, const Type *type, const Place *place, void *value) {
    const Handle *handle = check_object(call, type, place);
    if (handle->world != call->world) cl_fail_at(call, place, "belongs to another world");
    memcpy(value, &handle->id, sizeof handle->id);
}

void cl_push_handle_value(const Call *call, const Type *type, const void *value) {
    uint64_t id;
    memcpy(&id, value, sizeof id);
    cl_push_handle(call->lua, WORLD_SLOT, type->class, call->world ? id : 0);
}

void cl_read_box(Call *call, const Type *type, const Place *place, void *value) {
    const Box *box = check_object(call, type, place);
    if (!box->contents) cl_fail_at(call, place, "has been destroyed");
    memcpy(value, &box->contents, sizeof box->contents);
}

// What a struct only borrows may be gone by the time that a box has been made for it.
void cl_push_box(const Call *call, const Type *type, const void *value) {
    (void)type, (void)value;
    lua_pushnil(call->lua);
}
