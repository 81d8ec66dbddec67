// Limits and drives, each between the world and a body of 2 kg and 0.5 kg m^2 about any axis.
#include "io/reading.h"

#define BALL_JOINT "{'linearAxes':[0,1,2],'min':0,'max':0}"
#define NO_TURNING "{'angularAxes':[0,1,2],'min':0,'max':0}"
#define BODY(more) PHYSICS "{'motion':{'mass':2,'inertiaDiagonal':[0.5,0.5,0.5]" more "}}}"

static cairn_joint_kind read_joint(const char *limits, const char *drives) {
    char joints[1024];
    (void)snprintf(joints, sizeof joints, "'physicsJoints':[{'limits':[%s],'drives':[%s]}]", limits, drives);
    must_read(
        try_gltf("{" PHYSICS "{'joint':{'connectedNode':1,'joint':0}}}},{" BODY(",'gravityFactor':0") "}", "",
            joints, ""));
    assert_ok(cairn_body_set_can_sleep(latest.world, latest.bodies[0], false));
    return cairn_joint_kind_of(latest.world, latest.joints[0]);
}

// Where it comes to rest under a steady force and torque. Its turn is a rotation vector.
typedef struct {
    cairn_point at;
    cairn_vec3 turn;
} Rest;

static Rest rest_under(cairn_vec3 force, cairn_vec3 torque) {
    assert_ok(cairn_body_set_damping(latest.world, latest.bodies[0], (cairn_damping){8, 8}));
    for (int step = 0; step < 240; step++) {
        cairn_body_apply_force(latest.world, latest.bodies[0], force),
            cairn_body_apply_torque(latest.world, latest.bodies[0], torque);
        run_steps(latest.world, 1);
    }
    const cairn_pose pose = cairn_body_pose(latest.world, latest.bodies[0]);
    const cairn_vec3 axis = {pose.rotation.x, pose.rotation.y, pose.rotation.z};
    const double scale = 2 * atan2(length_of(axis), pose.rotation.w) / fmax(length_of(axis), 1e-30);
    return (Rest){pose.position, vector(scale * axis.x, scale * axis.y, scale * axis.z)};
}

static const cairn_vec3 none = {0, 0, 0}, push = {10, 20, -20}, twist = {1, 2, -2};

TEST(locks_make_the_plain_joints_about_any_axis) {
    assert_int_equal(read_joint(BALL_JOINT "," NO_TURNING, ""), CAIRN_JOINT_FIXED);
    assert_int_equal(read_joint(BALL_JOINT, ""), CAIRN_JOINT_BALL);
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        const double end = axis == 2 ? -0.25 : 0.5, x = axis == 0 ? end : 0, y = axis == 1 ? end : 0,
                     z = axis == 2 ? end : 0;
        char limits[512];
        (void)snprintf(limits, sizeof limits,
            BALL_JOINT ",{'angularAxes':[%d,%d],'max':0},{'angularAxes':[%d],'min':-0.25,'max':0.5}", next,
            last, axis);
        assert_int_equal(read_joint(limits, ""), CAIRN_JOINT_HINGE);
        Rest rest = rest_under(push, twist);
        assert_triple(rest.turn, x, y, z, 2e-3), assert_triple(rest.at, 0, 0, 0, 1e-3);
        (void)snprintf(limits, sizeof limits,
            NO_TURNING
            ",{'linearAxes':[%d],'min':0,'max':0},{'linearAxes':[%d],'min':0,'max':0},{'linearAxes':[%d],"
            "'min':-0.25,'max':0.5}",
            next, last, axis);
        assert_int_equal(read_joint(limits, ""), CAIRN_JOINT_SLIDER);
        rest = rest_under(push, twist);
        assert_triple(rest.at, x, y, z, 2e-3), assert_triple(rest.turn, 0, 0, 0, 1e-3);
        assert_false(noted("one twist and two swings"));
    }
}

