#include "core/bytes/reader.h"

#include "core/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Of the square of a unit vector's length: far more than rounding gives.
#define UNIT_TOLERANCE 1e-3

// ---- Failing

static bool refuse_with(const Reader *reader, const char *cause) {
    char object[NAME_SIZE];
    cn_name_object(reader->trail, object);
    return cn_fail(reader->error, CAIRN_BAD_FILE, "the save is corrupt: %s: %s", object, cause);
}

bool cn_refuse(const Reader *reader, const char *format, ...) {
    if (has_failed(reader)) return false;
    char cause[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    return refuse_with(reader, cause);
}

bool cn_vouch(const Reader *reader, bool outcome) {
    if (outcome || reader->error->status == CAIRN_OUT_OF_MEMORY || reader->error->status == CAIRN_BAD_FILE)
        return outcome;
    const cairn_error cause = *reader->error;
    return refuse_with(reader, cause.message);
}

bool cn_had_room(const Reader *reader, bool had) {
    return !has_failed(reader) && (had || cn_fail_memory(reader->error, "loading"));
}

// ---- Values

const uint8_t *cn_read_span(Reader *reader, const char *name, uint64_t size) {
    if (size > reader->left) cn_refuse(reader, "it ends within %s", name);
    if (has_failed(reader)) return NULL;
    const uint8_t *span = reader->next;
    if (size) reader->next += size, reader->left -= (size_t)size;
    return span;
}

static double value_at(const uint8_t *bytes, cairn_value_type type) {
    union {
        uint64_t whole;
        float single;
        double twice;
    } value = {0};
    switch (type & VALUE_TYPE_BITS) {
    case CAIRN_VALUE_FLOAT: memcpy(&value, bytes, sizeof(float)); return (double)value.single;
    case CAIRN_VALUE_DOUBLE: memcpy(&value, bytes, sizeof(double)); return value.twice;
    default: memcpy(&value, bytes, value_size(type)); return (double)value.whole;
    }
}

static bool check_values(cairn_error *error, const Trail *trail, const Field *field, const uint8_t *bytes,
                         size_t count) {
    const bool is_flag = (field->type & VALUE_TYPE_BITS) == CAIRN_VALUE_BOOL, unit = field->type & VALUE_UNIT;
    const double low = unit ? -2 : field->low, high = unit ? 2 : is_flag ? 1 : field->high;
    char name[NAME_SIZE];
    double square = 0;
    for (size_t i = 0; i < count && low != high; i++) {
        const double value = value_at(bytes + i * value_size(field->type), field->type);
        square += value * value;
        if (value >= low && value <= high) continue;
        cn_name_field(trail, field->name, count > 1 ? (uint32_t)i : NONE, name);
        return cn_check_range(error, name, value, low, high);
    }
    if (!unit || fabs(square - 1) < UNIT_TOLERANCE) return true;
    cn_name_field(trail, field->name, NONE, name);
    return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s is not of unit length", name);
}

static bool read_values(Reader *reader, const Field *field, void *values, size_t count) {
    if (!reader) return true;
    const uint64_t size = (uint64_t)count * value_size(field->type);
    const uint8_t *bytes = cn_read_span(reader, field->name, size);
    if (values && size && bytes &&
        cn_vouch(reader, check_values(reader->error, reader->trail, field, bytes, count)))
        memcpy(values, bytes, (size_t)size);
    else if (values && size)
        memset(values, 0, (size_t)size);
    return !has_failed(reader);
}

bool cn_read(Reader *reader, const char *name, cairn_value_type type, void *values, size_t count) {
    return read_values(reader, &(Field){.name = name, .type = type}, values, count);
}

bool cn_read_floats(Reader *reader, const char *name, void *floats, size_t size, float limit) {
    const Field field = {
        .name = name, .type = CAIRN_VALUE_FLOAT, .low = (double)-limit, .high = (double)limit};
    return read_values(reader, &field, floats, size / sizeof(float));
}

bool cn_read_flag(Reader *reader, const char *name) { return cn_read_u8(reader, name, 1); }

static uint32_t read_whole(Reader *reader, const char *name, cairn_value_type type, uint32_t most) {
    uint32_t value = 0;
    cn_read(reader, name, type, &value, 1);
    return value <= most
               ? value
               : cn_refuse(reader, "%s is %" PRIu32 ", but may be at most %" PRIu32, name, value, most);
}

uint32_t cn_read_u8(Reader *reader, const char *name, uint32_t most) {
    return read_whole(reader, name, CAIRN_VALUE_U8, most);
}
uint32_t cn_read_u32(Reader *reader, const char *name, uint32_t most) {
    return read_whole(reader, name, CAIRN_VALUE_U32, most);
}

uint32_t cn_read_link(Reader *reader, const char *name, uint32_t count) {
    uint32_t link = NONE;
    if (!cn_read(reader, name, CAIRN_VALUE_U32, &link, 1)) return NONE;
    if (link < count || link == NONE) return link;
    cn_refuse(reader, "%s is %" PRIu32 ", but there are %" PRIu32, name, link, count);
    return NONE;
}

uint32_t cn_read_index(Reader *reader, const char *name, uint32_t count) {
    const uint32_t index = cn_read_link(reader, name, count);
    if (reader && index == NONE) cn_refuse(reader, "%s is missing", name);
    return index;
}

uint32_t cn_read_count(Reader *reader, const char *name, uint32_t most, uint32_t least_size) {
    const uint32_t count = cn_read_u32(reader, name, most);
    return !reader || (uint64_t)count * least_size <= reader->left
               ? count
               : cn_refuse(reader, "%s is %" PRIu32 ", which is more than the save can hold", name, count);
}

bool cn_check_end(const Reader *reader) {
    return !reader ||
           (reader->left ? cn_refuse(reader, "%" PRIu64 " bytes are left over", (uint64_t)reader->left)
                         : !has_failed(reader));
}

// ---- Records

bool cn_read_record(Reader *reader, const Layout *layout, void *record) {
    for (const Field *field = layout->fields; reader && field->name; field++) {
        void *member = (char *)record + field->offset;
        if (field->records)
            cn_read_records(reader, field->name, field->records, member,
                            (uint32_t)(field->size / field->records->size));
        else
            read_values(reader, field, member, field->size / value_size(field->type));
    }
    return !reader || !has_failed(reader);
}

bool cn_read_records(Reader *reader, const char *name, const Layout *layout, void *records, uint32_t count) {
    for (uint32_t i = 0; reader && i < count; i++) {
        Trail *trail = reader->trail;
        enter_field(trail, name, i, count);
        cn_read_record(reader, layout, (char *)records + i * layout->size);
        trail->depth--;
    }
    return !reader || !has_failed(reader);
}

static bool check_fields(cairn_error *error, Trail *trail, const Layout *layout, const uint8_t *record) {
    for (const Field *field = layout->fields; field->name; field++) {
        const uint32_t count =
            field->size / (field->records ? (uint32_t)field->records->size : value_size(field->type));
        if (!field->records && !check_values(error, trail, field, record + field->offset, count))
            return false;
        for (uint32_t i = 0; field->records && i < count; i++) {
            enter_field(trail, field->name, i, count);
            if (!check_fields(error, trail, field->records,
                              record + field->offset + i * field->records->size))
                return false;
            trail->depth--;
        }
    }
    return true;
}

bool cn_check_record(cairn_error *error, const Layout *layout, const void *record) {
    return check_fields(error, &(Trail){.depth = 0}, layout, record);
}

// ---- For modules

bool cairn_read(cairn_reader *reader, const char *name, cairn_value_type type, void *values, uint32_t count) {
    if (!reader) return false;
    return is_value_type(type) ? cn_read(reader, name ? name : "", type, values, count)
                               : cn_fail(reader->error, CAIRN_INVALID_ARGUMENT,
                                         "a module gave cairn_read the type %d", (int)type);
}

cairn_shape *cairn_read_shape(cairn_reader *reader, const char *name) {
    const uint32_t index = reader ? cn_read_link(reader, name ? name : "", reader->shape_count) : NONE;
    return index == NONE ? NULL : reader->shapes[index];
}

uint32_t cairn_reader_version(const cairn_reader *reader) { return reader ? reader->version : 0; }
