#include "io/mesh/geometry.h"

Geometry *cn_geometry_create(const Memory *memory) {
    Memory own = cn_memory_from(&memory->allocator);
    Geometry *geometry = cn_allocate(&own, sizeof *geometry);
    if (geometry) *geometry = (Geometry){.memory = own};
    return geometry;
}

cairn_geometry *cn_geometry_publish(Geometry *geometry) {
    geometry->view = (cairn_geometry){.vertices = geometry->vertices.items,
                                      .vertex_count = geometry->vertices.count,
                                      .indices = geometry->indices.items,
                                      .triangle_count = geometry->indices.count / 3};
    return &geometry->view;
}

void cairn_geometry_destroy(cairn_geometry *geometry) {
    if (!geometry) return;
    Geometry *whole = (Geometry *)geometry;
    Memory memory = whole->memory;
    array_release(&memory, &whole->vertices);
    array_release(&memory, &whole->indices);
    cn_release(&memory, whole, sizeof *whole);
}
