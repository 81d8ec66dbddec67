#include "core/error.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *cairn_version(void) { return CAIRN_VERSION; }

const char *cairn_status_name(cairn_status status) {
    switch (status) {
    case CAIRN_OK: return "ok";
    case CAIRN_INVALID_ARGUMENT: return "invalid argument";
    case CAIRN_STALE_HANDLE: return "stale handle";
    case CAIRN_OUT_OF_MEMORY: return "out of memory";
    case CAIRN_LIMIT_EXCEEDED: return "limit exceeded";
    case CAIRN_UNSUPPORTED: return "unsupported";
    case CAIRN_SYSTEM_ERROR: return "system error";
    case CAIRN_BAD_FILE: return "bad file";
    case CAIRN_BUSY: return "busy";
    default: return "unknown status";
    }
}

bool cn_fail(cairn_error *error, cairn_status status, const char *format, ...) {
    if (!error) return false;
    error->status = status;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return false;
}

bool cn_fail_within(cairn_error *error, const char *format, ...) {
    if (!error) return false;
    const cairn_error inner = *error;
    char holder[64];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(holder, sizeof holder, format, values);
    va_end(values);
    return cn_fail(error, inner.status, "%s.%s", holder, inner.message);
}

bool cn_fail_at(cairn_error *error, const char *list, uint32_t index) {
    if (!error) return false;
    const cairn_error inner = *error;
    return cn_fail(error, inner.status, "%s[%u]: %s", list, index, inner.message);
}

bool cn_fail_memory(cairn_error *error, const char *doing) {
    return cn_fail(error, CAIRN_OUT_OF_MEMORY, "out of memory while %s", doing);
}

void cn_succeed(cairn_error *error) {
    if (!error) return;
    error->status = CAIRN_OK;
    error->message[0] = '\0';
}

bool cn_check_cookie(cairn_error *error, const char *defaults_function, uint32_t cookie) {
    return cookie == DEF_COOKIE ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "the def did not start from %s()", defaults_function);
}

// The fewest digits, from the usual six, at which a value reads differently from the bound that it is past.
static int digits_to_tell(double value, double bound) {
    int digits = 6;
    for (char texts[2][32]; digits < DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(texts[0], sizeof texts[0], "%.*g", digits, value);
        (void)snprintf(texts[1], sizeof texts[1], "%.*g", digits, bound);
        if (strcmp(texts[0], texts[1]) != 0) break;
    }
    return digits;
}

static bool refuse_part(cairn_error *error, const char *field, const char *part, double value, double low,
                        double high) {
    if (isnan(value)) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s%s is NaN", field, part);
    if (isinf(value)) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s%s is infinite", field, part);
    if (!error) return false;
    const int digits = digits_to_tell(value, value < low ? low : high);
    return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s%s is %.*g, but must be from %.*g to %.*g", field, part,
                   digits, value, value < low ? digits : 6, low, value < low ? 6 : digits, high);
}

// Small enough to inline: a batch of bodies makes dozens of these checks for each.
static inline bool check_part(cairn_error *error, const char *field, const char *part, double value,
                              double low, double high) {
    return (value >= low && value <= high) || refuse_part(error, field, part, value, low, high);
}

bool cn_check_range(cairn_error *error, const char *field, double value, double low, double high) {
    return check_part(error, field, "", value, low, high);
}

static bool check_triple(cairn_error *error, const char *field, cairn_point value, double low, double high) {
    return check_part(error, field, ".x", value.x, low, high) &&
           check_part(error, field, ".y", value.y, low, high) &&
           check_part(error, field, ".z", value.z, low, high);
}

bool cn_check_vector(cairn_error *error, const char *field, cairn_vec3 value, double low, double high) {
    return check_triple(error, field, (cairn_point){(double)value.x, (double)value.y, (double)value.z}, low,
                        high);
}

bool cn_check_point(cairn_error *error, const char *field, cairn_point value) {
    return check_triple(error, field, value, -MAX_COORDINATE, MAX_COORDINATE);
}

bool cn_check_allocator(cairn_error *error, const cairn_allocator *allocator) {
    return !allocator || (allocator->allocate && allocator->release) ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "allocator.%s is null",
                   allocator->allocate ? "release" : "allocate");
}

bool cn_check_rotation(cairn_error *error, const char *field, cairn_quat *value) {
    const double x = (double)value->x, y = (double)value->y, z = (double)value->z, w = (double)value->w;
    if (!check_triple(error, field, (cairn_point){x, y, z}, -DBL_MAX, DBL_MAX) ||
        !check_part(error, field, ".w", w, -DBL_MAX, DBL_MAX))
        return false;
    const double length = sqrt(x * x + y * y + z * z + w * w);
    if (length == 0)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s is zero; no rotation is {0, 0, 0, 1}", field);
    if (fabs(length - 1) > 2 * (double)FLT_EPSILON)
        *value =
            (cairn_quat){(float)(x / length), (float)(y / length), (float)(z / length), (float)(w / length)};
    return true;
}

// The names of the parts are put together only for a value that has failed.
bool cn_check_pose(cairn_error *error, const char *field, cairn_pose *value) {
    if (cn_check_point(NULL, "", value->position) && cn_check_rotation(NULL, "", &value->rotation))
        return true;
    char position[64], rotation[64];
    (void)snprintf(position, sizeof position, "%s.position", field);
    (void)snprintf(rotation, sizeof rotation, "%s.rotation", field);
    return cn_check_point(error, position, value->position) &&
           cn_check_rotation(error, rotation, &value->rotation);
}

static bool check_material(cairn_error *error, const cairn_material *value) {
    return cn_check_range(error, "friction", (double)value->friction, 0, GREATEST_FRICTION) &&
           cn_check_range(error, "static_friction", (double)value->static_friction, 0, GREATEST_FRICTION) &&
           cn_check_range(error, "restitution", (double)value->restitution, 0, 1) &&
           cn_check_range(error, "rolling_resistance", (double)value->rolling_resistance, 0,
                          GREATEST_FRICTION) &&
           cn_check_vector(error, "surface_velocity", value->surface_velocity, -GREATEST_SPEED,
                           GREATEST_SPEED) &&
           cn_check_range(error, "friction_combine", value->friction_combine, 0,
                          CAIRN_COMBINE_DEFAULT_AVERAGE) &&
           cn_check_range(error, "restitution_combine", value->restitution_combine, 0,
                          CAIRN_COMBINE_DEFAULT_AVERAGE);
}

bool cn_check_material(cairn_error *error, const char *field, cairn_material value) {
    return check_material(error, &value) || cn_fail_within(error, "%s", field);
}
