#include "docs/examples.h"
#include "support/shapes.h"
#include "support/worlds.h"

TEST(the_manual_makes_every_kind_of_joint_and_none_is_refused) {
    uint32_t kinds = 1u << CAIRN_JOINT_BALL; // which shares the cone-twist's example
    for (Example *const *example = joints_examples; *example; example++) {
        cairn_world *world = make_empty_world();
        const cairn_body a = add_cube(world, 1, point(-1, 0, 0)), b = add_cube(world, 1, point(1, 0, 0));
        cairn_joint joint = {0};
        (*example)(&(Props){world, a, b, add_cube(world, 1, point(0, 0, 3))});
        run_steps(world, 30);
        cairn_world_joints(world, &joint, 1);
        kinds |= 1u << cairn_joint_kind_of(world, joint);
        assert_string_equal(cairn_world_last_error(world).message, "");
        assert_at_most(speed_of(world, b), 10);
        cairn_world_destroy(world);
    }
    assert_int_equal(kinds, (2u << CAIRN_JOINT_CUSTOM) - 1);
}

static uint32_t footstep;
static double kept_volume;

void play_footstep(uint32_t material) { footstep = material; }

void keep(cairn_shape *shape) {
    kept_volume = cairn_shape_describe(shape).volume, cairn_shape_release(shape);
}

// An ellipsoid of half axes 1, 0.25 and 1.
cairn_vec3 lens(void *context, cairn_vec3 d) {
    (void)context;
    const float length = sqrtf(d.x * d.x + d.y * d.y / 16 + d.z * d.z);
    return vector(d.x / length, d.y / 16 / length, d.z / length);
}

uint32_t lens_on_plane(void *context, const cairn_shape_pair *pair, cairn_patch *patches) {
    (void)context, (void)pair, (void)patches;
    return 0; // only its place in the table is checked
}

TEST(the_fragments_on_queries_and_shapes_do_what_they_say) {
    cairn_world *world = make_empty_world();
    cairn_body_def field = body_def(grid_field(64, 1, NULL), point(-32, 0, -32));
    field.material.user_id = 7;
    Props props = {world,
                   add_cube(world, 0.2, point(0, 1, 0)),
                   .ground = collider_of(world, add_static(world, field)),
                   cairn_shape_capsule(0.3f, 0.6f, NULL, NULL),
                   block_mesh(1, 1),
                   pose_at(point(0, 1, 0))};
    props.heights[40] = -1;
    queries_examples[0](&props);
    assert_int_equal(footstep, 7);
    shapes_examples[0](&props);
    assert_near(kept_volume, cairn_shape_describe(props.mesh).volume, 0.4);
    shapes_examples[1](&props);
    assert_near(cairn_shape_height(cairn_collider_shape(world, props.ground), 32, 32), -1, 1e-3);
    shapes_examples[2](&props);
    assert_near(kept_volume, 3.14159 / 3, 0.01);
    cairn_dispatch table = cairn_world_dispatch(world);
    assert_true(table.pairs[CAIRN_SHAPE_CUSTOM][CAIRN_SHAPE_PLANE].function == lens_on_plane);
    assert_true(!queries_examples[1] && !shapes_examples[3]);
    cairn_shape_release(props.capsule), cairn_shape_release(props.mesh), cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_makes_every_kind_of_joint_and_none_is_refused),
        cmocka_unit_test(the_fragments_on_queries_and_shapes_do_what_they_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
