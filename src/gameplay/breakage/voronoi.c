// Cutting a convex shape into the cells of some sites. A cell is the hull of its faces' corners. Each face
// starts as one of the shape's triangles, or as a large square half way to another site, and is clipped by
// the other planes.
#include "gameplay/calls.h"

// Of the shape's size. Corners that are nearer together than this are one.
#define WELDING_SHARE 1e-5

enum { SEGMENTS = 24, MAX_TRIES = 64 };

// It keeps the points with normal . p <= offset.
typedef struct {
    Point normal;
    double offset;
} Wall;

typedef ARRAY(Point) Polygon;

typedef struct {
    Memory memory;
    const cairn_allocator *allocator;
    Point middle;
    double size; // of the shape's bounds, corner to corner
    ARRAY(cairn_triangle) triangles;
    ARRAY(Wall) sides, walls; // of the shape, and of the cell
    ARRAY(Point) sites;
    Polygon polygon, spare;
    ARRAY(cairn_vec3) corners;
    ARRAY(cairn_child) pieces;
} Cutter;

static double height_over(const Wall *wall, Point point) {
    return precise_dot(wall->normal, point) - wall->offset;
}

// ---- The shape

static bool read_shape(Cutter *cutter, const cairn_shape *shape) {
    cairn_tessellation tessellation = cairn_tessellation_defaults();
    tessellation.segments = SEGMENTS;
    uint32_t count;
    if (cairn_shape_triangles(shape, &tessellation, NULL, 0, &count, NULL) != CAIRN_OK ||
        !array_resize(&cutter->memory, &cutter->triangles, count) ||
        !array_reserve(&cutter->memory, &cutter->sides, count) ||
        cairn_shape_triangles(shape, &tessellation, cutter->triangles.items, count, &count, NULL) != CAIRN_OK)
        return false;
    // A sliver's plane is mostly rounding.
    const double least_area = WELDING_SHARE * cutter->size * cutter->size / 10;
    for (uint32_t i = 0; i < count; i++) {
        const cairn_vec3 *corners = cutter->triangles.items[i].corners;
        const Point first = precise(vec_import(corners[0]));
        const Point area =
            precise_area(first, precise(vec_import(corners[1])), precise(vec_import(corners[2])));
        if (precise_length(area) <= least_area) continue;
        const Point normal = precise_scale(area, 1 / precise_length(area));
        *array_push(&cutter->sides) = (Wall){normal, precise_dot(normal, first)};
    }
    return true;
}

// ---- Sites

// SplitMix64, from 0 to 1.
static double draw(uint64_t *state) {
    uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9), z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return (double)((z ^ z >> 31) >> 11) / 9007199254740992.0;
}

// The share of the way from the middle to a point that is inside the shape.
static double share_inside(const Cutter *cutter, Point point) {
    double share = 1;
    for (const Wall *side = cutter->sides.items; side < cutter->sides.items + cutter->sides.count; side++) {
        const double inner = height_over(side, cutter->middle), outer = height_over(side, point);
        if (outer > 0 && inner < 0 && inner / (inner - outer) < share) share = inner / (inner - outer);
    }
    return share;
}

static Point part_way(Point from, Point to, double share) {
    return precise_add(from, precise_scale(precise_sub(to, from), share));
}

static Point scattered_site(const Cutter *cutter, const cairn_fracture_def *def, cairn_bounds bounds,
                            uint64_t *state) {
    Point site = cutter->middle;
    double share = 0;
    for (int tries = 0; tries < MAX_TRIES && share < 1; tries++) {
        const double x = draw(state), y = draw(state), z = draw(state);
        site = (Point){bounds.min.x + x * (bounds.max.x - bounds.min.x),
                       bounds.min.y + y * (bounds.max.y - bounds.min.y),
                       bounds.min.z + z * (bounds.max.z - bounds.min.z)};
        share = share_inside(cutter, site);
    }
    const Point given = precise(vec_import(def->focus)),
                focus = part_way(cutter->middle, given, share_inside(cutter, given));
    const double far = draw(state);
    return part_way(part_way(cutter->middle, site, share), focus,
                    0.95 * (double)def->crowding * (1 - far * far));
}

// ---- Cells

