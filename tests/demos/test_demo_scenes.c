// The program's scenes, with no window: all stay sane, and each does what its description says.
#include "scenes/scenes.h"
#include "support/testing.h"

enum { MOST_BODIES = 60000 };

static Stage stage;
static cairn_world *world;
static cairn_body bodies[MOST_BODIES];
static uint32_t count; // of the bodies that can move

static bool is_shortened(void) { return by_effort(true, false, false); }

static void open_scene(const char *name) {
    clear_stage(&stage);
    stage.scene = find_scene(name), stage.drop_count = stage.scene->drop_count;
    stage.world = world = cairn_world_create(NULL, NULL);
    stage.scene->build(&stage);
    if (stage_failed(&stage)) fail_msg("%s: %s", name, stage.error.message);
    const uint32_t all = cairn_world_bodies(world, bodies, MOST_BODIES);
    assert_in_range(all, 1, MOST_BODIES);
    count = 0;
    for (uint32_t i = 0; i < all; i++)
        if (cairn_body_kind_of(world, bodies[i]) == CAIRN_BODY_DYNAMIC) bodies[count++] = bodies[i];
}

static void run(int steps) {
    while (steps--) assert_int_equal(cairn_world_step(world), CAIRN_OK);
}

static cairn_point place(uint32_t i) { return cairn_body_pose(world, bodies[i]).position; }

// The cosine of the angle by which its y axis leans.
static float uprightness(uint32_t i) {
    const cairn_quat q = cairn_body_pose(world, bodies[i]).rotation;
    return 1 - 2 * (q.x * q.x + q.z * q.z);
}

static float speed(uint32_t i) {
    const cairn_vec3 v = cairn_body_velocity(world, bodies[i]);
    return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
}

// Nothing is under the lowest floor, or farther than its fastest start could take it. A NaN fails each
// comparison.
static void assert_in_bounds(const char *name, int steps) {
    const bool has_shots = strstr(name, "shots") || strcmp(name, "bullets") == 0;
    const double reach = has_shots ? 20 + 6.0 * steps : 400;
    for (uint32_t i = 0; i < count; i++) {
        const cairn_point at = place(i);
        const bool may_be_gone = has_shots && cairn_body_mass(world, bodies[i]).mass < 100;
        if (!(fabs(at.x - stage.focus.x) < reach && fabs(at.z - stage.focus.z) < reach && at.y < reach &&
              at.y > (may_be_gone ? -reach : -32) && speed(i) < (has_shots ? 400.0f : 60.0f) &&
              fabsf(uprightness(i)) < 1.001f))
            fail_msg("%s: body %u is at (%g, %g, %g) at %g m/s after %d steps", name, i, at.x, at.y, at.z,
                     (double)speed(i), steps);
    }
}

TEST(every_scene_stays_finite_and_in_bounds) {
    const int stride = by_effort(1, 20, 20), strides = by_effort(1, 2, 45);
    uint32_t index = 0;
    for (; scene_at(index); index++) {
        open_scene(scene_at(index)->name);
        assert_ptr_equal(stage.scene, scene_at(index));
        assert_true(count + cairn_world_softs(world, NULL, 0) > 0 && stage.eye.z != stage.focus.z);
        for (int i = 1; i <= strides; i++) {
            run(stride);
            assert_in_bounds(stage.scene->name, i * stride);
        }
    }
    assert_at_least(index, 50);
}

TEST(the_cradle_sends_on_as_many_balls_as_strike_it) {
    open_scene("cradle");
    run(50);
    for (uint32_t i = 0; i < count; i++) assert_true(i < count - 2 ? speed(i) < 0.1f : speed(i) > 2);
}

// One that has fallen lies at 0.77.
TEST(the_tops_stay_up) {
    open_scene("top");
    run(600);
    for (uint32_t i = 0; i < count; i++) assert_at_least(uprightness(i), 0.88);
}

TEST(the_gears_turn_by_their_teeth) {
    open_scene("gears");
    run(120);
    assert_near(cairn_body_angular_velocity(world, bodies[1]).z, -4.0 * 12 / 36, 0.02);
    assert_near(cairn_body_angular_velocity(world, bodies[3]).z, -4.0 * 12 / 26, 0.02);
}

TEST(the_conveyor_puts_each_parcel_in_its_own_bin) {
    open_scene("conveyor");
    run(by_effort(400, 1200, 1200));
    uint32_t landed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t look = cairn_body_user(world, bodies[i]);
        if (!cairn_body_is_enabled(world, bodies[i]) || place(i).y > 1) continue;
        assert_true(fabs(place(i).x - (look == RED ? -0.05 : look == BLUE ? 3.45 : 6.3)) < 1.3);
        assert_true(fabs(place(i).z - (look == YELLOW ? 0 : 1.95)) < 1.3);
        landed++;
    }
    assert_at_least(landed, by_effort(3, 18, 18));
}

