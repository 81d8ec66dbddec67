// Small builders and measures for tests of whole worlds. They use the public API alone, and each fails
// the test if the library refuses it. Cubes are given by edge, balls by radius, boxes by half extents.
#ifndef CAIRN_TESTS_WORLDS_H
#define CAIRN_TESTS_WORLDS_H

#include "cairn/cairn.h"
#include "support/solids.h"

#define GRAVITY 9.81                     // m/s^2, the default
#define DEGREE (3.141592653589793 / 180) // rad
enum { STEPS_A_SECOND = 60 };

// ---- Values

static inline cairn_vec3 vector(double x, double y, double z) {
    return (cairn_vec3){(float)x, (float)y, (float)z};
}

static inline cairn_point point(double x, double y, double z) { return (cairn_point){x, y, z}; }

static inline cairn_pose pose_at(cairn_point position) { return (cairn_pose){position, {0, 0, 0, 1}}; }

// `axis` is of unit length.
static inline cairn_quat rotation_about(cairn_vec3 axis, double angle) {
    const float sine = (float)sin(angle / 2);
    return (cairn_quat){axis.x * sine, axis.y * sine, axis.z * sine, (float)cos(angle / 2)};
}

// By the rotation's matrix.
static inline cairn_vec3 rotated(cairn_quat q, cairn_vec3 v) {
    const double x = q.x, y = q.y, z = q.z, w = q.w;
    return vector(v.x + 2 * (-(y * y + z * z) * v.x + (x * y - w * z) * v.y + (x * z + w * y) * v.z),
                  v.y + 2 * ((x * y + w * z) * v.x - (x * x + z * z) * v.y + (y * z - w * x) * v.z),
                  v.z + 2 * ((x * z - w * y) * v.x + (y * z + w * x) * v.y - (x * x + y * y) * v.z));
}

// ---- Measures

static inline double distance_between(cairn_point a, cairn_point b) {
    return hypot(hypot(a.x - b.x, a.z - b.z), a.y - b.y);
}

// With height left out.
static inline double level_distance(cairn_point a, cairn_point b) { return hypot(a.x - b.x, a.z - b.z); }

static inline double length_of(cairn_vec3 v) { return hypot(hypot((double)v.x, (double)v.z), (double)v.y); }

// The angle of a rotation, from 0 to pi.
static inline double angle_of(cairn_quat q) {
    return 2 * atan2(length_of((cairn_vec3){q.x, q.y, q.z}), fabs((double)q.w));
}

static inline cairn_point position_of(const cairn_world *world, cairn_body body) {
    return cairn_body_pose(world, body).position;
}

static inline double height_of(const cairn_world *world, cairn_body body) {
    return position_of(world, body).y;
}

static inline double speed_of(const cairn_world *world, cairn_body body) {
    return length_of(cairn_body_velocity(world, body));
}

// The body's oldest collider.
static inline cairn_collider collider_of(const cairn_world *world, cairn_body body) {
    cairn_collider collider = {0};
    assert_true(cairn_body_colliders(world, body, &collider, 1) > 0);
    return collider;
}

// ---- Bodies: `add_ball(world, ...)`, or `def = ball_def(...)`, a change or two, and `add_body`.

// The def owns `shape` until add_body.
static inline cairn_body_def body_def(cairn_shape *shape, cairn_point position) {
    assert_non_null(shape);
    cairn_body_def def = cairn_body_defaults();
    def.shape = shape;
    def.position = position;
    return def;
}

static inline cairn_body_def ball_def(double radius, cairn_point position) {
    return body_def(cairn_shape_sphere((float)radius, NULL, NULL), position);
}

static inline cairn_body_def box_def(cairn_vec3 half_extents, cairn_point position) {
    return body_def(cairn_shape_box(half_extents, NULL, NULL), position);
}

static inline cairn_body_def cube_def(double edge, cairn_point position) {
    return box_def(vector(edge / 2, edge / 2, edge / 2), position);
}