// Sutherland and Hodgman. False if memory ran out.
static bool clip(Cutter *cutter, const Wall *walls, uint32_t count, const Wall *own) {
    for (const Wall *wall = walls; wall < walls + count && cutter->polygon.count; wall++) {
        const Polygon old = cutter->polygon;
        if (wall == own) continue;
        if (!array_renew(&cutter->memory, &cutter->spare, 2 * (uint64_t)old.count)) return false;
        Point from = old.items[old.count - 1];
        double before = height_over(wall, from);
        for (uint32_t i = 0; i < old.count; i++) {
            const double after = height_over(wall, old.items[i]);
            if ((before > 0) != (after > 0))
                *array_push(&cutter->spare) = part_way(from, old.items[i], before / (before - after));
            if (after <= 0) *array_push(&cutter->spare) = old.items[i];
            from = old.items[i], before = after;
        }
        cutter->polygon = cutter->spare, cutter->spare = old;
    }
    return true;
}

static bool keep_corners(Cutter *cutter) {
    const float near = (float)(WELDING_SHARE * cutter->size);
    if (!array_reserve_more(&cutter->memory, &cutter->corners, cutter->polygon.count)) return false;
    for (uint32_t i = 0; i < cutter->polygon.count; i++) {
        const Vec3 corner = precise_round(cutter->polygon.items[i]);
        uint32_t k = cutter->corners.count;
        const uint32_t oldest = k > 1024 ? k - 1024 : 0; // the hull welds the rest
        while (k > oldest &&
               vec_greatest(vec_abs(vec_sub(vec_import(cutter->corners.items[k - 1]), corner))) > near)
            k--;
        if (k == oldest) *array_push(&cutter->corners) = vec_export(corner);
    }
    return true;
}

static bool start_polygon(Cutter *cutter, const Point *corners, uint32_t count) {
    if (!array_renew(&cutter->memory, &cutter->polygon, count)) return false;
    for (uint32_t i = 0; i < count; i++) *array_push(&cutter->polygon) = corners[i];
    return true;
}

static bool start_square(Cutter *cutter, const Wall *wall) {
    const Point centre =
        precise_sub(cutter->middle, precise_scale(wall->normal, height_over(wall, cutter->middle)));
    const Point rough = precise(vec_perpendicular(precise_round(wall->normal)));
    const Point u = precise_scale(precise_cross(wall->normal, rough), 2 * cutter->size),
                v = precise_cross(wall->normal, u);
    return start_polygon(cutter,
                         (Point[]){precise_add(centre, u), precise_add(centre, v), precise_sub(centre, u),
                                   precise_sub(centre, v)},
                         4);
}

// The walls toward the other sites, with the nearest few first, since they cut most away. False if the site
// repeats an earlier one.
static bool find_walls(Cutter *cutter, uint32_t index) {
    const Point site = cutter->sites.items[index];
    cutter->walls.count = 0;
    for (uint32_t i = 0; i < cutter->sites.count; i++) {
        const Point apart = precise_sub(cutter->sites.items[i], site);
        const double distance = precise_length(apart);
        if (distance == 0 && i < index) return false;
        if (distance == 0) continue;
        const Point normal = precise_scale(apart, 1 / distance);
        const Wall wall = {normal, precise_dot(normal, site) + distance / 2};
        Wall *walls = cutter->walls.items;
        uint32_t at = min_u32(cutter->walls.count, 16);
        walls[cutter->walls.count++] = wall;
        if (at < 16 || -height_over(&walls[15], site) > distance / 2) {
            if (at == 16) walls[cutter->walls.count - 1] = walls[--at];
            for (; at && -height_over(&walls[at - 1], site) > distance / 2; at--) walls[at] = walls[at - 1];
            walls[at] = wall;
        }
    }
    return true;
}

static bool find_corners(Cutter *cutter) {
    const Wall *walls = cutter->walls.items;
    const uint32_t count = cutter->walls.count;
    cutter->corners.count = 0;
    for (uint32_t i = 0; i < cutter->triangles.count; i++) {
        Point corners[3];
        for (int k = 0; k < 3; k++) corners[k] = precise(vec_import(cutter->triangles.items[i].corners[k]));
        if (!start_polygon(cutter, corners, 3) || !clip(cutter, walls, count, NULL) || !keep_corners(cutter))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!start_square(cutter, &walls[i]) || !clip(cutter, walls, count, &walls[i]) ||
            !clip(cutter, cutter->sides.items, cutter->sides.count, NULL) || !keep_corners(cutter))
            return false;
    return true;
}

