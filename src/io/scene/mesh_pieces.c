// A mesh's first instance has its scale baked in. Later ones share that shape's data, unless they are
// sheared.
#include "cairn/compound.h"
#include "cairn/mesh.h"
#include "io/scene/pieces.h"

// An instance shares the data of one that is up to this many times larger or smaller.
#define SHARED_RATIO 100.0

// Of its size: the half thickness that a flat hull is given, which floats can tell from none.
#define FLAT_SHARE 1e-4

// A mesh under one stretch.
typedef struct {
    cairn_shape *shape;
    double area;
} Instance;

static uint32_t point_count(const Mesh *mesh) {
    return mesh->triangle_count ? 3 * mesh->triangle_count : mesh->vertex_count;
}

// A corner of a triangle, or with no triangles a vertex.
static Point point_at(const Mesh *mesh, uint32_t i, const Frame *frame) {
    const cairn_vec3 vertex = mesh->vertices[mesh->indices && mesh->triangle_count ? mesh->indices[i] : i];
    return frame_point(frame, precise(vec_import(vertex)));
}

// A mirror turns a triangle inside out, unless two of its corners change places.
static uint32_t wound(uint32_t corner, bool mirrored) {
    return mirrored ? corner - corner % 3 + (3 - corner % 3) % 3 : corner;
}

// ---- Gathering

cairn_vec3 *cn_add_corners(Reading *reading, Corners *corners, uint64_t count) {
    if (corners->count + count > 3 * (uint64_t)CAIRN_IO_MAX_TRIANGLES)
        cn_reject(reading, CAIRN_LIMIT_EXCEEDED, "more than the limit of %d triangles",
                  CAIRN_IO_MAX_TRIANGLES);
    if (!cn_spend(reading, count)) return NULL;
    if (!array_reserve_more(reading->source.memory, corners, count + 1) && !cn_reject_memory(reading))
        return NULL;
    corners->count += (uint32_t)count;
    return corners->items + corners->count - count;
}

void cn_append_mesh(Reading *reading, const Mesh *mesh, const Frame *frame, Corners *corners,
                    Corners *points) {
    const bool mirrored = mesh->triangle_count && frame_determinant(frame) < 0;
    cairn_vec3 *added = cn_add_corners(reading, mesh->triangle_count ? corners : points, point_count(mesh));
    for (uint32_t i = 0; added && i < point_count(mesh); i++)
        added[wound(i, mirrored)] = vec_export(precise_round(point_at(mesh, i, frame)));
}

Mesh *cn_mesh_of_corners(Reading *reading, Corners *corners, Corners *points) {
    const Corners *kept = corners->count ? corners : points;
    cairn_vec3 *vertices = cn_take(reading, kept->count, sizeof *vertices);
    Mesh *mesh = cn_take(reading, 1, sizeof *mesh);
    if (mesh)
        *mesh =
            (Mesh){.vertices = vertices, .vertex_count = kept->count, .triangle_count = corners->count / 3};
    if (mesh && kept->count) memcpy(vertices, kept->items, kept->count * sizeof *vertices);
    array_release(reading->source.memory, corners);
    array_release(reading->source.memory, points);
    return mesh;
}

// ---- Hulls

// Of the points, from the line through `from` along a unit direction, or from `from` if that is zero.
static Point farthest_offset(const Corners *points, Point from, Point along) {
    Point best = {0, 0, 0};
    for (uint32_t i = 0; i < points->count; i++) {
        const Point whole = precise_sub(precise(vec_import(points->items[i])), from);
        const Point offset = precise_sub(whole, precise_scale(along, precise_dot(whole, along)));
        if (precise_dot(offset, offset) > precise_dot(best, best)) best = offset;
    }
    return best;
}

// Copies the points to either side of their plane, and further ways if they lie on a line or at one place.
static bool thicken(Memory *memory, Corners *points) {
    const Point first = precise(vec_import(points->items[0])),
                length = farthest_offset(points, first, (Point){0, 0, 0});
    const double step =
        fmax(LEAST_HALF_SIZE, FLAT_SHARE * precise_length(length) + 1e-6 * precise_length(first));
    const bool is_long = precise_length(length) > step;
    Vec3 ways[3] = {is_long ? precise_round(precise_scale(length, 1 / precise_length(length))) : vec_axis(0)};
    const Point width = farthest_offset(points, first, precise(ways[0]));
    const bool is_wide = is_long && precise_length(width) > step;
    ways[1] =
        is_wide ? precise_round(precise_scale(width, 1 / precise_length(width))) : vec_perpendicular(ways[0]);
    ways[2] = vec_cross(ways[0], ways[1]);
    for (int way = is_long + is_wide; way < 3; way++) {
        const uint32_t count = points->count;
        if (!array_resize(memory, points, 2 * (uint64_t)count)) return false;
        for (uint32_t i = 0; i < count; i++) {
            const Vec3 point = vec_import(points->items[i]);
            points->items[i] = vec_export(vec_madd(point, ways[way], (float)step));
            points->items[count + i] = vec_export(vec_madd(point, ways[way], (float)-step));
        }
    }
    return true;
}

