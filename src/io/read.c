// The readers' entrance: it gets the bytes, tells their format, and hands them on.
#include "cairn/world.h"
#include "core/error.h"
#include "core/float_mode.h"
#include "io/collada/collada.h"
#include "io/gltf/gltf.h"
#include "io/mesh/geometry.h"
#include "io/scene/objects.h"
#include "io/scene/side_files.h"

// A file, or bytes in memory.
typedef struct {
    const char *name;
    bool is_file;
    const void *bytes;
    size_t size;
} Input;

cairn_read_def cairn_read_defaults(void) { return (cairn_read_def){.cookie = DEF_COOKIE}; }

static bool check_def(cairn_error *error, const cairn_read_def *def) {
    if (!cn_check_cookie(error, "cairn_read_defaults", def->cookie) ||
        !cn_check_range(error, "format", def->format, CAIRN_FORMAT_AUTO, CAIRN_FORMAT_STL) ||
        (def->unit != 0 && !cn_check_range(error, "unit", def->unit, LEAST_UNIT, GREATEST_UNIT)) ||
        !cn_check_range(error, "up", def->up, CAIRN_UP_AS_STATED, CAIRN_UP_Z) ||
        !cn_check_range(error, "use", def->use, CAIRN_USE_LEVEL, CAIRN_USE_PARTS) ||
        !cn_check_range(error, "allow", def->allow, 0,
                        CAIRN_ALLOW_OUTSIDE | CAIRN_ALLOW_URLS | CAIRN_ALLOW_ENTITIES) ||
        !cn_check_range(error, "system_count", def->system_count, 0, CAIRN_IO_MAX_SYSTEMS) ||
        (def->system_count && !cn_check_not_null(error, "systems", def->systems)))
        return false;
    for (uint32_t i = 0; i < def->system_count; i++)
        if (!def->systems[i]) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "systems[%u] is null", i);
    return cn_check_allocator(error, def->allocator);
}

static bool open_input(const Input *input, const cairn_read_def *def, Source *source) {
    if (!check_def(source->error, def) ||
        (input->is_file && !cn_check_not_null(source->error, "path", input->name)) ||
        (input->size && !cn_check_not_null(source->error, "bytes", input->bytes)))
        return false;
    source->name = input->name ? input->name : "memory";
    *source->memory = cn_memory_from(def->allocator);
    return (input->is_file ? cn_source_load(source, input->name, OPEN_ANY)
                           : cn_source_borrow(source, input->bytes, input->size)) &&
           (span_size(source->bytes) || cn_source_fail(source, CAIRN_BAD_FILE, 0, "the file is empty"));
}

static cairn_format format_of(const Source *source, const cairn_read_def *def) {
    static const char *const extensions[] = {"", "gltf", "glb", "dae", "obj", "stl"};
    if (def->format != CAIRN_FORMAT_AUTO) return def->format;
    for (cairn_format format = CAIRN_FORMAT_GLTF; format <= CAIRN_FORMAT_STL; format++)
        if (has_extension(source->name, extensions[format])) return format;
    if (starts_with(source->bytes, "glTF")) return CAIRN_FORMAT_GLB;
    if (cn_looks_like_stl(source->bytes)) return CAIRN_FORMAT_STL;
    const uint8_t *first = source->bytes.begin; // past any byte-order mark, in any encoding
    while (first + 1 < source->bytes.end && (*first >= 0x80 || !*first || is_space(*first))) first++;
    const Span rest = {first, source->bytes.end};
    return starts_with(rest, "{")   ? CAIRN_FORMAT_GLTF
           : starts_with(rest, "<") ? CAIRN_FORMAT_COLLADA
                                    : CAIRN_FORMAT_OBJ;
}

// ---- OBJ and STL

static bool convert_vertices(const Source *source, const cairn_read_def *def, Geometry *geometry) {
    const Frame basis = cn_basis(def->unit != 0 ? def->unit : 1, def->up);
    for (uint32_t i = 0; (def->unit != 0 || def->up != CAIRN_UP_AS_STATED) && i < geometry->vertices.count;
         i++) {
        const Vec3 vertex =
            precise_round(frame_vector(&basis, precise(vec_import(geometry->vertices.items[i]))));
        if (!vec_is_finite(vertex))
            return cn_source_fail(source, CAIRN_LIMIT_EXCEEDED, 0, "vertex %u is too large in that unit",
                                  i + 1);
        geometry->vertices.items[i] = vec_export(vertex);
    }
    return true;
}

static Geometry *read_geometry(Source *source, const cairn_read_def *def, cairn_format format) {
    if (format < CAIRN_FORMAT_OBJ) {
        cn_source_fail(source, CAIRN_UNSUPPORTED, 0, "it is neither OBJ nor STL; read it as a scene");
        return NULL;
    }
    Geometry *geometry = cn_geometry_create(source->memory);
    if (!geometry) {
        cn_source_fail_memory(source);
        return NULL;
    }
    if ((format == CAIRN_FORMAT_OBJ ? cn_read_obj : cn_read_stl)(source, geometry) &&
        convert_vertices(source, def, geometry))
        return geometry;
    cairn_geometry_destroy(&geometry->view);
    return NULL;
}

