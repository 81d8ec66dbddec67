// Many bodies in one call.
#include "support/invariants.h"
#include "support/joints.h"

enum { MOST = 1500 };

static void fill_district(cairn_body_def *defs, uint32_t count, cairn_shape *shape, Random *random) {
    const cairn_vec3 corner = random_vector(random, -40, 40);
    const float size = (float[]){0, 5, 20, 80}[random_below(random, 4)];
    for (uint32_t i = 0; i < count; i++) {
        const cairn_vec3 at = random_vector(random, 0, size);
        defs[i] = body_def(shape, point(corner.x + at.x, at.y / 20, corner.z + at.z));
        defs[i].kind = CAIRN_BODY_STATIC, defs[i].enabled = i % 50 != 7;
    }
}

static uint32_t height_of_tree(const Tree *tree, uint32_t child) {
    uint32_t height = 0;
    for (uint32_t i = 0; !(child & LEAF) && i < tree->nodes.items[child].count; i++)
        height = max_u32(height, 1 + height_of_tree(tree, tree->nodes.items[child].children[i]));
    return height;
}

// The other world gets the same bodies one by one. Its first are sleepers, which the two must wake alike.
TEST(a_batch_does_what_single_calls_do) {
    static cairn_body_def defs[MOST];
    static cairn_body bodies[16][MOST];
    uint32_t counts[16] = {0}, woken = 0;
    Random random = {4};
    cairn_shape *post = cairn_shape_box(vector(0.2, 1, 0.2), NULL, NULL);
    cairn_world *worlds[2] = {make_weightless_world(), make_weightless_world()};
    for (int i = 0; i < 200; i++) {
        const cairn_vec3 at = random_vector(&random, -40, 40);
        cairn_body_def def = cube_def(1, point(at.x, 0, at.z));
        def.locked_axes = 63;
        cairn_shape_retain(def.shape);
        for (int k = 0; k < 2; k++) add_body(worlds[k], def);
    }
    for (int turn = 0; turn < by_effort(40, 200, 2000); turn++) {
        const uint32_t slot = random_below(&random, 16), old = counts[slot];
        counts[slot] = old ? 0 : 1 + random_below(&random, turn % 2 ? MOST : 100);
        fill_district(defs, counts[slot], post, &random);
        assert_ok(cairn_bodies_destroy(worlds[0], bodies[slot], old));
        for (uint32_t i = 0; i < old; i++) assert_ok(cairn_body_destroy(worlds[1], bodies[slot][i]));
        assert_ok(cairn_bodies_create(worlds[0], defs, counts[slot], bodies[slot]));
        for (uint32_t i = 0; i < counts[slot]; i++)
            assert_int_equal(cairn_body_create(worlds[1], &defs[i], NULL).id, bodies[slot][i].id);
        assert_int_equal(cairn_world_hash(worlds[0]), cairn_world_hash(worlds[1]));
        if (turn % 8 == 0) check_places(&worlds[0]->state);
        woken += cairn_world_counters(worlds[0]).awake_bodies;
        for (int k = 0; k < 2 && turn % 2; k++) {
            assert_ok(cairn_world_set_step_length(worlds[k], 0.3));
            run_steps(worlds[k], 3);
        }
    }
    assert_at_least(woken, 300);
    cairn_shape_release(post);
    for (int k = 0; k < 2; k++) cairn_world_destroy(worlds[k]);
}

TEST(no_run_of_batches_makes_the_tree_too_tall_to_search) {
    cairn_world *world = make_empty_world();
    cairn_body_def defs[32];
    cairn_body bodies[32];
    cairn_shape *post = cairn_shape_box(vector(0.2, 1, 0.2), NULL, NULL);
    for (int batch = 0; batch < 300; batch++) {
        for (int i = 0; i < 32; i++)
            defs[i] = body_def(post, point(i * pow(1.05, batch), 0, 0)), defs[i].kind = CAIRN_BODY_STATIC;
        assert_ok(cairn_bodies_create(world, defs, 32, bodies));
    }
    assert_at_most(height_of_tree(&world->state.catalog.tree, world->state.catalog.tree.root),
                   MAX_DEPTH - 20);
    cairn_shape_release(post);
    cairn_world_destroy(world);
}

