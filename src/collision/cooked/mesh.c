// A mesh is saved as plain indexed triangles. They are in the tree's order, so with the cache part they are
// packed again in one pass.
#include "collision/cooked/cooked.h"

enum { TRIANGLE_BYTES = 16, CHUNK = 256 };

// clang-format off
static const Layout measures_layout = LAYOUT(Mesh,
    FLOATS(Mesh, bounds, GREATEST_VERTEX),
    BOUNDED(Mesh, moments, DOUBLE, -1e45, 1e45),
    BOUNDED(Mesh, half_thickness, FLOAT, 1e-20, 1e20),
    BOUNDED(Mesh, source_bits, U32, 1, 27));
// clang-format on

// ---- Writing

static void write_triangles(Writer *lasting, Writer *cache, const Mesh *mesh) {
    for (uint32_t first = 0; first < mesh->triangle_count; first += CHUNK) {
        const uint32_t count = min_u32(CHUNK, mesh->triangle_count - first);
        uint32_t triangles[CHUNK][4];
        uint8_t falls[CHUNK][3];
        for (uint32_t i = 0, slot = first; i < count; i++, slot++) {
            for (int k = 0; k < 3; k++)
                triangles[i][k] = mesh->windows[slot / BLOCK_TRIANGLES] + mesh->triangles[slot].corners[k];
            triangles[i][3] = mesh_source(mesh, slot);
            memcpy(falls[i], mesh->triangles[slot].falls, sizeof falls[i]);
        }
        cn_write(lasting, "triangles", CAIRN_VALUE_U32, triangles, 4 * (size_t)count);
        cn_write(cache, "falls", CAIRN_VALUE_U8, falls, 3 * (size_t)count);
    }
}

void cn_write_mesh(Writer *lasting, Writer *cache, const cairn_shape *shape) {
    const Mesh *mesh = &shape->mesh;
    write_flag(lasting, "two_sided", mesh->back_falls != NULL);
    write_flag(lasting, "has_material_indices", mesh->material_indices != NULL);
    write_u32(lasting, "vertex_count", mesh->stored_count);
    write_u32(lasting, "triangle_count", mesh->triangle_count);
    write_floats(lasting, "vertices", mesh->vertices, mesh->stored_count * sizeof(Vec3));
    cn_write_record(cache, &measures_layout, mesh);
    write_flag(cache, "closed", shape->closed);
    write_u32(cache, "welded_count", mesh->vertex_count);
    write_u32(cache, "node_count", mesh->node_count);
    cn_write(cache, "nodes", CAIRN_VALUE_U8, mesh->nodes, mesh->node_count * sizeof(PackedNode));
    cn_write(cache, "windows", CAIRN_VALUE_U32, mesh->windows,
             divide_up(mesh->triangle_count, BLOCK_TRIANGLES));
    write_triangles(lasting, cache, mesh);
    cn_write(lasting, "material_indices", CAIRN_VALUE_U16, mesh->material_indices,
             mesh->material_indices ? mesh->triangle_count : 0);
    cn_write(cache, "back_falls", CAIRN_VALUE_U8, mesh->back_falls,
             mesh->back_falls ? 3 * (size_t)mesh->triangle_count : 0);
}

// ---- Reading

// The lasting part, where it lies in the save.
typedef struct {
    cairn_mesh_def def; // with no arrays but its materials
    const uint8_t *vertices, *triangles, *material_indices;
} SavedMesh;

static bool read_lasting(Reader *lasting, SavedMesh *saved) {
    cairn_mesh_def *def = &saved->def;
    def->two_sided = cn_read_flag(lasting, "two_sided");
    const bool indexed = cn_read_flag(lasting, "has_material_indices");
    def->vertex_count = cn_read_u32(lasting, "vertex_count", 3 * MAX_TRIANGLES);
    def->triangle_count = cn_read_u32(lasting, "triangle_count", MAX_TRIANGLES);
    if (def->triangle_count == 0 || def->vertex_count == 0) cn_refuse(lasting, "a mesh is empty");
    saved->vertices = cn_read_span(lasting, "vertices", (uint64_t)def->vertex_count * sizeof(Vec3));
    saved->triangles = cn_read_span(lasting, "triangles", (uint64_t)def->triangle_count * TRIANGLE_BYTES);
    if (indexed)
        saved->material_indices =
            cn_read_span(lasting, "material_indices", def->triangle_count * sizeof(uint16_t));
    return saved->vertices && saved->triangles && !has_failed(lasting);
}

static cairn_shape *rebuild(ShapeReader *reader, const SavedMesh *saved) {
    Reader *lasting = &reader->input->lasting;
    cairn_mesh_def def = saved->def;
    const size_t count = def.triangle_count, vertex_words = 3 * (size_t)def.vertex_count;
    IndexArray words = {0};
    if (!cn_had_room(lasting, array_resize(reader->memory, &words, vertex_words + 5 * count))) return NULL;
    uint32_t *indices = words.items + vertex_words, *numbers = indices + 3 * count;
    def.vertices = memcpy(words.items, saved->vertices, vertex_words * sizeof(float)), def.indices = indices;
    if (saved->material_indices)
        def.material_indices = memcpy(numbers + count, saved->material_indices, count * sizeof(uint16_t));
    for (size_t i = 0; i < count; i++) {
        memcpy(&indices[3 * i], saved->triangles + TRIANGLE_BYTES * i, sizeof(uint32_t[3]));
        memcpy(&numbers[i], saved->triangles + TRIANGLE_BYTES * i + sizeof(uint32_t[3]), sizeof(uint32_t));
        if (numbers[i] >= MAX_TRIANGLES) cn_refuse(lasting, "a triangle's number is too large");
    }
    cairn_shape *shape =
        has_failed(lasting)
            ? NULL
            : vouch_for(reader, cn_make_mesh(&def, numbers, reader->allocator, lasting->error));
    array_release(reader->memory, &words);
    return shape;
}