// Releases the def's shape, so each def is added once.
static inline cairn_body add_body(cairn_world *world, cairn_body_def def) {
    cairn_error error;
    const cairn_body body = cairn_body_create(world, &def, &error);
    cairn_shape_release(def.shape);
    assert_string_equal(error.message, "");
    return body;
}

static inline cairn_body add_static(cairn_world *world, cairn_body_def def) {
    def.kind = CAIRN_BODY_STATIC;
    return add_body(world, def);
}

static inline cairn_body add_ball(cairn_world *world, double radius, cairn_point position) {
    return add_body(world, ball_def(radius, position));
}

static inline cairn_body add_cube(cairn_world *world, double edge, cairn_point position) {
    return add_body(world, cube_def(edge, position));
}

static inline cairn_body add_static_box(cairn_world *world, cairn_vec3 half_extents, cairn_point position) {
    return add_static(world, box_def(half_extents, position));
}

static inline cairn_body add_sensor_box(cairn_world *world, cairn_vec3 half_extents, cairn_point position) {
    cairn_body_def def = box_def(half_extents, position);
    def.flags = CAIRN_SENSOR;
    return add_static(world, def);
}

// A static slab, 400 m square and 2 m thick, whose top is at y = 0.
static inline cairn_body add_floor(cairn_world *world) {
    return add_static_box(world, vector(200, 1, 200), point(0, -1, 0));
}

static inline cairn_joint add_joint(cairn_world *world, cairn_joint_def def) {
    cairn_error error;
    const cairn_joint joint = cairn_joint_create(world, &def, &error);
    assert_string_equal(error.message, "");
    return joint;
}

// ---- Worlds

static inline cairn_world *make_world(cairn_world_def def) {
    cairn_error error;
    cairn_world *world = cairn_world_create(&def, &error);
    assert_string_equal(error.message, "");
    return world;
}

static inline cairn_world *make_empty_world(void) { return make_world(cairn_world_defaults()); }

static inline cairn_world *make_weightless_world(void) {
    cairn_world_def def = cairn_world_defaults();
    def.gravity = vector(0, 0, 0);
    return make_world(def);
}

static inline cairn_world *make_world_with_floor(void) {
    cairn_world *world = make_empty_world();
    add_floor(world);
    return world;
}

static inline void run_steps(cairn_world *world, int steps) {
    for (int i = 0; i < steps; i++) assert_ok(cairn_world_step(world));
}

typedef struct {
    int begun, ended, entered, left;
} Touches;

// Steps, and counts the contact and sensor events.
static inline Touches run_counting(cairn_world *world, int steps) {
    Touches touches = {0};
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        const cairn_contact_events events = cairn_world_contact_events(world);
        for (uint32_t i = 0; i < events.count; i++)
            ++*(events.events[i].phase == CAIRN_BEGIN ? &touches.begun : &touches.ended);
        const cairn_sensor_events visits = cairn_world_sensor_events(world);
        for (uint32_t i = 0; i < visits.count; i++)
            ++*(visits.events[i].phase == CAIRN_BEGIN ? &touches.entered : &touches.left);
    }
    return touches;
}

// Steps, and returns how many impacts there were, with the last of them.
static inline uint32_t run_for_impacts(cairn_world *world, int steps, cairn_impact *last) {
    uint32_t count = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        const cairn_impacts impacts = cairn_world_impacts(world);
        if (impacts.count) *last = impacts.events[impacts.count - 1];
        count += impacts.count;
    }
    return count;
}

// Fails if some body is still awake after `most_steps`.
static inline void run_until_asleep(cairn_world *world, int most_steps) {
    for (int i = 0; i < most_steps && cairn_world_counters(world).awake_bodies > 0; i++) run_steps(world, 1);
    assert_int_equal(cairn_world_counters(world).awake_bodies, 0);
}

#endif
