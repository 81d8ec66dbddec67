// C values as Lua's, and back, by a description of each type.
#ifndef CAIRN_LUA_VALUES_H
#define CAIRN_LUA_VALUES_H

#include "glue/call.h"

#include <stddef.h>

// Where in an argument a value is, for messages.
typedef struct Place {
    const struct Place *outer; // null for the argument itself
    const char *field;         // or else it is an item
    uint32_t number;           // of that item or argument
} Place;

typedef struct Type Type;

typedef enum {
    FIELD_ONE,
    FIELD_ARRAY,    // of `size` items
    FIELD_UP_TO,    // the same, of which another field counts those in use
    FIELD_LIST,     // a pointer. Another field counts its items, in groups of `size`.
    FIELD_ALONGSIDE // a pointer with no count of its own. The struct's `finish` checks its length.
} FieldForm;

typedef struct {
    const char *name;
    size_t offset;
    const Type *type;
    FieldForm form;
    uint32_t size;
    size_t count_offset;
} Field;

struct Type {
    size_t size;
    // It reads the top of the stack over `value`, and makes no Lua object unless it fails.
    void (*read)(Call *call, const Type *type, const Place *place, void *value);
    void (*push)(const Call *call, const Type *type, const void *value);
    void (*start)(void *value);                    // with the defaults; null is all zeros
    void (*finish)(const Call *call, void *value); // once a struct has been read; may be null
    const Field *fields;                           // of a struct, up to one with no name
    const char *const *words;                      // of an enumeration's values or a set's bits, up to null
    const Class *class;                            // of an object
};

// ---- Reading. Each returns what it has written to.

// Over what `value` holds.
void *cl_read_over(Call *call, int index, const Type *type, void *value);

// Over the defaults, which are all that an optional one that is nil gets.
void *cl_read_argument(Call *call, int index, const Type *type, void *value);
void *cl_read_optional(Call *call, int index, const Type *type, void *value);

// Into borrowed memory. Null for an empty list.
void *cl_read_list(Call *call, int index, const Type *type);

// One field of a table, which must be there.
void *cl_read_field(Call *call, int index, const char *name, const Type *type, void *value);

// A string that may hold anything.
const char *cl_read_bytes(const Call *call, int index);

uint32_t cl_measure_argument(const Call *call, int index); // a list
void cl_check_table(const Call *call, int index);

// Unless a borrowed list is missing or has that length.
void cl_check_length(const Call *call, const char *name, const void *list, uint64_t length);

// Says "PLACE is WHAT IS ON TOP, but must be WANTED".
_Noreturn void cl_reject(const Call *call, const Place *place, const char *wanted);

// "PLACE" and the text that follows.
_Noreturn void cl_fail_at(const Call *call, const Place *place, const char *text);

// ---- Pushing

static inline void cl_push(const Call *call, const Type *type, const void *value) {
    type->push(call, type, value);
}

void cl_push_list(const Call *call, const Type *type, const void *items, uint32_t count);

// Clears what an earlier use has left in a table past `length`.
void cl_end_list(const Call *call, int index, lua_Integer length);

// Copies them if they fit, and returns `count`.
uint32_t cl_copy_items(void *items, uint32_t capacity, size_t item_size, const void *source, uint32_t count);

void cl_push_letters(const Call *call, const Type *type, const void *value);

// ---- The forms of a type

#define DECLARE_FORM(name)                                                                                   \
    void cl_read_##name(Call *call, const Type *type, const Place *place, void *value);                      \
    void cl_push_##name(const Call *call, const Type *type, const void *value)

DECLARE_FORM(struct);
DECLARE_FORM(word);
DECLARE_FORM(set);
DECLARE_FORM(handle_value);
DECLARE_FORM(box);

// ---- Describing types. One that is called NAME is the C type NAME_value, and the description cl_NAME_type.

#define DECLARE_TYPE(name, C)                                                                                \
    typedef C name##_value;                                                                                  \
    extern const Type cl_##name##_type

