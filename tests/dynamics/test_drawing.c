#include "support/joints.h"

typedef struct {
    int lines, points, shapes;
    double longest, highest;
    cairn_colour colour; // the latest
    cairn_pose pose;
    const cairn_world *world; // if set, every line must end on one of its colliders
} Sheet;

static void take_line(void *context, cairn_point from, cairn_point to, cairn_colour colour) {
    Sheet *sheet = context;
    sheet->lines++, sheet->colour = colour;
    sheet->longest = fmax(sheet->longest, distance_between(from, to)),
    sheet->highest = fmax(sheet->highest, fmax(from.y, to.y));
    const cairn_query query = cairn_query_closest(NULL, pose_at(to), 0.001f);
    bool found = true;
    if (sheet->world) assert_ok(cairn_world_find_any(sheet->world, &query, NULL, &found));
    assert_true(found);
}

static void take_point(void *context, cairn_point at, cairn_colour colour) {
    Sheet *sheet = context;
    sheet->points++, sheet->colour = colour, sheet->pose.position = at;
}

static void take_shape(void *context, const cairn_drawn_shape *drawn) {
    Sheet *sheet = context;
    assert_true(drawn->collider.id && drawn->shape);
    sheet->shapes++, sheet->colour = drawn->colour, sheet->pose = drawn->pose;
}

static cairn_drawer drawer_of(uint32_t what) {
    cairn_drawer drawer = cairn_drawer_defaults();
    drawer.what = what, drawer.line = take_line, drawer.point = take_point, drawer.shape = take_shape;
    return drawer;
}

static Sheet draw_with(const cairn_world *world, cairn_drawer drawer) {
    Sheet sheet = {.world = drawer.shape ? NULL : world};
    drawer.context = &sheet;
    assert_ok(cairn_world_draw(world, &drawer));
    return sheet;
}

static Sheet draw(const cairn_world *world, uint32_t what) { return draw_with(world, drawer_of(what)); }

TEST(the_lines_of_every_shape_lie_on_it) {
    Random random = {1};
    cairn_drawer drawer = drawer_of(CAIRN_DRAW_SHAPES);
    drawer.shape = NULL;
    for (int i = 0; i < 4 * (CAIRN_SHAPE_COMPOUND + 1); i++) {
        cairn_world *world = make_empty_world();
        cairn_body_def def = body_def(any_shape(&random, i / 4, 1), point(30, 20, 10));
        def.rotation = random_rotation(&random);
        add_static(world, def);
        assert_at_least(draw_with(world, drawer).lines, 6);
        cairn_world_destroy(world);
    }
}

