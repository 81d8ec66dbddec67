// A shape as an implicit one where glTF has it, and otherwise as triangles.
#include "io/mesh/geometry.h"
#include "cairn/draw.h"
#include "core/error.h"
#include "io/writer/writer.h"

enum { VERTEX_BUFFER = 34962, INDEX_BUFFER = 34963 };

// ---- Implicit shapes

static json_t *round_shape(const char *type, float half_height, float top, float bottom) {
    return json_pack("{ss s{sf sf sf}}", "type", type, type, "height", 2 * (double)half_height, "radiusTop",
                     (double)top, "radiusBottom", (double)bottom);
}

static bool is_tapered_capsule(const cairn_shape *shape, cairn_sphere ends[2]) {
    if (cairn_shape_spheres(shape, ends, 2) != 2) return false;
    const cairn_sphere top = ends[ends[1].centre.y > 0], bottom = ends[ends[1].centre.y <= 0];
    ends[0] = top, ends[1] = bottom;
    return top.centre.y > 0 && bottom.centre.y == -top.centre.y && top.centre.x == 0 && top.centre.z == 0 &&
           bottom.centre.x == 0 && bottom.centre.z == 0;
}

// False if it has no such form.
static bool implicit_shape(const cairn_shape *shape, const cairn_shape_info *info, json_t **json) {
    cairn_sphere ends[2];
    if (info->kind == CAIRN_SHAPE_SPHERE || (info->kind == CAIRN_SHAPE_CAPSULE && info->half_height == 0))
        *json = json_pack("{ss s{sf}}", "type", "sphere", "sphere", "radius", (double)info->radius);
    else if (info->kind == CAIRN_SHAPE_BOX)
        *json = json_pack("{ss s{so}}", "type", "box", "box", "size",
                          cn_json_vector(vec_export(vec_scale(vec_import(info->half_extents), 2))));
    else if (info->kind == CAIRN_SHAPE_CAPSULE)
        *json = round_shape("capsule", info->half_height, info->radius, info->radius);
    else if (info->kind == CAIRN_SHAPE_CYLINDER)
        *json = round_shape("cylinder", info->half_height, info->top_radius, info->radius);
    else if (info->kind == CAIRN_SHAPE_PLANE)
        *json = json_pack("{ss s{}}", "type", "plane", "plane");
    else if (is_tapered_capsule(shape, ends))
        *json = round_shape("capsule", ends[0].centre.y, ends[0].radius, ends[1].radius);
    else
        return false;
    return true;
}

// ---- Meshes

// Of words of 4 bytes, which every target of Cairn's stores as glTF does.
static json_t *add_accessor(Writer *writer, const void *words, uint32_t count, bool is_index) {
    const size_t size = (size_t)count * (is_index ? 4 : 12);
    const uint32_t start = writer->buffer.count;
    if (start + (uint64_t)size > CAIRN_IO_MAX_BYTES / 4 * 3)
        cn_fail(&writer->error, CAIRN_LIMIT_EXCEEDED,
                "its meshes would make a file larger than the limit of %d bytes", CAIRN_IO_MAX_BYTES);
    else if (!array_resize(&writer->memory, &writer->buffer, start + size))
        cn_fail_memory(&writer->error, "writing a scene");
    else
        memcpy(writer->buffer.items + start, words, size);
    const json_int_t view =
        cn_append(writer, writer->lists[VIEWS],
                  json_pack("{si sI sI si}", "buffer", 0, "byteOffset", (json_int_t)start, "byteLength",
                            (json_int_t)size, "target", is_index ? INDEX_BUFFER : VERTEX_BUFFER));
    return json_pack("{sI si sI ss}", "bufferView", view, "componentType", is_index ? UINT32 : FLOAT32,
                     "count", (json_int_t)count, "type", is_index ? "SCALAR" : "VEC3");
}

static json_int_t add_mesh(Writer *writer, const Geometry *geometry) {
    Vec3 low = vec_splat(INFINITY), high = vec_splat(-INFINITY);
    for (uint32_t i = 0; i < geometry->vertices.count; i++) {
        low = vec_min(low, vec_import(geometry->vertices.items[i]));
        high = vec_max(high, vec_import(geometry->vertices.items[i]));
    }
    json_t *positions = add_accessor(writer, geometry->vertices.items, geometry->vertices.count, false);
    cn_put(writer, positions, "min", cn_json_vector(vec_export(low)));
    cn_put(writer, positions, "max", cn_json_vector(vec_export(high)));
    const json_int_t first = cn_append(writer, writer->lists[ACCESSORS], positions);
    cn_append(writer, writer->lists[ACCESSORS],
              add_accessor(writer, geometry->indices.items, geometry->indices.count, true));
    return cn_append(
        writer, writer->lists[MESHES],
        json_pack("{s[{s{sI} sI}]}", "primitives", "attributes", "POSITION", first, "indices", first + 1));
}

// -1 if it has no triangles.
static json_int_t write_triangles(Writer *writer, const cairn_shape *shape) {
    Geometry *geometry = cn_geometry_create(&writer->memory);
    ARRAY(cairn_triangle) triangles = {0};
    uint32_t count = 0;
    bool ready = geometry && cairn_shape_triangles(shape, NULL, NULL, 0, &count, NULL) == CAIRN_OK &&
                 array_resize(&writer->memory, &triangles, count) &&
                 cairn_shape_triangles(shape, NULL, triangles.items, count, &count, NULL) == CAIRN_OK &&
                 array_resize(&geometry->memory, &geometry->vertices, 3 * (uint64_t)count);
    for (uint32_t i = 0; ready && i < count; i++) {
        memcpy(geometry->vertices.items + 3 * (size_t)i, triangles.items[i].corners,
               sizeof triangles.items[i].corners);
        if (triangles.items[i].material_index)
            cn_note_loss(writer, "the materials of single triangles are left out");
    }
    array_release(&writer->memory, &triangles);
    ready = (ready && cn_weld(geometry, &writer->memory, WELD_EQUAL)) ||
            cn_fail_memory(&writer->error, "writing a scene");
    const json_int_t mesh = ready && count ? add_mesh(writer, geometry) : -1;
    if (geometry) cairn_geometry_destroy(&geometry->view);
    return mesh;
}

json_t *cn_write_geometry(Writer *writer, const cairn_shape *shape, json_t *node) {
    const cairn_shape_info info = cairn_shape_describe(shape);
    json_t *json;
    if (implicit_shape(shape, &info, &json))
        return json_pack("{sI}", "shape", cn_append_once(writer, SHAPES, json));
    const bool is_convex = info.kind <= CAIRN_SHAPE_CUSTOM;
    if (is_convex && info.kind != CAIRN_SHAPE_HULL)
        cn_note_loss(writer, "a rounded, multi-sphere or custom shape is written as a hull");
    if (info.kind == CAIRN_SHAPE_HEIGHTFIELD) cn_note_loss(writer, "a heightfield is written as a mesh");
    const uintptr_t key = (uintptr_t)shape;
    json_int_t *mesh = cn_remembered(writer, KEY_OF(key));
    if (mesh && *mesh < 0) *mesh = write_triangles(writer, shape);
    if (mesh && *mesh >= 0) cn_put(writer, node, "mesh", json_integer(*mesh));
    json = json_pack("{sI sb}", "node", last_node(writer), "convexHull", is_convex);
    if (info.two_sided) {
        cn_note_loss(writer, "that a mesh is two-sided is kept in extras, which only Cairn reads");
        cn_put(writer, extras_of(writer, json), "twoSided", json_true());
    }
    return json;
}
