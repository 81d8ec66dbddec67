// A path is a cubic spline with continuous curvature, so that the force on what follows it has no jumps.
#ifndef CAIRN_DYNAMICS_JOINTS_PATH_H
#define CAIRN_DYNAMICS_JOINTS_PATH_H

#include "cairn/path.h"
#include "core/atomic.h"
#include "core/compiler.h"
#include "core/maths.h"

// The least length of a derivative that still gives a direction. It is about one on a sound path.
#define LEAST_PACE 1e-3f

// A piece of the curve starts at each knot. Its parameter runs as far as the chord to the next.
typedef struct {
    Vec3 point;
    float chord;
    Vec3 bend; // the second derivative
    Vec3 up;
    double distance; // along the curve
} Knot;

struct cairn_path {
    SharedCount references;
    uint32_t pieces; // there is one more knot, which on a closed path repeats the first
    bool closed;
    cairn_allocator allocator;
    size_t bytes;
    Knot knots[];
};

enum { MAX_PATH_POINTS = 1 << 20 };
#define LEAST_CHORD 1e-4f // m

// The def has a point for each knot, but need not repeat the first.
cairn_path *cn_make_path(const cairn_path_def *def, uint32_t pieces, cairn_error *error);

// The derivative at a share of the piece that starts at `knot`, and the length of the curve up to there.
Vec3 cn_path_slope(const Knot *knot, float share);
float cn_path_arc(const Knot *knot, float share);

// A place on a path is a piece's number plus the share of it that is behind. It counts on round a closed
// path.
typedef struct {
    Transform frame;
    Vec3 curvature; // 1/m, toward the centre of the bend
    Vec3 turning;   // rad/m at which the frame turns
    double distance;
} PathPoint;

PathPoint cn_path_point(const cairn_path *path, double place);

// The place nearest to a point, on the whole path; or on the stretch around `from`, unless that is far from
// it.
double cn_path_nearest(const cairn_path *path, Vec3 point);
double cn_path_follow(const cairn_path *path, Vec3 point, double from);

#endif
