#include "io/scene/frame.h"

// The sine of the angle by which axes may be out of square, as they are in a matrix printed to five digits.
#define SHEAR_TOLERANCE 1e-4

// A scale this near to 1 is the rounding of a rotation in floats.
#define UNIT_TOLERANCE 1e-6

// By Taylor's series, from the nearest quarter turn.
void cn_circle_at(double degrees, double *cosine, double *sine) {
    const double within_turn = fmod(degrees, 360), quarters = whole_below(within_turn / 90 + 0.5);
    const double angle = (within_turn - 90 * quarters) * DEGREE;
    double c = 1, s = 1;
    for (int n = 18; n > 0; n -= 2) {
        c = 1 - c * angle * angle / (n * (n - 1));
        s = 1 - s * angle * angle / (n * (n + 1));
    }
    s *= angle;
    const double round[5] = {c, -s, -c, s, c};
    const int quarter = (int)(quarters + 4) % 4;
    *cosine = round[quarter], *sine = round[(quarter + 3) % 4];
}

Frame cn_frame_of_quaternion(const double q[4]) {
    const double x = q[0], y = q[1], z = q[2], w = q[3], square = x * x + y * y + z * z + w * w;
    Frame frame = frame_identity();
    if (square < DBL_MIN) return frame;
    const double k = 2 / square, size = sqrt(square);
    frame.axes[0] = (Point){1 - k * (y * y + z * z), k * (x * y + w * z), k * (x * z - w * y)};
    frame.axes[1] = (Point){k * (x * y - w * z), 1 - k * (x * x + z * z), k * (y * z + w * x)};
    frame.axes[2] = (Point){k * (x * z + w * y), k * (y * z - w * x), 1 - k * (x * x + y * y)};
    frame.rotation = (Quat){(float)(x / size), (float)(y / size), (float)(z / size), (float)(w / size)};
    return frame;
}

// Rodrigues' formula: v cos + (n x v) sin + n (n . v) (1 - cos).
Frame cn_frame_of_turn(Point axis, double degrees) {
    Frame frame = frame_identity();
    if (precise_dot(axis, axis) < DBL_MIN) return frame;
    const Point n = precise_scale(axis, 1 / precise_length(axis));
    double cosine, sine;
    cn_circle_at(degrees, &cosine, &sine);
    for (Point *v = frame.axes; v < frame.axes + 3; v++)
        *v = precise_add(precise_add(precise_scale(*v, cosine), precise_scale(precise_cross(n, *v), sine)),
                         precise_scale(n, precise_dot(n, *v) * (1 - cosine)));
    frame.rotation = cn_frame_pose(&frame).rotation;
    return frame;
}

Frame cn_frame_of_axes(Point x, Point y, Point z, Point origin) {
    Frame frame = {{x, y, z}, origin, vec_splat(1), quat_identity()};
    if (frame_determinant(&frame) < 0) frame.signs.x = -1;
    frame.rotation = cn_frame_pose(&frame).rotation;
    return frame;
}

static Frame frame_of_pose(const Pose *pose) {
    const Quat q = pose->rotation;
    Frame frame =
        cn_frame_of_quaternion((const double[]){(double)q.x, (double)q.y, (double)q.z, (double)q.w});
    frame.origin = pose->position;
    return frame;
}

Frame cn_basis(double unit, cairn_up up) {
    const Frame turn = cn_frame_of_turn((Point){-(up == CAIRN_UP_Z), 0, up == CAIRN_UP_X}, 90);
    return cn_compose(turn, frame_of_scale((Point){unit, unit, unit}));
}

Frame cn_compose(Frame outer, Frame inner) {
    return (Frame){{frame_vector(&outer, inner.axes[0]), frame_vector(&outer, inner.axes[1]),
                    frame_vector(&outer, inner.axes[2])},
                   frame_point(&outer, inner.origin),
                   vec_mul(outer.signs, inner.signs),
                   quat_unit(quat_mul(outer.rotation, inner.rotation))};
}

Frame cn_invert(Frame frame) {
    const double determinant = frame_determinant(&frame);
    if (!(fabs(determinant) > DBL_MIN)) return frame_identity();
    Point rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] =
            precise_scale(precise_cross(frame.axes[(i + 1) % 3], frame.axes[(i + 2) % 3]), 1 / determinant);
    Frame inverse = {.axes = {{rows[0].x, rows[1].x, rows[2].x},
                              {rows[0].y, rows[1].y, rows[2].y},
                              {rows[0].z, rows[1].z, rows[2].z}},
                     .signs = frame.signs,
                     .rotation = quat_conjugate(frame.rotation)};
    inverse.origin = precise_scale(frame_vector(&inverse, frame.origin), -1);
    return inverse;
}

// Gram and Schmidt's method, on the first two axes that span a plane.
Pose cn_frame_pose(const Frame *frame) {
    for (int first = 2; first < 5; first++) {
        const int i = first % 3, k = (first + 1) % 3, third = (first + 2) % 3;
        const Point along = precise_scale(frame->axes[i], (double)frame->signs.raw[i]);
        const Point normal = precise_cross(along, precise_scale(frame->axes[k], (double)frame->signs.raw[k]));
        if (!isnormal(precise_dot(normal, normal)) || !isnormal(precise_dot(along, along))) continue;
        Point axes[3];
        axes[i] = precise_scale(along, 1 / precise_length(along));
        axes[third] = precise_scale(normal, 1 / precise_length(normal));
        axes[k] = precise_cross(axes[third], axes[i]);
        const Quat q = quat_of_axes(precise_round(axes[0]), precise_round(axes[1]));
        return (Pose){frame->origin, quat_scale(q, sign_f(q.w))};
    }
    return (Pose){frame->origin, frame->rotation};
}

Stretch cn_frame_stretch(const Frame *frame, const Pose *pose) {
    Stretch stretch = {.frame = cn_compose(cn_invert(frame_of_pose(pose)), *frame)};
    double scale[3];
    for (int i = 0; i < 3; i++) {
        const Point left = stretch.frame.axes[i];
        const double parts[3] = {left.x, left.y, left.z}, length = precise_length(frame->axes[i]);
        stretch.sheared |= fabs(parts[(i + 1) % 3]) + fabs(parts[(i + 2) % 3]) > SHEAR_TOLERANCE * length;
        scale[i] = (parts[i] < 0 ? -1 : 1) * (fabs(length - 1) < UNIT_TOLERANCE ? 1 : length);
    }
    stretch.scale = point_of(scale), stretch.frame.origin = (Point){0, 0, 0};
    if (!stretch.sheared) stretch.frame = frame_of_scale(stretch.scale);
    return stretch;
}

Pose cn_pose_seen_from(const Pose *outer, const Pose *pose) {
    const Quat back = quat_conjugate(outer->rotation);
    return (Pose){precise_rotate(back, precise_sub(pose->position, outer->position)),
                  same_rotation(outer->rotation, pose->rotation) ? quat_identity()
                                                                 : quat_mul(back, pose->rotation)};
}
