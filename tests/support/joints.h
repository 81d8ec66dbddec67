// Builders and measures for tests of joints.
#ifndef CAIRN_TESTS_JOINTS_H
#define CAIRN_TESTS_JOINTS_H

#include "support/worlds.h"

#define TURN (360 * DEGREE)
#define WORLD ((cairn_body){0})
#define ALONG_X vector(1, 0, 0)
#define ALONG_Y vector(0, 1, 0)
#define ALONG_Z vector(0, 0, 1)

// ---- Building

static inline cairn_joint_def joint_def(cairn_joint_kind kind, cairn_body a, cairn_body b, cairn_point anchor,
                                        cairn_vec3 axis) {
    cairn_joint_def def = cairn_joint_defaults(kind);
    def.body_a = a, def.body_b = b, def.anchor = anchor, def.axis = axis;
    return def;
}

static inline cairn_joint join(cairn_world *world, cairn_joint_kind kind, cairn_body a, cairn_body b,
                               cairn_point anchor, cairn_vec3 axis) {
    return add_joint(world, joint_def(kind, a, b, anchor, axis));
}

static inline cairn_joint_def rod_def(cairn_body a, cairn_body b, cairn_point anchor_a,
                                      cairn_point anchor_b) {
    cairn_joint_def def = joint_def(CAIRN_JOINT_DISTANCE, a, b, anchor_a, ALONG_X);
    def.anchor_b = anchor_b;
    return def;
}

static inline void limit(cairn_joint_def *def, cairn_axis axis, double lower, double upper) {
    def->axes[axis].lower = (float)lower, def->axes[axis].upper = (float)upper;
}

static inline cairn_motor velocity_motor(double speed, double max_force) {
    return (cairn_motor){.mode = CAIRN_MOTOR_VELOCITY, .speed = (float)speed, .max_force = (float)max_force};
}

static inline cairn_motor position_motor(double position, double max_force) {
    return (cairn_motor){.mode = CAIRN_MOTOR_POSITION, .position = position, .max_force = (float)max_force};
}

// A body of this mass that touches nothing.
static inline cairn_body add_ghost(cairn_world *world, cairn_body_def def, double mass) {
    def.mass = (float)mass, def.filter.mask = 0;
    return add_body(world, def);
}

// A ball of 1 m with this inertia, and so 2.5 times the mass.
static inline cairn_body add_flywheel(cairn_world *world, double inertia, cairn_point position) {
    return add_ghost(world, ball_def(1, position), 2.5 * inertia);
}

// ---- Measuring

static inline cairn_axis_state axis_state(const cairn_world *world, cairn_joint joint, cairn_axis axis) {
    return cairn_joint_state_of(world, joint).axes[axis];
}

