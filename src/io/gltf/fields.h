// The fields of JSON objects, checked. A fault names the field by its path from the root.
//
// An object may be null, and a field that is null counts as absent. One that is absent or wrong gives the
// fallback.
#ifndef CAIRN_IO_GLTF_FIELDS_H
#define CAIRN_IO_GLTF_FIELDS_H

#include "io/scene/reading.h"

#include <jansson.h>

// An array of objects.
typedef struct {
    json_t *items;
    uint32_t count;
    const char *name;
} List;

static inline json_t *item_of(List list, int64_t index) {
    return index < 0 ? NULL : json_array_get(list.items, (size_t)index);
}

bool cn_has_field(const json_t *object, const char *key);
bool cn_need_field(Reading *reading, const json_t *object, const char *key);

json_t *cn_object_field(Reading *reading, const json_t *object, const char *key);
json_t *cn_array_field(Reading *reading, const json_t *object, const char *key);
List cn_list_field(Reading *reading, const json_t *object, const char *key);
const char *cn_text_field(Reading *reading, const json_t *object, const char *key, const char *fallback);
bool cn_flag_field(Reading *reading, const json_t *object, const char *key);

// Any number that a float holds, or only one of zero or more, or only a whole one.
double cn_real_field(Reading *reading, const json_t *object, const char *key, double fallback);
double cn_size_field(Reading *reading, const json_t *object, const char *key, double fallback);
uint32_t cn_whole_field(Reading *reading, const json_t *object, const char *key, uint32_t fallback);

// An array of exactly so many. False, with `values` as they were, if it is absent.
bool cn_reals_field(Reading *reading, const json_t *object, const char *key, double *values, uint32_t count);

// An index into a list, or CAIRN_NO_INDEX.
int32_t cn_index_field(Reading *reading, const json_t *object, const char *key, List list);

static inline json_t *linked_item(Reading *reading, const json_t *object, const char *key, List list) {
    return item_of(list, cn_index_field(reading, object, key, list));
}

// The same two for a value in an array.
int32_t cn_index_item(Reading *reading, const json_t *array, size_t i, List list);
const char *cn_text_item(Reading *reading, const json_t *array, size_t i);

// extensions.NAME, and extras.cairn, which holds what the writer has no other place for.
json_t *cn_extension_of(Reading *reading, const json_t *object, const char *name);
json_t *cn_own_extras(const json_t *object);

// For a Reading, whose context is the root.
void cn_locate_json(const void *root, Where where, Location *location);

#endif
