// The glTF writer: it builds the JSON and one buffer in memory, and only then puts them in a file.
#ifndef CAIRN_IO_WRITER_WRITER_H
#define CAIRN_IO_WRITER_WRITER_H

#include "io/gltf/gltf.h"

#include <jansson.h>

typedef enum { NODES, ROOTS, MESHES, ACCESSORS, VIEWS, SHAPES, MATERIALS, FILTERS, JOINTS, LISTS } ListName;

// The first fault is kept, as in a Reading. A value that could not be made is null, which is such a fault.
typedef struct {
    const cairn_scene *scene;
    const cairn_write_def *def;
    Memory memory;
    cairn_error error;
    json_t *lists[LISTS];
    ByteArray buffer;
    bool singles_out; // some filter avoids some system
    Arena scratch;
    Table known; // the indices of what has been written, and the notes that have been given
} Writer;

// ---- values.c

void cn_note_loss(Writer *writer, const char *note);

// These two take over the value. The second returns its index.
void cn_put(Writer *writer, json_t *object, const char *key, json_t *value);
json_int_t cn_append(Writer *writer, json_t *array, json_t *value);

// The same, but an equal value that is in the list already serves.
json_int_t cn_append_once(Writer *writer, ListName list, json_t *value);

// The object or the array at a key, which is made if it is not there.
json_t *cn_object_at(Writer *writer, json_t *object, const char *key);
json_t *cn_array_at(Writer *writer, json_t *object, const char *key);

// The index that goes with a key, which is -1 at first. Null if memory ran out.
json_int_t *cn_remembered(Writer *writer, Span key);

json_t *cn_json_name(Writer *writer, const char *name);
json_t *cn_json_vector(cairn_vec3 v);
json_t *cn_json_rotation(Quat q);

// Adds a node under `parent`, or to the scene if that is null. Its index is the last.
json_t *cn_add_gltf_node(Writer *writer, json_t *parent, const char *name, Pose pose);
static inline json_int_t last_node(const Writer *writer) {
    return (json_int_t)json_array_size(writer->lists[NODES]) - 1;
}

static inline json_t *physics_of(Writer *writer, json_t *node) {
    return cn_object_at(writer, cn_object_at(writer, node, "extensions"), PHYSICS_EXTENSION);
}
static inline json_t *extras_of(Writer *writer, json_t *object) {
    return cn_object_at(writer, cn_object_at(writer, object, "extras"), "cairn");
}

static inline Pose pose_of_transform(cairn_transform transform) {
    return (Pose){precise(vec_import(transform.position)), transform.rotation};
}

// ---- geometry.c: the `geometry` of a shape that is no compound, for the latest node. That gets any mesh.
json_t *cn_write_geometry(Writer *writer, const cairn_shape *shape, json_t *node);

// ---- objects.c
void cn_write_objects(Writer *writer);

#endif
