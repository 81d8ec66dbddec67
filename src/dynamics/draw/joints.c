// A joint in lines: a frame on each side, what ties them, and the limits of its axes.
#include "dynamics/api/calls.h"
#include "dynamics/draw/pen.h"
#include "dynamics/joints/forms.h"
#include "dynamics/joints/path.h"

enum { TIE = 0xE0E0E0, IDLE_TIE = 0x803030, LIMIT = 0xFFB000, ARC_LINES = 32, LINES_A_PIECE = 8 };

static Pose drawn_frame(const cairn_drawer *drawer, const State *state, uint32_t body, const Pose *frame) {
    if (body == NONE || !drawer->interpolate) return frame_in_world(state, body, frame);
    return pose_compose((Pose[]){cn_render_pose(state, body)},
                        &(Transform){precise_round(frame->position), frame->rotation});
}

static void draw_frame(const cairn_drawer *drawer, Pose frame, float size) {
    static const cairn_colour colours[] = {0xFF4040, 0x40E040, 0x5080FF};
    for (int axis = 0; axis < 3; axis++)
        draw_line(&(Pen){drawer, frame, colours[axis]}, vec_zero(), vec_scale(vec_axis(axis), size));
}

static bool is_limited(const cairn_joint_axis *axis) {
    return !is_locked(axis) && (isfinite(axis->lower) || isfinite(axis->upper));
}

// An end with no limit is left open.
static void draw_travel(const Pen *pen, const cairn_joint_axis *axis, int along) {
    const float size = pen->drawer->mark_size;
    const float lower = isfinite(axis->lower) ? axis->lower : axis->upper - size,
                upper = isfinite(axis->upper) ? axis->upper : lower + size;
    draw_line(pen, vec_scale(vec_axis(along), lower), vec_scale(vec_axis(along), upper));
    if (isfinite(axis->lower)) cn_draw_point(pen, vec_scale(vec_axis(along), lower));
    if (isfinite(axis->upper)) cn_draw_point(pen, vec_scale(vec_axis(along), upper));
}

// Where b's y may point for a twist, and its x for a swing.
static void draw_arc(const Pen *pen, const cairn_joint_axis *axis, int about) {
    const float lower = isfinite(axis->lower) ? axis->lower : axis->upper - PI;
    const float span = isfinite(axis->upper) ? min_f(axis->upper - lower, 2 * PI) : PI;
    Vec3 last = vec_zero();
    for (int i = 0; i <= ARC_LINES; i++) {
        const Quat turn = quat_of_turn(vec_scale(vec_axis(about), lower + span * (float)i / ARC_LINES));
        const Vec3 point = quat_rotate(turn, vec_scale(vec_axis(about == 0), pen->drawer->mark_size));
        draw_line(pen, last, point);
        last = point;
    }
    draw_line(pen, last, vec_zero());
}

static void draw_cone(const Pen *pen, const cairn_joint_axis *about_y, const cairn_joint_axis *about_z) {
    Vec3 last = vec_zero();
    for (int i = 0; i <= ARC_LINES; i++) {
        const Vec3 way = quat_rotate(quat_of_turn(vec(2 * PI * (float)i / ARC_LINES, 0, 0)), vec(0, 1, 0));
        const Vec3 swing = vec(0, way.y * min_f(way.y > 0 ? about_y->upper : -about_y->lower, PI),
                               way.z * min_f(way.z > 0 ? about_z->upper : -about_z->lower, PI));
        const Vec3 point = quat_rotate(quat_of_turn(swing), vec(pen->drawer->mark_size, 0, 0));
        if (i > 0) draw_line(pen, last, point);
        if (i % (ARC_LINES / 8) == 1) draw_line(pen, vec_zero(), point);
        last = point;
    }
}

static void draw_ring(const Pen *pen, float along, float radius) {
    Vec3 last = vec(along, radius, 0);
    for (int i = 1; i <= ARC_LINES; i++) {
        const Vec3 point =
            quat_rotate(quat_of_turn(vec(2 * PI * (float)i / ARC_LINES, 0, 0)), vec(along, radius, 0));
        draw_line(pen, last, point);
        last = point;
    }
}

