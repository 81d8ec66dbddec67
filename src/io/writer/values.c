// The JSON values and nodes that the writer is built from, and its notes of what glTF cannot hold.
#include "core/error.h"
#include "io/writer/writer.h"

// JSON has no other numbers, so Jansson makes none.
static void fail_value(Writer *writer, const char *key) {
    if (writer->error.status == CAIRN_OK)
        cn_fail(&writer->error, CAIRN_INVALID_ARGUMENT,
                "%s cannot be written: it has a number that is not finite, or memory ran out", key);
}

json_int_t *cn_remembered(Writer *writer, Span key) {
    void **slot = cn_table_slot(&writer->known, &writer->scratch, &writer->memory, key);
    if (slot && !*slot && (*slot = cn_arena_take(&writer->scratch, &writer->memory, sizeof(json_int_t))))
        *(json_int_t *)*slot = -1;
    if (!slot || !*slot) cn_fail_memory(&writer->error, "writing a scene");
    return slot ? *slot : NULL;
}

void cn_note_loss(Writer *writer, const char *note) {
    json_int_t *told = cn_remembered(writer, span_of(note));
    if (told && ++*told == 0 && writer->def->note) writer->def->note(writer->def->context, note);
}

void cn_put(Writer *writer, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) fail_value(writer, key);
}

json_int_t cn_append(Writer *writer, json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0) fail_value(writer, "an item of a list");
    return (json_int_t)json_array_size(array) - 1;
}

json_int_t cn_append_once(Writer *writer, ListName list, json_t *value) {
    const size_t size = json_dumpb(value, NULL, 0, JSON_COMPACT);
    ByteArray key = {0};
    json_int_t *index = NULL;
    if (array_resize(&writer->memory, &key, size + 1)) {
        key.items[0] = (uint8_t)list;
        if (json_dumpb(value, (char *)key.items + 1, size, JSON_COMPACT) == size)
            index = cn_remembered(writer, (Span){key.items, key.items + key.count});
    }
    array_release(&writer->memory, &key);
    if (!index) cn_fail_memory(&writer->error, "writing a scene");
    if (index && *index < 0) return *index = cn_append(writer, writer->lists[list], value);
    json_decref(value);
    return index ? *index : 0;
}

json_t *cn_object_at(Writer *writer, json_t *object, const char *key) {
    if (!json_object_get(object, key)) cn_put(writer, object, key, json_object());
    return json_object_get(object, key);
}

json_t *cn_array_at(Writer *writer, json_t *object, const char *key) {
    if (!json_object_get(object, key)) cn_put(writer, object, key, json_array());
    return json_object_get(object, key);
}

json_t *cn_json_name(Writer *writer, const char *name) {
    char *copy = cn_arena_text(&writer->scratch, &writer->memory, span_of(name));
    if (copy)
        cn_clean_text(copy, WITH_CONTROLS);
    else
        cn_fail_memory(&writer->error, "writing a scene");
    return json_string(copy);
}

json_t *cn_json_vector(cairn_vec3 v) { return json_pack("[fff]", (double)v.x, (double)v.y, (double)v.z); }

// No part may pass 1, even by rounding.
json_t *cn_json_rotation(Quat q) {
    (void)cn_check_rotation(NULL, "", &q); // which normalises it
    return json_pack("[ffff]", (double)clamp_f(q.x, -1, 1), (double)clamp_f(q.y, -1, 1),
                     (double)clamp_f(q.z, -1, 1), (double)clamp_f(q.w, -1, 1));
}

json_t *cn_add_gltf_node(Writer *writer, json_t *parent, const char *name, Pose pose) {
    const json_int_t index = cn_append(writer, writer->lists[NODES], json_object());
    json_t *node = json_array_get(writer->lists[NODES], (size_t)index);
    const Point p = pose.position;
    cn_append(writer, parent ? cn_array_at(writer, parent, "children") : writer->lists[ROOTS],
              json_integer(index));
    if (*name) cn_put(writer, node, "name", cn_json_name(writer, name));
    if (p.x != 0 || p.y != 0 || p.z != 0)
        cn_put(writer, node, "translation", json_pack("[fff]", p.x, p.y, p.z));
    if (!vec_is_zero(quat_vector(pose.rotation)))
        cn_put(writer, node, "rotation", cn_json_rotation(pose.rotation));
    return node;
}
