// A solid is one of Cairn's own shapes wherever its frame allows, and otherwise the hull of points on it.
#include "io/scene/pieces.h"

// Lengths that differ by less than this share are one radius, as exported scales are when they ought to be.
#define EVEN_TOLERANCE 1e-4

// m each way. A larger square would have its contacts rounded by more than 0.1 mm.
#define SQUARE_REACH 1000.0

enum { SEGMENTS = 32, RINGS = SEGMENTS / 2 }; // round a stand-in, and from pole to pole

static bool is_even(double a, double b) { return fabs(a - b) <= EVEN_TOLERANCE * fmax(a, b); }

static Solid scaled(Solid solid, Point scale) {
    const double across[2] = {fabs(scale.x), fabs(scale.z)};
    solid.half = (Point){solid.half.x * across[0], solid.half.y * fabs(scale.y), solid.half.z * across[1]};
    for (int i = 0; i < 2; i++) solid.top[i] *= across[i], solid.bottom[i] *= across[i];
    return solid;
}

// An elliptical cap is as tall as the mean of its radii.
static double cap_height(const double radii[2]) { return (radii[0] + radii[1]) / 2; }

static bool has_own_shape(const Solid *solid, const Stretch *stretch) {
    if (solid->kind == SOLID_BOX || stretch->sheared) return !stretch->sheared;
    const Solid own = scaled(*solid, stretch->scale);
    const double tall = fabs(stretch->scale.y);
    return is_even(own.top[0], own.top[1]) && is_even(own.bottom[0], own.bottom[1]) &&
           (solid->kind == SOLID_CYLINDER || (is_even(own.top[0], tall * cap_height(solid->top)) &&
                                              is_even(own.bottom[0], tall * cap_height(solid->bottom))));
}

// ---- Cairn's own

static float at_least_some(Reading *reading, double size) {
    if (size < 0.999 * LEAST_HALF_SIZE)
        cn_note(reading, "a radius or a half extent under 0.1 mm is raised to that");
    return (float)fmax(size, LEAST_HALF_SIZE);
}

static cairn_shape *make_own(Reading *reading, const Solid *solid, cairn_error *cause) {
    const cairn_allocator *allocator = allocator_of(reading);
    const Point half = solid->half;
    if (solid->kind == SOLID_PLANE) return cairn_shape_plane(allocator, cause);
    if (solid->kind == SOLID_BOX)
        return cairn_shape_box((cairn_vec3){at_least_some(reading, half.x), at_least_some(reading, half.y),
                                            at_least_some(reading, half.z)},
                               allocator, cause);
    // One end may come to a point.
    const double up = solid->top[0], down = solid->bottom[0];
    const float top = up == 0 && down > 0 ? 0 : at_least_some(reading, up);
    const float bottom = down == 0 && up > 0 ? 0 : at_least_some(reading, down);
    if (solid->kind == SOLID_CYLINDER)
        return cairn_shape_tapered_cylinder(top, bottom, at_least_some(reading, half.y), allocator, cause);
    if (half.y < LEAST_HALF_SIZE) return cairn_shape_sphere(max_f(top, bottom), allocator, cause);
    return top == bottom ? cairn_shape_capsule(top, (float)half.y, allocator, cause)
                         : cairn_shape_tapered_capsule(top, bottom, (float)half.y, allocator, cause);
}

// Sizes that are the same floats share a shape.
static cairn_shape *own_shape(Reading *reading, const Solid *solid) {
    const float key[6] = {(float)solid->kind,   (float)solid->half.x, (float)solid->half.y,
                          (float)solid->half.z, (float)solid->top[0], (float)solid->bottom[0]};
    void **slot = cn_spend(reading, OBJECT_ITEMS) ? cn_slot(reading, &reading->shapes, KEY_OF(key)) : NULL;
    cairn_error cause;
    if (slot && !*slot) *slot = cn_keep_shape(reading, make_own(reading, solid, &cause), &cause);
    return slot ? *slot : NULL;
}

// ---- Stand-ins

static void add_point(Reading *reading, Corners *points, double x, double y, double z) {
    cairn_vec3 *point = cn_add_corners(reading, points, 1);
    if (point) *point = vec_export(precise_round((Point){x, y, z}));
}