TEST(a_limit_on_several_axes_bounds_one_number) {
    read_joint("{'linearAxes':[0,1,2],'min':0,'max':0.6}", "");
    Rest rest = rest_under(push, none);
    assert_triple(rest.at, 0.2, 0.4, -0.4, 2e-3);
    read_joint("{'linearAxes':[0,2],'max':0.5},{'linearAxes':[1],'max':1}", "");
    rest = rest_under(vector(12, 20, 16), none);
    assert_triple(rest.at, 0.3, 1, 0.4, 2e-3);
    read_joint("{'angularAxes':[0,1,2],'max':0.6}", "");
    rest = rest_under(none, twist);
    assert_triple(rest.turn, 0.2, 0.4, -0.4, 2e-3);
    for (int pinned = 0; pinned < 2; pinned++) {
        const cairn_joint_kind kind = read_joint(
            pinned ? BALL_JOINT ",{'angularAxes':[0,2],'max':0.5}" : "{'angularAxes':[0,2],'max':0.5}", "");
        assert_int_equal(kind, pinned ? CAIRN_JOINT_CONE_TWIST : CAIRN_JOINT_SWING);
        rest = rest_under(none, vector(3, 0, 4));
        assert_triple(rest.turn, 0.3, 0, 0.4, 3e-3);
    }
}

TEST(equal_limits_need_not_be_zero_and_two_on_one_axis_both_hold) {
    read_joint("{'linearAxes':[1],'min':0.3,'max':0.3},{'angularAxes':[2],'min':-0.4,'max':-0.4}", "");
    Rest rest = rest_under(none, none);
    assert_near(rest.at.y, 0.3, 1e-3), assert_near(rest.turn.z, -0.4, 2e-3);
    read_joint("{'linearAxes':[0],'max':2},{'linearAxes':[0],'max':0.5},{'linearAxes':[1],'max':0.4},"
               "{'linearAxes':[1],'max':0.1,'stiffness':100}",
        "");
    rest = rest_under(vector(10, 20, 0), none);
    assert_triple(rest.at, 0.5, 0.3, 0, 2e-3);
    rest = rest_under(vector(10, 80, 0), none);
    assert_triple(rest.at, 0.5, 0.4, 0, 2e-3);
    read_joint(BALL_JOINT
        ",{'angularAxes':[0],'min':-1,'max':1},{'angularAxes':[1],'min':-1,'max':1},{'angularAxes':[2],"
        "'min':-1,'max':0.3}",
        "");
    rest = rest_under(none, vector(0, 0, 2));
    assert_triple(rest.turn, 0, 0, 0.3, 2e-3), assert_true(noted("one twist and two swings"));
}

TEST(a_soft_limit_gives_by_its_load_over_its_stiffness) {
    read_joint("{'linearAxes':[0,1,2],'max':0.3,'stiffness':100,'damping':5},{'angularAxes':[1],"
               "'min':-0.1,'max':0.1,'stiffness':10}",
        "");
    Rest rest = rest_under(push, vector(0, 2, 0));
    assert_triple(rest.at, 0.2, 0.4, -0.4, 2e-3), assert_triple(rest.turn, 0, 0.3, 0, 2e-3);
    read_joint("{'linearAxes':[0,1,2],'min':0,'max':0,'stiffness':100}", "");
    rest = rest_under(push, none);
    assert_triple(rest.at, 0.1, 0.2, -0.2, 2e-3);
}

TEST(a_drive_is_a_spring_and_a_damper_with_a_cap) {
    read_joint(NO_TURNING, "{'type':'linear','mode':'force','axis':1,'positionTarget':0.5,'stiffness':100,"
                           "'velocityTarget':2,'damping':5},{'type':'linear','mode':'acceleration','axis':2,"
                           "'stiffness':50}");
    Rest rest = rest_under(vector(0, 20, -20), none);
    assert_triple(rest.at, 0, 0.5 + (20 + 5 * 2) / 100.0, -20 / (50.0 * 2), 2e-3);
    // The speed closes on its target at the rate damping / inertia, or the damping itself.
    for (int accelerates = 0; accelerates < 2; accelerates++) {
        read_joint(BALL_JOINT,
            accelerates ? "{'type':'angular','mode':'acceleration','axis':2,'velocityTarget':3,'damping':1}"
                        : "{'type':'angular','mode':'force','axis':2,'velocityTarget':3,'damping':1}");
        run_steps(latest.world, 60);
        assert_triple(cairn_body_angular_velocity(latest.world, latest.bodies[0]), 0, 0,
            3 * (1 - exp(accelerates ? -1 : -2)), 0.01);
    }
    read_joint("",
        "{'type':'linear','mode':'force','axis':0,'velocityTarget':50,'damping':1e4,'maxForce':3},"
        "{'type':'linear','mode':'force','axis':0,'velocityTarget':50,'damping':1e4,'maxForce':1}");
    run_steps(latest.world, 60);
    assert_near(speed_of(latest.world, latest.bodies[0]), 4.0 / 2, 0.01);
}

