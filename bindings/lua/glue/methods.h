// The words in which methods are written. A file names its class, and lists each method with the C call that
// it stands for:
//
//     #define CLASS body
//     #define METHODS(METHOD) METHOD(set_velocity, DO(cairn_body_set_velocity(SELF, ARG(2, vec3))))
//     DEFINE_METHODS(body_methods, METHODS);
//
// The functions of the module itself have the class `module`, and no `self`.
#ifndef CAIRN_LUA_METHODS_H
#define CAIRN_LUA_METHODS_H

#include "glue/values.h"

#define PASTE(a, b, c) a##b##c
#define JOIN(a, b, c) PASTE(a, b, c)

// ---- Arguments. In a method, `self` is the first.

#define WORLD cl_world(call)
#define SELF WORLD, ((JOIN(, CLASS, _value)){call->id}) // of a handle
#define BOX(index, class) ((cairn_##class *)cl_contents(call, index, &cl_##class##_class))
#define CAUSE (&call->error)

#define ARG(index, type)                                                                                     \
    (*(type##_value *)cl_read_argument(call, index, &cl_##type##_type, (type##_value[1]){0}))

// One that may be nil, for its defaults or else zero.
#define OPTION(index, type)                                                                                  \
    (*(type##_value *)cl_read_optional(call, index, &cl_##type##_type, (type##_value[1]){0}))

// One whose missing fields keep the values that they have.
#define EDIT(index, type, present)                                                                           \
    (*(type##_value *)cl_read_over(call, index, &cl_##type##_type, (type##_value[1]){present}))

// A list, as a pointer and a count.
#define LENGTH(index) ((uint32_t)lua_rawlen(call->lua, index))
#define LIST(index, type) cl_read_list(call, index, &cl_##type##_type), LENGTH(index)

#define TEXT(index) ARG(index, text)
#define BYTES(index) cl_read_bytes(call, index), lua_rawlen(call->lua, index)

// The `kind` field of a table, on which its defaults depend.
#define KIND(index, type)                                                                                    \
    (*(type##_value *)cl_read_field(call, index, "kind", &cl_##type##_type, (type##_value[1]){0}))

#define IS_GIVEN(index) (!lua_isnil(call->lua, index))
#define IS_LIVING (call->world && call->world->contents)

// ---- Bodies of methods

#define DO(status)                                                                                           \
    cl_check_status(call, status);                                                                           \
    return 0

#define GIVE(type, expression)                                                                               \
    const type##_value result = (expression);                                                                \
    cl_check(call), cl_push(call, &cl_##type##_type, &result);                                               \
    return 1

// For a call that returns a status, and fills in RESULT.
#define RESULT (&result)
#define GIVE_FILLED(type, status)                                                                            \
    type##_value result = {0};                                                                               \
    cl_check_status(call, status), cl_push(call, &cl_##type##_type, &result);                                \
    return 1

// The expression fills ROOM, a pointer and a capacity, and gives the count. If that was too little, it is
// evaluated again, arguments and all.
#define ROOM items, capacity
#define GIVE_LIST(type, expression)                                                                          \
    type##_value few[16], *items = few;                                                                      \
    uint32_t capacity = 16, count = 0;                                                                       \
    while ((count = (expression), cl_check(call), count) > capacity)                                         \
        items = cl_new_buffer(call, capacity = count, sizeof *items);                                        \
    cl_push_list(call, &cl_##type##_type, items, count);                                                     \
    return 1

// The same for a call that returns a status, and sets COUNT.
#define COUNT (&count)
#define GIVE_COUNTED(type, expression) GIVE_LIST(type, (cl_check_status(call, expression), count + 0))

// For a call that takes EACH item of a list, and fills `results` with one for each. The list is read after
// the room is made, so it may have changed since it was measured.
#define EACH each, count
#define GIVE_EACH(index, type, result_type, status)                                                          \
    const uint32_t count = cl_measure_argument(call, index);                                                 \
    result_type##_value *results = cl_new_buffer(call, count, sizeof *results);                              \
    const type##_value *each = cl_read_list(call, index, &cl_##type##_type);                                 \
    if (cl_length(each) != count) cl_fail(call, "the list changed while it was read");                       \
    cl_check_status(call, status), cl_push_list(call, &cl_##result_type##_type, results, count);             \
    return 1

// A new box of that class. It gives nil if the expression is null and nothing was refused.
#define GIVE_BOX(class, expression)                                                                          \
    Box *box = cl_new_box(call->lua, &cl_##class##_class);                                                   \
    box->contents = (expression), cl_check(call);                                                            \
    if (!box->contents) lua_pushnil(call->lua);                                                              \
    return 1

// ---- Lists of methods

#define DEFINE_METHOD(name, body)                                                                            \
    static int JOIN(CLASS, _run_, name)(Call * call) { body; }                                               \
    static int JOIN(CLASS, _call_, name)(lua_State * lua) {                                                  \
        Call call;                                                                                           \
        cl_begin(&call, lua, #name, &JOIN(cl_, CLASS, _class));                                              \
        return cl_end(&call, JOIN(CLASS, _run_, name)(&call));                                               \
    }
#define NAME_METHOD(name, body) {#name, JOIN(CLASS, _call_, name)},
#define DEFINE_METHODS(list, METHODS)                                                                        \
    METHODS(DEFINE_METHOD) const luaL_Reg cl_##list[] = {METHODS(NAME_METHOD){0}}

#endif
