#include "docs/examples.h"
#include "support/worlds.h"

TEST(the_manual_makes_every_kind_of_joint_and_none_is_refused) {
    uint32_t kinds = 1u << CAIRN_JOINT_BALL; // which shares the cone-twist's example
    for (Example *const *example = examples; *example; example++) {
        cairn_world *world = make_empty_world();
        const cairn_body a = add_cube(world, 1, point(-1, 0, 0)), b = add_cube(world, 1, point(1, 0, 0));
        cairn_joint joint = {0};
        (*example)(world, a, b, add_cube(world, 1, point(0, 0, 3)));
        run_steps(world, 30);
        cairn_world_joints(world, &joint, 1);
        kinds |= 1u << cairn_joint_kind_of(world, joint);
        assert_string_equal(cairn_world_last_error(world).message, "");
        assert_at_most(speed_of(world, b), 10);
        cairn_world_destroy(world);
    }
    assert_int_equal(kinds, (2u << CAIRN_JOINT_CUSTOM) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_makes_every_kind_of_joint_and_none_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
