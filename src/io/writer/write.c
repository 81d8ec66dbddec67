// The writer's entrance: the root object, and its two containers.
#include "cairn/world.h"
#include "core/error.h"
#include "core/float_mode.h"
#include "io/scene/place.h"
#include "io/writer/writer.h"

cairn_write_def cairn_write_defaults(void) { return (cairn_write_def){.cookie = DEF_COOKIE}; }

// ---- The root

static json_t *data_uri(Writer *writer) {
    static const char start[] = "data:application/octet-stream;base64,";
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t size = writer->buffer.count, length = sizeof start - 1 + (size + 2) / 3 * 4;
    char *text = cn_arena_take(&writer->scratch, &writer->memory, length);
    if (!text) cn_fail_memory(&writer->error, "writing a scene");
    if (!text) return NULL;
    char *to = (char *)memcpy(text, start, sizeof start - 1) + sizeof start - 1;
    for (size_t i = 0; i < size; i += 3) {
        uint32_t bits = 0;
        for (size_t k = 0; k < 3; k++) bits = bits << 8 | (i + k < size ? writer->buffer.items[i + k] : 0);
        for (size_t k = 0; k < 4; k++)
            *to++ = (char)(i + k <= size ? digits[bits >> (18 - 6 * k) & 63] : '=');
    }
    return json_stringn_nocheck(text, length);
}

static void put_settings(Writer *writer, json_t *root) {
    const cairn_scene *scene = writer->scene;
    const bool has_gravity =
        !vec_is_zero(vec_sub(vec_import(scene->gravity), vec_import(cairn_world_defaults().gravity)));
    if (has_gravity) cn_put(writer, extras_of(writer, root), "gravity", cn_json_vector(scene->gravity));
    if (scene->step_length != 0)
        cn_put(writer, extras_of(writer, root), "stepLength", json_real(scene->step_length));
    if (has_gravity || scene->step_length != 0)
        cn_note_loss(writer, "gravity and the step's length are kept in extras, which only Cairn reads");
}

// An empty list is left out.
static json_t *make_root(Writer *writer, bool is_binary) {
    static const struct {
        const char *extension, *key;
    } homes[LISTS] = {[NODES] = {NULL, "nodes"},
                      [ROOTS] = {NULL, "nodes"},
                      [MESHES] = {NULL, "meshes"},
                      [ACCESSORS] = {NULL, "accessors"},
                      [VIEWS] = {NULL, "bufferViews"},
                      [SHAPES] = {SHAPES_EXTENSION, "shapes"},
                      [MATERIALS] = {PHYSICS_EXTENSION, "physicsMaterials"},
                      [FILTERS] = {PHYSICS_EXTENSION, "collisionFilters"},
                      [JOINTS] = {PHYSICS_EXTENSION, "physicsJoints"}};
    json_t *root = json_pack("{s{ss ss+} s[ss] si s[{}]}", "asset", "version", "2.0", "generator", "Cairn ",
                             cairn_version(), "extensionsUsed", PHYSICS_EXTENSION, SHAPES_EXTENSION, "scene",
                             0, "scenes");
    for (int list = 0; list < LISTS; list++) {
        if (json_array_size(writer->lists[list]) == 0) continue;
        json_t *home = homes[list].extension ? cn_object_at(writer, cn_object_at(writer, root, "extensions"),
                                                            homes[list].extension)
                       : list == ROOTS       ? json_array_get(json_object_get(root, "scenes"), 0)
                                             : root;
        cn_put(writer, home, homes[list].key, json_incref(writer->lists[list]));
    }
    if (writer->buffer.count) {
        json_t *buffer = json_pack("{sI}", "byteLength", (json_int_t)writer->buffer.count);
        if (!is_binary) cn_put(writer, buffer, "uri", data_uri(writer));
        cn_append(writer, cn_array_at(writer, root, "buffers"), buffer);
    }
    put_settings(writer, root);
    return root;
}

// ---- Containers

typedef struct {
    Writer *writer;
    ByteArray bytes;
} Output;

// For Jansson, so 0 is success.
static int append_bytes(const char *bytes, size_t size, void *context) {
    Output *output = context;
    cairn_error *error = &output->writer->error;
    if (error->status != CAIRN_OK) return -1;
    if (output->bytes.count + (uint64_t)size > CAIRN_IO_MAX_BYTES)
        cn_fail(error, CAIRN_LIMIT_EXCEEDED, "it would be larger than the limit of %d bytes",
                CAIRN_IO_MAX_BYTES);
    else if (!array_reserve_more(&output->writer->memory, &output->bytes, size))
        cn_fail_memory(error, "writing a scene");
    if (error->status != CAIRN_OK) return -1;
    if (size) memcpy(output->bytes.items + output->bytes.count, bytes, size);
    output->bytes.count += (uint32_t)size;
    return 0;
}

