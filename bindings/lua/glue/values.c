// Structs, lists and arguments.
#include "glue/values.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_LIST = 1 << 29, MOST_ANCESTORS = 32, SLOTS_A_LEVEL = 10, PLACE_SIZE = 160 };

// ---- Messages

// "material.friction" in a table of fields, and otherwise "argument 2[7].x".
static void write_place(const Place *place, char *text) {
    const bool is_named = place->field && place->outer && !place->outer->outer && strlen(place->field) > 1;
    if (place->outer && !is_named) write_place(place->outer, text);
    const size_t used = strlen(text);
    if (place->field)
        (void)snprintf(text + used, PLACE_SIZE - used, "%s%s", used ? "." : "", place->field);
    else
        (void)snprintf(text + used, PLACE_SIZE - used, place->outer ? "[%u]" : "argument %u", place->number);
}

void cl_fail_at(const Call *call, const Place *place, const char *text) {
    char where[PLACE_SIZE] = "";
    write_place(place, where);
    cl_fail(call, "%s %s", where, text);
}

void cl_reject(const Call *call, const Place *place, const char *wanted) {
    char text[600];
    const int type = lua_type(call->lua, -1);
    const char *quote = type == LUA_TSTRING ? "\"" : "";
    const char *found =
        type == LUA_TSTRING || type == LUA_TNUMBER ? lua_tostring(call->lua, -1) : cl_describe(call->lua, -1);
    (void)snprintf(text, sizeof text, "is %s%.60s%s, but must be %s", quote, found, quote, wanted);
    cl_fail_at(call, place, text);
}

void cl_check_length(const Call *call, const char *name, const void *list, uint64_t length) {
    if (list && cl_length(list) != length)
        cl_fail(call, "%s has %u items, but must have %llu", name, cl_length(list),
                (unsigned long long)length);
}

// ---- Tables. They are read raw, since a metamethod is a script.

// Pushes a field of the table on top, or nil. It searches, since pushing the name could make an object.
static int push_named(lua_State *lua, const char *name) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING && strcmp(lua_tostring(lua, -2), name) == 0) {
            lua_remove(lua, -2);
            return lua_type(lua, -1);
        }
    lua_pushnil(lua);
    return LUA_TNIL;
}

static int push_metafield(lua_State *lua, const char *name) {
    if (!lua_getmetatable(lua, -1)) return lua_pushnil(lua), LUA_TNIL;
    const int type = push_named(lua, name);
    lua_remove(lua, -2);
    return type;
}

// Replaces the table on top by the one that it inherits from, if there is one, and otherwise by nil.
static bool go_to_parent(const Call *call, const Place *place, int ancestors) {
    const int type = push_metafield(call->lua, "__index");
    lua_remove(call->lua, -2);
    if (type != LUA_TNIL && type != LUA_TTABLE) cl_fail_at(call, place, "has an __index that is not a table");
    if (type == LUA_TTABLE && ancestors == MOST_ANCESTORS)
        cl_fail_at(call, place, "inherits from more than 32 tables");
    return type == LUA_TTABLE;
}

// ---- Lists

// Of the list on top. A table with holes may claim any length, so that is checked before it is believed.
static uint32_t measure_list(const Call *call, const Place *place) {
    lua_State *lua = call->lua;
    if (!lua_istable(lua, -1)) cl_reject(call, place, "a list");
    if (push_metafield(lua, "__len") != LUA_TNIL)
        cl_fail_at(call, place, "has a __len, but must be a plain list");
    lua_pop(lua, 1);
    lua_Unsigned entries = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) entries++;
    if (entries != lua_rawlen(lua, -1)) cl_reject(call, place, "a list, with no gaps and no named fields");
    if (entries > LONGEST_LIST) cl_fail_at(call, place, "has more than 536,870,912 items");
    return (uint32_t)entries;
}

static void read_items(Call *call, const Type *type, const Place *place, char *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++, items += type->size) {
        if (type->start) type->start(items);
        lua_rawgeti(call->lua, -1, (lua_Integer)i + 1);
        type->read(call, type, &(Place){place, NULL, i + 1}, items);
        lua_pop(call->lua, 1);
    }
}

static void *read_borrowed(Call *call, const Type *type, const Place *place) {
    const uint32_t count = measure_list(call, place);
    void *items = cl_borrow(call, count, type->size);
    read_items(call, type, place, items, count);
    return items;
}

