#include "support/busy_scene.h"
#include "support/joints.h"
#include "support/tally.h"

typedef struct {
    cairn_world *world;
    cairn_body post, sleeper, ball;
    cairn_joint hinge;
    Tally tally;
} Peer;

static void begin_peer(Peer *peer) {
    cairn_world *world = peer->world = make_world_with_floor();
    peer->tally = (Tally){.count = 3};
    assert_ok(add_tally(world, &peer->tally, "score"));
    peer->post = add_static_box(world, vector(1, 1, 1), point(9, 1, 0));
    peer->sleeper = add_cube(world, 1, point(0, 0.5, 0));
    peer->ball = add_ball(world, 0.5, point(-8, 5, 0));
    peer->hinge = join(world, CAIRN_JOINT_HINGE, WORLD, peer->ball, point(-9, 5, 0), vector(0, 0, 1));
    run_steps(world, 60);
    (void)cairn_world_hash(world); // so that there are sums to go stale
}

static cairn_difference difference_of(const cairn_world *a, const cairn_world *b) {
    cairn_difference difference;
    assert_ok(cairn_world_compare(a, b, &difference));
    return difference;
}

// Returns the handle of what it changes.
static uint64_t go_astray(Peer *peer, int way) {
    cairn_world *world = peer->world;
    const cairn_collider collider = collider_of(world, peer->post);
    cairn_vec3 velocity = cairn_body_velocity(world, peer->ball);
    cairn_shape *wider = cairn_shape_box(vector(1, 1, 1.001), NULL, NULL);
    velocity.y = nextafterf(velocity.y, 9);
    if (way == 0) cairn_body_set_velocity(world, peer->ball, velocity);
    if (way == 1) cairn_body_set_damping(world, peer->sleeper, (cairn_damping){0, 0.25f});
    if (way == 2) cairn_body_set_pose(world, peer->post, pose_at(point(9, 1, 1e-30)));
    if (way == 3) cairn_collider_set_material(world, collider, (cairn_material){.friction = 0.75f});
    if (way == 4) cairn_collider_set_shape(world, collider, wider);
    if (way == 5) cairn_joint_set_motor(world, peer->hinge, CAIRN_AXIS_TWIST, (cairn_motor){.speed = 2});
    if (way == 6) cairn_world_set_substeps(world, 7);
    if (way == 7) peer->tally.scores[2] = 0.5f;
    if (way == 8) cairn_body_destroy(world, peer->post);
    cairn_shape_release(wider);
    return (uint64_t[]){
        peer->ball.id, peer->sleeper.id, peer->post.id, collider.id, collider.id, peer->hinge.id, 0, 0,
        peer->post.id}[way];
}

TEST(any_difference_changes_the_hash_and_is_named) {
    static const char *const expected[][3] = {{"body 0x", "velocity[1]", ""},
                                              {"body 0x", "damping[1]", "0.25"},
                                              {"body 0x", "pose.position[2]", "e-30"},
                                              {"collider 0x", "material.friction", "0.75"},
                                              {"collider 0x", "shape", ""},
                                              {"joint 0x", "axes[3].motor.speed", "2"},
                                              {"settings", "substeps", "7"},
                                              {"score", "scores[2]", "0.5"},
                                              {"body 0x", "generation", "2"}};
    for (int way = 0; way < 9; way++) {
        Peer peers[2];
        begin_peer(&peers[0]), begin_peer(&peers[1]);
        assert_false(difference_of(peers[0].world, peers[1].world).found);
        const uint64_t handle = go_astray(&peers[1], way);
        const cairn_difference difference = difference_of(peers[0].world, peers[1].world);
        assert_true(difference.found && !difference.in_cache && difference.handle == handle);
        assert_contains(difference.object, expected[way][0]);
        assert_string_equal(difference.field, expected[way][1]);
        assert_contains(difference.values[1], expected[way][2]);
        assert_string_not_equal(difference.values[0], difference.values[1]);
        assert_int_not_equal(cairn_world_hash(peers[0].world), cairn_world_hash(peers[1].world));
        for (int i = 0; i < 2; i++) cairn_world_destroy(peers[i].world);
    }
}

TEST(what_peers_may_differ_in_is_ignored) {
    Peer peers[2];
    begin_peer(&peers[0]), begin_peer(&peers[1]);
    cairn_world *odd = peers[1].world;
    assert_ok(cairn_world_set_threads(odd, 2)), assert_ok(cairn_world_set_lanes(odd, 1));
    assert_ok(cairn_world_set_broad_phase(odd, CAIRN_PAIRS_GRID)),
        assert_ok(cairn_world_set_max_steps(odd, 9));
    assert_ok(cairn_world_set_reports(odd, (cairn_reports){true, true, 0}));
    assert_ok(cairn_body_set_user(odd, peers[1].ball, 1)),
        assert_ok(cairn_joint_set_user(odd, peers[1].hinge, 2));
    assert_ok(cairn_collider_set_user(odd, collider_of(odd, peers[1].post), 3));
    peers[1].tally.user = 4;
    run_steps(peers[0].world, 5);
    assert_ok(cairn_world_advance(odd, 5.5 / 60));
    assert_string_equal(difference_of(peers[0].world, odd).field, "");
    assert_int_equal(cairn_world_hash(peers[0].world), cairn_world_hash(odd));
    for (int i = 0; i < 2; i++) cairn_world_destroy(peers[i].world);
}

TEST(equal_shapes_count_as_one_whether_or_not_they_are_shared) {
    cairn_world *apart = make_empty_world(), *sharing = make_empty_world();
    const cairn_body first = add_cube(sharing, 1, point(0, 0, 0));
    add_body(sharing, body_def(cairn_shape_retain(cairn_collider_shape(sharing, collider_of(sharing, first))),
                               point(3, 0, 0)));
    add_cube(apart, 1, point(0, 0, 0)), add_cube(apart, 1, point(3, 0, 0));
    assert_false(difference_of(apart, sharing).found);
    assert_int_equal(cairn_world_compare(apart, NULL, &(cairn_difference){0}), CAIRN_INVALID_ARGUMENT);
    cairn_world_destroy(apart), cairn_world_destroy(sharing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_difference_changes_the_hash_and_is_named),
        cmocka_unit_test(what_peers_may_differ_in_is_ignored),
        cmocka_unit_test(equal_shapes_count_as_one_whether_or_not_they_are_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