TEST(shapes_are_drawn_between_steps_within_the_view_and_grey_in_sleep) {
    cairn_world *world = make_weightless_world();
    const cairn_body cube = add_cube(world, 1, point(0, 0, 0));
    assert_ok(cairn_body_set_velocity(world, cube, vector(60, 0, 0)));
    assert_ok(cairn_world_advance(world, 1.25 / 60));
    const Sheet awake = draw(world, CAIRN_DRAW_SHAPES | CAIRN_DRAW_SLEEP);
    assert_near(awake.pose.position.x, 0.25, 1e-5);
    assert_int_equal(draw(world, CAIRN_DRAW_BOUNDS).lines, 12);
    assert_int_equal(draw(world, CAIRN_DRAW_TREES).lines, 12);
    cairn_drawer drawer = drawer_of(CAIRN_DRAW_EVERYTHING);
    drawer.view = (cairn_bounds){{9, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    const Sheet hidden = draw_with(world, drawer);
    assert_int_equal(hidden.shapes + hidden.lines, 0);
    assert_ok(cairn_body_set_velocity(world, cube, vector(0, 0, 0)));
    run_until_asleep(world, 60);
    assert_int_not_equal(draw(world, CAIRN_DRAW_SHAPES | CAIRN_DRAW_SLEEP).colour, awake.colour);
    assert_int_equal(draw(world, CAIRN_DRAW_SHAPES).colour, awake.colour);
    assert_int_equal(cairn_world_draw(world, (cairn_drawer[]){cairn_drawer_defaults()}),
                     CAIRN_INVALID_ARGUMENT);
    cairn_world_destroy(world);
}

TEST(contacts_impulses_and_islands_are_drawn_where_they_are) {
    cairn_world *world = make_world_with_floor();
    add_cube(world, 1, point(0, 0.5, 0)), add_cube(world, 1, point(0, 1.5, 0)),
        add_ball(world, 0.5, point(5, 0.5, 0));
    for (int asleep = 0; asleep < 2; asleep++) {
        run_steps(world, 20);
        const Sheet contacts = draw(world, CAIRN_DRAW_CONTACTS), islands = draw(world, CAIRN_DRAW_ISLANDS);
        assert_true(contacts.points == 9 && contacts.lines == 9);
        assert_near(contacts.highest, 1.2, 0.003);
        assert_near(draw(world, CAIRN_DRAW_IMPULSES).longest, GRAVITY / 60, 0.002); // the ball's
        assert_int_equal(draw(world, CAIRN_DRAW_COLOURS).points, asleep ? 0 : 9);
        assert_int_equal(islands.lines, 24);
        assert_near(islands.longest, 2, 0.004);
    }
    cairn_world_destroy(world);
}

TEST(a_joints_limits_are_drawn_where_it_stops) {
    cairn_world *world = make_empty_world();
    cairn_joint_def def =
        joint_def(CAIRN_JOINT_SLIDER, WORLD, add_cube(world, 1, point(0, 0, 0)), point(0, 0, 0), ALONG_Y);
    limit(&def, CAIRN_AXIS_X, -1, 3);
    const cairn_joint slider = add_joint(world, def);
    const Sheet sheet = draw(world, CAIRN_DRAW_JOINTS);
    assert_int_equal(sheet.points, 2);
    assert_near(sheet.pose.position.y, 3, 1e-5);
    assert_ok(cairn_joint_destroy(world, slider));
    def = joint_def(CAIRN_JOINT_CONE_TWIST, WORLD, def.body_b, point(0, 0, 0), ALONG_X);
    limit(&def, CAIRN_AXIS_SWING_Y, -0.2, 0.2), limit(&def, CAIRN_AXIS_SWING_Z, -0.1, 1.2);
    assert_ok(cairn_body_set_pose(world, def.body_b, pose_at(point(0, 0, 0))));
    def.up = ALONG_Z; // so that a negative swing about y points up, and the frames' own lines do not
    limit(&def, CAIRN_AXIS_SWING_Y, -0.3, 0.9);
    cairn_joint joint = add_joint(world, def);
    assert_near(draw(world, CAIRN_DRAW_JOINTS).highest, 0.2 * sin(0.9), 1e-4);
    static const cairn_axis axes[] = {CAIRN_AXIS_Y, CAIRN_AXIS_SWING_Y, CAIRN_AXIS_TWIST};
    for (int i = 0; i < 3; i++) {
        assert_ok(cairn_joint_destroy(world, joint));
        def = joint_def(CAIRN_JOINT_TUBE + i, WORLD, def.body_b, point(0, 0, 0), ALONG_X);
        def.up = ALONG_Z, limit(&def, axes[i], 0, 0.7);
        joint = add_joint(world, def);
        assert_near(draw(world, CAIRN_DRAW_JOINTS).highest, i ? 0.2 * sin(0.7) : 0.7, 1e-4);
    }
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lines_of_every_shape_lie_on_it),
        cmocka_unit_test(shapes_are_drawn_between_steps_within_the_view_and_grey_in_sleep),
        cmocka_unit_test(contacts_impulses_and_islands_are_drawn_where_they_are),
        cmocka_unit_test(a_joints_limits_are_drawn_where_it_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