// Of the vertices that triangles use, if there are any.
static bool gather_points(Memory *memory, const Mesh *mesh, const Frame *stretch, Corners *points) {
    ByteArray taken = {0};
    const bool indexed = mesh->indices && mesh->triangle_count;
    const bool ready =
        array_reserve(memory, points, mesh->vertex_count) && array_resize(memory, &taken, mesh->vertex_count);
    if (ready) memset(taken.items, 0, taken.count);
    for (uint32_t i = 0; ready && i < point_count(mesh); i++) {
        if (indexed && taken.items[mesh->indices[i]]) continue;
        if (indexed) taken.items[mesh->indices[i]] = true;
        *array_push(points) = vec_export(precise_round(point_at(mesh, i, stretch)));
    }
    array_release(memory, &taken);
    return ready;
}

static cairn_shape *bake_hull(Reading *reading, const Mesh *mesh, const Frame *stretch, bool *can_share) {
    Memory *memory = reading->source.memory;
    Corners points = {0};
    cairn_error cause = {.status = CAIRN_OUT_OF_MEMORY};
    cairn_shape *hull = NULL;
    if (gather_points(memory, mesh, stretch, &points))
        hull = cairn_shape_hull(points.items, points.count, allocator_of(reading), &cause);
    bool in_range = true;
    for (uint32_t i = 0; !hull && i < points.count; i++)
        in_range &= vec_is_finite(vec_import(points.items[i]));
    if (!hull && cause.status == CAIRN_INVALID_ARGUMENT && in_range) {
        *can_share = false, cause.status = CAIRN_OUT_OF_MEMORY;
        if (thicken(memory, &points))
            hull = cairn_shape_hull(points.items, points.count, allocator_of(reading), &cause);
        cn_note(reading, "a hull with no volume is given a little thickness");
    }
    array_release(memory, &points);
    return cn_keep_shape(reading, hull, &cause);
}

// ---- Triangles

static double area_of(const Mesh *mesh, const Frame *stretch) {
    double area = 0;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i += 3)
        area += precise_length(precise_area(point_at(mesh, i, stretch), point_at(mesh, i + 1, stretch),
                                            point_at(mesh, i + 2, stretch)));
    return area / 2;
}

static cairn_shape *bake_triangles(Reading *reading, const Mesh *mesh, const Frame *stretch) {
    Memory *memory = reading->source.memory;
    const bool mirrored = frame_determinant(stretch) < 0;
    Corners vertices = {0};
    IndexArray indices = {0};
    cairn_error cause = {.status = CAIRN_OUT_OF_MEMORY};
    cairn_shape *shape = NULL;
    if (array_resize(memory, &vertices, mesh->vertex_count) &&
        array_resize(memory, &indices, point_count(mesh))) {
        memset(vertices.items, 0, vertices.count * sizeof *vertices.items); // an unused one may be anywhere
        for (uint32_t i = 0; i < indices.count; i++) {
            const uint32_t vertex = mesh->indices ? mesh->indices[i] : i;
            vertices.items[vertex] = vec_export(precise_round(point_at(mesh, i, stretch)));
            indices.items[wound(i, mirrored)] = vertex;
        }
        cairn_mesh_def def = cairn_mesh_defaults();
        def.vertices = vertices.items, def.vertex_count = vertices.count;
        def.indices = indices.items, def.triangle_count = mesh->triangle_count;
        def.two_sided = mesh->two_sided || reading->def->two_sided;
        shape = cairn_shape_mesh(&def, allocator_of(reading), &cause);
    }
    array_release(memory, &vertices);
    array_release(memory, &indices);
    return cn_keep_shape(reading, shape, &cause);
}

// ---- Instances

// Null if the two differ too much.
static cairn_shape *share(Reading *reading, const Baked *first, Point scale) {
    const Vec3 ratio =
        precise_round((Point){scale.x / first->scale.x, scale.y / first->scale.y, scale.z / first->scale.z});
    if (ratio.x == 1 && ratio.y == 1 && ratio.z == 1) return first->shape;
    if ((double)vec_least(vec_abs(ratio)) < 1 / SHARED_RATIO ||
        (double)vec_greatest(vec_abs(ratio)) > SHARED_RATIO)
        return NULL;
    cairn_error cause;
    cairn_shape *shape = cairn_shape_scaled(first->shape, vec_export(ratio), allocator_of(reading), &cause);
    return shape || cause.status == CAIRN_OUT_OF_MEMORY ? cn_keep_shape(reading, shape, &cause) : NULL;
}

