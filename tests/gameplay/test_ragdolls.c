#include "gameplay/playing.h"

enum { BONES = CAIRN_HUMANOID_BONES };

typedef struct {
    cairn_ragdoll ragdoll;
    cairn_bone_def bones[BONES];
    cairn_body bodies[BONES];
} Figure;

static void add_figure(cairn_world *world, Figure *figure, cairn_pose pose, cairn_vec3 velocity) {
    cairn_ragdoll_def def = cairn_humanoid_defaults(figure->bones, 1.8f, 75);
    cairn_error error;
    def.pose = pose, def.velocity = velocity;
    figure->ragdoll = cairn_ragdoll_create(world, &def, &error);
    assert_string_equal(error.message, "");
    assert_int_equal(cairn_ragdoll_bodies(world, figure->ragdoll, figure->bodies, BONES), BONES);
}

static double angle_between(cairn_quat a, cairn_quat b) {
    return 2 *
           acos(fmin(fabs((double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w), 1));
}

// One stride a second, with the angles of a brisk walk.
static void walk_pose(const Figure *figure, double time, cairn_transform pose[BONES]) {
    for (int i = 0; i < BONES; i++) pose[i] = figure->bones[i].rest;
    for (int side = 0; side < 2; side++) {
        const double phase = 360 * DEGREE * (time + side / 2.0);
        cairn_transform *limbs = pose + side * (CAIRN_BONE_RIGHT_UPPER_ARM - CAIRN_BONE_LEFT_UPPER_ARM);
        limbs[CAIRN_BONE_LEFT_THIGH].rotation = rotation_about(X_AXIS, -0.15 - 0.45 * sin(phase));
        limbs[CAIRN_BONE_LEFT_SHIN].rotation = rotation_about(X_AXIS, 0.6 + 0.55 * cos(phase));
        limbs[CAIRN_BONE_LEFT_FOOT].rotation = rotation_about(X_AXIS, 0.25 * sin(2 * phase));
        limbs[CAIRN_BONE_LEFT_UPPER_ARM].rotation = rotation_about(vector(0.96, 0.28, 0), 0.5 * sin(phase));
        limbs[CAIRN_BONE_LEFT_FOREARM].rotation = rotation_about(X_AXIS, -0.5 + 0.3 * sin(phase));
    }
    pose[CAIRN_BONE_CHEST].rotation = rotation_about(Y_AXIS, 0.15 * sin(360 * DEGREE * time));
    pose[CAIRN_BONE_HEAD].rotation = rotation_about(vector(0.6, 0.64, 0.48), 0.4 * sin(360 * DEGREE * time));
}

static double worst_angle(const cairn_world *world, const Figure *figure,
                          const cairn_transform wanted[BONES]) {
    cairn_transform pose[BONES];
    double worst = 0;
    assert_ok(cairn_ragdoll_get_pose(world, figure->ragdoll, pose_at(point(0, 0, 0)), pose, BONES));
    for (int i = 1; i < BONES; i++) worst = fmax(worst, angle_between(pose[i].rotation, wanted[i].rotation));
    return worst;
}

TEST(the_humanoid_has_its_height_and_mass_and_does_not_touch_itself) {
    cairn_world *world = make_weightless_world();
    cairn_bone_def bones[BONES];
    cairn_body bodies[BONES];
    const cairn_ragdoll_def def = cairn_humanoid_defaults(bones, 1.2f, 30);
    cairn_ragdoll_bodies(world, cairn_ragdoll_create(world, &def, NULL), bodies, BONES);
    double mass = 0, low = 9, high = 0;
    run_steps(world, 10);
    for (int i = 0; i < BONES; i++) {
        const cairn_bounds bounds = cairn_collider_bounds(world, collider_of(world, bodies[i]));
        mass += cairn_body_mass(world, bodies[i]).mass, low = fmin(low, bounds.min.y),
                                                        high = fmax(high, bounds.max.y);
        assert_at_most(speed_of(world, bodies[i]), 1e-4);
    }
    assert_near(mass, 30, 0.01), assert_near(low, 0, 0.001), assert_near(high, 1.2, 0.001);
    finish(world);
}

TEST(a_dropped_ragdoll_is_asleep_within_five_seconds) {
    for (int seed = 0; seed < by_effort(3, 60, 600); seed++) {
        cairn_world *world = make_world_with_floor();
        Random random = {(uint64_t)seed};
        Figure figure;
        const cairn_pose pose = seed % 4 ? (cairn_pose){{0, 2.2, 0}, random_rotation(&random)}
                                         : pose_at(point(0, 0.02 * (seed % 50), 0));
        add_figure(world, &figure, pose, seed ? random_vector(&random, -2, 2) : vector(0, 0, 0));
        run_until_asleep(world, 300);
        assert_at_most(widest_gap(world), 0.002);
        finish(world);
    }
}

TEST(a_driven_ragdoll_tracks_a_walk_and_a_weak_joint_does_not) {
    cairn_world *world = make_empty_world();
    Figure figure;
    cairn_transform pose[BONES];
    add_figure(world, &figure, pose_at(point(0, 0, 0)), vector(0, 0, 0));
    join(world, CAIRN_JOINT_FIXED, WORLD, figure.bodies[CAIRN_BONE_PELVIS], point(0, 1, 0), X_AXIS);
    double worst[2] = {0, 0};
    for (int step = 1; step <= 480; step++) {
        walk_pose(&figure, step / 60.0, pose);
        assert_ok(cairn_ragdoll_drive(world, figure.ragdoll, pose, BONES, 1.0f / 60));
        if (step == 300)
            assert_ok(cairn_ragdoll_set_strength(world, figure.ragdoll, CAIRN_BONE_LEFT_THIGH, 2));
        run_steps(world, 1);
        if (step > 30) worst[step >= 300] = fmax(worst[step >= 300], worst_angle(world, &figure, pose));
    }
    print_message("the worst angle is %.2f degrees\n", worst[0] / DEGREE);
    assert_at_most(worst[0], 5 * DEGREE), assert_at_least(worst[1], 15 * DEGREE);
    assert_ok(cairn_ragdoll_relax(world, figure.ragdoll));
    run_for(world, 3);
    assert_at_least(worst_angle(world, &figure, pose), 30 * DEGREE);
    finish(world);
}

TEST(a_pose_reads_back_as_it_was_set_and_gives_its_velocity) {
    cairn_world *world = make_weightless_world();
    Figure figure;
    cairn_transform set[BONES], got[BONES];
    cairn_pose frame = {{1e6, 2, 3}, rotation_about(vector(0.6, 0, 0.8), 2)};
    add_figure(world, &figure, pose_at(point(0, 0, 0)), vector(1, 0, 0));
    walk_pose(&figure, 0.3, set);
    assert_ok(cairn_ragdoll_set_pose(world, figure.ragdoll, frame, set, BONES, 0));
    run_steps(world, 5);
    assert_ok(cairn_ragdoll_get_pose(world, figure.ragdoll, frame, got, BONES));
    for (int i = 0; i < BONES; i++) {
        assert_at_most(angle_between(set[i].rotation, got[i].rotation), 2e-3);
        assert_near(got[i].position.y, set[i].position.y, 1e-4);
    }
    frame.position.z += 0.2;
    assert_ok(cairn_ragdoll_set_pose(world, figure.ragdoll, frame, set, BONES, 0.1f));
    for (int i = 0; i < BONES; i++) assert_near(cairn_body_velocity(world, figure.bodies[i]).z, 2, 0.01);
    finish(world);
}

TEST(it_goes_on_without_a_limb) {
    cairn_world *world = make_world_with_floor();
    Figure figure;
    cairn_transform pose[BONES];
    cairn_joint joints[BONES];
    add_figure(world, &figure, pose_at(point(0, 0, 0)), vector(0, 0, 1));
    assert_ok(cairn_body_destroy(world, figure.bodies[CAIRN_BONE_PELVIS]));
    assert_ok(cairn_body_destroy(world, figure.bodies[CAIRN_BONE_LEFT_SHIN]));
    walk_pose(&figure, 0, pose);
    assert_ok(cairn_ragdoll_drive(world, figure.ragdoll, pose, BONES, 0));
    assert_ok(cairn_ragdoll_set_pose(world, figure.ragdoll, pose_at(point(0, 0, 0)), pose, BONES, 0));
    run_steps(world, 30);
    assert_ok(cairn_ragdoll_get_pose(world, figure.ragdoll, pose_at(point(0, 0, 0)), pose, BONES));
    assert_at_most(angle_of(pose[CAIRN_BONE_LEFT_SHIN].rotation), 1e-3);
    cairn_ragdoll_joints(world, figure.ragdoll, joints, BONES);
    assert_true(!joints[CAIRN_BONE_LEFT_FOOT].id && joints[CAIRN_BONE_RIGHT_FOOT].id);
    assert_ok(cairn_ragdoll_destroy(world, figure.ragdoll));
    assert_int_equal(cairn_world_counters(world).bodies, 1);
    finish(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_humanoid_has_its_height_and_mass_and_does_not_touch_itself),
        cmocka_unit_test(a_dropped_ragdoll_is_asleep_within_five_seconds),
        cmocka_unit_test(a_driven_ragdoll_tracks_a_walk_and_a_weak_joint_does_not),
        cmocka_unit_test(a_pose_reads_back_as_it_was_set_and_gives_its_velocity),
        cmocka_unit_test(it_goes_on_without_a_limb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