// False if memory ran out.
static bool cut(Cutter *cutter, const cairn_shape *shape, const cairn_fracture_def *def,
                cairn_bounds bounds) {
    if (!read_shape(cutter, shape) || !array_reserve(&cutter->memory, &cutter->sites, def->site_count) ||
        !array_reserve(&cutter->memory, &cutter->walls, def->site_count) ||
        !array_reserve(&cutter->memory, &cutter->pieces, def->site_count))
        return false;
    uint64_t state = def->seed;
    for (uint32_t i = 0; i < def->site_count; i++)
        *array_push(&cutter->sites) =
            def->sites ? precise(vec_import(def->sites[i])) : scattered_site(cutter, def, bounds, &state);
    for (uint32_t i = 0; i < def->site_count; i++) {
        cairn_error error;
        if (!find_walls(cutter, i)) continue;
        if (!find_corners(cutter)) return false;
        cairn_shape *hull =
            cairn_shape_hull(cutter->corners.items, cutter->corners.count, cutter->allocator, &error);
        if (error.status == CAIRN_OUT_OF_MEMORY) return false;
        if (hull) *array_push(&cutter->pieces) = (cairn_child){hull, {.rotation = quat_identity()}};
    }
    return true;
}

// ---- The call

cairn_fracture_def cairn_fracture_defaults(void) {
    return (cairn_fracture_def){.cookie = DEF_COOKIE, .site_count = 12};
}

static bool check_def(cairn_error *error, const cairn_shape *shape, const cairn_fracture_def *def) {
    if (!cn_check_not_null(error, "shape", shape) ||
        !cn_check_cookie(error, "cairn_fracture_defaults", def->cookie) ||
        !cn_check_range(error, "site_count", def->site_count, 1, CAIRN_MAX_PIECES) ||
        !cn_check_vector(error, "focus", def->focus, -MAX_COORDINATE, MAX_COORDINATE) ||
        !cn_check_range(error, "crowding", (double)def->crowding, 0, 1))
        return false;
    for (uint32_t i = 0; def->sites && i < def->site_count; i++)
        if (!cn_check_vector(error, "site", def->sites[i], -MAX_COORDINATE, MAX_COORDINATE))
            return cn_fail_at(error, "sites", i);
    return cairn_shape_describe(shape).kind <= CAIRN_SHAPE_CUSTOM ||
           cn_fail(error, CAIRN_UNSUPPORTED, "shape is not a bounded convex one, and so cannot be cut");
}

static cairn_shape *fracture(const cairn_shape *shape, const cairn_fracture_def *def,
                             const cairn_allocator *allocator, cairn_error *error) {
    const cairn_bounds bounds = cairn_shape_describe(shape).bounds;
    Cutter cutter = {cn_memory_from(allocator), allocator,
                     precise(vec_import(cairn_shape_mass(shape, 1).centre)),
                     .size = precise_length(precise_sub(bounds.max, bounds.min))};
    const bool done =
        (cut(&cutter, shape, def, bounds) || cn_fail_memory(error, "cutting a shape")) &&
        (cutter.pieces.count || cn_fail(error, CAIRN_INVALID_ARGUMENT, "every piece would be too thin"));
    cairn_compound_def compound = cairn_compound_defaults();
    compound.children = cutter.pieces.items, compound.child_count = cutter.pieces.count;
    cairn_shape *pieces = done ? cairn_shape_compound(&compound, allocator, error) : NULL;
    Memory *memory = &cutter.memory;
    for (uint32_t i = 0; i < cutter.pieces.count; i++) cairn_shape_release(cutter.pieces.items[i].shape);
    array_release(memory, &cutter.triangles);
    array_release(memory, &cutter.sides);
    array_release(memory, &cutter.walls);
    array_release(memory, &cutter.sites);
    array_release(memory, &cutter.polygon);
    array_release(memory, &cutter.spare);
    array_release(memory, &cutter.corners), array_release(memory, &cutter.pieces);
    return pieces;
}

cairn_shape *cairn_shape_fracture(const cairn_shape *shape, const cairn_fracture_def *def,
                                  const cairn_allocator *allocator, cairn_error *error) {
    const cairn_fracture_def defaults = cairn_fracture_defaults();
    const FloatMode host = cn_float_mode_enter();
    if (!def) def = &defaults;
    cairn_shape *pieces = cn_check_allocator(error, allocator) && check_def(error, shape, def)
                              ? fracture(shape, def, allocator, error)
                              : NULL;
    cn_float_mode_leave(host);
    return pieces;
}
