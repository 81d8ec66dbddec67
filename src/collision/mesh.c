// Builds a mesh shape: checked, cleaned, sorted into a tree and packed.
#include "collision/mesh_clean.h"
#include "collision/shape.h"
#include "core/error.h"
#include "core/float_mode.h"

#include <string.h>

enum { MAX_TRIANGLES = 1 << 26, MAX_VERTICES = 3 * MAX_TRIANGLES, TRIANGLES_A_LEAF = 4 };

typedef struct {
    Memory memory;
    Surface surface;
    ARRAY(BuildItem) items;
    ARRAY(Node) nodes;
} Builder;

cairn_mesh_def cairn_mesh_defaults(void) { return (cairn_mesh_def){.cookie = DEF_COOKIE}; }

static bool check_indices(cairn_error *error, const cairn_mesh_def *def) {
    if (!def->indices && def->vertex_count < 3 * def->triangle_count)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT,
                       "vertex_count is %u, but %u triangles without indices need %u", def->vertex_count,
                       def->triangle_count, 3 * def->triangle_count);
    for (uint32_t i = 0; def->indices && i < 3 * def->triangle_count; i++)
        if (def->indices[i] >= def->vertex_count)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "indices[%u] is %u, but vertex_count is %u", i,
                           def->indices[i], def->vertex_count);
    return true;
}

static bool check_def(cairn_error *error, const cairn_mesh_def *def) {
    if (!cn_check_not_null(error, "def", def) || !cn_check_cookie(error, "cairn_mesh_defaults", def->cookie))
        return false;
    if (def->triangle_count > MAX_TRIANGLES || def->vertex_count > MAX_VERTICES)
        return cn_fail(error, CAIRN_LIMIT_EXCEEDED,
                       "triangle_count is %u and vertex_count %u; the limits are %d and %d",
                       def->triangle_count, def->vertex_count, MAX_TRIANGLES, MAX_VERTICES);
    return cn_check_range(error, "triangle_count", def->triangle_count, 1, MAX_TRIANGLES) &&
           cn_check_vertices(error, "vertices", def->vertices, def->vertex_count) &&
           check_indices(error, def);
}

static bool build_tree(Builder *builder) {
    const Surface *surface = &builder->surface;
    const uint32_t count = surface->triangles.count;
    const uint32_t most_nodes = count / 3 + 1; // each node past the root needs three more triangles or more
    if (!array_reserve(&builder->memory, &builder->items, count) ||
        !array_reserve(&builder->memory, &builder->nodes, most_nodes))
        return false;
    const Mesh unsorted = {.vertices = surface->vertices.items};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 corners[3];
        mesh_corners(&unsorted, &surface->triangles.items[i], corners);
        builder->items.items[i] = build_item(triangle_bounds(corners), i);
    }
    builder->nodes.count =
        cn_build_nodes(builder->items.items, count, TRIANGLES_A_LEAF, builder->nodes.items);
    return true;
}

static cairn_shape *pack(const Builder *builder, cairn_error *error) {
    const Surface *surface = &builder->surface;
    const size_t node_bytes = builder->nodes.count * sizeof(Node),
                 vertex_bytes = surface->vertices.count * sizeof(Vec3);
    const size_t triangle_bytes = surface->triangles.count * sizeof(Triangle);
    cairn_shape *shape = cn_shape_allocate(CAIRN_SHAPE_MESH, node_bytes + vertex_bytes + triangle_bytes,
                                           &builder->memory.allocator, error);
    if (!shape) return NULL;
    uint8_t *next = shape_arrays(shape);
    const Node *nodes = memcpy(shape_carve(&next, node_bytes), builder->nodes.items, node_bytes);
    const Vec3 *vertices = memcpy(shape_carve(&next, vertex_bytes), surface->vertices.items, vertex_bytes);
    Triangle *triangles = shape_carve(&next, triangle_bytes);
    for (uint32_t i = 0; i < surface->triangles.count; i++)
        triangles[i] = surface->triangles.items[builder->items.items[i].id];
    shape->mesh = (Mesh){
        surface->vertices.count, surface->triangles.count, surface->closed, vertices, triangles, nodes};
    shape->volume = surface->volume;
    shape->bounds = node_bounds(nodes);
    shape->centre = bounds_centre(shape->bounds);
    shape->core_reach = vec_length(bounds_half(shape->bounds));
    return shape;
}

static cairn_shape *build(Builder *builder, const cairn_mesh_def *def, cairn_error *error) {
    const bool cleaned = cn_clean_mesh(&builder->memory, def, &builder->surface);
    if (cleaned && builder->surface.triangles.count == 0)
        cn_fail(error, CAIRN_INVALID_ARGUMENT, "none of the %u triangles has any area", def->triangle_count);
    else if (!cleaned || !build_tree(builder))
        cn_fail_memory(error, "building a mesh");
    else
        return pack(builder, error);
    return NULL;
}

cairn_shape *cairn_shape_mesh(const cairn_mesh_def *def, const cairn_allocator *allocator,
                              cairn_error *error) {
    if (!cn_check_allocator(error, allocator) || !check_def(error, def)) return NULL;
    Builder builder = {.memory = cn_memory_from(allocator)};
    const FloatMode host = cn_float_mode_enter();
    cairn_shape *shape = build(&builder, def, error);
    cn_float_mode_leave(host);
    array_release(&builder.memory, &builder.surface.vertices);
    array_release(&builder.memory, &builder.surface.triangles);
    array_release(&builder.memory, &builder.items);
    array_release(&builder.memory, &builder.nodes);
    return shape;
}
