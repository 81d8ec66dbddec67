// Jointed things that carry heavy loads.
#ifndef CAIRN_TESTS_MACHINES_H
#define CAIRN_TESTS_MACHINES_H

#include "support/joints.h"

// 100 links of 0.1 m and 0.1 kg, laid out from the origin at `slope` rad below level, with `load` kg on the
// end.
static inline void add_rope(cairn_world *world, cairn_joint_kind kind, double slope, double load) {
    const double dx = 0.1 * cos(slope), dy = -0.1 * sin(slope);
    const bool beads = kind == CAIRN_JOINT_DISTANCE;
    cairn_body last = WORLD;
    for (int i = 0; i < 100 + (load > 0); i++) {
        const double along = beads ? i + 1 : i < 100 ? i + 0.5 : 102;
        const cairn_point at = point(along * dx, along * dy, 0), end = point(i * dx, i * dy, 0);
        cairn_body_def def = i == 100 ? ball_def(0.2, at)
                             : beads  ? ball_def(0.02, at)
                                      : box_def(vector(0.05, 0.015, 0.015), at);
        def.rotation = rotation_about(ALONG_Z, -slope);
        const cairn_body link = add_ghost(world, def, i < 100 ? 0.1 : load);
        add_joint(world, beads ? rod_def(last, link, end, at) : joint_def(kind, last, link, end, ALONG_Z));
        last = link;
    }
}

// 20 planks of 0.5 m and 10 kg, hinged or with a ball joint at each corner, on an arc that dips by `dip` rad
// at its ends. The load of 500 kg starts `drop` m above its middle. Returns the load.
static inline cairn_body add_bridge(cairn_world *world, cairn_joint_kind kind, double dip, double drop) {
    cairn_body last = WORLD;
    cairn_point end = point(0, 0, 0), middle = end;
    for (int i = 0; i <= 20; i++) {
        const double slope = dip * (i - 9.5) / 9.5, dx = 0.5 * cos(slope), dy = 0.5 * sin(slope);
        cairn_body plank = WORLD;
        if (i < 20) {
            cairn_body_def def = box_def(vector(0.23, 0.03, 0.8), point(end.x + dx / 2, end.y + dy / 2, 0));
            def.rotation = rotation_about(ALONG_Z, slope), def.mass = 10;
            plank = add_body(world, def);
        }
        for (int side = -1; side <= (kind == CAIRN_JOINT_BALL ? 1 : -1); side += 2)
            join(world, kind, last, plank, point(end.x, end.y, kind == CAIRN_JOINT_BALL ? 0.7 * side : 0),
                 ALONG_Z);
        if (i == 10) middle = end;
        last = plank, end = point(end.x + dx, end.y + dy, 0);
    }
    cairn_body_def load = cube_def(0.8, point(middle.x, middle.y + 0.43 + 0.4 * sin(dip / 19) + drop, 0));
    load.mass = 500;
    return add_body(world, load);
}

typedef struct {
    cairn_joint bearing, guide;
} Crank;

// A crank of 0.5 m about z and a rod of 1.5 m, each of 1 kg, drive a piston along x. Three hinges and a
// slider say more than is needed.
static inline Crank add_slider_crank(cairn_world *world, double piston_mass, double spin) {
    cairn_body_def crank = box_def(vector(0.25, 0.03, 0.03), point(0.25, 0, 0)),
                   rod = box_def(vector(0.75, 0.02, 0.02), point(1.25, 0, 0));
    crank.angular_velocity.z = (float)spin, rod.angular_velocity.z = (float)(-spin / 3);
    crank.velocity.y = rod.velocity.y = (float)(spin / 4);
    const cairn_body bodies[3] = {add_ghost(world, crank, 1), add_ghost(world, rod, 1),
                                  add_ghost(world, cube_def(0.3, point(2, 0, 0)), piston_mass)};
    join(world, CAIRN_JOINT_HINGE, bodies[0], bodies[1], point(0.5, 0, 0), ALONG_Z);
    join(world, CAIRN_JOINT_HINGE, bodies[1], bodies[2], point(2, 0, 0), ALONG_Z);
    return (Crank){join(world, CAIRN_JOINT_HINGE, WORLD, bodies[0], point(0, 0, 0), ALONG_Z),
                   join(world, CAIRN_JOINT_SLIDER, WORLD, bodies[2], point(2, 0, 0), ALONG_X)};
}

