// The transforms of a file's nodes, which may scale, mirror and shear, and the rigid poses within them.
#ifndef CAIRN_IO_SCENE_FRAME_H
#define CAIRN_IO_SCENE_FRAME_H

#include "cairn/io.h"
#include "core/precise.h"

#define DEGREE (WHOLE_TURN / 360) // rad

// m in a file's unit
#define LEAST_UNIT 1e-9
#define GREATEST_UNIT 1e9

typedef struct {
    Point axes[3], origin;
    Vec3 signs;    // -1 for each axis that a scale has mirrored
    Quat rotation; // of the turns alone, for when a scale of zero leaves the axes no direction
} Frame;

// What is left of a frame once its pose is taken out.
typedef struct {
    Frame frame;
    Point scale;  // along each of its own axes, with its sign
    bool sheared; // so the scale does not tell all
} Stretch;

static inline Point point_of(const double values[3]) { return (Point){values[0], values[1], values[2]}; }

static inline Point frame_vector(const Frame *frame, Point v) {
    return precise_add(precise_add(precise_scale(frame->axes[0], v.x), precise_scale(frame->axes[1], v.y)),
                       precise_scale(frame->axes[2], v.z));
}

static inline Point frame_point(const Frame *frame, Point p) {
    return precise_add(frame_vector(frame, p), frame->origin);
}

static inline double frame_determinant(const Frame *frame) {
    return precise_dot(frame->axes[0], precise_cross(frame->axes[1], frame->axes[2]));
}

static inline Frame frame_of_scale(Point scale) {
    return (Frame){.axes = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}},
                   .signs = vec(scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1),
                   .rotation = quat_identity()};
}

static inline Frame frame_identity(void) { return frame_of_scale((Point){1, 1, 1}); }

static inline Frame frame_of_shift(Point shift) {
    Frame frame = frame_identity();
    frame.origin = shift;
    return frame;
}

// x, y, z and w, of any length. All zeros is no rotation.
Frame cn_frame_of_quaternion(const double q[4]);

// Exact for quarter turns. An axis of no length is no rotation.
Frame cn_frame_of_turn(Point axis, double degrees);

Frame cn_frame_of_axes(Point x, Point y, Point z, Point origin);

// From a file's unit and up axis to metres with y up.
Frame cn_basis(double unit, cairn_up up);

// `inner` acts first on a point.
Frame cn_compose(Frame outer, Frame inner);

// The identity, if there is none.
Frame cn_invert(Frame frame);

// Its rotation keeps the plane of the frame's z and x.
Pose cn_frame_pose(const Frame *frame);

Stretch cn_frame_stretch(const Frame *frame, const Pose *pose);

// Where `pose` is as seen from `outer`.
Pose cn_pose_seen_from(const Pose *outer, const Pose *pose);

static inline cairn_transform transform_seen_from(const Pose *outer, const Pose *pose) {
    const Pose seen = cn_pose_seen_from(outer, pose);
    return (cairn_transform){vec_export(precise_round(seen.position)), seen.rotation};
}

// The cosine and the sine, with the same bits on every machine.
void cn_circle_at(double degrees, double *cosine, double *sine);

#endif