static cairn_shape *shape_under(Reading *reading, Mesh *mesh, bool as_hull, const Stretch *stretch) {
    Baked *first = &mesh->first[as_hull];
    bool can_share = !stretch->sheared && stretch->scale.x * stretch->scale.y * stretch->scale.z != 0;
    cairn_shape *shape = can_share && first->shape ? share(reading, first, stretch->scale) : NULL;
    if (shape || !cn_spend(reading, (uint64_t)mesh->vertex_count / 4 + mesh->triangle_count)) return shape;
    shape = as_hull ? bake_hull(reading, mesh, &stretch->frame, &can_share)
                    : bake_triangles(reading, mesh, &stretch->frame);
    if (can_share && !first->shape) *first = (Baked){shape, stretch->scale};
    return shape;
}

static cairn_shape *decompose(Reading *reading, const cairn_shape *mesh) {
    cairn_error cause;
    if (!cairn_shape_describe(mesh).closed) {
        cn_reject(reading, CAIRN_UNSUPPORTED,
                  "a mesh that is not closed cannot be cut into parts; read it as a hull or a level");
        return NULL;
    }
    cairn_shape *parts =
        cn_keep_shape(reading, cairn_shape_decompose(mesh, NULL, allocator_of(reading), &cause), &cause);
    cn_note(reading, "a mesh is approximated by convex parts, %u in all",
            cairn_shape_describe(parts).child_count);
    return parts;
}

static bool count_triangles(Reading *reading, uint64_t count) {
    reading->triangles += count;
    return reading->triangles <= CAIRN_IO_MAX_TRIANGLES ||
           cn_reject(reading, CAIRN_LIMIT_EXCEEDED,
                     "with every instance, more than the limit of %d triangles", CAIRN_IO_MAX_TRIANGLES);
}

static const Instance *instance_of(Reading *reading, Mesh *mesh, cairn_mesh_use use, const Stretch *stretch) {
    const struct {
        uint64_t mesh, use;
        Vec3 axes[4];
    } key = {(uintptr_t)mesh,
             (uint64_t)use,
             {precise_round(stretch->frame.axes[0]), precise_round(stretch->frame.axes[1]),
              precise_round(stretch->frame.axes[2])}};
    void **slot = cn_slot(reading, &reading->shapes, KEY_OF(key));
    if (!slot || *slot) return slot ? *slot : NULL;
    Instance *instance = *slot = cn_take(reading, 1, sizeof *instance);
    if (!instance || (use == CAIRN_USE_HULL && !count_triangles(reading, point_count(mesh) / 3))) return NULL;
    instance->area = area_of(mesh, &stretch->frame);
    if (use == CAIRN_USE_HULL ? mesh->vertex_count > 0 : instance->area != 0)
        instance->shape = shape_under(reading, mesh, use == CAIRN_USE_HULL, stretch);
    if (instance->shape && use == CAIRN_USE_PARTS) instance->shape = decompose(reading, instance->shape);
    return instance;
}

Piece cn_mesh_piece(Reading *reading, Mesh *mesh, cairn_mesh_use use, const Frame *frame) {
    Piece piece = {NULL, cn_pose_of(reading, frame)};
    if (!mesh || !cn_spend(reading, OBJECT_ITEMS)) return piece;
    const Stretch stretch = cn_frame_stretch(frame, &piece.pose);
    if (precise_length(stretch.scale) == 0) return piece;
    if (use != CAIRN_USE_HULL && !count_triangles(reading, mesh->triangle_count)) return piece;
    const Instance *instance = instance_of(reading, mesh, use, &stretch);
    if (!instance || failed(reading)) return piece;
    cairn_scene *scene = &reading->scene->view;
    scene->triangles += use == CAIRN_USE_LEVEL ? mesh->triangle_count : 0;
    scene->area += use == CAIRN_USE_LEVEL ? instance->area : 0;
    piece.shape = instance->shape;
    if (!piece.shape) cn_note(reading, "a mesh with no face of any area is skipped");
    if (use == CAIRN_USE_HULL) cn_bound_convex(reading, &piece);
    for (uint32_t i = 0; use != CAIRN_USE_HULL && i < 3 * mesh->triangle_count; i++)
        cn_bound_point(reading, point_at(mesh, i, frame));
    return piece;
}