// A tube's walls are rings beside b's anchor. An angle's limits are cones, which b's x reaches by a pure
// swing.
static void draw_size_limits(const Pen *pen, const Joint *joint, const JointDetail *detail, Point anchor_b) {
    const cairn_joint_axis *axis = &detail->axes[axis_of_row(joint->traits.row_form, 0)];
    const float along = pose_unapply(&pen->frame, anchor_b).x;
    for (int i = 0; i < 2; i++) {
        const float size = i ? axis->upper : axis->lower;
        const cairn_joint_axis swing = {.lower = -size, .upper = size};
        if (size <= 0 || size >= (is_angle_size(joint->kind) ? PI : INFINITY)) continue;
        if (is_angle_size(joint->kind))
            draw_cone(pen, &swing, &swing);
        else
            draw_ring(pen, along, size);
    }
}

static void draw_limits(const Pen *pen, const Joint *joint, const JointDetail *detail) {
    const bool cone = has_cone(joint, detail);
    if (cone) draw_cone(pen, &detail->axes[CAIRN_AXIS_SWING_Y], &detail->axes[CAIRN_AXIS_SWING_Z]);
    for (cairn_axis axis = 0; axis < (cone ? CAIRN_AXIS_SWING_Y : CAIRN_AXIS_COUNT); axis++) {
        if (!has_axis(joint->kind, axis) || !is_limited(&detail->axes[axis])) continue;
        if (axis >= CAIRN_AXIS_TWIST)
            draw_arc(pen, &detail->axes[axis], axis - CAIRN_AXIS_TWIST);
        else
            draw_travel(pen, &detail->axes[axis], axis);
    }
}

static void draw_path(const Pen *pen, const cairn_path *path) {
    for (uint32_t i = 0; i < path->pieces * LINES_A_PIECE; i++)
        draw_line(pen, cn_path_point(path, (double)i / LINES_A_PIECE).frame.position,
                  cn_path_point(path, (i + 1.0) / LINES_A_PIECE).frame.position);
}

// A row has no frames, so its bodies are tied by their origins.
static void draw_row(const cairn_drawer *drawer, const State *state, const Joint *row, cairn_colour colour) {
    for (int side = 0; side < JOINT_SIDES; side++) {
        const uint32_t a = row->bodies[side], b = row->bodies[(side + 1) % JOINT_SIDES];
        const Pose origin = pose_identity();
        if (a != NONE && b != NONE)
            drawer->line(drawer->context, drawn_frame(drawer, state, a, &origin).position,
                         drawn_frame(drawer, state, b, &origin).position, colour);
    }
}

void cn_draw_joint(const cairn_drawer *drawer, const State *state, uint32_t joint) {
    const Joint *record = &state->catalog.joints.items[joint];
    const JointDetail *detail = &state->catalog.joint_details.items[joint];
    const cairn_colour tie = record->enabled ? TIE : IDLE_TIE;
    if (record->kind == CUSTOM_ROW) draw_row(drawer, state, record, tie);
    if (record->kind >= CAIRN_JOINT_CUSTOM) return;
    const Pose a = drawn_frame(drawer, state, record->bodies[0], &record->frames[0]),
               b = drawn_frame(drawer, state, record->bodies[1], &record->frames[1]);
    if (!is_in_view(drawer, a.position) && !is_in_view(drawer, b.position)) return;
    if (detail->path)
        draw_path(&(Pen){drawer, a, tie}, detail->path);
    else
        draw_frame(drawer, a, drawer->mark_size / 2);
    draw_frame(drawer, b, drawer->mark_size);
    Point last = a.position;
    for (int i = 0; i < 2 && record->kind == CAIRN_JOINT_PULLEY; i++) {
        const Point pulley =
            drawn_frame(drawer, state, record->bodies[CARRIER], &detail->carrier_frames[i]).position;
        drawer->line(drawer->context, last, pulley, tie);
        last = pulley;
    }
    if (!detail->path && (record->enabled || !record->broken))
        drawer->line(drawer->context, last, b.position, tie);
    if (is_size(record->kind) && !has_length(record->kind))
        draw_size_limits(&(Pen){drawer, a, LIMIT}, record, detail, b.position);
    // The axes of the other kinds are not those of frame a.
    if (record->kind <= CAIRN_JOINT_SIX_DOF && record->kind != CAIRN_JOINT_DISTANCE)
        draw_limits(&(Pen){drawer, a, LIMIT}, record, detail);
}
