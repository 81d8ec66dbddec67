// Filling in a cairn_error, and the checks that every layer makes of its arguments.
#ifndef CAIRN_CORE_ERROR_H
#define CAIRN_CORE_ERROR_H

#include "cairn/types.h"
#include "core/compiler.h"

// What *_defaults() puts in a def, so that one which skipped it is noticed.
#define DEF_COOKIE 0xCA12D3F5u

// The farthest that a world position may be from the origin, in m. Doubles resolve 0.1 um there.
#define MAX_COORDINATE 1e9

static inline double within_range(double x) {
    return x < -MAX_COORDINATE ? -MAX_COORDINATE : x > MAX_COORDINATE ? MAX_COORDINATE : x;
}

// The nearest point that the world's calls accept.
static inline cairn_point within_world(cairn_point p) {
    return (cairn_point){within_range(p.x), within_range(p.y), within_range(p.z)};
}

#define GREATEST_SPEED 1e6 // m/s or rad/s that a call may give
#define GREATEST_FRICTION 1000

// Records a failure in `error`, which may be null. Returns false, for `return cn_fail(...)`.
bool cn_fail(cairn_error *error, cairn_status status, const char *format, ...) PRINTF_LIKE(3);

// Puts the name of what holds a field before the message of a check that has failed on it. Returns false.
bool cn_fail_within(cairn_error *error, const char *format, ...) PRINTF_LIKE(2);

// The same with "list[index]: ", for a message that need not start with a field.
bool cn_fail_at(cairn_error *error, const char *list, uint32_t index);

// "out of memory while <doing>". Returns false.
bool cn_fail_memory(cairn_error *error, const char *doing);

// Records success in `error`, which may be null.
void cn_succeed(cairn_error *error);

// Each check passes, or fails with a message that names `field` and its value. NaN is in no range.
bool cn_check_cookie(cairn_error *error, const char *defaults_function, uint32_t cookie);
bool cn_check_range(cairn_error *error, const char *field, double value, double low, double high);
bool cn_check_vector(cairn_error *error, const char *field, cairn_vec3 value, double low, double high);
bool cn_check_point(cairn_error *error, const char *field, cairn_point value);
bool cn_check_pose(cairn_error *error, const char *field, cairn_pose *value); // normalises it, as below
bool cn_check_material(cairn_error *error, const char *field, cairn_material value);
bool cn_check_allocator(cairn_error *error, const cairn_allocator *allocator); // null passes

static inline bool cn_check_not_null(cairn_error *error, const char *field, const void *pointer) {
    if (!pointer) cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s is null", field);
    return pointer != NULL;
}

// Also normalises `value`, but keeps the bits of one that is already of unit length.
bool cn_check_rotation(cairn_error *error, const char *field, cairn_quat *value);

#endif
