#include "collision/query/advance.h"

#include "core/precise.h"

// A turning shape that stays near is looked at no more than this many times in all its swing.
#define SAMPLES_A_SWING 64.0f
#define DIP_SHARE 0.25f

enum { MAX_ADVANCES = 128, MAX_NARROWINGS = 24 };

Pose cn_path_pose(const Path *path, double time) {
    const Point moved = precise_scale(precise(path->shift), time);
    if (!path_turns(path)) return (Pose){precise_add(path->start.position, moved), path->start.rotation};
    const Quat rotation = path_rotation(path, (float)time);
    const Point arm = precise_rotate(rotation, precise_sub(path->start.position, path->pivot));
    return (Pose){precise_add(precise_add(path->pivot, moved), arm),
                  quat_mul(rotation, path->start.rotation)};
}

// A wheel or a capsule that spins about its own axis stays as it is.
float cn_path_swing(const Path *path, const cairn_shape *shape) {
    if (!path_turns(path)) return 0;
    const float angle = vec_length(path->turn) + vec_length(path->own_turn);
    float tumble = angle;
    if (shape->kind == CAIRN_SHAPE_CYLINDER || shape->kind == CAIRN_SHAPE_CAPSULE) {
        const Vec3 axis = quat_rotate(path->start.rotation, vec(0, 1, 0));
        tumble = vec_length(vec_cross(path->turn, axis)) + vec_length(vec_cross(path->own_turn, axis));
    }
    return tumble * shape->core_reach +
           angle * vec_length(vec_between(path->pivot, pose_apply(&path->start, shape->centre)));
}

void cn_approach_at(Approach *approach, double time) {
    const Pose a = cn_path_pose(&approach->path_a, time), b = cn_path_pose(&approach->path_b, time);
    approach->time = time;
    approach->gap = cn_measure_gap(approach->a, &a, approach->b, &b, INFINITY);
}

// The target lies between `early` and now. Interpolate, but always take a tenth off the interval.
static void narrow(Approach *approach, double early, float early_gap, float target, float tolerance) {
    double late = approach->time;
    float late_gap = approach->gap.distance;
    for (int i = 0; i < MAX_NARROWINGS && fabsf(approach->gap.distance - target) > tolerance; i++) {
        cn_approach_at(approach,
                       early + (late - early) * (double)clamp_f((early_gap - target) / (early_gap - late_gap),
                                                                0.1f, 0.9f));
        if (approach->gap.distance > target)
            early = approach->time, early_gap = approach->gap.distance;
        else
            late = approach->time, late_gap = approach->gap.distance;
    }
}

bool cn_advance(Approach *approach, float target, float allowance, double limit) {
    const Vec3 shift = vec_sub(approach->path_b.shift, approach->path_a.shift);
    const float swing =
        cn_path_swing(&approach->path_a, approach->a) + cn_path_swing(&approach->path_b, approach->b);
    const float thinner = min_f(approach->a->inner_radius, approach->b->inner_radius);
    const float dip = max_f(min_f(DIP_SHARE * thinner, swing), swing / SAMPLES_A_SWING);
    for (int i = 0; i < MAX_ADVANCES; i++) {
        const double time = approach->time;
        const float tolerance = allowance + approach->gap.noise;
        const float gap = approach->gap.distance, speed = swing - vec_dot(approach->gap.normal, shift);
        if (gap <= target + tolerance) return true;
        if (speed <= 0 || time + (double)((gap - target - tolerance) / speed) > limit) return false;
        // Without turning, the times looked at do not depend on the limit.
        const double next = time + (double)(gap - target + dip) / (double)speed;
        cn_approach_at(approach, swing > 0 && next > limit ? limit : next);
        if (approach->gap.distance >= target - tolerance) continue;
        narrow(approach, time, gap, target, tolerance);
        return true;
    }
    return false;
}
