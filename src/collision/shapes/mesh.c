// Builds a mesh shape: checked, cleaned, sorted into a tree and packed.
#include "collision/shapes/making.h"
#include "collision/shapes/mesh_clean.h"

#include <string.h>

enum { MAX_VERTICES = 3 * MAX_TRIANGLES, TRIANGLES_A_LEAF = LEAF_SIZES - 1 };

// Cells along the longest side of the bounds, and beyond each end for rounding.
#define GRID_CELLS 65500.0f
#define GRID_RIM 8.0f

// A mesh that encloses nothing weighs as a shell of this share of its longest side.
#define SHELL_SHARE 0.01

typedef struct {
    Memory memory;
    const cairn_mesh_def *def;
    const uint32_t *numbers; // by triangle of the def, or null
    Surface surface;
    ARRAY(BuildItem) items; // the triangles, in the tree's order
    ARRAY(Node) nodes;
    IndexArray windows;
    IndexArray stored; // the welded vertex in each place
    IndexArray latest; // by welded vertex: its latest place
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
           check_indices(error, def) && cn_check_materials(error, def->materials, def->material_count) &&
           cn_check_material_indices(error, "material_indices", def->material_indices, def->triangle_count,
                                     def->material_count, NONE);
}

// ---- Ordering

static bool build_tree(Builder *builder) {
    const Surface *surface = &builder->surface;
    const uint32_t count = surface->triangles.count;
    const uint32_t most_nodes = count / 3 + 1; // every node but a lone root has four children
    if (!array_reserve(&builder->memory, &builder->items, count) ||
        !array_reserve(&builder->memory, &builder->nodes, most_nodes))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = surface->vertices.items[surface->triangles.items[i].corners[k]];
        builder->items.items[i] = build_item(triangle_bounds(corners), i);
    }
    builder->nodes.count =
        cn_build_nodes(builder->items.items, count, TRIANGLES_A_LEAF, builder->nodes.items);
    return true;
}

static IndexedTriangle *triangle_at(const Builder *builder, uint32_t slot) {
    return &builder->surface.triangles.items[builder->items.items[slot].id];
}

// Turns each corner into its place within its block's window.
static bool slide_window(Builder *builder) {
    enum { NEW = 3 * BLOCK_TRIANGLES, OLD = WINDOW_VERTICES - NEW };
    const uint32_t count = builder->surface.triangles.count;
    IndexArray *stored = &builder->stored;
    if (!array_reserve(&builder->memory, &builder->windows, divide_up(count, BLOCK_TRIANGLES)) ||
        !array_resize(&builder->memory, &builder->latest, builder->surface.vertices.count))
        return false;
    memset(builder->latest.items, 0xFF, builder->latest.count * sizeof(uint32_t));
    for (uint32_t slot = 0, window = 0; slot < count; slot++) {
        if (slot % BLOCK_TRIANGLES == 0) {
            if (!array_reserve_more(&builder->memory, stored, NEW)) return false;
            *array_push(&builder->windows) = window = max_u32(stored->count, OLD) - OLD;
        }
        uint32_t *corners = triangle_at(builder, slot)->corners;
        for (int k = 0; k < 3; k++) {
            uint32_t *place = &builder->latest.items[corners[k]];
            if (*place == NONE || *place < window) *place = stored->count, *array_push(stored) = corners[k];
            corners[k] = *place - window;
        }
    }
    return true;
}

// ---- Packing

