#include "app/batches.h"

#include <string.h>

// A shape is cut more coarsely if it has more parts than this, such as a gear's teeth.
enum { MANY_PARTS = 8, FEW_SEGMENTS = 16 };

#define PLANE_REACH 2000.0f // m

// ---- Shapes

// A shape that there is no memory for is left with no triangles.
static void upload_triangles(Batch *batch, const cairn_shape_info *info) {
    cairn_tessellation settings = cairn_tessellation_defaults();
    uint32_t count;
    settings.plane_reach = PLANE_REACH;
    if (info->child_count > MANY_PARTS) settings.segments = FEW_SEGMENTS;
    cairn_shape_triangles(batch->shape, &settings, NULL, 0, &count, NULL);
    cairn_triangle *triangles = calloc(count + (size_t)1, sizeof *triangles);
    Vertex *vertices = calloc(count + (size_t)1, 3 * sizeof *vertices);
    if (!triangles || !vertices || count > INT32_MAX / 3) count = 0;
    if (count) cairn_shape_triangles(batch->shape, &settings, triangles, count, &count, NULL);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < 3; k++)
            vertices[3 * i + k] = (Vertex){triangles[i].corners[k], triangles[i].normals[k],
                                           (float)triangles[i].material_index};
    batch->vertex_count = (GLsizei)(3 * count);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(3 * sizeof *vertices * count), vertices, GL_STATIC_DRAW);
    free(triangles), free(vertices);
}

static void make_arrays(Batch *batch) {
    glGenVertexArrays(1, &batch->vertex_array);
    glGenBuffers(1, &batch->vertices);
    glBindVertexArray(batch->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->vertices);
    set_attribute(0, 3, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, position), false);
    set_attribute(1, 4, GL_FLOAT, sizeof(Vertex), offsetof(Vertex, normal), false);
}

static Batch make_batch(const cairn_shape *shape) {
    const cairn_shape_info info = cairn_shape_describe(shape);
    // The reference keeps its address from being another shape's.
    Batch batch = {.shape = cairn_shape_retain((cairn_shape *)shape),
                   .two_sided = !info.closed,
                   .round = info.kind == CAIRN_SHAPE_SPHERE || info.kind == CAIRN_SHAPE_CYLINDER};
    if (info.kind == CAIRN_SHAPE_BOX) batch.edges = info.half_extents;
    make_arrays(&batch), upload_triangles(&batch, &info);
    return batch;
}

static void release_batch(Batch *batch) {
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(1, &batch->vertices);
    for (int opacity = 0; opacity < OPACITIES; opacity++) free(batch->instances[opacity].items);
    cairn_shape_release(batch->shape);
}

// ---- Finding a shape's batch

static Batch *batch_at(const Batches *batches, uint32_t index) {
    return (Batch *)batches->list.items + index;
}

// The cell that holds the shape, or the empty one where it belongs.
static uint32_t *cell_for(const Batches *batches, const cairn_shape *shape) {
    uint32_t cell = (uint32_t)((uint64_t)(uintptr_t)shape * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; cell++) {
        uint32_t *entry = &batches->table[cell & (batches->table_size - 1)];
        if (!*entry || batch_at(batches, *entry - 1)->shape == shape) return entry;
    }
}

static void fill_table(Batches *batches) {
    memset(batches->table, 0, batches->table_size * sizeof *batches->table);
    for (uint32_t i = 0; i < batches->list.count; i++)
        *cell_for(batches, batch_at(batches, i)->shape) = i + 1;
}

static bool grow_table(Batches *batches) {
    const uint32_t size = batches->table_size ? 2 * batches->table_size : 64;
    uint32_t *table = realloc(batches->table, size * sizeof *table);
    if (!table) return false;
    batches->table = table, batches->table_size = size;
    fill_table(batches);
    return true;
}

