// What the solver has computed may be anything after an overflow, and it copes with anything, so that has no
// bounds.
#include "dynamics/saves/layouts.h"

#include "dynamics/api/joint_defs.h"

// m/s or rad/s. The solver stops at 1e10, but moving a spinning body's centre adds to that.
#define GREATEST_SAVED_SPEED 1e18

#define LOCAL(Type, member, type, low, high)                                                                 \
    VALUES(Type, member, #member, CAIRN_VALUE_##type | CAIRN_VALUE_UNCOMPARED, low, high)

// clang-format off

// ---- The world

static const Layout reports_layout = LAYOUT(cairn_reports,
    LOCAL(cairn_reports, moves, BOOL, 0, 0),
    LOCAL(cairn_reports, sleep, BOOL, 0, 0),
    LOCAL(cairn_reports, impact_speed, FLOAT, 0, GREATEST_SPEED));

const Layout cn_settings_layout = LAYOUT(Settings,
    FLOATS(Settings, gravity, GREATEST_SPEED),
    BOUNDED(Settings, step_length, DOUBLE, 1e-6, 1),
    BOUNDED(Settings, substeps, U32, 1, MAX_SUBSTEPS),
    LOCAL(Settings, max_steps, U32, 1, UINT32_MAX),
    FIELD(Settings, sleep, BOOL),
    FIELD(Settings, id, U16),
    RECORD(Settings, reports, reports_layout));

const Layout cn_clock_layout = LAYOUT(Awake,
    FIELD(Awake, steps, U64),
    LOCAL(Awake, time_owed, DOUBLE, 0, 1e13),
    LOCAL(Awake, interpolation, FLOAT, 0, 1));

// ---- Bodies and colliders

const Layout cn_body_layout = LAYOUT(Body,
    USER_VALUE(Body, user),
    FIELD(Body, given_mass, FLOAT),
    FIELD(Body, has_given_inertia, BOOL));

const Layout cn_traits_layout = LAYOUT(Latent,
    VALUES(Latent, mass.mass, "mass", CAIRN_VALUE_FLOAT, 0, 0),
    VALUES(Latent, mass.centre, "centre", CAIRN_VALUE_FLOAT, 0, 0),
    VALUES(Latent, mass.inertia, "inertia", CAIRN_VALUE_FLOAT, 0, 0),
    // A hash takes these with the motion.
    VALUES(Latent, damping, "damping", CAIRN_VALUE_FLOAT | VALUE_UNHASHED, 0, 1e6),
    VALUES(Latent, gravity_scale, "gravity_scale", CAIRN_VALUE_FLOAT | VALUE_UNHASHED, -1e3, 1e3),
    VALUES(Latent, locks, "locked_axes", CAIRN_VALUE_U32 | VALUE_UNHASHED, 0, 63),
    VALUES(Latent, can_sleep, "can_sleep", CAIRN_VALUE_BOOL | VALUE_UNHASHED, 0, 0),
    VALUES(Latent, fast, "fast", CAIRN_VALUE_BOOL | VALUE_UNHASHED, 0, 0));

const Layout cn_motion_layout = LAYOUT(Mover,
    RECORD(Mover, pose, cn_pose_layout),
    FLOATS(Mover, velocity, GREATEST_SAVED_SPEED),
    VALUES(Mover, spin, "angular_velocity", CAIRN_VALUE_FLOAT, -GREATEST_SAVED_SPEED, GREATEST_SAVED_SPEED),
    FLOATS(Mover, force, FLT_MAX),
    FLOATS(Mover, torque, FLT_MAX),
    FLOATS(Mover, lasting_force, FLT_MAX),
    FLOATS(Mover, lasting_torque, FLT_MAX),
    FIELD(Mover, acceleration, FLOAT),
    VALUES(Mover, spin_acceleration, "angular_acceleration", CAIRN_VALUE_FLOAT, 0, 0),
    RECORDS(Mover, previous, "previous_pose", cn_pose_layout),
    BOUNDED(Mover, rest_time, FLOAT, 0, 1e3));

const Layout cn_target_layout = LAYOUT(Target,
    RECORD(Target, pose, cn_pose_layout),
    FIELD(Target, in_one_step, BOOL),
    FIELD(Target, reached, BOOL));

const Layout cn_collider_layout = LAYOUT(Collider,
    USER_VALUE(Collider, user),
    RECORD(Collider, transform, cn_transform_layout),
    FIELD(Collider, density, FLOAT),
    RECORD(Collider, material, cn_material_layout),
    VALUES(Collider, filter.category, "category", CAIRN_VALUE_U64, 0, 0),
    VALUES(Collider, filter.mask, "mask", CAIRN_VALUE_U64, 0, 0),
    VALUES(Collider, filter.group, "group", CAIRN_VALUE_U32, 0, 0),
    VALUES(Collider, flags, "flags", CAIRN_VALUE_U8 | VALUE_UNHASHED, 0, ALL_FLAGS));

// ---- Joints. Their settings are checked as a call's are.

static const Layout spring_layout = LAYOUT(cairn_spring,
    FIELD(cairn_spring, stiffness, FLOAT),
    FIELD(cairn_spring, damping, FLOAT),
    FIELD(cairn_spring, frequency, FLOAT),
    FIELD(cairn_spring, damping_ratio, FLOAT));

static const Layout motor_layout = LAYOUT(cairn_motor,
    FIELD(cairn_motor, mode, U32),
    FIELD(cairn_motor, speed, FLOAT),
    FIELD(cairn_motor, position, DOUBLE),
    FIELD(cairn_motor, max_force, FLOAT),
    FIELD(cairn_motor, max_speed, FLOAT),
    RECORD(cairn_motor, spring, spring_layout));

static const Layout axis_layout = LAYOUT(cairn_joint_axis,
    FIELD(cairn_joint_axis, lower, FLOAT),
    FIELD(cairn_joint_axis, upper, FLOAT),
    RECORD(cairn_joint_axis, spring, spring_layout),
    FIELD(cairn_joint_axis, rest, FLOAT),
    FIELD(cairn_joint_axis, friction, FLOAT),
    RECORD(cairn_joint_axis, motor, motor_layout),
    RECORD(cairn_joint_axis, limit_spring, spring_layout));

const Layout cn_joint_layout = LAYOUT(Joint,
    RECORD(Joint, frames, cn_pose_layout),
    FIELD(Joint, collide, BOOL),
    FIELD(Joint, enabled, BOOL),
    FIELD(Joint, broken, BOOL));

const Layout cn_detail_layout = LAYOUT(JointDetail,
    USER_VALUE(JointDetail, user),
    BOUNDED(JointDetail, strength, FLOAT, 0, (double)INFINITY),
    RECORD(JointDetail, axes, axis_layout));

const Layout cn_carrier_layout = LAYOUT(JointDetail,
    FIELD(JointDetail, ratio, FLOAT),
    FIELD(JointDetail, phase, DOUBLE),
    RECORD(JointDetail, carrier_frames, cn_pose_layout));

static const Layout term_layout = LAYOUT(cairn_row_term,
    FIELD(cairn_row_term, body, U64),
    FLOATS(cairn_row_term, linear, GREATEST_TERM),
    FLOATS(cairn_row_term, angular, GREATEST_TERM));

const Layout cn_row_layout = LAYOUT(cairn_joint_row,
    RECORD(cairn_joint_row, a, term_layout),
    RECORD(cairn_joint_row, b, term_layout),
    RECORD(cairn_joint_row, c, term_layout),
    FIELD(cairn_joint_row, speed, FLOAT),
    FIELD(cairn_joint_row, error, FLOAT),
    FIELD(cairn_joint_row, min_force, FLOAT),
    FIELD(cairn_joint_row, max_force, FLOAT),
    FIELD(cairn_joint_row, bound_row, U32),
    FIELD(cairn_joint_row, bound_share, FLOAT),
    RECORD(cairn_joint_row, spring, spring_layout));

const Layout cn_load_layout = LAYOUT(JointLoad,
    FIELD(JointLoad, force, FLOAT),
    FIELD(JointLoad, torque, FLOAT),
    VALUES(JointLoad, forces, "row_forces", CAIRN_VALUE_FLOAT, 0, 0),
    FIELD(JointLoad, angles, DOUBLE),
    FIELD(JointLoad, slip_a, FLOAT),
    FIELD(JointLoad, slip_b, FLOAT),
    FIELD(JointLoad, drift, FLOAT));

// ---- Contacts

const Layout cn_pair_layout = LAYOUT(Pair,
    BOUNDED(Pair, flags, U8, 0, ALL_FLAGS),
    FIELD(Pair, unsolved, BOOL),
    FIELD(Pair, touching, BOOL));

#define PART(member, name, type) VALUES(Manifold, member, name, CAIRN_VALUE_##type, 0, 0)

const Layout cn_manifold_layout = LAYOUT(Manifold,
    FIELD(Manifold, normal, FLOAT),
    PART(arms[0].vector, "arms[0]", FLOAT),
    PART(arms[1].vector, "arms[1]", FLOAT),
    PART(arms[2].vector, "arms[2]", FLOAT),
    PART(arms[3].vector, "arms[3]", FLOAT),
    FIELD(Manifold, gaps, FLOAT),
    FIELD(Manifold, forces, FLOAT),
    FIELD(Manifold, shear, FLOAT),
    FIELD(Manifold, twist, FLOAT),
    PART(rolling_torque.vector, "rolling_torque", FLOAT),
    FIELD(Manifold, impulse, FLOAT),
    FIELD(Manifold, friction, FLOAT),
    FIELD(Manifold, static_friction, FLOAT),
    FIELD(Manifold, restitution, FLOAT),
    FIELD(Manifold, rolling_arm, FLOAT),
    FIELD(Manifold, belt, FLOAT),
    PART(arms[1].material_id, "material_a", U32 | CAIRN_VALUE_UNCOMPARED),
    PART(arms[2].material_id, "material_b", U32 | CAIRN_VALUE_UNCOMPARED));

const Layout cn_supplied_layout = LAYOUT(Supplied,
    FIELD(Supplied, bodies, U64),
    VALUES(Supplied, material, "material", CAIRN_VALUE_FLOAT, 0, 0),
    VALUES(Supplied, patch.normal, "normal", CAIRN_VALUE_FLOAT, 0, 0),
    VALUES(Supplied, patch.count, "count", CAIRN_VALUE_U32, 1, MAX_POINTS));

// ---- Events, which are only shown. Handles and user values that follow each other are one field.

#define RUN(Type, first, count, type, size) \
    { #first, (uint32_t)offsetof(Type, first), (count) * (size), CAIRN_VALUE_##type, 0, 0, NULL }
#define WORDS(Type, first, count) RUN(Type, first, count, U64, 8)

const Layout cn_event_layouts[EVENT_KINDS] = {
    LAYOUT(cairn_contact_event,
        BOUNDED(cairn_contact_event, phase, U32, 0, CAIRN_END), WORDS(cairn_contact_event, collider_a, 6)),
    LAYOUT(cairn_sensor_event,
        BOUNDED(cairn_sensor_event, phase, U32, 0, CAIRN_END), WORDS(cairn_sensor_event, sensor, 6)),
    LAYOUT(cairn_impact,
        WORDS(cairn_impact, collider_a, 6), FIELD(cairn_impact, point, DOUBLE),
        RUN(cairn_impact, normal, 5, FLOAT, 4), RUN(cairn_impact, material_a, 2, U32, 4)),
    LAYOUT(cairn_move, WORDS(cairn_move, body, 2), RECORD(cairn_move, pose, cn_pose_layout)),
    LAYOUT(cairn_body_event,
        BOUNDED(cairn_body_event, change, U32, 0, CAIRN_BODY_OVERFLOWED), WORDS(cairn_body_event, body, 2)),
    LAYOUT(cairn_joint_break,
        WORDS(cairn_joint_break, joint, 3), RUN(cairn_joint_break, force, 6, FLOAT, 4),
        FIELD(cairn_joint_break, user, U64)),
};

// ---- The cache

const Layout cn_catalog_cache_layout = LAYOUT(Catalog,
    BOUNDED(Catalog, flags_seen, U8, 0, ALL_FLAGS),
    FIELD(Catalog, has_fast, BOOL),
    FIELD(Catalog, has_watched_joints, BOOL));

const Layout cn_awake_cache_layout = LAYOUT(Awake,
    FIELD(Awake, sleep_quota, U32),
    FIELD(Awake, has_lasting_forces, BOOL),
    FIELD(Awake, has_passing_forces, BOOL),
    FIELD(Awake, has_stale_bounds, BOOL),
    FIELD(Awake, touches_sleepers, BOOL),
    FIELD(Awake, strays, U32));

const Layout cn_mover_cache_layout = LAYOUT(Mover,
    UNIT(Mover, orientation),
    FIELD(Mover, tension, FLOAT),
    FIELD(Mover, leeway, FLOAT),
    FIELD(Mover, colours, U32),
    FIELD(Mover, watched, U32),
    FIELD(Mover, conveyed, U32),
    FIELD(Mover, strayed, BOOL),
    FLOATS(Mover, bend, GREATEST_SAVED_SPEED),
    BOUNDED(Mover, bend_time, FLOAT, 0, 1),
    LOCAL(Mover, move, U32, 0, 0));

const Layout cn_motion_cache_layout = LAYOUT(Motion,
    FLOATS(Motion, travel, GREATEST_SAVED_SPEED),
    BOUNDED(Motion, swing, FLOAT, 0, GREATEST_SAVED_SPEED),
    FLOATS(Motion, shift, GREATEST_SAVED_SPEED),
    BOUNDED(Motion, swung, FLOAT, 0, 100 * GREATEST_SAVED_SPEED),
    BOUNDED(Motion, turn, FLOAT, 0, 2 * GREATEST_SAVED_SPEED));

const Layout cn_pair_cache_layout = LAYOUT(Pair, FIELD(Pair, slack, FLOAT));

const Layout cn_collision_cache_layout = LAYOUT(CollisionCache,
    FIELD(CollisionCache, axis, FLOAT),
    FIELD(CollisionCache, vertices_a, U16),
    FIELD(CollisionCache, vertices_b, U16),
    BOUNDED(CollisionCache, count, U32, 0, 3));

const Layout cn_manifold_cache_layout = LAYOUT(Manifold,
    FIELD(Manifold, offset, FLOAT),
    FIELD(Manifold, slop, FLOAT),
    FIELD(Manifold, clearance, FLOAT),
    FIELD(Manifold, listens, FLOAT),
    PART(arms[0].violent, "violent", FLOAT));

// clang-format on

uint32_t *cn_link_in_list(const Catalog *catalog, BodyList list, uint32_t body, uint32_t member) {
    if (list == COLLIDER_LIST) {
        Collider *collider = &catalog->colliders.items[member];
        return in_use(collider->slot) && collider->body == body ? &collider->next : NULL;
    }
    Joint *joint = list == JOINT_LIST ? &catalog->joints.items[member] : NULL;
    Exemption *exemption = joint ? NULL : &catalog->exemptions.items[member];
    for (int side = 0; side < (joint ? JOINT_SIDES : 2) && in_use(joint ? joint->slot : exemption->slot);
         side++)
        if ((joint ? joint->bodies : exemption->bodies)[side] == body)
            return &(joint ? joint->next : exemption->next)[side];
    return NULL;
}