// Its one body is named after the file, less the folder and the extension.
static void read_mesh_file(Reading *reading, cairn_format format) {
    Geometry *geometry = read_geometry(&reading->source, reading->def, format);
    if (!geometry) return;
    const char *start = reading->source.name + cn_folder_size(reading->source.name),
               *dot = strrchr(start, '.');
    const size_t size = dot && dot > start ? (size_t)(dot - start) : strlen(start);
    char *name = cn_take(reading, size + 1, 1);
    if (name) (void)snprintf(name, size + 1, "%s", start);
    if (geometry->has_curves) cn_note(reading, "points, lines and curved surfaces are skipped");
    if (geometry->welded)
        cn_note(reading, "%u corners were moved onto others, by under a millionth of the whole",
                geometry->welded);
    Mesh mesh = {.vertices = geometry->vertices.items,
                 .indices = geometry->indices.items,
                 .vertex_count = geometry->vertices.count,
                 .triangle_count = geometry->indices.count / 3};
    const Frame frame = frame_identity();
    const Piece piece = cn_mesh_piece(reading, &mesh, reading->def->use, &frame);
    cn_add_plain_body(reading, name, CAIRN_NO_INDEX, &frame, &piece);
    cairn_geometry_destroy(&geometry->view);
    cn_finish_scene(reading);
}

// ---- Scenes

static void fill_scene(Reading *reading) {
    const cairn_format format = format_of(&reading->source, reading->def);
    cairn_scene *scene = &reading->scene->view;
    scene->gravity = cairn_world_defaults().gravity;
    scene->bounds = (cairn_bounds){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
    for (uint32_t i = 0; i < reading->def->system_count; i++)
        scene->systems[i + 1] = cn_keep_name(reading, reading->def->systems[i]);
    if (format == CAIRN_FORMAT_COLLADA)
        cn_read_collada(reading);
    else if (format < CAIRN_FORMAT_COLLADA)
        cn_read_gltf(reading);
    else
        read_mesh_file(reading, format);
}

static cairn_scene *read_scene(const Input *input, const cairn_read_def *given, cairn_error *error) {
    const cairn_read_def def = given ? *given : cairn_read_defaults();
    const FloatMode host = cn_float_mode_enter();
    Memory memory = {0};
    cairn_error cause = {0};
    Reading reading = {.source = {.memory = &memory, .error = &cause},
                       .def = &def,
                       .path = input->is_file ? input->name : NULL};
    if (open_input(input, &def, &reading.source)) {
        Memory own = cn_memory_from(def.allocator);
        reading.scene = cn_allocate(&own, sizeof *reading.scene);
        reading.bytes_read = span_size(reading.source.bytes);
        if (reading.scene)
            *reading.scene = (OwnedScene){.memory = own}, fill_scene(&reading);
        else
            cn_reject_memory(&reading);
    }
    cn_close_side_files(&reading);
    cn_source_release(&reading.source);
    cn_end_reading(&reading);
    cairn_scene *scene = reading.scene ? &reading.scene->view : NULL;
    if (cause.status != CAIRN_OK) cairn_scene_destroy(scene), scene = NULL;
    cn_float_mode_leave(host);
    if (error) *error = cause;
    return scene;
}

cairn_scene *cairn_scene_read_file(const char *path, const cairn_read_def *def, cairn_error *error) {
    return read_scene(&(Input){.name = path, .is_file = true}, def, error);
}

cairn_scene *cairn_scene_read_memory(const void *bytes, size_t size, const char *name,
                                     const cairn_read_def *def, cairn_error *error) {
    return read_scene(&(Input){name, false, bytes, size}, def, error);
}

// ---- Triangles alone

static cairn_geometry *read_triangles(const Input *input, const cairn_read_def *given, cairn_error *error) {
    const cairn_read_def def = given ? *given : cairn_read_defaults();
    const FloatMode host = cn_float_mode_enter();
    Memory memory = {0};
    cairn_error cause = {0};
    Source source = {.memory = &memory, .error = &cause};
    Geometry *geometry =
        open_input(input, &def, &source) ? read_geometry(&source, &def, format_of(&source, &def)) : NULL;
    cn_source_release(&source);
    cn_float_mode_leave(host);
    if (error) *error = cause;
    return geometry ? cn_geometry_publish(geometry) : NULL;
}

cairn_geometry *cairn_geometry_read_file(const char *path, const cairn_read_def *def, cairn_error *error) {
    return read_triangles(&(Input){.name = path, .is_file = true}, def, error);
}

cairn_geometry *cairn_geometry_read_memory(const void *bytes, size_t size, const char *name,
                                           const cairn_read_def *def, cairn_error *error) {
    return read_triangles(&(Input){name, false, bytes, size}, def, error);
}
