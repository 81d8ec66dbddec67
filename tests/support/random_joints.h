// Joints of every kind, with any settings that are allowed.
#ifndef CAIRN_TESTS_RANDOM_JOINTS_H
#define CAIRN_TESTS_RANDOM_JOINTS_H

#include "support/joints.h"

// The axes of each kind, as joint.h lists them.
static inline bool kind_has_axis(cairn_joint_kind kind, cairn_axis axis) {
    static const char *const axes[] = {"345", "3", "345", "0",    "",   "0", "34", "134", "012345",
                                       "3",   "0", "0",   "0345", "03", "1", "4",  "3",   ""};
    return strchr(axes[kind], '0' + axis) != NULL;
}

static inline cairn_spring random_spring(Random *random, float force) {
    if (random_below(random, 2))
        return (cairn_spring){.frequency = random_float(random, 0.5f, 30),
                              .damping_ratio = random_float(random, 0.1f, 1)};
    return (cairn_spring){.stiffness = random_float(random, 0, 10 * force),
                          .damping = random_float(random, 0.01f, 1) * force};
}

static inline bool kind_is_size(cairn_joint_kind kind) {
    return kind == CAIRN_JOINT_DISTANCE || kind == CAIRN_JOINT_PULLEY ||
           (kind >= CAIRN_JOINT_TUBE && kind <= CAIRN_JOINT_TURN);
}

// `force` is about the most that its motor and friction have.
static inline cairn_joint_axis random_axis(Random *random, cairn_joint_kind kind, float force) {
    cairn_joint_axis axis = {.lower = -INFINITY, .upper = INFINITY};
    if (random_below(random, 3) == 0) {
        axis.motor =
            (cairn_motor){1 + (int)random_below(random, 2), .max_force = random_float(random, 0, force)};
        if (random_below(random, 2)) axis.motor.spring = random_spring(random, force);
    }
    if (kind == CAIRN_JOINT_TARGET) return axis;
    axis.motor.speed = random_float(random, -3, 3), axis.motor.position = random_float(random, -1, 1);
    const uint32_t limits = random_below(random, 4);
    if (limits == 0) axis.lower = axis.upper = 0;
    if (limits == 1) axis.lower = random_float(random, -1, 0.1f), axis.upper = random_float(random, 0.1f, 1);
    if (kind_is_size(kind)) axis.lower += 1, axis.upper += 1;
    if (random_below(random, 4) == 0) axis.spring = random_spring(random, force);
    if (random_below(random, 4) == 0) axis.friction = random_float(random, 0, force);
    if (random_below(random, 3) == 0 && kind != CAIRN_JOINT_CONE_TWIST)
        axis.limit_spring = random_spring(random, force);
    return axis;
}

static inline cairn_point point_near(Random *random, cairn_point centre) {
    const cairn_vec3 v = random_vector(random, -1, 1);
    return point(centre.x + v.x, centre.y + v.y, centre.z + v.z);
}

static inline cairn_path *random_path(Random *random, cairn_point near) {
    cairn_vec3 points[5];
    for (int i = 0; i < 5; i++)
        points[i] =
            from_to(point(-3 * cos(TURN * i / 5), 0, -3 * sin(TURN * i / 5)), point_near(random, near));
    cairn_path_def def = cairn_path_defaults();
    def.points = points, def.count = 5, def.closed = random_below(random, 2);
    return cairn_path_create(&def, NULL);
}

static inline void set_random_rows(cairn_world *world, Random *random, cairn_joint joint,
                                   const cairn_body bodies[3], float force) {
    cairn_joint_row rows[3];
    const uint32_t count = random_below(random, 4);
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = cairn_joint_row_defaults();
        cairn_row_term *terms[3] = {&rows[i].a, &rows[i].b, &rows[i].c};
        for (uint32_t k = random_below(random, 3); k < 3; k++) {
            terms[k]->body = bodies[(i + k) % 3];
            terms[k]->linear = random_vector(random, -1, 1), terms[k]->angular = random_vector(random, -1, 1);
        }
        rows[i].error = random_float(random, -0.1f, 0.1f);
        if (random_below(random, 2)) rows[i].min_force = 0;
        if (random_below(random, 2)) rows[i].max_force = force, rows[i].speed = random_float(random, 0, 1);
        if (i && random_below(random, 2)) rows[i].bound_row = 0, rows[i].bound_share = 0.5f;
        if (random_below(random, 4) == 0) rows[i].spring = random_spring(random, force);
    }
    cairn_joint_set_rows(world, joint, rows, count);
}

// The three bodies differ, but for the world; the last is the carrier of those kinds that take one.
static inline cairn_joint add_random_joint(cairn_world *world, Random *random, const cairn_body bodies[3],
                                           cairn_point anchor, float force) {
    const cairn_joint_kind kind = (int)random_below(random, CAIRN_JOINT_CUSTOM + 1);
    cairn_joint_def def = joint_def(kind, bodies[0], bodies[1], anchor, random_vector(random, -1, 1));
    def.anchor_b = point_near(random, anchor), def.axis_b = random_vector(random, -1, 1);
    def.pulley_a = point_near(random, anchor), def.pulley_b = point_near(random, anchor);
    if (kind >= CAIRN_JOINT_GEAR && kind <= CAIRN_JOINT_PULLEY)
        def.carrier = bodies[2], def.ratio = random_float(random, 0.2f, 3);
    if (kind == CAIRN_JOINT_PATH) def.path = random_path(random, bodies[0].id ? point(0, 0, 0) : anchor);
    for (cairn_axis axis = 0; axis < CAIRN_AXIS_COUNT; axis++)
        if (kind_has_axis(kind, axis) && random_below(random, 2))
            def.axes[axis] = random_axis(random, kind, force);
    const cairn_joint joint = add_joint(world, def);
    cairn_path_release(def.path);
    if (kind == CAIRN_JOINT_CUSTOM) set_random_rows(world, random, joint, bodies, force);
    return joint;
}

#endif