void cl_push_list(const Call *call, const Type *type, const void *items, uint32_t count) {
    lua_createtable(call->lua, count < LONGEST_LIST ? (int)count : 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        cl_push(call, type, (const char *)items + i * type->size);
        if (lua_isnil(call->lua, -1)) lua_pop(call->lua, 1), lua_pushboolean(call->lua, false); // not a gap
        lua_rawseti(call->lua, -2, (lua_Integer)i + 1);
    }
}

void cl_end_list(const Call *call, int index, lua_Integer length) {
    while (lua_rawgeti(call->lua, index, ++length) != LUA_TNIL)
        lua_pop(call->lua, 1), lua_pushnil(call->lua), lua_rawseti(call->lua, index, length);
    lua_pop(call->lua, 1);
}

uint32_t cl_copy_items(void *items, uint32_t capacity, size_t item_size, const void *source, uint32_t count) {
    if (count && count <= capacity) memcpy(items, source, count * item_size);
    return count;
}

// ---- Structs

static void read_array(Call *call, const Field *field, const Place *place, char *owner) {
    const uint32_t count = measure_list(call, place);
    if (count > field->size || (field->form == FIELD_ARRAY && count < field->size)) {
        char text[80];
        (void)snprintf(text, sizeof text, "has %u items, but must have %s%u", count,
                       field->form == FIELD_UP_TO ? "at most " : "", field->size);
        cl_fail_at(call, place, text);
    }
    read_items(call, field->type, place, owner + field->offset, count);
    if (field->form == FIELD_UP_TO) memcpy(owner + field->count_offset, &count, sizeof count);
}

static void read_pointed(Call *call, const Field *field, const Place *place, char *owner) {
    const void *items = read_borrowed(call, field->type, place);
    const uint32_t groups = cl_length(items) / field->size;
    if (cl_length(items) % field->size) {
        char text[80];
        (void)snprintf(text, sizeof text, "has %u items, but must have a multiple of %u", cl_length(items),
                       field->size);
        cl_fail_at(call, place, text);
    }
    memcpy(owner + field->offset, &items, sizeof items);
    if (field->form == FIELD_LIST) memcpy(owner + field->count_offset, &groups, sizeof groups);
}

// The one whose key is under the top of the stack, or null.
static const Field *find_field(lua_State *lua, const Type *type) {
    size_t length;
    const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tolstring(lua, -2, &length) : NULL;
    for (const Field *field = type->fields; key && field->name; field++)
        if (strcmp(field->name, key) == 0 && strlen(key) == length) return field;
    return NULL;
}

static _Noreturn void refuse_key(const Call *call, const Type *type, const Place *place) {
    if (lua_type(call->lua, -2) != LUA_TSTRING)
        lua_pop(call->lua, 2), cl_reject(call, place, "a table of named fields");
    char text[700];
    (void)snprintf(text, sizeof text, "has \"%.60s\", but its fields are ", lua_tostring(call->lua, -2));
    for (const Field *field = type->fields; field->name; field++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", field->name,
                       field[1].name ? ", " : "");
    cl_fail_at(call, place, text);
}

// Lists that share a count must agree. `taken` has a bit for each field that has been read.
static void check_shared_count(const Call *call, const Type *type, const Field *field, const Place *place,
                               const char *owner, uint64_t taken) {
    for (const Field *other = type->fields; taken; other++, taken >>= 1) {
        if (!(taken & 1) || other->form != FIELD_UP_TO || other->count_offset != field->count_offset)
            continue;
        uint32_t count;
        memcpy(&count, owner + field->count_offset, sizeof count);
        if (count != measure_list(call, place))
            cl_fail(call, "%s and %s must have as many items", (other < field ? other : field)->name,
                    (other < field ? field : other)->name);
    }
}

