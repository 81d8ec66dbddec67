// Every shape is made by the code that made it first, and so passes the same checks.
#include "collision/cooked/cooked.h"
#include "collision/shapes/curved.h"

// A compound in as many others as may be, of a scaled shape.
enum { DEEPEST_SHAPE = MAX_NESTING + 2 };

typedef ARRAY(cairn_vec3) PointArray;

static bool read_points(ShapeReader *reader, const char *count_name, const char *name, PointArray *points) {
    Reader *lasting = &reader->input->lasting;
    const uint32_t count = cn_read_count(lasting, count_name, MAX_HULL_VERTICES, sizeof(cairn_vec3));
    return cn_had_room(lasting, array_resize(reader->memory, points, count)) &&
           cn_read_floats(lasting, name, points->items, count * sizeof(cairn_vec3), 2 * GREATEST_VERTEX);
}

// ---- Convex shapes

static cairn_shape *read_grown_box(ShapeReader *reader, cairn_shape_kind kind) {
    Reader *lasting = &reader->input->lasting;
    Vec3 core;
    float radius;
    cn_read_floats(lasting, "core", &core, sizeof core, GREATEST_SIZE);
    if (!cn_read_floats(lasting, "radius", &radius, sizeof radius, GREATEST_SIZE)) return NULL;
    const bool is_round = radius >= LEAST_SIZE && core.x == 0 && core.z == 0;
    const bool is_box =
        vec_least(core) > LEAST_SIZE * 1e-4f && radius >= 0 && vec_least(core) + radius > LEAST_SIZE / 2;
    if (kind == CAIRN_SHAPE_SPHERE    ? is_round && core.y == 0
        : kind == CAIRN_SHAPE_CAPSULE ? is_round && core.y >= 0
                                      : is_box && (kind == CAIRN_SHAPE_ROUNDED_BOX || radius == 0))
        return vouch_for(reader, cn_make_grown_box(kind, core, radius, reader->allocator, lasting->error));
    cn_refuse(lasting, "core and radius are not those of a %s", cn_shape_name(kind));
    return NULL;
}

static cairn_shape *read_cylinder(ShapeReader *reader) {
    Reader *lasting = &reader->input->lasting;
    float sizes[3];
    if (!cn_read(lasting, "sizes", CAIRN_VALUE_FLOAT, sizes, 3)) return NULL;
    return vouch_for(reader, cairn_shape_tapered_cylinder(sizes[0], sizes[1], sizes[2], reader->allocator,
                                                          lasting->error));
}

static cairn_shape *read_spheres(ShapeReader *reader) {
    Reader *lasting = &reader->input->lasting;
    cairn_sphere cores[MAX_SPHERES];
    float radius;
    cn_read(lasting, "radius", CAIRN_VALUE_FLOAT, &radius, 1);
    const uint32_t count = cn_read_u32(lasting, "count", MAX_SPHERES);
    if (!cn_read(lasting, "spheres", CAIRN_VALUE_FLOAT, cores, 4 * (size_t)count)) return NULL;
    return vouch_for(reader, cn_make_spheres(cores, count, radius, reader->allocator, lasting->error));
}

static const Layout normal_layout = LAYOUT(Plane, UNIT(Plane, normal));

static bool read_faces(ShapeReader *reader, uint32_t vertex_count, HullFaces *faces) {
    Reader *cache = reader->input->cache;
    const uint32_t count = cn_read_count(cache, "face_count", NONE - 1, sizeof(Vec3));
    const uint32_t corners = cn_read_count(cache, "corner_count", NONE - 1, sizeof(uint32_t));
    if (!cn_had_room(cache, array_reserve(reader->memory, &faces->normals, count) &&
                                array_reserve(reader->memory, &faces->starts, count + 1) &&
                                array_reserve(reader->memory, &faces->corners, corners)))
        return false;
    *array_push(&faces->starts) = 0;
    for (uint32_t face = 0; face < count && !has_failed(cache); face++) {
        Plane plane;
        cn_read_record(cache, &normal_layout, &plane);
        const uint32_t own = cn_read_u32(cache, "corner_count", corners - faces->corners.count);
        if (own < 3) cn_refuse(cache, "a hull's face has fewer than three corners");
        for (uint32_t i = 0; i < own; i++)
            *array_push(&faces->corners) = cn_read_index(cache, "corners", vertex_count);
        *array_push(&faces->normals) = plane.normal;
        *array_push(&faces->starts) = faces->corners.count;
    }
    return !has_failed(cache);
}