TEST(the_tower_stands_until_it_is_shot) {
    if (is_shortened()) skip();
    open_scene("tower");
    const double top = place(count - 2).y;
    run(180);
    assert_near(place(count - 2).y, top, 0.01 * top);
    run(420);
    assert_true(place(count - 2).y < top / 2);
}

TEST(the_last_domino_falls) {
    if (is_shortened()) skip();
    open_scene("dominoes");
    run(6500);
    for (uint32_t i = 0; i < count; i++) assert_true(uprightness(i) < 0.8f);
}

static cairn_point player(void) { return cairn_body_pose(world, stage.player).position; }

TEST(the_walker_goes_up_the_stairs_and_down_the_ramp_until_a_player_takes_over) {
    open_scene("playground");
    run(240);
    assert_near(player().y, 2.16, 0.03);
    run(300);
    assert_near(player().y, 0, 0.03);
    const cairn_point before = player();
    stage.pad = (Pad){.is_held = true, .forward = -1};
    run(30);
    assert_near(player().z - before.z, 3.5 / 2, 0.15);
}

TEST(the_car_and_the_boat_go_round_and_stay_upright) {
    for (int boat = 0; boat < 2; boat++) {
        open_scene(boat ? "harbour" : "rally");
        double angle = 0;
        for (int second = 0; second < by_effort(1, 20, 60); second++) {
            run(60);
            angle += remainder(atan2(player().z, player().x) - angle, TURN);
            assert_near(hypot(player().x, player().z), boat ? 9 : 22, 4);
        }
        assert_at_least(angle, by_effort(0, 4, 12));
        const cairn_quat q = cairn_body_pose(world, stage.player).rotation;
        assert_at_least(1 - 2 * (q.x * q.x + q.z * q.z), 0.8);
    }
}

TEST(the_puppets_fall_when_they_are_let_go) {
    open_scene("puppets");
    run(60);
    assert_near(player().y, 1.22, 0.05);
    stage.pad = (Pad){.is_held = true, .crouch = true};
    run(120);
    assert_at_most(player().y, 0.6);
}

TEST(the_cannonball_shatters_three_panes_and_a_pillar) {
    open_scene("shatter");
    uint32_t broken = 0;
    for (int step = 0; step < 70; step++) run(1), broken += cairn_world_breakages(world).count;
    assert_at_least(broken, 4);
}

static cairn_soft_state soft_state(uint32_t index) {
    cairn_soft softs[16] = {0};
    cairn_world_softs(world, softs, 16);
    return cairn_soft_state_of(world, softs[index]);
}

TEST(the_flag_flies_the_sheet_stays_on_and_the_balloons_rise) {
    if (is_shortened()) skip();
    open_scene("flag"), run(200);
    assert_at_least(soft_state(0).bounds.max.x, -3.6 + 1.5);
    open_scene("drape"), run(by_effort(0, 120, 900));
    assert_near(soft_state(1).bounds.max.y, 1.56, 0.02), assert_near(place(0).y, 0.9, 0.3);
    open_scene("balloon"), run(190);
    assert_at_least(soft_state(0).centre.y, 1.4), assert_at_least(soft_state(4).volume, 2 * 0.11);
}

TEST(the_swing_swings_and_the_jelly_bears_its_crate) {
    if (is_shortened()) skip();
    open_scene("swing"), run(112);
    assert_near(place(0).x, -3.2 * sin(0.9), 0.15), assert_near(place(1).x, place(0).x, 0.2);
    open_scene("jelly"), run(by_effort(0, 60, 300));
    assert_at_least(place(0).y, 0.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_stays_finite_and_in_bounds),
        cmocka_unit_test(the_cradle_sends_on_as_many_balls_as_strike_it),
        cmocka_unit_test(the_tops_stay_up),
        cmocka_unit_test(the_gears_turn_by_their_teeth),
        cmocka_unit_test(the_conveyor_puts_each_parcel_in_its_own_bin),
        cmocka_unit_test(the_tower_stands_until_it_is_shot),
        cmocka_unit_test(the_last_domino_falls),
        cmocka_unit_test(the_walker_goes_up_the_stairs_and_down_the_ramp_until_a_player_takes_over),
        cmocka_unit_test(the_car_and_the_boat_go_round_and_stay_upright),
        cmocka_unit_test(the_puppets_fall_when_they_are_let_go),
        cmocka_unit_test(the_cannonball_shatters_three_panes_and_a_pillar),
        cmocka_unit_test(the_flag_flies_the_sheet_stays_on_and_the_balloons_rise),
        cmocka_unit_test(the_swing_swings_and_the_jelly_bears_its_crate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