static inline double dot_of(cairn_vec3 a, cairn_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static inline cairn_vec3 cross_of(cairn_vec3 a, cairn_vec3 b) {
    return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline cairn_vec3 from_to(cairn_point from, cairn_point to) {
    return vector(to.x - from.x, to.y - from.y, to.z - from.z);
}

// How far its anchors are from where it should hold them, by the bodies' poses.
static inline double gap_of(const cairn_world *world, cairn_joint joint) {
    const cairn_joint_state state = cairn_joint_state_of(world, joint);
    const cairn_vec3 apart = from_to(state.frame_a.position, state.frame_b.position);
    switch (cairn_joint_kind_of(world, joint)) {
    case CAIRN_JOINT_SLIDER: return length_of(cross_of(apart, rotated(state.frame_a.rotation, ALONG_X)));
    case CAIRN_JOINT_WHEEL: return length_of(cross_of(apart, rotated(state.frame_a.rotation, ALONG_Y)));
    case CAIRN_JOINT_DISTANCE: {
        const cairn_joint_axis axis = cairn_joint_axis_of(world, joint, CAIRN_AXIS_X);
        return fmax(fmax(length_of(apart) - axis.upper, axis.lower - length_of(apart)), 0);
    }
    case CAIRN_JOINT_GEAR:
    case CAIRN_JOINT_RACK:
    case CAIRN_JOINT_PULLEY:
    case CAIRN_JOINT_TUBE:
    case CAIRN_JOINT_SWING:
    case CAIRN_JOINT_TURN: return 0;
    default: return length_of(apart);
    }
}

enum { MOST_MEASURED = 2048 };

static inline double widest_gap(const cairn_world *world) {
    static cairn_joint joints[MOST_MEASURED];
    double widest = 0;
    for (uint32_t i = cairn_world_joints(world, joints, MOST_MEASURED); i--;)
        widest = fmax(widest, gap_of(world, joints[i]));
    return widest;
}

typedef struct {
    double mass, energy;          // kinetic, and of height
    cairn_vec3 momentum, angular; // the second about the origin
} Totals;

static inline Totals totals_among(const cairn_world *world, const cairn_body *bodies, uint32_t count) {
    Totals totals = {0};
    for (uint32_t i = count; i--;) {
        const cairn_mass mass = cairn_body_mass(world, bodies[i]);
        const cairn_inertia t = mass.inertia;
        const cairn_quat q = cairn_body_pose(world, bodies[i]).rotation;
        const cairn_vec3 centre = from_to(point(0, 0, 0), cairn_body_centre_of_mass(world, bodies[i]));
        const cairn_vec3 v = cairn_body_velocity(world, bodies[i]),
                         spin = cairn_body_angular_velocity(world, bodies[i]);
        const cairn_vec3 w = rotated((cairn_quat){-q.x, -q.y, -q.z, q.w}, spin);
        const cairn_vec3 own =
            rotated(q, vector(dot_of(vector(t.xx, t.xy, t.xz), w), dot_of(vector(t.xy, t.yy, t.yz), w),
                              dot_of(vector(t.xz, t.yz, t.zz), w)));
        const cairn_vec3 p = vector(mass.mass * v.x, mass.mass * v.y, mass.mass * v.z),
                         orbit = cross_of(centre, p);
        totals.mass += mass.mass;
        totals.energy +=
            (dot_of(p, v) + dot_of(own, spin)) / 2 - mass.mass * dot_of(cairn_world_gravity(world), centre);
        totals.momentum = vector(totals.momentum.x + p.x, totals.momentum.y + p.y, totals.momentum.z + p.z);
        totals.angular = vector(totals.angular.x + own.x + orbit.x, totals.angular.y + own.y + orbit.y,
                                totals.angular.z + own.z + orbit.z);
    }
    return totals;
}

static inline Totals totals_of(const cairn_world *world) {
    static cairn_body bodies[MOST_MEASURED];
    return totals_among(world, bodies, cairn_world_bodies(world, bodies, MOST_MEASURED));
}

// The worst of a run. Energies are in J above that at its start.
typedef struct {
    double widest_gap, most_energy, least_energy;
} Worst;

static inline Worst run_watching(cairn_world *world, int steps) {
    const double start = totals_of(world).energy;
    Worst worst = {0, -INFINITY, INFINITY};
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        const double energy = totals_of(world).energy - start;
        assert_true(isfinite(energy));
        worst = (Worst){fmax(worst.widest_gap, widest_gap(world)), fmax(worst.most_energy, energy),
                        fmin(worst.least_energy, energy)};
    }
    return worst;
}

// The mean time from one rise of an axis through `middle` to the next.
static inline double period_of(cairn_world *world, cairn_joint joint, cairn_axis axis, double middle,
                               int periods) {
    double last = axis_state(world, joint, axis).position - middle, first = 0;
    for (int step = 0, rises = 0; step < 100000; step++) {
        run_steps(world, 1);
        const double now = axis_state(world, joint, axis).position - middle;
        const double time = (step + last / (last - now)) * cairn_world_step_length(world);
        if (last < 0 && now >= 0 && rises++ == 0) first = time;
        if (rises > periods) return (time - first) / periods;
        last = now;
    }
    return NAN;
}

#endif