static cairn_shape *read_hull(ShapeReader *reader) {
    Input *input = reader->input;
    PointArray points = {0};
    HullFaces faces = {0};
    cairn_shape *shape = NULL;
    if (read_points(reader, "vertex_count", "vertices", &points) &&
        (!input->cache || read_faces(reader, points.count, &faces)))
        shape = vouch_for(reader, input->cache ? cn_hull_of_faces(points.items, points.count, &faces,
                                                                  reader->allocator, &input->error)
                                               : cairn_shape_hull(points.items, points.count,
                                                                  reader->allocator, &input->error));
    array_release(reader->memory, &points);
    release_faces(reader->memory, &faces);
    return shape;
}

static cairn_shape *remake_custom(ShapeReader *reader, const ByteArray *recipe, const PointArray *points) {
    Input *input = reader->input;
    cairn_shape *shape = input->def.make_shape
                             ? input->def.make_shape(input->def.context, recipe->items, recipe->count)
                             : NULL;
    if (shape) return shape;
    input->report.replaced_shapes++;
    if (input->def.partial)
        return vouch_for(reader,
                         cairn_shape_hull(points->items, points->count, reader->allocator, &input->error));
    cn_fail(&input->error, CAIRN_UNSUPPORTED, "the save holds a custom shape, and def.make_shape %s",
            input->def.make_shape ? "does not know its recipe" : "is null");
    return NULL;
}

// The recipe is copied so that it is aligned.
static cairn_shape *read_custom(ShapeReader *reader) {
    Reader *lasting = &reader->input->lasting;
    ByteArray recipe = {0};
    PointArray points = {0};
    const uint32_t size = cn_read_count(lasting, "recipe_size", MAX_RECIPE_BYTES, 1);
    const bool sound = cn_had_room(lasting, array_resize(reader->memory, &recipe, size)) &&
                       cn_read(lasting, "recipe", CAIRN_VALUE_U8, recipe.items, size) &&
                       read_points(reader, "point_count", "points", &points);
    cairn_shape *shape = sound ? remake_custom(reader, &recipe, &points) : NULL;
    array_release(reader->memory, &recipe);
    array_release(reader->memory, &points);
    return shape;
}

// ---- The rest

static cairn_shape *read_heightfield(ShapeReader *reader, const MaterialArray *materials) {
    Reader *lasting = &reader->input->lasting;
    cairn_heightfield_def def = cairn_heightfield_defaults();
    float sizes[3];
    def.columns = cn_read_u32(lasting, "columns", (1 << MAX_LEVEL) + 1);
    def.rows = cn_read_u32(lasting, "rows", (1 << MAX_LEVEL) + 1);
    cn_read(lasting, "sizes", CAIRN_VALUE_FLOAT, sizes, 3);
    const size_t samples = (size_t)def.columns * def.rows,
                 cells = samples ? (size_t)(def.columns - 1) * (def.rows - 1) : 0;
    const size_t bytes = samples * sizeof(float) + cells * sizeof(uint16_t);
    const uint8_t *span = cn_read_span(lasting, "heights and cells", bytes);
    ByteArray aligned = {0};
    if (!span || !cn_had_room(lasting, array_resize(reader->memory, &aligned, bytes + 1))) return NULL;
    def.heights = memcpy(aligned.items, span, bytes), def.cells = (const void *)(def.heights + samples);
    def.cell_width = sizes[0], def.cell_depth = sizes[1], def.thickness = sizes[2];
    def.materials = materials->items, def.material_count = materials->count;
    cairn_shape *shape = vouch_for(reader, cairn_shape_heightfield(&def, reader->allocator, lasting->error));
    array_release(reader->memory, &aligned);
    return shape;
}