static bool check_nodes(ShapeReader *reader, const Mesh *mesh) {
    TreeCheck check = {reader->input->cache, .items = mesh->triangle_count, .leaf_size = LEAF_SIZES - 1};
    bool sound = cn_begin_tree_check(&check, reader->memory, mesh->node_count);
    for (uint32_t i = 0; i < mesh->node_count && sound; i++)
        sound = cn_check_children(&check, i, mesh->nodes[i].children, FAN_OUT);
    return cn_end_tree_check(&check, reader->memory);
}

static bool take_triangles(Reader *cache, const SavedMesh *saved, const Mesh *mesh,
                           const MeshArrays *arrays) {
    const uint8_t *falls = cn_read_span(cache, "falls", 3 * (uint64_t)mesh->triangle_count);
    for (uint32_t slot = 0; falls && slot < mesh->triangle_count; slot++) {
        const uint32_t window = mesh->windows[slot / BLOCK_TRIANGLES];
        uint32_t triangle[4];
        memcpy(triangle, saved->triangles + (size_t)slot * TRIANGLE_BYTES, sizeof triangle);
        bool sound = triangle[3] >> mesh->source_bits == 0;
        UNROLL for (size_t k = 0; k < 3; k++) {
            sound &= triangle[k] < mesh->stored_count && triangle[k] >= window &&
                     triangle[k] - window < WINDOW_VERTICES;
            arrays->triangles[slot].corners[k] = (uint8_t)(triangle[k] - window);
            arrays->triangles[slot].falls[k] = falls[3 * (size_t)slot + k];
        }
        // A build asks for a hundred times as much, in doubles.
        if (!sound || !(vec_length_squared(triangle_area(mesh_triangle(mesh, slot).corners)) > 1e-32f))
            return cn_refuse(cache, "triangle %u is out of range or has no area", slot);
        set_mesh_source(arrays->sources, mesh->source_bits, slot, triangle[3]);
    }
    return falls != NULL;
}

static bool fill(ShapeReader *reader, const SavedMesh *saved, cairn_shape *shape, const MeshArrays *arrays) {
    Reader *cache = reader->input->cache;
    const Mesh *mesh = &shape->mesh;
    const size_t count = mesh->triangle_count;
    memcpy(arrays->vertices, saved->vertices, mesh->stored_count * sizeof(Vec3));
    if (saved->material_indices)
        memcpy(arrays->material_indices, saved->material_indices, count * sizeof(uint16_t));
    for (const Vec3 *vertex = mesh->vertices; vertex < mesh->vertices + mesh->stored_count; vertex++)
        if (!vec_is_finite(*vertex) || !bounds_contain(&mesh->bounds, &(Bounds){*vertex, *vertex}))
            return cn_refuse(cache, "a vertex is outside its mesh");
    cn_read(cache, "nodes", CAIRN_VALUE_U8, arrays->nodes, mesh->node_count * sizeof(PackedNode));
    if (!cn_read(cache, "windows", CAIRN_VALUE_U32, arrays->windows,
                 divide_up(mesh->triangle_count, BLOCK_TRIANGLES)) ||
        !check_nodes(reader, mesh) || !take_triangles(cache, saved, mesh, arrays) ||
        !cn_read(cache, "back_falls", CAIRN_VALUE_U8, arrays->back_falls, arrays->back_falls ? 3 * count : 0))
        return false;
    cn_measure_mesh(shape);
    return cn_vouch(cache, cn_check_material_indices(cache->error, "material_indices", mesh->material_indices,
                                                     count, shape->material_count, NONE)) &&
           (is_weighable(shape) || cn_refuse(cache, "a mesh's moments are not those of a body"));
}

static cairn_shape *repack(ShapeReader *reader, const SavedMesh *saved) {
    Reader *cache = reader->input->cache;
    Mesh mesh = {.stored_count = saved->def.vertex_count, .triangle_count = saved->def.triangle_count};
    cn_read_record(cache, &measures_layout, &mesh);
    const bool closed = cn_read_flag(cache, "closed");
    mesh.vertex_count = cn_read_u32(cache, "welded_count", NONE);
    mesh.node_count = cn_read_count(cache, "node_count", NONE, sizeof(PackedNode));
    if (has_failed(cache)) return NULL;
    MeshArrays arrays;
    cairn_shape *shape = cn_allocate_mesh(&mesh, &saved->def, saved->material_indices != NULL, &arrays,
                                          reader->allocator, cache->error);
    if (!shape) return NULL;
    shape->closed = closed;
    if (fill(reader, saved, shape, &arrays)) return shape;
    cairn_shape_release(shape);
    return NULL;
}

cairn_shape *cn_read_mesh(ShapeReader *reader, const MaterialArray *materials) {
    SavedMesh saved = {.def = cairn_mesh_defaults()};
    saved.def.materials = materials->items, saved.def.material_count = materials->count;
    if (!read_lasting(&reader->input->lasting, &saved)) return NULL;
    return reader->input->cache ? repack(reader, &saved) : rebuild(reader, &saved);
}
