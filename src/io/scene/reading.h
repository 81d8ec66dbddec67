// What every reader of scenes works with: the scene so far, its place in the file, and its budget.
//
// The first fault is kept and later ones are ignored. So a reader need not test each call: it carries on with
// harmless values, and its loops stop on `failed`.
#ifndef CAIRN_IO_SCENE_READING_H
#define CAIRN_IO_SCENE_READING_H

#include "io/input/source.h"
#include "io/input/table.h"
#include "io/scene/frame.h"

// What an instance of a node, a body, a shape or a joint costs of the budget.
enum { OBJECT_ITEMS = 16 };

// A place in a file: one of its reader's own records, and perhaps a field of that. Both may be null.
typedef struct {
    const void *item;
    const char *field;
} Where;

// The same in words.
typedef struct {
    const char *file;
    uint32_t line;
    char path[160];
} Location;

// A scene, with all that it points to.
typedef struct {
    cairn_scene view; // first, so that the caller's pointer is one to the whole
    Memory memory;
    Arena arena;
    ARRAY(cairn_scene_body) bodies;
    ARRAY(cairn_scene_collider) colliders;
    ARRAY(cairn_scene_joint) joints;
    ARRAY(cairn_scene_node) nodes;
    ARRAY(cairn_scene_note) notes;
    ARRAY(cairn_shape *) shapes;
} OwnedScene;

typedef enum { BODY_OBJECT, COLLIDER_OBJECT, JOINT_OBJECT, OBJECT_KINDS } ObjectKind;

typedef struct {
    Source source;
    const cairn_read_def *def;
    const char *path; // null if the file is in memory
    OwnedScene *scene;
    Arena scratch;

    Where where; // what a fault or a note is about
    void (*locate)(const void *context, Where where, Location *location);
    const void *locate_context;
    ARRAY(Where) origins[OBJECT_KINDS]; // of each object

    uint64_t bytes_read, items, triangles; // that count toward the limits
    Table notes, names, shapes, side_paths;
    struct SideFile *side_files;
} Reading;

static inline bool failed(const Reading *reading) { return reading->source.error->status != CAIRN_OK; }

// Sets the place: `cn_reject(at(reading, node, "mesh"), ...)`.
static inline Reading *at(Reading *reading, const void *item, const char *field) {
    reading->where = (Where){item, field};
    return reading;
}

// These two record a fault at the present place, and return false.
bool cn_reject(Reading *reading, cairn_status status, const char *format, ...) PRINTF_LIKE(3);
bool cn_reject_memory(Reading *reading);

// Reports something skipped or approximated. Later ones with the same format are only counted.
void cn_note(Reading *reading, const char *format, ...) PRINTF_LIKE(2);

// Charges for what the file expands to, before it is made. False once anything has failed.
bool cn_spend(Reading *reading, uint64_t items);

// Zeroed memory that lasts as long as the reading, or null once anything has failed.
void *cn_take(Reading *reading, uint64_t count, size_t size);

// Where a table keeps a key's value, or null likewise.
void **cn_slot(Reading *reading, Table *table, Span key);

// Frees all but the scene.
void cn_end_reading(Reading *reading);

#endif