static cairn_shape *read_derived(ShapeReader *reader, cairn_shape_kind kind) {
    Reader *lasting = &reader->input->lasting;
    cairn_shape *base = cn_read_shape(reader, "base", false);
    const bool scaled = cn_read_flag(lasting, "scaled"), rounded = kind == CAIRN_SHAPE_ROUNDED_HULL;
    cairn_vec3 scale = {1, 1, 1};
    float radius;
    if (scaled) cn_read(lasting, "scale", CAIRN_VALUE_FLOAT, &scale, 3);
    if (!cn_read(lasting, "radius", CAIRN_VALUE_FLOAT, &radius, 1) || !base) return NULL;
    if (base->base || base->kind != (rounded ? CAIRN_SHAPE_HULL : kind) ||
        !(rounded || (scaled && radius == 0))) {
        cn_refuse(lasting, "a %s cannot be derived so from a %s", cn_shape_name(kind),
                  cn_shape_name(base->kind));
        return NULL;
    }
    cairn_shape *sized =
        scaled ? vouch_for(reader, cairn_shape_scaled(base, scale, reader->allocator, lasting->error))
               : cairn_shape_retain(base);
    if (!rounded || !sized) return sized;
    cairn_shape *shape =
        vouch_for(reader, cairn_shape_rounded_hull(sized, radius, reader->allocator, lasting->error));
    cairn_shape_release(sized);
    return shape;
}

static cairn_shape *read_of_kind(ShapeReader *reader, cairn_shape_kind kind, const MaterialArray *materials) {
    switch (kind) {
    case CAIRN_SHAPE_PLANE:
        return vouch_for(reader, cairn_shape_plane(reader->allocator, &reader->input->error));
    case CAIRN_SHAPE_HULL: return read_hull(reader);
    case CAIRN_SHAPE_CYLINDER: return read_cylinder(reader);
    case CAIRN_SHAPE_MULTI_SPHERE: return read_spheres(reader);
    case CAIRN_SHAPE_CUSTOM: return read_custom(reader);
    case CAIRN_SHAPE_MESH: return cn_read_mesh(reader, materials);
    case CAIRN_SHAPE_HEIGHTFIELD: return read_heightfield(reader, materials);
    case CAIRN_SHAPE_COMPOUND: return cn_read_compound(reader, materials);
    case CAIRN_SHAPE_ROUNDED_HULL:
        cn_refuse(&reader->input->lasting, "a rounded hull has no base");
        return NULL;
    default: return read_grown_box(reader, kind);
    }
}

static cairn_shape *read_definition(ShapeReader *reader) {
    enum { MATERIAL_BYTES = 34 };
    Reader *lasting = &reader->input->lasting;
    const cairn_shape_kind kind = (cairn_shape_kind)cn_read_u8(lasting, "a shape's kind", SHAPE_KINDS - 1);
    if (cn_read_flag(lasting, "derived")) return read_derived(reader, kind);
    MaterialArray materials = {0};
    const uint32_t count = cn_read_count(lasting, "material_count",
                                         kind >= CAIRN_SHAPE_MESH ? MAX_MATERIALS : 0, MATERIAL_BYTES);
    const bool sound = cn_had_room(lasting, array_resize(reader->memory, &materials, count)) &&
                       cn_read_records(lasting, "materials", &cn_material_layout, materials.items, count);
    cairn_shape *shape = sound ? read_of_kind(reader, kind, &materials) : NULL;
    array_release(reader->memory, &materials);
    return shape;
}

cairn_shape *cn_read_shape(ShapeReader *reader, const char *name, bool optional) {
    Reader *lasting = &reader->input->lasting;
    const uint32_t number = cn_read_u32(lasting, name, NONE);
    if (has_failed(lasting) || (optional && number == NONE)) return NULL;
    if (number < reader->shapes.count) return reader->shapes.items[number];
    if (number != DEFINED_HERE || reader->depth == DEEPEST_SHAPE) {
        cn_refuse(lasting, number == DEFINED_HERE ? "%s is nested too deeply" : "%s has not been defined",
                  name);
        return NULL;
    }
    reader->depth++;
    cairn_shape *shape = read_definition(reader);
    reader->depth--;
    if (shape && cn_had_room(lasting, array_reserve_more(reader->memory, &reader->shapes, 1)))
        return *array_push(&reader->shapes) = shape;
    cairn_shape_release(shape);
    return NULL;
}

void cn_release_shape_reader(ShapeReader *reader) {
    drop_shapes(&reader->shapes);
    array_release(reader->memory, &reader->shapes);
}