cairn_shape *cn_allocate_mesh(const Mesh *mesh, const cairn_mesh_def *def, bool has_material_indices,
                              MeshArrays *arrays, const cairn_allocator *allocator, cairn_error *error) {
    const size_t count = mesh->triangle_count, node_bytes = mesh->node_count * sizeof(PackedNode);
    const size_t window_bytes = divide_up(mesh->triangle_count, BLOCK_TRIANGLES) * sizeof(uint32_t);
    const size_t vertex_bytes = mesh->stored_count * sizeof(Vec3),
                 source_bytes = count * mesh->source_bits / 8 + 5;
    const size_t each =
        sizeof(PackedTriangle) + (has_material_indices ? sizeof(uint16_t) : 0) + (def->two_sided ? 3 : 0);
    const size_t bytes = node_bytes + window_bytes + vertex_bytes +
                         def->material_count * sizeof(cairn_material) + each * count + source_bytes;
    cairn_shape *shape = cn_shape_allocate(CAIRN_SHAPE_MESH, CORE_NONE, bytes, allocator, error);
    if (!shape) return NULL;
    uint8_t *next = shape_arrays(shape);
    Mesh *own = &shape->mesh;
    *own = *mesh;
    own->nodes = arrays->nodes = shape_carve(&next, node_bytes);
    own->windows = arrays->windows = shape_carve(&next, window_bytes);
    own->vertices = arrays->vertices = shape_carve(&next, vertex_bytes);
    cn_keep_materials(shape, &next, def->materials, def->material_count);
    own->material_indices = arrays->material_indices =
        has_material_indices ? shape_carve(&next, count * sizeof(uint16_t)) : NULL;
    own->triangles = arrays->triangles = shape_carve(&next, count * sizeof(PackedTriangle));
    own->back_falls = arrays->back_falls = def->two_sided ? shape_carve(&next, 3 * count) : NULL;
    own->sources = arrays->sources = memset(shape_carve(&next, source_bytes), 0, source_bytes);
    const float longest = 2 * vec_greatest(bounds_half(mesh->bounds));
    own->grid_origin = vec_sub(mesh->bounds.min, vec_splat(longest * GRID_RIM / GRID_CELLS));
    own->cells_a_metre = GRID_CELLS / vec_greatest(vec_sub(mesh->bounds.max, own->grid_origin));
    return shape;
}

static void pack_nodes(const Builder *builder, const Mesh *mesh, PackedNode *nodes) {
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        const Node *node = &builder->nodes.items[i];
        nodes[i] = (PackedNode){.children = {LEAF, LEAF, LEAF, LEAF}};
        for (uint32_t child = 0; child < node->count; child++) {
            const Bounds box = node_child_bounds(node, child);
            const Vec3 low = on_mesh_grid(mesh, box.min), high = on_mesh_grid(mesh, box.max);
            for (int axis = 0; axis < 3; axis++) {
                nodes[i].sides[0][axis][child] = (uint16_t)max_f(low.raw[axis] - 0.1f, 0);
                nodes[i].sides[1][axis][child] = (uint16_t)(high.raw[axis] + 1.1f);
            }
            nodes[i].children[child] = node->children[child];
        }
    }
}

static uint32_t number_of(const Builder *builder, uint32_t source) {
    return builder->numbers ? builder->numbers[source] : source;
}

static void pack_triangles(const Builder *builder, const Mesh *mesh, const MeshArrays *arrays) {
    for (uint32_t slot = 0; slot < mesh->triangle_count; slot++) {
        const IndexedTriangle *triangle = triangle_at(builder, slot);
        for (uint32_t k = 0; k < 3; k++) {
            const uint8_t fall = triangle->falls[k];
            const bool rises = triangle->rises >> k & 1;
            arrays->triangles[slot].corners[k] = (uint8_t)triangle->corners[k];
            arrays->triangles[slot].falls[k] = rises ? FLAT_EDGE : fall;
            if (arrays->back_falls)
                arrays->back_falls[3 * (size_t)slot + k] = rises || fall == OPEN_EDGE ? fall : FLAT_EDGE;
        }
        if (arrays->material_indices)
            arrays->material_indices[slot] = builder->def->material_indices[triangle->source];
        set_mesh_source(arrays->sources, mesh->source_bits, slot, number_of(builder, triangle->source));
    }
}

// ---- Measuring

