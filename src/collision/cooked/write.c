// A shape as bytes: what it was made from, so that read.c can make it again.
#include "collision/cooked/cooked.h"

// A custom shape is saved with its support points for a grid of this many directions a side on each face of a
// cube.
enum { OUTLINE_SIDE = 5 };

static void write_hull(Writer *lasting, Writer *cache, const Hull *hull) {
    write_u32(lasting, "vertex_count", hull->vertex_count);
    write_floats(lasting, "vertices", hull->vertices, hull->vertex_count * sizeof(Vec3));
    write_u32(cache, "face_count", hull->face_count);
    write_u32(cache, "corner_count", hull->face_starts[hull->face_count]);
    for (uint32_t face = 0; cache && face < hull->face_count; face++) {
        const uint32_t first = hull->face_starts[face], count = hull->face_starts[face + 1] - first;
        write_floats(cache, "normal", &hull->planes[face].normal, sizeof(Vec3));
        write_u32(cache, "corner_count", count);
        cn_write(cache, "corners", CAIRN_VALUE_U32, hull->corners + first, count);
    }
}

static void write_custom(Writer *writer, const cairn_shape *shape) {
    enum { POINTS = 6 * OUTLINE_SIDE * OUTLINE_SIDE };
    write_u32(writer, "recipe_size", shape->custom.recipe_size);
    cn_write(writer, "recipe", CAIRN_VALUE_U8, shape->custom.recipe, shape->custom.recipe_size);
    write_u32(writer, "point_count", POINTS);
    for (int n = 0; n < POINTS; n++) {
        const Vec3 direction =
            cube_direction(n % 6, OUTLINE_SIDE - 1, n / 6 % OUTLINE_SIDE, n / 6 / OUTLINE_SIDE);
        const cairn_vec3 point = cairn_shape_support(shape, vec_export(direction));
        write_floats(writer, "points", &point, sizeof point);
    }
}

static void write_heightfield(Writer *writer, const Heightfield *field) {
    write_u32(writer, "columns", field->columns + 1);
    write_u32(writer, "rows", field->rows + 1);
    write_floats(writer, "sizes", (float[]){field->cell_width, field->cell_depth, field->thickness},
                 sizeof(float[3]));
    for (uint32_t row = 0; row <= field->rows; row++) {
        const uint32_t z = (row - (row == field->rows)) / TILE_CELLS * TILE_CELLS;
        for (uint32_t x = 0; x < field->columns; x += TILE_CELLS)
            cn_write(writer, "heights", CAIRN_VALUE_FLOAT, tile_at(field, x, z)->heights[row - z],
                     field->columns - x > TILE_CELLS ? TILE_CELLS : field->columns - x + 1);
    }
    for (uint32_t row = 0; row < field->rows; row++)
        for (uint32_t x = 0; x < field->columns; x += TILE_CELLS)
            cn_write(writer, "cells", CAIRN_VALUE_U16, tile_at(field, x, row)->cells[row % TILE_CELLS],
                     min_u32(field->columns - x, TILE_CELLS));
}

static void write_compound(Writer *lasting, Writer *cache, const Compound *compound) {
    write_u32(lasting, "child_count", compound->child_count);
    for (uint32_t i = 0; i < compound->child_count; i++) {
        cn_write_shape(lasting, "shape", compound->children[i].shape);
        cn_write_records(lasting, "transform", &cn_transform_layout, &compound->children[i].transform, 1);
        cn_write(lasting, "material_index", CAIRN_VALUE_U16, &compound->material_indices[i], 1);
    }
    write_u32(cache, "node_count", compound->node_count);
    for (uint32_t i = 0; cache && i < compound->part_count; i++)
        write_u32(cache, "source", compound->parts[i].source);
    for (uint32_t i = 0; cache && i < compound->node_count; i++) {
        write_u8(cache, "count", compound->nodes[i].count);
        cn_write(cache, "children", CAIRN_VALUE_U32, compound->nodes[i].children, compound->nodes[i].count);
    }
}

// Scaled or rounded.
static void write_derived(Writer *writer, const cairn_shape *shape) {
    cn_write_shape(writer, "base", shape->base);
    if (write_flag(writer, "scaled", shape->scaled))
        write_floats(writer, "scale", &shape->scale, sizeof(Vec3));
    write_floats(writer, "radius", &shape->radius, sizeof(float));
}

static void define_shape(Writer *lasting, Writer *cache, const void *object) {
    const cairn_shape *shape = object;
    write_u8(lasting, "kind", (uint32_t)shape->kind);
    if (write_flag(lasting, "derived", shape->base != NULL)) {
        write_derived(lasting, shape);
        return;
    }
    write_u32(lasting, "material_count", shape->material_count);
    cn_write_records(lasting, "materials", &cn_material_layout, shape->materials, shape->material_count);
    switch (shape->kind) {
    case CAIRN_SHAPE_PLANE: break;
    case CAIRN_SHAPE_HULL: write_hull(lasting, cache, &shape->hull); break;
    case CAIRN_SHAPE_CYLINDER: write_floats(lasting, "sizes", &shape->cylinder, sizeof(Cylinder)); break;
    case CAIRN_SHAPE_CUSTOM: write_custom(lasting, shape); break;
    case CAIRN_SHAPE_MESH: cn_write_mesh(lasting, cache, shape); break;
    case CAIRN_SHAPE_HEIGHTFIELD: write_heightfield(lasting, &shape->field); break;
    case CAIRN_SHAPE_COMPOUND: write_compound(lasting, cache, &shape->compound); break;
    case CAIRN_SHAPE_MULTI_SPHERE:
        write_floats(lasting, "radius", &shape->radius, sizeof(float));
        write_u32(lasting, "count", shape->spheres.count);
        write_floats(lasting, "spheres", shape->spheres.items, shape->spheres.count * sizeof(cairn_sphere));
        break;
    default:
        write_floats(lasting, "core", &shape->half_extents, sizeof(Vec3));
        write_floats(lasting, "radius", &shape->radius, sizeof(float));
    }
}

void cn_write_shape(Writer *writer, const char *name, cairn_shape *shape) {
    cn_write_shared(writer, name, SHARED_SHAPE, shape, define_shape);
}

void cn_sketch_shape(Writer *writer, const char *name, cairn_shape *shape) {
    write_flag(writer, name, shape != NULL);
    if (!shape) return;
    write_u32(writer, name, (uint32_t)shape->kind);
    write_floats(writer, name, &shape->bounds, sizeof shape->bounds);
    write_floats(writer, name, &shape->gyration, sizeof shape->gyration);
}
