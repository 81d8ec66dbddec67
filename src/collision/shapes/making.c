#include "collision/shapes/making.h"

#include "core/memory.h"

#include <stdio.h>
#include <string.h>

cairn_shape *cn_shape_allocate(cairn_shape_kind kind, CoreKind core, size_t extra,
                               const cairn_allocator *allocator, cairn_error *error) {
    if (!cn_check_allocator(error, allocator)) return NULL;
    Memory memory = cn_memory_from(allocator);
    const size_t bytes = divide_up(sizeof(cairn_shape), CACHE_LINE) * CACHE_LINE + extra;
    cairn_shape *shape = cn_allocate(&memory, bytes);
    if (!shape) {
        cn_fail_memory(error, "building a shape");
        return NULL;
    }
    memset(shape, 0, sizeof *shape);
    shape->kind = kind, shape->core = core, shape->closed = core != CORE_NONE;
    shape->slop = GREATEST_SLOP, shape->scale = vec_splat(1);
    shape->allocator = memory.allocator, shape->bytes = bytes;
    shared_set(&shape->references, 1);
    cn_succeed(error);
    return shape;
}

bool cn_check_vertices(cairn_error *error, const char *field, const cairn_vec3 *points, uint32_t count) {
    if (count && !cn_check_not_null(error, field, points)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 size = vec_abs(vec_import(points[i]));
        if (size.x <= GREATEST_VERTEX && size.y <= GREATEST_VERTEX && size.z <= GREATEST_VERTEX) continue;
        char name[48];
        (void)snprintf(name, sizeof name, "%s[%u]", field, i);
        return cn_check_vector(error, name, points[i], (double)-GREATEST_VERTEX, (double)GREATEST_VERTEX);
    }
    return true;
}

bool cn_check_transform(cairn_error *error, const char *field, cairn_transform given, Transform *transform) {
    const double limit = (double)GREATEST_VERTEX;
    *transform = (Transform){vec_import(given.position), given.rotation};
    if (cn_check_vector(NULL, "", given.position, -limit, limit) &&
        cn_check_rotation(NULL, "", &transform->rotation))
        return true;
    char position[64], rotation[64];
    (void)snprintf(position, sizeof position, "%s.position", field);
    (void)snprintf(rotation, sizeof rotation, "%s.rotation", field);
    return cn_check_vector(error, position, given.position, -limit, limit) &&
           cn_check_rotation(error, rotation, &transform->rotation);
}

bool cn_check_kind(cairn_error *error, const char *field, const cairn_shape *shape, cairn_shape_kind kind) {
    return cn_check_not_null(error, field, shape) &&
           (shape->kind == kind || cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s is a %s, but must be a %s",
                                           field, cn_shape_name(shape->kind), cn_shape_name(kind)));
}

bool cn_check_materials(cairn_error *error, const cairn_material *materials, uint32_t count) {
    if (!cn_check_range(error, "material_count", count, materials ? 1 : 0, MAX_MATERIALS) ||
        (count && !cn_check_not_null(error, "materials", materials)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (cn_check_material(NULL, "", materials[i])) continue;
        char name[32];
        (void)snprintf(name, sizeof name, "materials[%u]", i);
        return cn_check_material(error, name, materials[i]);
    }
    return true;
}

bool cn_check_material_indices(cairn_error *error, const char *field, const uint16_t *indices, size_t count,
                               uint32_t material_count, uint32_t exempt) {
    for (size_t i = 0; indices && material_count && i < count; i++)
        if (indices[i] >= material_count && indices[i] != exempt)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s[%zu] is %u, but material_count is %u", field, i,
                           indices[i], material_count);
    return true;
}

void cn_keep_materials(cairn_shape *shape, uint8_t **next, const cairn_material *materials, uint32_t count) {
    const size_t bytes = count * sizeof *materials;
    shape->materials = count ? memcpy(shape_carve(next, bytes), materials, bytes) : NULL;
    shape->material_count = count;
}