// Returns whether it is solid. One that is wound inside out, as a room is, weighs the same.
static bool find_moments(Mesh *mesh, bool closed) {
    const Point origin = precise(bounds_centre(mesh->bounds));
    const double thickness = 2 * SHELL_SHARE * (double)vec_greatest(bounds_half(mesh->bounds));
    Moments solid = {0}, shell = {0};
    for (uint32_t slot = 0; slot < mesh->triangle_count; slot++) {
        const Triangle triangle = mesh_triangle(mesh, slot);
        Point at[3];
        for (int k = 0; k < 3; k++) at[k] = precise_sub(precise(triangle.corners[k]), origin);
        if (closed) add_tetrahedron(&solid, at[0], at[1], at[2]);
        add_plate(&shell, at[0], at[1], at[2], thickness);
    }
    const bool is_solid = fabs(solid.volume) > 1e-3 * shell.volume;
    add_moments(&mesh->moments, is_solid ? &solid : &shell, is_solid && solid.volume < 0 ? -1 : 1);
    mesh->half_thickness = (float)(thickness * mesh->moments.volume / shell.volume); // V / A
    return is_solid;
}

void cn_measure_mesh(cairn_shape *shape) {
    const Mesh *mesh = &shape->mesh;
    shape->bounds = bounds_scaled(mesh->bounds, shape->scale);
    cn_weigh_shape(shape, mesh->moments, bounds_centre(mesh->bounds), shape->scale);
    shape->core_reach = reach_of_bounds(shape);
    shape->inner_radius = mesh->half_thickness * vec_least(vec_abs(shape->scale));
    shape->slop = slop_for(shape->core_reach / 4); // a sheet of any thinness may be a floor
}

// ---- Building

static cairn_shape *pack(const Builder *builder, cairn_error *error) {
    const cairn_mesh_def *def = builder->def;
    const Surface *surface = &builder->surface;
    uint32_t all_numbers = 1;
    for (uint32_t i = 0; i < def->triangle_count; i++) all_numbers |= number_of(builder, i);
    const Mesh counts = {.vertex_count = surface->vertices.count,
                         .triangle_count = surface->triangles.count,
                         .node_count = builder->nodes.count,
                         .stored_count = builder->stored.count,
                         .source_bits = highest_bit(all_numbers) + 1,
                         .bounds = node_bounds(builder->nodes.items)};
    MeshArrays arrays;
    cairn_shape *shape = cn_allocate_mesh(&counts, def, def->material_indices != NULL, &arrays,
                                          &builder->memory.allocator, error);
    if (!shape) return NULL;
    pack_nodes(builder, &shape->mesh, arrays.nodes);
    memcpy(arrays.windows, builder->windows.items, builder->windows.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < builder->stored.count; i++)
        arrays.vertices[i] = surface->vertices.items[builder->stored.items[i]];
    pack_triangles(builder, &shape->mesh, &arrays);
    shape->closed = find_moments(&shape->mesh, surface->closed);
    cn_measure_mesh(shape);
    return shape;
}

static cairn_shape *build(Builder *builder, cairn_error *error) {
    const bool cleaned = cn_clean_mesh(&builder->memory, builder->def, &builder->surface);
    if (cleaned && builder->surface.triangles.count == 0)
        cn_fail(error, CAIRN_INVALID_ARGUMENT, "none of the %u triangles has any area",
                builder->def->triangle_count);
    else if (!cleaned || !build_tree(builder) || !slide_window(builder))
        cn_fail_memory(error, "building a mesh");
    else
        return pack(builder, error);
    return NULL;
}

cairn_shape *cn_make_mesh(const cairn_mesh_def *def, const uint32_t *numbers,
                          const cairn_allocator *allocator, cairn_error *error) {
    if (!cn_check_allocator(error, allocator) || !check_def(error, def)) return NULL;
    Builder builder = {.memory = cn_memory_from(allocator), .def = def, .numbers = numbers};
    const FloatMode host = cn_float_mode_enter();
    cairn_shape *shape = build(&builder, error);
    cn_float_mode_leave(host);
    array_release(&builder.memory, &builder.surface.vertices);
    array_release(&builder.memory, &builder.surface.triangles);
    array_release(&builder.memory, &builder.items);
    array_release(&builder.memory, &builder.nodes);
    array_release(&builder.memory, &builder.windows);
    array_release(&builder.memory, &builder.stored);
    array_release(&builder.memory, &builder.latest);
    return shape;
}

cairn_shape *cairn_shape_mesh(const cairn_mesh_def *def, const cairn_allocator *allocator,
                              cairn_error *error) {
    return cn_make_mesh(def, NULL, allocator, error);
}