TEST(b_is_measured_along_the_axes_of_a_and_the_frames_need_not_meet) {
    // A's x is the world's y. B is 2 above the body, once that is scaled.
    must_read(try_gltf("{'translation':[1,5,0],'rotation':[0,0," ROOT_HALF "," ROOT_HALF "]," PHYSICS
                       "{'joint':{'connectedNode':2,'joint':0}}}},{'scale':[2,2,2],'translation':[1.1,3,0],"
                       "'children':[2]," BODY("") "},{'translation':[0,1,0],'rotation':[0,0," ROOT_HALF
                                                  "," ROOT_HALF "]}",
        "",
        "'physicsJoints':[{'limits':[" NO_TURNING
        ",{'linearAxes':[1,2],'max':0},{'linearAxes':[0],'min':-0.5,'max':4}]}]",
        ""));
    const Rest rest = rest_under(none, none);
    assert_triple(rest.at, 1, 2.5, 0, 2e-3);
}

TEST(joined_bodies_collide_only_if_it_says_so) {
    for (int collide = 0; collide < 2; collide++) {
        char nodes[512];
        (void)snprintf(nodes, sizeof nodes,
            "{" PHYSICS "{'collider':{'geometry':{'shape':0}},'joint':{'connectedNode':1,'joint':0%s}}}},"
            "{'translation':[0,1,0]," PHYSICS "{'motion':{},'collider':{'geometry':{'shape':0}}}}}",
            collide ? ",'enableCollision':true" : "");
        must_read(try_gltf(nodes, "{'type':'box'}", "'physicsJoints':[{}]", ""));
        run_steps(latest.world, 30);
        assert_near(height_of(latest.world, latest.bodies[1]), collide ? 1 : 1 - 9.81 / 8, 0.01);
    }
    must_read(
        try_gltf("{" PHYSICS "{'joint':{'connectedNode':1,'joint':0}}}},{}", "", "'physicsJoints':[{}]", ""));
    assert_true(latest.scene->joint_count == 0 && noted("both on the world"));
}

TEST(a_fault_is_named_by_its_path) {
    static const char *const cases[][2] = {
        {"'limits':[{'min':0}]", "physicsJoints[0].limits[0]: it must have just one of"},
        {"'limits':[{'linearAxes':[0,0]}]", "limits[0].linearAxes: each axis must be"},
        {"'limits':[{'angularAxes':[3]}]", "limits[0].angularAxes: each axis must be"},
        {"'limits':[{'angularAxes':[1],'min':1,'max':0}]",
            "limits[0].max: it is 0, which is less than the min of 1"},
        {"'drives':[{'type':'linear','axis':0}]", "drives[0].mode: it is missing"},
        {"'drives':[{'type':'round','mode':'force','axis':0}]", "drives[0].type: it is \"round\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char joints[256];
        (void)snprintf(joints, sizeof joints, "'physicsJoints':[{%s}]", cases[i][0]);
        assert_refused(
            try_gltf("{" PHYSICS "{'joint':{'connectedNode':1,'joint':0}}}},{" BODY("") "}", "", joints, ""),
            CAIRN_BAD_FILE, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locks_make_the_plain_joints_about_any_axis),
        cmocka_unit_test(a_limit_on_several_axes_bounds_one_number),
        cmocka_unit_test(equal_limits_need_not_be_zero_and_two_on_one_axis_both_hold),
        cmocka_unit_test(a_soft_limit_gives_by_its_load_over_its_stiffness),
        cmocka_unit_test(a_drive_is_a_spring_and_a_damper_with_a_cap),
        cmocka_unit_test(b_is_measured_along_the_axes_of_a_and_the_frames_need_not_meet),
        cmocka_unit_test(joined_bodies_collide_only_if_it_says_so),
        cmocka_unit_test(a_fault_is_named_by_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, forget_latest);
}
