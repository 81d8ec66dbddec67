#include "support/worlds.h"

static bool overlap(cairn_bounds a, cairn_bounds b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

TEST(the_colliders_in_a_box_are_those_whose_bounds_overlap_it) {
    enum { COUNT = 300 };
    cairn_world *world = make_weightless_world();
    Random random = {1};
    for (int i = 0; i < COUNT; i++) {
        const cairn_vec3 at = random_vector(&random, -20, 20);
        cairn_body_def def = cube_def(1, point(at.x, at.y, at.z));
        def.kind = i % 3, def.velocity.x = (float)(i % 6 == 0);
        add_body(world, def);
    }
    run_steps(world, 50);
    static cairn_nearby_collider found[COUNT];
    cairn_collider all[COUNT];
    cairn_world_colliders(world, all, COUNT);
    for (int trial = 0; trial < 200; trial++) {
        const cairn_vec3 low = random_vector(&random, -25, 5), size = random_vector(&random, 0, 40);
        const cairn_bounds box = {{low.x, low.y, low.z}, {low.x + size.x, low.y + size.y, low.z + size.z}};
        uint32_t count, next = 0;
        assert_ok(cairn_world_find_colliders(world, box, NULL, found, COUNT, &count));
        for (int i = 0; i < COUNT; i++) {
            if (!overlap(cairn_collider_bounds(world, all[i]), box)) continue;
            assert_true(found[next].collider.id == all[i].id && found[next].kind == i % 3);
            assert_near(found[next].pose.position.x, position_of(world, found[next].body).x, 0);
            next++;
        }
        assert_int_equal(count, next);
    }
    cairn_world_destroy(world);
}

// A short ray from the centre of the search must end on one of the pieces.
TEST(the_pieces_near_a_place_hold_what_a_ray_finds_there) {
    static cairn_piece pieces[4096];
    int hits = 0;
    for (int seed = 0; seed < 400; seed++) {
        Random random = {(uint64_t)seed};
        cairn_shape *shape = any_shape(&random, CAIRN_SHAPE_COMPOUND - seed % 5, 2);
        const cairn_pose pose = {{1e6, 0, 0}, random_rotation(&random)};
        const cairn_vec3 off = random_vector(&random, -2, 2), reach = random_vector(&random, -1.5f, 1.5f);
        const cairn_point centre = point(1e6 + off.x, off.y, off.z);
        cairn_query query = cairn_query_ray(centre, reach);
        cairn_hit whole, part;
        uint32_t count;
        assert_ok(cairn_shape_find_nearest(shape, pose, &query, &whole, NULL));
        assert_ok(cairn_shape_find_pieces(shape, pose, centre,
                                          vector(fabsf(reach.x), fabsf(reach.y), fabsf(reach.z)), pieces,
                                          4096, &count, NULL));
        float nearest = 1;
        query.pose.position = point(0, 0, 0);
        for (const cairn_piece *piece = pieces; piece < pieces + count; piece++) {
            cairn_shape *triangle = piece->shape ? NULL : mesh_of(piece->corners, 1);
            const cairn_vec3 at = piece->transform.position;
            assert_ok(cairn_shape_find_nearest(triangle ? triangle : piece->shape,
                                               (cairn_pose){{at.x, at.y, at.z}, piece->transform.rotation},
                                               &query, &part, NULL));
            nearest = fminf(nearest, part.fraction), cairn_shape_release(triangle);
        }
        assert_near(nearest, whole.fraction, 1e-3);
        hits += whole.found, cairn_shape_release(shape);
    }
    assert_at_least(hits, 20);
}

TEST(a_viewer_sees_what_it_may_meet) {
    cairn_world *world = make_weightless_world();
    cairn_body_def defs[4];
    cairn_body bodies[4];
    for (int i = 0; i < 4; i++)
        defs[i] = cube_def(1, point(2 * i, 0, 0)), defs[i].material.friction = (float)i;
    defs[1].filter.mask = 2, defs[0].flags = CAIRN_MEET_DYNAMIC_ONLY, defs[3].kind = CAIRN_BODY_STATIC;
    for (int i = 0; i < 4; i++) bodies[i] = add_body(world, defs[i]);
    assert_ok(cairn_body_set_ignoring(world, bodies[0], bodies[2], true));
    cairn_query_filter filter = cairn_query_filter_defaults();
    cairn_hit hit;
    filter.viewer = collider_of(world, bodies[0]);
    assert_ok(cairn_world_cast_ray(world, point(-2, 0, 0), vector(20, 0, 0), &filter, &hit));
    assert_int_equal(hit.body.id, bodies[3].id);
    assert_near(cairn_combine_friction(hit.material, &(cairn_material){.friction = 12}), 6, 1e-6);
    assert_ok(cairn_body_set_velocity(world, bodies[0], vector(60, 0, 0)));
    run_steps(world, 10);
    assert_near(position_of(world, bodies[0]).x, 10, 1e-3); // it passes through what is static
    assert_ok(cairn_body_destroy(world, bodies[0]));
    assert_int_equal(cairn_world_cast_ray(world, point(-2, 0, 0), vector(20, 0, 0), &filter, &hit),
                     CAIRN_STALE_HANDLE);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_colliders_in_a_box_are_those_whose_bounds_overlap_it),
        cmocka_unit_test(the_pieces_near_a_place_hold_what_a_ray_finds_there),
        cmocka_unit_test(a_viewer_sees_what_it_may_meet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
