#include "io/gltf/fields.h"

// ---- Paths, which are searched for only when one is needed

typedef struct Step {
    const struct Step *before;
    const char *key; // null in an array
    size_t index;
} Step;

static void write_path(const Step *step, Location *location) {
    if (!step) return;
    write_path(step->before, location);
    const size_t used = strlen(location->path), room = sizeof location->path - used;
    if (step->key)
        (void)snprintf(location->path + used, room, "%s%s", used ? "." : "", step->key);
    else
        (void)snprintf(location->path + used, room, "[%zu]", step->index);
}

static bool search(json_t *value, const Step *step, Where where, Location *location) {
    if (value == where.item) {
        write_path(where.field ? &(Step){step, where.field, 0} : step, location);
        return true;
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        if (search(json_array_get(value, i), &(Step){step, NULL, i}, where, location)) return true;
    for (void *field = json_object_iter(value); field; field = json_object_iter_next(value, field))
        if (search(json_object_iter_value(field), &(Step){step, json_object_iter_key(field), 0}, where,
                   location))
            return true;
    return false;
}

void cn_locate_json(const void *root, Where where, Location *location) {
    search((json_t *)root, NULL, where, location);
}

// ---- Values, at the reading's present place

static bool check_type(Reading *reading, const json_t *value, json_type type) {
    static const char *const names[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array",     [JSON_STRING] = "a string",
        [JSON_REAL] = "a number",    [JSON_TRUE] = "true or false", [JSON_NULL] = "null"};
    const json_type found = json_is_false(value) ? JSON_TRUE : json_typeof(value);
    return found == type ||
           cn_reject(reading, CAIRN_BAD_FILE, "it is %s, but must be %s", names[found], names[type]);
}

static double check_real(Reading *reading, const json_t *value, double low, double fallback) {
    if (!value || !check_type(reading, value, JSON_REAL)) return fallback;
    const double number = json_real_value(value);
    if (number >= low && number <= (double)FLT_MAX * 1.0001)
        return fmax(fmin(number, (double)FLT_MAX), (double)-FLT_MAX);
    cn_reject(reading, CAIRN_BAD_FILE, "it is %g, but must be from %.2g to %.2g", number, low,
              (double)FLT_MAX);
    return fallback;
}

#define ANY_LOW ((double)-FLT_MAX * 1.0001) // as the largest float may be printed

static int64_t check_whole(Reading *reading, const json_t *value, int64_t fallback) {
    if (!value || !check_type(reading, value, JSON_REAL)) return fallback;
    const double number = json_real_value(value);
    if (number >= 0 && number <= UINT32_MAX && number == whole_below(number)) return (int64_t)number;
    cn_reject(reading, CAIRN_BAD_FILE, "it is %.10g, but must be a whole number from 0 to %u", number,
              UINT32_MAX);
    return fallback;
}

static int32_t check_index(Reading *reading, const json_t *value, List list) {
    const int64_t index = check_whole(reading, value, CAIRN_NO_INDEX);
    if (index >= list.count)
        cn_reject(reading, CAIRN_BAD_FILE, "it is %u, but `%s` has %u", (uint32_t)index, list.name,
                  list.count);
    return failed(reading) ? CAIRN_NO_INDEX : (int32_t)index;
}

// ---- Fields

static json_t *field_of(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static json_t *typed_field(Reading *reading, const json_t *object, const char *key, json_type type) {
    json_t *value = field_of(object, key);
    return value && check_type(at(reading, object, key), value, type) ? value : NULL;
}

bool cn_has_field(const json_t *object, const char *key) { return field_of(object, key); }

bool cn_need_field(Reading *reading, const json_t *object, const char *key) {
    return field_of(object, key) || cn_reject(at(reading, object, key), CAIRN_BAD_FILE, "it is missing");
}

json_t *cn_object_field(Reading *reading, const json_t *object, const char *key) {
    return typed_field(reading, object, key, JSON_OBJECT);
}
json_t *cn_array_field(Reading *reading, const json_t *object, const char *key) {
    return typed_field(reading, object, key, JSON_ARRAY);
}

bool cn_flag_field(Reading *reading, const json_t *object, const char *key) {
    return typed_field(reading, object, key, JSON_TRUE) == json_true();
}

const char *cn_text_field(Reading *reading, const json_t *object, const char *key, const char *fallback) {
    const json_t *value = typed_field(reading, object, key, JSON_STRING);
    return value ? json_string_value(value) : fallback;
}

double cn_real_field(Reading *reading, const json_t *object, const char *key, double fallback) {
    return check_real(at(reading, object, key), field_of(object, key), ANY_LOW, fallback);
}

double cn_size_field(Reading *reading, const json_t *object, const char *key, double fallback) {
    return check_real(at(reading, object, key), field_of(object, key), 0, fallback);
}

uint32_t cn_whole_field(Reading *reading, const json_t *object, const char *key, uint32_t fallback) {
    return (uint32_t)check_whole(at(reading, object, key), field_of(object, key), fallback);
}

int32_t cn_index_field(Reading *reading, const json_t *object, const char *key, List list) {
    return check_index(at(reading, object, key), field_of(object, key), list);
}

json_t *cn_extension_of(Reading *reading, const json_t *object, const char *name) {
    return cn_object_field(reading, cn_object_field(reading, object, "extensions"), name);
}

json_t *cn_own_extras(const json_t *object) {
    return json_object_get(json_object_get(object, "extras"), "cairn");
}

// ---- Arrays

// Every true, false and null is one value in memory, so its array stands for it.
static const json_t *go_to_item(Reading *reading, const json_t *array, size_t i) {
    const json_t *value = json_array_get(array, i);
    at(reading, json_is_null(value) || json_is_boolean(value) ? array : value, NULL);
    return value;
}

List cn_list_field(Reading *reading, const json_t *object, const char *key) {
    json_t *items = cn_array_field(reading, object, key);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (!check_type(reading, go_to_item(reading, items, i), JSON_OBJECT)) return (List){.name = key};
    return (List){items, (uint32_t)json_array_size(items), key};
}

bool cn_reals_field(Reading *reading, const json_t *object, const char *key, double *values, uint32_t count) {
    const json_t *array = cn_array_field(reading, object, key);
    if (!array) return false;
    if (json_array_size(array) != count)
        return cn_reject(reading, CAIRN_BAD_FILE, "it has %zu numbers, but must have %u",
                         json_array_size(array), count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = check_real(reading, go_to_item(reading, array, i), ANY_LOW, 0);
    at(reading, object, key);
    return true;
}

int32_t cn_index_item(Reading *reading, const json_t *array, size_t i, List list) {
    return check_index(reading, go_to_item(reading, array, i), list);
}

const char *cn_text_item(Reading *reading, const json_t *array, size_t i) {
    const json_t *value = go_to_item(reading, array, i);
    return check_type(reading, value, JSON_STRING) ? json_string_value(value) : "";
}