static void append_json(Output *output, const json_t *root, size_t flags) {
    if (json_dump_callback(root, append_bytes, output, flags | JSON_REAL_PRECISION(17)) != 0 &&
        output->writer->error.status == CAIRN_OK)
        cn_fail_memory(&output->writer->error, "writing a scene");
}

static void append_glb(Output *output, const json_t *root) {
    const ByteArray *buffer = &output->writer->buffer;
    uint32_t header[5] = {GLB_MAGIC, 2, 0, 0, JSON_CHUNK};
    append_bytes((const char *)header, sizeof header, output);
    append_json(output, root, JSON_COMPACT);
    append_bytes("   ", (4 - output->bytes.count % 4) % 4, output);
    header[3] = output->bytes.count - (GLB_HEADER + CHUNK_HEADER);
    if (buffer->count)
        append_bytes((const char *)(const uint32_t[]){buffer->count, BIN_CHUNK}, CHUNK_HEADER, output);
    header[2] = output->bytes.count + buffer->count;
    if (append_bytes((const char *)buffer->items, buffer->count, output) == 0)
        memcpy(output->bytes.items, header, sizeof header);
}

// ---- Entrances

// What a world would refuse, a reader would.
static bool check_arguments(const cairn_scene *scene, const cairn_write_def *def, cairn_error *error) {
    if (!cn_check_cookie(error, "cairn_write_defaults", def->cookie) ||
        !cn_check_range(error, "format", def->format, CAIRN_FORMAT_AUTO, CAIRN_FORMAT_GLB) ||
        !cn_check_allocator(error, def->allocator))
        return false;
    Blame blame;
    return cn_try_scene(scene, def->allocator, &blame, error) || cn_fail_blaming(error, blame);
}

// `path` may be null.
static bool write_scene(const cairn_scene *scene, const char *path, const cairn_write_def *given,
                        cairn_bytes *bytes, cairn_error *error) {
    const cairn_write_def def = given ? *given : cairn_write_defaults();
    const FloatMode host = cn_float_mode_enter();
    Writer writer = {.scene = scene, .def = &def};
    Output output = {.writer = &writer};
    if (check_arguments(scene, &def, &writer.error)) {
        const bool is_binary = def.format == CAIRN_FORMAT_GLB ||
                               (def.format == CAIRN_FORMAT_AUTO && path && has_extension(path, "glb"));
        writer.memory = cn_memory_from(def.allocator);
        for (int list = 0; list < LISTS; list++) writer.lists[list] = json_array();
        cn_write_objects(&writer);
        json_t *root = make_root(&writer, is_binary);
        if (is_binary)
            append_glb(&output, root);
        else
            append_json(&output, root, JSON_INDENT(1)), append_bytes("\n", 1, &output);
        json_decref(root);
        for (int list = 0; list < LISTS; list++) json_decref(writer.lists[list]);
        array_release(&writer.memory, &writer.buffer);
        cn_arena_release(&writer.scratch, &writer.memory);
    }
    if (writer.error.status == CAIRN_OK)
        *bytes = (cairn_bytes){output.bytes.items, output.bytes.count, output.bytes.capacity,
                               writer.memory.allocator};
    else
        array_release(&writer.memory, &output.bytes);
    cn_float_mode_leave(host);
    *error = writer.error;
    return error->status == CAIRN_OK;
}

cairn_status cairn_scene_write_memory(const cairn_scene *scene, cairn_bytes *bytes,
                                      const cairn_write_def *def, cairn_error *error) {
    cairn_error cause = {0};
    if (cn_check_not_null(&cause, "bytes", bytes)) write_scene(scene, NULL, def, bytes, &cause);
    if (error) *error = cause;
    return cause.status;
}

cairn_status cairn_scene_write_file(const cairn_scene *scene, const char *path, const cairn_write_def *def,
                                    cairn_error *error) {
    cairn_error cause = {0};
    cairn_bytes bytes = {0};
    if (cn_check_not_null(&cause, "path", path) && !(write_scene(scene, path, def, &bytes, &cause) &&
                                                     cn_write_over(path, bytes.data, bytes.size, &cause)))
        cn_fail_in_file(&cause, path);
    cairn_bytes_release(&bytes);
    if (error) *error = cause;
    return cause.status;
}
