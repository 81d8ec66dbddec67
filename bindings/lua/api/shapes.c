// Shapes.
#include "api/types.h"

CAIRN_TYPE(shape_kind);
CAIRN_TYPE(shape_info);
CAIRN_TYPE(sphere);
CAIRN_TYPE(mesh_def);
CAIRN_TYPE(heightfield_def);
CAIRN_TYPE(region);
CAIRN_TYPE(child);
CAIRN_TYPE(compound_def);
CAIRN_TYPE(decomposition_def);
CAIRN_TYPE(tessellation);
CAIRN_TYPE(triangle);

// Cairn reads as many of each list as a count says, so the lengths must agree.
static void finish_mesh(const Call *call, void *value) {
    cairn_mesh_def *def = value;
    if (!def->indices) def->triangle_count = def->vertex_count / 3;
    if (!def->indices && def->vertex_count % 3)
        cl_fail(call, "with no indices, the %u vertices must be a multiple of 3", def->vertex_count);
    cl_check_length(call, "material_indices", def->material_indices, def->triangle_count);
}

static void finish_heightfield(const Call *call, void *value) {
    const cairn_heightfield_def *def = value;
    if (!def->columns || !def->rows) return; // Cairn refuses those
    cl_check_length(call, "heights", def->heights, (uint64_t)def->columns * def->rows);
    cl_check_length(call, "cells", def->cells, (uint64_t)(def->columns - 1) * (def->rows - 1));
}

static void finish_compound(const Call *call, void *value) {
    const cairn_compound_def *def = value;
    cl_check_length(call, "material_indices", def->material_indices, def->child_count);
}

ENUMERATION(shape_kind, "sphere", "capsule", "box", "hull", "cylinder", "multi_sphere", "rounded_box",
            "rounded_hull", "custom", "plane", "mesh", "heightfield", "compound");
STRUCT(shape_info, FIELD(shape_info, kind, shape_kind), FIELD(shape_info, radius, float),
       FIELD(shape_info, top_radius, float), FIELD(shape_info, half_height, float),
       FIELD(shape_info, half_extents, vec3), FIELD(shape_info, scale, vec3),
       FIELD(shape_info, vertex_count, u32), FIELD(shape_info, face_count, u32),
       FIELD(shape_info, child_count, u32), FIELD(shape_info, columns, u32), FIELD(shape_info, rows, u32),
       FIELD(shape_info, bounds, bounds), FIELD(shape_info, closed, boolean),
       FIELD(shape_info, volume, double), FIELD(shape_info, bytes, u64),
       FIELD(shape_info, two_sided, boolean));
STRUCT(sphere, FIELD(sphere, centre, vec3), FIELD(sphere, radius, float));
CHECKED_DEF(mesh_def, cairn_mesh_defaults(), finish_mesh,
            LIST_FIELD(mesh_def, vertices, vec3, 1, vertex_count),
            LIST_FIELD(mesh_def, indices, index, 3, triangle_count), FIELD(mesh_def, two_sided, boolean),
            ALONGSIDE_FIELD(mesh_def, material_indices, short_index),
            LIST_FIELD(mesh_def, materials, material, 1, material_count));
CHECKED_DEF(heightfield_def, cairn_heightfield_defaults(), finish_heightfield,
            FIELD(heightfield_def, columns, u32), FIELD(heightfield_def, rows, u32),
            FIELD(heightfield_def, cell_width, float), FIELD(heightfield_def, cell_depth, float),
            ALONGSIDE_FIELD(heightfield_def, heights, float),
            ALONGSIDE_FIELD(heightfield_def, cells, short_index),
            LIST_FIELD(heightfield_def, materials, material, 1, material_count),
            FIELD(heightfield_def, thickness, float));
STRUCT(region, FIELD(region, column, index), FIELD(region, row, index), FIELD(region, columns, u32),
       FIELD(region, rows, u32));
DEF(child, ((cairn_child){.transform.rotation.w = 1}), FIELD(child, shape, shape),
    FIELD(child, transform, transform));
CHECKED_DEF(compound_def, cairn_compound_defaults(), finish_compound,
            LIST_FIELD(compound_def, children, child, 1, child_count),
            ALONGSIDE_FIELD(compound_def, material_indices, short_index),
            LIST_FIELD(compound_def, materials, material, 1, material_count));
DEF(decomposition_def, cairn_decomposition_defaults(), FIELD(decomposition_def, max_hulls, u32),
    FIELD(decomposition_def, max_vertices, u32), FIELD(decomposition_def, tolerance, float));
DEF(tessellation, cairn_tessellation_defaults(), FIELD(tessellation, segments, u32),
    FIELD(tessellation, plane_reach, float));
STRUCT(triangle, ARRAY_FIELD(triangle, corners, vec3), ARRAY_FIELD(triangle, normals, vec3),
       FIELD(triangle, material_index, index));

// ---- Making them

#define MADE NULL, CAUSE // with the C library's allocator