// Six links of 0.4 m stretched out along x, from 6 kg down to 1, with `load` kg fixed beyond the last.
// Returns that.
static inline cairn_body add_arm(cairn_world *world, cairn_motor motor, double load, cairn_joint joints[6]) {
    const cairn_vec3 axes[6] = {ALONG_Y, ALONG_Z, ALONG_Z, ALONG_X, ALONG_Z, ALONG_X};
    cairn_body last = WORLD;
    for (int i = 0; i < 6; i++) {
        const cairn_body link =
            add_ghost(world, box_def(vector(0.2, 0.04, 0.04), point(0.2 + 0.4 * i, 0, 0)), 6 - i);
        cairn_joint_def def = joint_def(CAIRN_JOINT_HINGE, last, link, point(0.4 * i, 0, 0), axes[i]);
        def.axes[CAIRN_AXIS_TWIST].motor = motor;
        joints[i] = add_joint(world, def);
        last = link;
    }
    const cairn_body held = add_ghost(world, cube_def(0.3, point(2.55, 0, 0.2)), load);
    join(world, CAIRN_JOINT_FIXED, last, held, point(2.4, 0, 0), ALONG_X);
    return held;
}

// A boom of 1,000 kg with `load` kg on its end, 4 m out, which a ram of 30 kg holds up. Returns the ram's
// slider.
static inline cairn_joint add_boom(cairn_world *world, double load, cairn_body *end) {
    const cairn_body boom = add_ghost(world, box_def(vector(2, 0.15, 0.15), point(2, 0, 0)), 1000);
    *end = add_ghost(world, cube_def(1, point(4, 0, 0.3)), load);
    cairn_body parts[2];
    for (int i = 0; i < 2; i++) {
        cairn_body_def def = box_def(vector(0.35, 0.04, 0.04), point(0.25 + 0.5 * i, -0.75 + 0.5 * i, 0));
        def.rotation = rotation_about(ALONG_Z, TURN / 8);
        parts[i] = add_ghost(world, def, 20 - 10 * i);
    }
    join(world, CAIRN_JOINT_HINGE, WORLD, boom, point(0, 0, 0), ALONG_Z);
    join(world, CAIRN_JOINT_FIXED, boom, *end, point(4, 0, 0), ALONG_X);
    join(world, CAIRN_JOINT_HINGE, WORLD, parts[0], point(0, -1, 0), ALONG_Z);
    join(world, CAIRN_JOINT_HINGE, parts[1], boom, point(1, 0, 0), ALONG_Z);
    return join(world, CAIRN_JOINT_SLIDER, parts[0], parts[1], point(0.5, -0.5, 0), vector(1, 1, 0));
}

// Ten welded links of 0.5 m and 5 kg, out from the world along x. Returns the last.
static inline cairn_body add_cantilever(cairn_world *world) {
    cairn_body last = WORLD;
    for (int i = 0; i < 10; i++) {
        const cairn_body link =
            add_ghost(world, box_def(vector(0.25, 0.05, 0.05), point(0.25 + 0.5 * i, 0, 0)), 5);
        join(world, CAIRN_JOINT_FIXED, last, link, point(0.5 * i, 0, 0), ALONG_X);
        last = link;
    }
    return last;
}

// The car of 1,000 kg on four hinged cylinders of 20 kg, `lift` m above the floor. It faces +x, and a hinge's
// positive speed drives it that way. Returns its body.
static inline cairn_body add_car(cairn_world *world, double lift, cairn_motor motor, cairn_joint axles[4]) {
    cairn_body_def def = box_def(vector(1.9, 0.25, 0.65), point(0, 0.5 + lift, 0));
    def.mass = 1000;
    const cairn_body body = add_body(world, def);
    for (int i = 0; i < 4; i++) {
        const cairn_point hub = point(i % 2 ? 1.25 : -1.25, 0.3 + lift, i / 2 ? 0.8 : -0.8);
        def = body_def(cairn_shape_cylinder(0.3f, 0.1f, NULL, NULL), hub);
        def.rotation = rotation_about(ALONG_X, TURN / 4), def.mass = 20;
        def.material.friction = 2; // and so 1 with the floor
        cairn_joint_def hinge =
            joint_def(CAIRN_JOINT_HINGE, body, add_body(world, def), hub, vector(0, 0, -1));
        hinge.axes[CAIRN_AXIS_TWIST].motor = motor;
        axles[i] = add_joint(world, hinge);
    }
    return body;
}

#endif