TEST(streaming_does_not_grow_a_world) {
    static cairn_body_def defs[MOST];
    static cairn_body bodies[MOST];
    cairn_world *world = make_world_with_floor();
    cairn_shape *post = cairn_shape_box(vector(0.2, 1, 0.2), NULL, NULL);
    Random random = {6};
    uint64_t bytes = 0;
    for (int turn = 0; turn < by_effort(20, 700, 7000); turn++) {
        fill_district(defs, MOST, post, &random);
        assert_ok(cairn_bodies_create(world, defs, MOST, bodies));
        run_steps(world, 1);
        assert_ok(cairn_bodies_destroy(world, bodies, MOST));
        run_steps(world, 1);
        if (turn == 10) bytes = cairn_world_counters(world).bytes;
    }
    assert_int_equal(cairn_world_counters(world).bytes, bytes);
    cairn_shape_release(post);
    cairn_world_destroy(world);
}

TEST(a_bad_batch_names_its_item) {
    cairn_world *world = make_empty_world();
    cairn_body_def defs[3] = {cairn_body_defaults(), cairn_body_defaults(), cairn_body_defaults()};
    cairn_body bodies[3];
    defs[2].position.y = NAN;
    assert_int_equal(cairn_bodies_create(world, defs, 3, bodies), CAIRN_INVALID_ARGUMENT);
    assert_string_equal(cairn_world_last_error(world).message, "defs[2]: position.y is NaN");
    assert_int_equal(cairn_bodies_create(world, defs, UINT32_MAX, bodies), CAIRN_LIMIT_EXCEEDED);
    assert_ok(cairn_bodies_create(world, defs, 2, bodies));
    bodies[2] = bodies[0];
    assert_int_equal(cairn_bodies_destroy(world, bodies, 3), CAIRN_INVALID_ARGUMENT);
    assert_string_equal(cairn_world_last_error(world).message, "bodies[2] is in the list twice");
    assert_ok(cairn_bodies_destroy(world, bodies, 2));
    cairn_world_destroy(world);
}

TEST(render_matrices_move_points_as_render_poses_do) {
    cairn_world *world = make_empty_world();
    cairn_body bodies[4];
    Random random = {8};
    for (int i = 0; i < 4; i++) {
        cairn_body_def def = cube_def(1, point(1e8 + 3 * i, 0, 0));
        def.rotation = random_rotation(&random), def.kind = i % 3;
        if (def.kind != CAIRN_BODY_STATIC)
            def.angular_velocity = def.velocity = random_vector(&random, -9, 9);
        bodies[i] = add_body(world, def);
    }
    assert_ok(cairn_world_advance(world, 2.4 / 60));
    assert_ok(cairn_body_destroy(world, bodies[3]));
    cairn_pose poses[4];
    float instances[4][17] = {{[16] = 5}, [3] = {1}};
    assert_ok(cairn_bodies_render_poses(world, bodies, 3, poses));
    assert_int_equal(
        cairn_bodies_render_matrices(world, bodies, 4, point(1e8, 0, 0), instances, sizeof *instances),
        CAIRN_STALE_HANDLE);
    assert_contains(cairn_world_last_error(world).message, "bodies[3]");
    assert_true(instances[0][16] == 5 && instances[3][0] == 0);
    for (int i = 0; i < 3; i++) {
        const cairn_pose pose = cairn_body_render_pose(world, bodies[i]);
        const cairn_vec3 turned = rotated(pose.rotation, vector(1, 2, 3));
        const double wanted[4] = {pose.position.x - 1e8 + turned.x, pose.position.y + turned.y,
                                  pose.position.z + turned.z, 1};
        assert_memory_equal(&pose, &poses[i], sizeof pose);
        for (const float *row = instances[i]; row < instances[i] + 4; row++)
            assert_near(row[0] + 2 * row[4] + 3 * row[8] + row[12], wanted[row - instances[i]], 1e-5);
    }
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_does_what_single_calls_do),
        cmocka_unit_test(no_run_of_batches_makes_the_tree_too_tall_to_search),
        cmocka_unit_test(streaming_does_not_grow_a_world),
        cmocka_unit_test(a_bad_batch_names_its_item),
        cmocka_unit_test(render_matrices_move_points_as_render_poses_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