// The field's offset. It compiles only if the field has that type.
#define OFFSET(owner, name, sample, C)                                                                       \
    _Generic(((owner##_value *)0)->sample, C : offsetof(owner##_value, name))

#define FIELD(owner, field, type)                                                                            \
    { #field, OFFSET(owner, field, field, type##_value), &cl_##type##_type, FIELD_ONE, 0, 0 }
#define WHOLE_FIELD(owner, field, type) /* an array that its type reads as one value */                      \
    { #field, OFFSET(owner, field, field[0], type##_value), &cl_##type##_type, FIELD_ONE, 0, 0 }
#define CAPACITY(owner, field) (sizeof((owner##_value *)0)->field / sizeof((owner##_value *)0)->field[0])
#define ARRAY_FIELD(owner, field, type)                                                                      \
    {                                                                                                        \
#field, OFFSET(owner, field, field[0], type##_value), &cl_##type##_type, FIELD_ARRAY,                \
            CAPACITY(owner, field), 0                                                                        \
    }
#define UP_TO_FIELD(owner, field, type, count)                                                               \
    {                                                                                                        \
#field, OFFSET(owner, field, field[0], type##_value), &cl_##type##_type, FIELD_UP_TO,                \
            CAPACITY(owner, field), OFFSET(owner, count, count, uint32_t)                                    \
    }
#define LIST_FIELD(owner, field, type, group, count)                                                         \
    {                                                                                                        \
#field, OFFSET(owner, field, field[0], type##_value), &cl_##type##_type, FIELD_LIST, group,          \
            OFFSET(owner, count, count, uint32_t)                                                            \
    }
#define ALONGSIDE_FIELD(owner, field, type)                                                                  \
    { #field, OFFSET(owner, field, field[0], type##_value), &cl_##type##_type, FIELD_ALONGSIDE, 1, 0 }

#define STRUCT_WITH(name, starter, finisher, ...)                                                            \
    static const Field name##_fields[] = {__VA_ARGS__, {0}};                                                 \
    const Type cl_##name##_type = {                                                                          \
        sizeof(name##_value), cl_read_struct, cl_push_struct, starter, finisher, .fields = name##_fields}
#define STRUCT(name, ...) STRUCT_WITH(name, NULL, NULL, __VA_ARGS__)

// A struct with defaults, and one that is also checked once it is read.
#define CHECKED_DEF(name, defaults, finisher, ...)                                                           \
    static void start_##name(void *value) { *(name##_value *)value = (defaults); }                           \
    STRUCT_WITH(name, start_##name, finisher, __VA_ARGS__)
#define DEF(name, defaults, ...) CHECKED_DEF(name, defaults, NULL, __VA_ARGS__)

// The words are those of the values from 0, or of the bits from the lowest.
#define WORDS(name, form, ...)                                                                               \
    static const char *const name##_words[] = {__VA_ARGS__, NULL};                                           \
    const Type cl_##name##_type = {sizeof(name##_value), cl_read_##form, cl_push_##form,                     \
                                   .words = name##_words}
#define ENUMERATION(name, ...) WORDS(name, word, __VA_ARGS__)
#define SET(name, ...) WORDS(name, set, __VA_ARGS__)

// ---- The plain types

DECLARE_TYPE(boolean, bool);
DECLARE_TYPE(float, float);
DECLARE_TYPE(double, double);
DECLARE_TYPE(u16, uint16_t);
DECLARE_TYPE(u32, uint32_t);
DECLARE_TYPE(i32, int32_t);
DECLARE_TYPE(u64, uint64_t);
DECLARE_TYPE(index, uint32_t); // these three count from 1 in Lua
DECLARE_TYPE(short_index, uint16_t);
DECLARE_TYPE(signed_index, int32_t);
DECLARE_TYPE(text, const char *); // with no zero byte in it
DECLARE_TYPE(letters, char);      // an array of them, which is only pushed
DECLARE_TYPE(vec3, cairn_vec3);
DECLARE_TYPE(point, cairn_point);
DECLARE_TYPE(quat, cairn_quat);

#endif