void batches_add(Batches *batches, const cairn_shape *shape, Opacity opacity, Instance instance) {
    if (2 * batches->list.count >= batches->table_size && !grow_table(batches)) return;
    uint32_t *cell = cell_for(batches, shape);
    if (!*cell) {
        Batch *batch = list_add(&batches->list, sizeof *batch);
        if (!batch) return;
        *batch = make_batch(shape), *cell = batches->list.count;
    }
    Instance *added = list_add(&batch_at(batches, *cell - 1)->instances[opacity], sizeof instance);
    if (added) *added = instance;
}

void batches_add_mesh(Batches *batches, const Vertex *corners, uint32_t count, Tint tint) {
    Batch *batch = 2 * batches->list.count < batches->table_size || grow_table(batches)
                       ? list_add(&batches->list, sizeof *batch)
                       : NULL;
    if (!batch) return;
    *batch = (Batch){.vertex_count = (GLsizei)count, .two_sided = true};
    make_arrays(batch);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *corners), corners, GL_STREAM_DRAW);
    Instance *only = list_add(&batch->instances[SOLID], sizeof *only);
    if (only) *only = (Instance){.rotation.w = 1, tint};
}

// ---- A frame

void batches_upload(Batches *batches, FrameFacts *facts) {
    uint32_t kept = 0, total = 0;
    for (uint32_t i = 0; i < batches->list.count; i++) {
        Batch *batch = batch_at(batches, i);
        const uint32_t count = batch->instances[SOLID].count + batch->instances[CLEAR].count;
        if (count == 0) release_batch(batch);
        if (count > 0) *batch_at(batches, kept++) = *batch, total += count;
    }
    if (kept < batches->list.count) batches->list.count = kept, fill_table(batches);
    facts->instances = total, facts->shapes = kept;

    if (!batches->instances) glGenBuffers(1, &batches->instances);
    glBindBuffer(GL_ARRAY_BUFFER, batches->instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(total * sizeof(Instance)), NULL, GL_STREAM_DRAW);
    size_t offset = 0;
    for (uint32_t i = 0; i < kept * OPACITIES; i++) {
        Batch *batch = batch_at(batches, i / OPACITIES);
        const List *list = &batch->instances[i % OPACITIES];
        if (list->count)
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)(list->count * sizeof(Instance)),
                            list->items);
        batch->offsets[i % OPACITIES] = offset;
        offset += list->count * sizeof(Instance);
    }
}

uint32_t batches_draw(const Batches *batches, GLuint program, Opacity opacity) {
    const GLint pattern = glGetUniformLocation(program, "pattern");
    uint32_t calls = 0;
    glBindBuffer(GL_ARRAY_BUFFER, batches->instances);
    for (uint32_t i = 0; i < batches->list.count; i++) {
        const Batch *batch = batch_at(batches, i);
        const size_t offset = batch->offsets[opacity];
        if (batch->instances[opacity].count == 0) continue;
        glBindVertexArray(batch->vertex_array);
        set_attribute(2, 3, GL_FLOAT, sizeof(Instance), offset + offsetof(Instance, position), true);
        set_attribute(3, 4, GL_FLOAT, sizeof(Instance), offset + offsetof(Instance, rotation), true);
        set_attribute(4, 4, GL_UNSIGNED_BYTE, sizeof(Instance), offset + offsetof(Instance, tint), true);
        glUniform4f(pattern, batch->edges.x, batch->edges.y, batch->edges.z, batch->round);
        batch->two_sided ? glDisable(GL_CULL_FACE) : glEnable(GL_CULL_FACE);
        glDrawArraysInstanced(GL_TRIANGLES, 0, batch->vertex_count, (GLsizei)batch->instances[opacity].count);
        calls++;
    }
    glDisable(GL_CULL_FACE);
    return calls;
}

void batches_clear(Batches *batches) {
    for (uint32_t i = 0; i < batches->list.count; i++)
        batch_at(batches, i)->instances[SOLID].count = batch_at(batches, i)->instances[CLEAR].count = 0;
}

void batches_release(Batches *batches) {
    for (uint32_t i = 0; i < batches->list.count; i++) release_batch(batch_at(batches, i));
    free(batches->list.items), free(batches->table);
}