// What it inherits is read too, but may be anything else besides, as a class's methods are.
void cl_read_struct(Call *call, const Type *type, const Place *place, void *value) {
    lua_State *lua = call->lua;
    luaL_checkstack(lua, SLOTS_A_LEVEL, NULL);
    if (!lua_istable(lua, -1)) cl_reject(call, place, "a table");
    uint64_t taken = 0;
    int ancestors = 0;
    lua_pushvalue(lua, -1);
    do {
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
            const Field *field = find_field(lua, type);
            if (!field && !ancestors) refuse_key(call, type, place);
            if (!field || taken >> (field - type->fields) & 1) continue;
            const Place inner = {place, field->name, 0};
            if (field->form == FIELD_UP_TO) check_shared_count(call, type, field, &inner, value, taken);
            taken |= UINT64_C(1) << (field - type->fields);
            switch (field->form) {
            case FIELD_ONE:
                field->type->read(call, field->type, &inner, (char *)value + field->offset);
                break;
            case FIELD_ARRAY:
            case FIELD_UP_TO: read_array(call, field, &inner, value); break;
            default: read_pointed(call, field, &inner, value);
            }
        }
    } while (go_to_parent(call, place, ancestors++));
    lua_pop(lua, 1);
    if (type->finish) type->finish(call, value);
}

static void push_field(const Call *call, const Field *field, const char *owner) {
    const void *at = owner + field->offset;
    uint32_t count = field->size;
    if (field->form == FIELD_UP_TO || field->form == FIELD_LIST)
        memcpy(&count, owner + field->count_offset, sizeof count);
    if (field->form == FIELD_LIST) memcpy(&at, owner + field->offset, sizeof at), count *= field->size;
    if (field->form == FIELD_ONE)
        cl_push(call, field->type, at);
    else if (field->form == FIELD_ALONGSIDE)
        lua_pushnil(call->lua);
    else
        cl_push_list(call, field->type, at,
                     field->form == FIELD_UP_TO && count > field->size ? field->size : count);
}

void cl_push_struct(const Call *call, const Type *type, const void *value) {
    int count = 0;
    while (type->fields[count].name) count++;
    luaL_checkstack(call->lua, SLOTS_A_LEVEL, NULL);
    lua_createtable(call->lua, 0, count);
    for (const Field *field = type->fields; field->name; field++) {
        push_field(call, field, value);
        lua_setfield(call->lua, -2, field->name);
    }
}

// ---- Arguments

static Place push_argument(const Call *call, int index) {
    lua_pushvalue(call->lua, index);
    return (Place){NULL, NULL, (uint32_t)(index - call->is_method)};
}

void *cl_read_over(Call *call, int index, const Type *type, void *value) {
    const Place place = push_argument(call, index);
    type->read(call, type, &place, value);
    lua_pop(call->lua, 1);
    return value;
}

void *cl_read_argument(Call *call, int index, const Type *type, void *value) {
    if (type->start) type->start(value);
    return cl_read_over(call, index, type, value);
}

void *cl_read_optional(Call *call, int index, const Type *type, void *value) {
    if (type->start) type->start(value);
    return lua_isnil(call->lua, index) ? value : cl_read_over(call, index, type, value);
}

void *cl_read_list(Call *call, int index, const Type *type) {
    const Place place = push_argument(call, index);
    void *items = read_borrowed(call, type, &place);
    lua_pop(call->lua, 1);
    return items;
}

uint32_t cl_measure_argument(const Call *call, int index) {
    const Place place = push_argument(call, index);
    const uint32_t count = measure_list(call, &place);
    lua_pop(call->lua, 1);
    return count;
}

void cl_check_table(const Call *call, int index) {
    const Place place = push_argument(call, index);
    if (!lua_istable(call->lua, -1)) cl_reject(call, &place, "a table");
    lua_pop(call->lua, 1);
}

void *cl_read_field(Call *call, int index, const char *name, const Type *type, void *value) {
    lua_State *lua = call->lua;
    const int top = lua_gettop(lua);
    cl_check_table(call, index);
    const Place place = push_argument(call, index);
    for (int ancestors = 0; push_named(lua, name) == LUA_TNIL; ancestors++) {
        lua_pop(lua, 1);
        if (!go_to_parent(call, &place, ancestors)) break;
    }
    type->read(call, type, &(Place){&place, name, 0}, value);
    lua_settop(lua, top);
    return value;
}

const char *cl_read_bytes(const Call *call, int index) {
    const Place place = push_argument(call, index);
    if (lua_type(call->lua, -1) != LUA_TSTRING) cl_reject(call, &place, "a string");
    lua_pop(call->lua, 1);
    return lua_tostring(call->lua, index);
}
