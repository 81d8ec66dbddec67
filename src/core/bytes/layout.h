// A record's fields as a table. One table serves to write, read, check, hash and compare the record, so those
// cannot disagree, and neither padding nor a compiler's layout reaches a file.
#ifndef CAIRN_CORE_BYTES_LAYOUT_H
#define CAIRN_CORE_BYTES_LAYOUT_H

#include "cairn/module.h"
#include "core/compiler.h"

#include <float.h>
#include <math.h>

enum {
    VALUE_TYPE_BITS = 0xFF,
    VALUE_UNHASHED = 0x200, // it is compared all the same
    VALUE_UNIT = 0x400,     // its floats are a vector of unit length
};

typedef struct Layout Layout;

typedef struct {
    const char *name; // null after the last
    uint32_t offset, size;
    cairn_value_type type; // of its values, unless it is made of records
    double low, high;      // of each value; if these are equal, any bits will do
    const Layout *records;
} Field;

struct Layout {
    size_t size;
    const Field *fields;
};

#define MEMBER_OF(Type, member) (uint32_t) offsetof(Type, member), (uint32_t)sizeof((Type *)NULL)->member
#define VALUES(Type, member, name, type, low, high)                                                          \
    { name, MEMBER_OF(Type, member), type, low, high, NULL }
#define RECORDS(Type, member, name, layout)                                                                  \
    { name, MEMBER_OF(Type, member), 0, 0, 0, &(layout) }

// Fields that are named as their members are.
#define FIELD(Type, member, type) VALUES(Type, member, #member, CAIRN_VALUE_##type, 0, 0)
#define BOUNDED(Type, member, type, low, high) VALUES(Type, member, #member, CAIRN_VALUE_##type, low, high)
#define FLOATS(Type, member, limit) BOUNDED(Type, member, FLOAT, -(double)(limit), (double)(limit))
#define UNIT(Type, member) VALUES(Type, member, #member, CAIRN_VALUE_FLOAT | VALUE_UNIT, 0, 0)
#define USER_VALUE(Type, member) VALUES(Type, member, #member, CAIRN_VALUE_U64 | CAIRN_VALUE_UNCOMPARED, 0, 0)
#define RECORD(Type, member, layout) RECORDS(Type, member, #member, layout)

#define LAYOUT(Type, ...)                                                                                    \
    {                                                                                                        \
        sizeof(Type), (const Field[]) {                                                                      \
            __VA_ARGS__, { .name = NULL }                                                                    \
        }                                                                                                    \
    }

// m. A frame on one body may be as far from it as the ends of the world are apart.
#define FARTHEST_SAVED 4e9

extern const Layout cn_pose_layout, cn_transform_layout, cn_material_layout;

static inline uint32_t value_size(cairn_value_type type) {
    static const uint8_t sizes[] = {1, 1, 2, 4, 8, 4, 8};
    return sizes[type & VALUE_TYPE_BITS];
}

static inline bool is_value_type(cairn_value_type type) {
    return type >= 0 && (type & ~CAIRN_VALUE_UNCOMPARED) <= CAIRN_VALUE_DOUBLE;
}

// Values are copied as they are, and a file is little-endian.
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Cairn needs a little-endian target"
#endif
_Static_assert(sizeof(bool) == 1, "a flag is saved as it is");

// ---- Where a writer or a reader is, for messages

enum { DEEPEST_FIELD = 4 };

typedef struct {
    const char *object; // "body"
    uint32_t number;    // its place in its list, or NONE
    uint64_t handle;    // or 0
    uint32_t depth;
    struct {
        const char *name;
        uint32_t index; // or NONE
    } holders[DEEPEST_FIELD];
} Trail;

static inline Trail trail_at(const char *object, uint32_t number, uint64_t handle) {
    return (Trail){.object = object, .number = number, .handle = handle};
}

// Into one of `count` records. Lowering `depth` leaves it again.
static inline void enter_field(Trail *trail, const char *name, uint32_t index, uint32_t count) {
    trail->holders[trail->depth].name = name, trail->holders[trail->depth++].index = count > 1 ? index : NONE;
}

// "axes[3].motor.speed", for example. `index` may be NONE.
enum { NAME_SIZE = 64 };
void cn_name_object(const Trail *trail, char name[NAME_SIZE]);
void cn_name_field(const Trail *trail, const char *field, uint32_t index, char name[NAME_SIZE]);

#endif