#define CLASS module
#define FUNCTIONS(METHOD)                                                                                    \
    METHOD(sphere, MAKE_SHAPE(cairn_shape_sphere(ARG(1, float), MADE)))                                      \
    METHOD(capsule, MAKE_SHAPE(cairn_shape_capsule(ARG(1, float), ARG(2, float), MADE)))                     \
    METHOD(tapered_capsule,                                                                                  \
           MAKE_SHAPE(cairn_shape_tapered_capsule(ARG(1, float), ARG(2, float), ARG(3, float), MADE)))       \
    METHOD(multi_sphere, MAKE_SHAPE(cairn_shape_multi_sphere(LIST(1, sphere), MADE)))                        \
    METHOD(cylinder, MAKE_SHAPE(cairn_shape_cylinder(ARG(1, float), ARG(2, float), MADE)))                   \
    METHOD(cone, MAKE_SHAPE(cairn_shape_cone(ARG(1, float), ARG(2, float), MADE)))                           \
    METHOD(tapered_cylinder,                                                                                 \
           MAKE_SHAPE(cairn_shape_tapered_cylinder(ARG(1, float), ARG(2, float), ARG(3, float), MADE)))      \
    METHOD(box, MAKE_SHAPE(cairn_shape_box(ARG(1, vec3), MADE)))                                             \
    METHOD(rounded_box, MAKE_SHAPE(cairn_shape_rounded_box(ARG(1, vec3), ARG(2, float), MADE)))              \
    METHOD(hull, MAKE_SHAPE(cairn_shape_hull(LIST(1, vec3), MADE)))                                          \
    METHOD(plane, MAKE_SHAPE(cairn_shape_plane(MADE)))                                                       \
    METHOD(mesh, MAKE_SHAPE(cairn_shape_mesh(&ARG(1, mesh_def), MADE)))                                      \
    METHOD(heightfield, MAKE_SHAPE(cairn_shape_heightfield(&ARG(1, heightfield_def), MADE)))                 \
    METHOD(compound, MAKE_SHAPE(cairn_shape_compound(&ARG(1, compound_def), MADE)))
DEFINE_METHODS(shape_functions, FUNCTIONS);
#undef CLASS

// ---- Methods

#define SHAPE BOX(1, shape)

// The third argument, with an item for each place in the region that the second gives.
static const void *read_region_values(Call *call, const Type *type) {
    const cairn_region region = ARG(2, region);
    const void *values = cl_read_list(call, 3, type);
    cl_check_length(call, "argument 2", values, (uint64_t)region.columns * region.rows);
    return values;
}

static int give_child(Call *call) {
    Box *box = cl_new_box(call->lua, &cl_shape_class);
    const cairn_child child = cairn_shape_child(SHAPE, ARG(2, index));
    box->contents = cairn_shape_retain(child.shape);
    if (!child.shape) return lua_pushnil(call->lua), 1;
    cl_push(call, &cl_child_type, &child);
    lua_insert(call->lua, -2), lua_setfield(call->lua, -2, "shape");
    return 1;
}

#define CLASS shape
#define METHODS(METHOD)                                                                                      \
    METHOD(simplified_hull, MAKE_SHAPE(cairn_shape_simplified_hull(SHAPE, ARG(2, u32), MADE)))               \
    METHOD(rounded_hull, MAKE_SHAPE(cairn_shape_rounded_hull(SHAPE, ARG(2, float), MADE)))                   \
    METHOD(scaled, MAKE_SHAPE(cairn_shape_scaled(SHAPE, ARG(2, vec3), MADE)))                                \
    METHOD(decompose, MAKE_SHAPE(cairn_shape_decompose(SHAPE, &OPTION(2, decomposition_def), MADE)))         \
    METHOD(with_heights, MAKE_SHAPE(cairn_shape_with_heights(                                                \
                             SHAPE, ARG(2, region), read_region_values(call, &cl_float_type), CAUSE)))       \
    METHOD(with_cells, MAKE_SHAPE(cairn_shape_with_cells(                                                    \
                           SHAPE, ARG(2, region), read_region_values(call, &cl_short_index_type), CAUSE)))   \
    METHOD(describe, GIVE(shape_info, cairn_shape_describe(SHAPE)))                                          \
    METHOD(mass, GIVE(mass, cairn_shape_mass(SHAPE, ARG(2, float))))                                         \
    METHOD(support, GIVE(vec3, cairn_shape_support(SHAPE, ARG(2, vec3))))                                    \
    METHOD(hull_vertices, GIVE_LIST(vec3, cairn_shape_hull_vertices(SHAPE, ROOM)))                           \
    METHOD(spheres, GIVE_LIST(sphere, cairn_shape_spheres(SHAPE, ROOM)))                                     \
    METHOD(child, return give_child(call))                                                                   \
    METHOD(height, GIVE(float, cairn_shape_height(SHAPE, ARG(2, index), ARG(3, index))))                     \
    METHOD(cell, GIVE(short_index, cairn_shape_cell(SHAPE, ARG(2, index), ARG(3, index))))                   \
    METHOD(triangles, GIVE_COUNTED(triangle, cairn_shape_triangles(SHAPE, &OPTION(2, tessellation), ROOM,    \
                                                                   COUNT, CAUSE)))
DEFINE_METHODS(shape_methods, METHODS);
