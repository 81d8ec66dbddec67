// A game that is left running: things come and go without end, and time is often wound back.
#include "support/failing_allocator.h"
#include "support/joints.h"

enum { MOST_BODIES = 14, ROUND = 50, REWOUND = 5 };

static cairn_point somewhere(Random *random, double height) {
    return point(random_float(random, -1.5f, 1.5f), height, random_float(random, -1.5f, 1.5f));
}

// Each has a shape of its own, and every other one is joined to the last.
static void spawn_bodies(cairn_world *world, Random *random, const cairn_allocator *allocator) {
    cairn_body bodies[2 * MOST_BODIES], last = WORLD;
    const uint32_t count = cairn_world_bodies(world, bodies, 2 * MOST_BODIES);
    for (uint32_t left = count; left > MOST_BODIES;) {
        const cairn_body body = bodies[random_below(random, count)];
        if (cairn_body_exists(world, body) && cairn_body_user(world, body))
            assert_ok(cairn_body_destroy(world, body)), left--;
    }
    const cairn_point at = somewhere(random, 2.5);
    for (int i = 0; i < 2; i++) {
        cairn_shape *shape = random_below(random, 2)
                                 ? cairn_shape_box(vector(0.2, 0.1, 0.15), allocator, NULL)
                                 : cairn_shape_capsule(0.1f, 0.1f, allocator, NULL);
        cairn_body_def def = body_def(shape, point(at.x + 0.5 * i, at.y, at.z));
        def.user = 1, def.flags = CAIRN_REPORT_CONTACTS | CAIRN_REPORT_IMPACTS, def.density = 200;
        const cairn_body body = add_body(world, def);
        cairn_joint_def joint =
            cairn_joint_defaults((cairn_joint_kind)random_below(random, CAIRN_JOINT_FIXED + 1));
        joint.body_a = last, joint.body_b = last = body, joint.anchor = point(at.x + 0.25, at.y, at.z);
        if (i) assert_true(cairn_joint_create(world, &joint, NULL).id);
    }
}

static void replace_character(cairn_world *world, Random *random) {
    cairn_character characters[2];
    cairn_character_def def = cairn_character_defaults();
    def.position = somewhere(random, 4);
    if (cairn_world_characters(world, characters, 2) == 2)
        assert_ok(cairn_character_destroy(world, characters[0]));
    const cairn_character character = cairn_character_create(world, &def, NULL);
    assert_ok(cairn_character_walk(world, character, vector(-def.position.x / 2, 0, -def.position.z / 2)));
}

static void replace_soft(cairn_world *world, Random *random) {
    cairn_soft soft;
    cairn_soft_def def =
        random_below(random, 2) ? cairn_cloth_defaults(0.8f, 0.8f, 3, 3) : cairn_rope_defaults(1, 5);
    def.pose.position = somewhere(random, 3.2), def.settings.rate = 480;
    if (cairn_world_softs(world, &soft, 1)) assert_ok(cairn_soft_destroy(world, soft));
    assert_ok(cairn_soft_pin(world, cairn_soft_create(world, &def, NULL), 0, WORLD));
}

// What happens follows from the step's number, so a replay is the same.
static uint64_t play(cairn_world *world, const cairn_allocator *allocator, int steps) {
    while (steps--) {
        const uint64_t step = cairn_world_counters(world).steps;
        Random random = {step};
        if (step % 31 == 0) spawn_bodies(world, &random, allocator);
        if (step % 173 == 0) replace_character(world, &random);
        if (step % 211 == 0) replace_soft(world, &random);
        assert_ok(cairn_world_step(world));
        assert_int_equal(cairn_world_body_events(world).count, 0); // nothing has overflowed
    }
    return cairn_world_hash(world);
}

TEST(memory_stays_flat_and_nothing_fails) {
    Ledger ledger = {0};
    const cairn_allocator allocator = ledger_allocator(&ledger);
    cairn_world_def def = cairn_world_defaults();
    def.allocator = &allocator;
    cairn_world *world = cairn_world_create(&def, NULL);
    cairn_snapshot *snapshot = cairn_snapshot_create(&allocator, NULL);
    const int rounds = by_effort(500, 10000, 1000000) / ROUND;
    double means[4] = {0}; // of the bytes in use, by quarter
    add_floor(world);
    for (int round = 0; round < rounds; round++) {
        play(world, &allocator, ROUND - REWOUND);
        assert_ok(cairn_world_snapshot(world, snapshot));
        const uint64_t hash = play(world, &allocator, REWOUND);
        assert_ok(cairn_world_restore(world, snapshot, 0));
        assert_int_equal(play(world, &allocator, REWOUND), hash);
        means[4 * round / rounds] += 4.0 * (double)ledger.live_bytes / rounds;
    }
    print_message("bytes by quarter: %.0f %.0f %.0f %.0f\n", means[0], means[1], means[2], means[3]);
    assert_string_equal(cairn_world_last_error(world).message, "");
    assert_at_most(means[3] / means[1],
                   by_effort(200, 120, 102) / 100.0); // arrays grow for the busiest step yet
    cairn_snapshot_destroy(snapshot), cairn_world_destroy(world);
    assert_int_equal(ledger.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_stays_flat_and_nothing_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
