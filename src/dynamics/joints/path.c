// Places, frames and distances on a path.
#include "dynamics/joints/path.h"

#include "core/float_mode.h"

enum { MAX_NEWTON_STEPS = 12, SAMPLES_A_PIECE = 4 };

// A search has ended when its step is less than this share of a piece.
#define SETTLED_SHARE 1e-6f

// A point that is this share of a piece's length from it has been put elsewhere.
#define DERAILED_SHARE 0.5f

typedef struct {
    const Knot *knot;
    float share;
    double laps;
} Piece;

typedef struct {
    Vec3 point, slope, bend; // and its first two derivatives
} Curve;

static double within_ends(const cairn_path *path, double place) {
    return path->closed ? place : place < 0 ? 0 : place > path->pieces ? path->pieces : place;
}

static Piece piece_at(const cairn_path *path, double place) {
    const double laps = path->closed ? whole_below(place / path->pieces) : 0;
    const double within = within_ends(path, place) - laps * path->pieces;
    const uint32_t index = min_u32((uint32_t)(int64_t)within, path->pieces - 1);
    return (Piece){&path->knots[index], (float)(within - index), laps};
}

// With u = 1 - t:  p = u p0 + t p1 + chord^2 / 6 ((u^3 - u) b0 + (t^3 - t) b1)
static Curve curve_at(const Knot *knot, float t) {
    const Knot *next = knot + 1;
    const float u = 1 - t, sixth = knot->chord / 6;
    const Vec3 chord = vec_sub(next->point, knot->point);
    const Vec3 bulge = vec_madd(vec_scale(knot->bend, u * u * u - u), next->bend, t * t * t - t);
    const Vec3 tilt = vec_madd(vec_scale(knot->bend, 1 - 3 * u * u), next->bend, 3 * t * t - 1);
    return (Curve){vec_add(knot->point, vec_madd(vec_scale(chord, t), bulge, sixth * knot->chord)),
                   vec_madd(vec_scale(chord, 1 / knot->chord), tilt, sixth),
                   vec_madd(vec_scale(knot->bend, u), next->bend, t)};
}

Vec3 cn_path_slope(const Knot *knot, float share) { return curve_at(knot, share).slope; }

// By Gauss's rule of five points.
float cn_path_arc(const Knot *knot, float share) {
    static const float at[] = {0.04691008f, 0.23076534f, 0.5f, 0.76923466f, 0.95308992f};
    static const float weights[] = {0.11846344f, 0.23931434f, 0.28444444f, 0.23931434f, 0.11846344f};
    float mean = 0;
    for (int i = 0; i < 5; i++) mean += weights[i] * vec_length(cn_path_slope(knot, share * at[i]));
    return mean * share * knot->chord;
}

PathPoint cn_path_point(const cairn_path *path, double place) {
    const Piece piece = piece_at(path, place);
    const Knot *knot = piece.knot;
    const Curve curve = curve_at(knot, piece.share);
    const float pace = max_f(vec_length(curve.slope), LEAST_PACE);
    const Vec3 x = vec_unit_or(curve.slope, vec_axis(0));
    const Vec3 curvature = vec_scale(vec_across(curve.bend, x), 1 / (pace * pace));
    // Up is blended between the knots and then squared to x. How fast it moves toward z is the twist.
    const Vec3 lean = vec_sub(knot[1].up, knot->up), up = vec_madd(knot->up, lean, piece.share);
    const Vec3 y = vec_unit_or(vec_across(up, x), vec_perpendicular(x)), z = vec_cross(x, y);
    const float twist =
        vec_dot(z, vec_madd(vec_scale(lean, 1 / (pace * knot->chord)), curvature, -vec_dot(up, x))) /
        max_f(vec_dot(up, y), LEAST_PACE);
    return (PathPoint){{curve.point, quat_of_axes(x, y)},
                       curvature,
                       vec_madd(vec_cross(x, curvature), x, twist),
                       piece.laps * cairn_path_length(path) + knot->distance +
                           (double)cn_path_arc(knot, piece.share)};
}

// ---- The nearest place

static float distance_squared(const cairn_path *path, Vec3 point, double place) {
    const Piece piece = piece_at(path, place);
    return vec_length_squared(vec_sub(point, curve_at(piece.knot, piece.share).point));
}

// Newton's method on (point - p) . p' = 0, in steps of at most half a piece.
static double descend(const cairn_path *path, Vec3 point, double place) {
    for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
        const Piece piece = piece_at(path, place);
        const Curve curve = curve_at(piece.knot, piece.share);
        const Vec3 offset = vec_sub(point, curve.point);
        const float pace_squared = max_f(vec_length_squared(curve.slope), LEAST_PACE);
        const float stiffness = max_f(pace_squared - vec_dot(offset, curve.bend), pace_squared / 4);
        const float step =
            clamp_f(vec_dot(offset, curve.slope) / (stiffness * piece.knot->chord), -0.5f, 0.5f);
        const double next = within_ends(path, place + (double)step);
        if (fabs(next - place) < (double)SETTLED_SHARE) return next;
        place = next;
    }
    return place;
}

double cn_path_nearest(const cairn_path *path, Vec3 point) {
    double best = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < path->pieces * SAMPLES_A_PIECE; i++) {
        const double sample = (i + 0.5) / SAMPLES_A_PIECE;
        const float reach = sqrtf(least) + path->knots[i / SAMPLES_A_PIECE].chord / SAMPLES_A_PIECE;
        if (distance_squared(path, point, sample) > reach * reach) continue;
        const double place = descend(path, point, sample);
        const float distance = distance_squared(path, point, place);
        if (distance < least) least = distance, best = place;
    }
    return best - piece_at(path, best).laps * path->pieces;
}

double cn_path_follow(const cairn_path *path, Vec3 point, double from) {
    const double place = descend(path, point, from);
    const Piece piece = piece_at(path, place);
    const float distance = sqrtf(distance_squared(path, point, place));
    if (!(distance > DERAILED_SHARE * piece.knot->chord)) return place;
    const double nearest = cn_path_nearest(path, point);
    return 2 * sqrtf(distance_squared(path, point, nearest)) < distance ? nearest + piece.laps * path->pieces
                                                                        : place;
}

// ---- What a game can ask

double cairn_path_length(const cairn_path *path) { return path ? path->knots[path->pieces].distance : 0; }
bool cairn_path_is_closed(const cairn_path *path) { return path && path->closed; }

static double place_at(const cairn_path *path, double distance) {
    uint32_t low = 0;
    for (uint32_t high = path->pieces; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(path->knots[middle].distance <= distance ? &low : &high) = middle;
    }
    const Knot *knot = &path->knots[low];
    const float wanted = (float)(distance - knot->distance);
    float share = 0;
    for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
        const float pace = max_f(vec_length(cn_path_slope(knot, share)), LEAST_PACE);
        share = clamp_f(share + (wanted - cn_path_arc(knot, share)) / (pace * knot->chord), 0, 1);
    }
    return low + (double)share;
}

cairn_transform cairn_path_frame_at(const cairn_path *path, double distance) {
    if (!path) return (cairn_transform){.rotation = quat_identity()};
    const FloatMode host = cn_float_mode_enter();
    const double length = cairn_path_length(path), laps = distance / length;
    if (path->closed) distance = fabs(laps) < 1e15 ? distance - length * whole_below(laps) : 0;
    const Transform frame = cn_path_point(path, place_at(path, distance)).frame;
    cn_float_mode_leave(host);
    return (cairn_transform){vec_export(frame.position), frame.rotation};
}