// A cylinder's rim, or all of the ball at a capsule's end: the hull keeps what is outermost.
static void add_end(Reading *reading, Corners *points, const double radii[2], double y, bool is_ball) {
    for (int ring = is_ball ? 0 : RINGS / 2; ring <= (is_ball ? RINGS : RINGS / 2); ring++) {
        double up, out, x, z;
        cn_circle_at(180.0 * ring / RINGS, &up, &out);
        for (int i = 0; i < (out == 0 ? 1 : SEGMENTS); i++) {
            cn_circle_at(360.0 * i / SEGMENTS, &x, &z);
            add_point(reading, points, radii[0] * out * x, y + cap_height(radii) * up, radii[1] * out * z);
        }
    }
}

static Mesh *mesh_of_solid(Reading *reading, const Solid *solid) {
    static const int square[6][2] = {{-1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {1, 1}, {1, -1}};
    void **slot = cn_slot(reading, &reading->shapes, KEY_OF(*solid));
    if (!slot || *slot) return slot ? *slot : NULL;
    const Point half = solid->half;
    Corners corners = {0}, points = {0};
    if (solid->kind == SOLID_PLANE) {
        for (int i = 0; i < 6; i++)
            add_point(reading, &corners, square[i][0] * half.x, 0, square[i][1] * half.z);
    } else if (solid->kind == SOLID_BOX) {
        for (int i = 0; i < 8; i++)
            add_point(reading, &points, i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                      i & 4 ? half.z : -half.z);
    } else {
        add_end(reading, &points, solid->top, half.y, solid->kind != SOLID_CYLINDER);
        if (solid->kind != SOLID_SPHERE)
            add_end(reading, &points, solid->bottom, -half.y, solid->kind == SOLID_CAPSULE);
    }
    Mesh *mesh = *slot = cn_mesh_of_corners(reading, &corners, &points);
    if (mesh) mesh->two_sided = solid->is_thin;
    return mesh;
}

// ---- Pieces

static Piece plane_piece(Reading *reading, Solid solid, const Frame *frame, Piece piece, bool alone) {
    if (isinf(solid.half.x) && isinf(solid.half.z) && !solid.is_thin && alone)
        return (Piece){own_shape(reading, &solid), piece.pose};
    if (isinf(solid.half.x) || isinf(solid.half.z))
        cn_note(reading,
                "a plane that is two-sided, endless one way only, or part of what moves ends %g m out",
                SQUARE_REACH);
    Frame flat = *frame;
    double *halves[2] = {&solid.half.x, &solid.half.z};
    for (int i = 0; i < 2; i++) {
        const double scale = precise_length(flat.axes[2 * i]);
        if (!isinf(*halves[i])) continue;
        *halves[i] = SQUARE_REACH;
        if (isnormal(scale)) flat.axes[2 * i] = precise_scale(flat.axes[2 * i], 1 / scale);
    }
    flat.axes[1] = precise_rotate(piece.pose.rotation, (Point){0, (double)flat.signs.y, 0});
    return cn_mesh_piece(reading, mesh_of_solid(reading, &solid), CAIRN_USE_LEVEL, &flat);
}

Piece cn_solid_piece(Reading *reading, Solid solid, const Frame *frame, bool alone) {
    Frame unmirrored = *frame;
    for (int i = 0; i < 3; i++)
        unmirrored.axes[i] = precise_scale(unmirrored.axes[i], (double)unmirrored.signs.raw[i]);
    unmirrored.signs = vec_splat(1);
    Piece piece = {NULL, cn_pose_of(reading, &unmirrored)};
    const Stretch stretch = cn_frame_stretch(&unmirrored, &piece.pose);
    if (failed(reading) || precise_length(stretch.scale) == 0) return piece;
    if (solid.kind == SOLID_PLANE) return plane_piece(reading, solid, &unmirrored, piece, alone);
    if (!has_own_shape(&solid, &stretch)) {
        if (solid.kind != SOLID_BOX)
            cn_note(reading,
                    "a round shape that is elliptical, unevenly scaled or sheared becomes a hull of %d sides",
                    SEGMENTS);
        return cn_mesh_piece(reading, mesh_of_solid(reading, &solid), CAIRN_USE_HULL, &unmirrored);
    }
    solid = scaled(solid, stretch.scale);
    piece.shape = own_shape(reading, &solid);
    cn_bound_convex(reading, &piece);
    return piece;
}
