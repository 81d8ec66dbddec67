// What all of gameplay, and soft bodies, have in common: the same bits, rollback, saves, memory and refusals.
#include "gameplay/playing.h"
#include "support/failing_allocator.h"
#include "support/forging.h"
#include "support/play_scene.h"
#include "support/ram_scene.h"

static cairn_world *make_play_world(cairn_world_def def, int steps) {
    cairn_world *world = make_world(def);
    build_play_scene(world);
    while (steps--) step_play_scene(world);
    return world;
}

static cairn_world *make_fresh_world(void) {
    cairn_world *world = make_empty_world();
    prepare_for_play(world);
    return world;
}

static uint64_t play_on(cairn_world *world, int steps) {
    uint64_t hash = 0;
    while (steps--) step_play_scene(world), hash = 31 * hash + hash_with_events(world);
    return hash;
}

// ---- The same bits

TEST(threads_and_lanes_change_nothing) {
    uint64_t first = 0;
    for (uint32_t trial = 0; trial < 3; trial++) {
        cairn_world_def def = cairn_world_defaults();
        def.threads = 1 + trial, def.lanes = trial == 0 ? 0 : 3 * trial - 2;
        cairn_world *world = make_play_world(def, 0);
        for (int i = 0; i < 40; i++) add_character(world, point(-25 + i, 0.3, 20));
        const uint64_t hash = play_on(world, by_effort(45, 150, 600));
        assert_int_equal(hash, first = trial ? first : hash);
        finish(world);
    }
}

// From before the script spawns, destroys and breaks, into the used world, a fresh one, and by way of a save.
TEST(a_restore_or_a_load_at_any_step_carries_on_bit_for_bit) {
    cairn_world *world = make_play_world(cairn_world_defaults(), 0);
    cairn_snapshot *snapshot = cairn_snapshot_create(NULL, NULL);
    uint32_t breakages = 0;
    for (int step = 0; step < by_effort(40, 50, 300); step++, step_play_scene(world)) {
        const uint32_t events = cairn_world_breakages(world).count;
        breakages += events;
        if (step % by_effort(20, 5, 1) && !events) continue;
        cairn_world *others[2] = {make_fresh_world(), make_fresh_world()};
        cairn_bytes bytes;
        assert_ok(cairn_world_snapshot(world, snapshot));
        assert_ok(cairn_world_save(world, &bytes));
        const uint64_t hash = play_on(world, 10);
        assert_ok(cairn_world_restore(others[0], snapshot, 0));
        assert_ok(cairn_world_load(others[1], bytes.data, bytes.size, NULL, NULL));
        for (int i = 0; i < 2; i++) {
            assert_int_equal(cairn_world_breakages(others[i]).count, events);
            assert_int_equal(play_on(others[i], 10), hash);
            finish(others[i]);
        }
        assert_ok(cairn_world_restore(world, snapshot, 0));
        assert_int_equal(play_on(world, 10), hash);
        assert_ok(cairn_world_restore(world, snapshot, 0));
        cairn_bytes_release(&bytes);
    }
    assert_at_least(breakages, 2);
    cairn_snapshot_destroy(snapshot), finish(world);
}

// Everything that there is, as a number: handles, and what rays find.
static uint64_t take_census(const cairn_world *world) {
    cairn_body bodies[256];
    cairn_soft softs[16];
    uint64_t sum = 0, soft_hits = 0;
    for (uint32_t i = cairn_world_bodies(world, bodies, 256); i--;) sum = 31 * sum + bodies[i].id;
    for (uint32_t i = cairn_world_softs(world, softs, 16); i--;) {
        const cairn_point centre = cairn_soft_state_of(world, softs[i]).centre;
        cairn_hit hit;
        assert_ok(cairn_world_cast_ray(world, point(centre.x, centre.y + 2, centre.z), vector(0, -4, 0), NULL,
                                       &hit));
        sum = 31 * sum + softs[i].id + hit.soft.id + hit.body.id + (uint64_t)(1e7f * hit.fraction),
        soft_hits += hit.soft.id != 0;
    }
    assert_at_least(soft_hits, 2);
    return sum;
}

TEST(rollback_spawns) {
    cairn_world *world = make_play_world(cairn_world_defaults(), 0);
    const cairn_body table = add_static_box(world, vector(1, 1, 1), point(0, 0, 50)),
                     sleeper = add_cube(world, 1, point(0, 1.5, 50));
    cairn_snapshot *snapshot = cairn_snapshot_create(NULL, NULL);
    uint64_t first[11];
    play_on(world, 32);
    assert_true(cairn_body_exists(world, table) && !cairn_body_is_awake(world, sleeper));
    assert_ok(cairn_world_snapshot(world, snapshot));
    for (int round = 0; round < 3; round++) {
        uint32_t breaks = 0;
        for (int step = 0; step <= 10; step++) {
            const uint64_t all = take_census(world) + hash_with_events(world);
            assert_int_equal(all, first[step] = round ? first[step] : all);
            step_play_scene(world), breaks += cairn_world_joint_breaks(world).count;
        }
        assert_int_equal(breaks, 1);
        assert_ok(cairn_world_restore(world, snapshot, 0));
    }
    cairn_snapshot_destroy(snapshot), finish(world);
}

TEST(a_restore_from_before_any_gameplay_removes_it) {
    cairn_world *world = make_world_with_floor();
    cairn_snapshot *snapshot = cairn_snapshot_create(NULL, NULL);
    const uint64_t hash = cairn_world_hash(world);
    assert_ok(cairn_world_snapshot(world, snapshot));
    build_play_scene(world), play_on(world, 3);
    assert_ok(cairn_world_restore(world, snapshot, 0));
    assert_int_equal(cairn_world_hash(world), hash);
    assert_int_equal(cairn_world_characters(world, NULL, 0) + cairn_world_waters(world, NULL, 0) +
                         cairn_world_softs(world, NULL, 0),
                     0);
    cairn_snapshot_destroy(snapshot), finish(world);
}

TEST(a_desync_is_named_by_its_object_and_field) {
    cairn_world *a = make_play_world(cairn_world_defaults(), 2),
                *b = make_play_world(cairn_world_defaults(), 2);
    cairn_character character;
    cairn_difference difference;
    cairn_world_characters(b, &character, 1);
    assert_ok(cairn_character_walk(b, character, vector(0, 0, 1)));
    assert_int_not_equal(cairn_world_hash(a), cairn_world_hash(b));
    assert_ok(cairn_world_compare(a, b, &difference));
    assert_contains(difference.object, "character"), assert_string_equal(difference.field, "wish[2]");
    finish(a), finish(b);
}

// The file may never change. It is the scene as the second vase breaks.
TEST(the_file_of_version_1_opens_whole) {
    cairn_world *world = make_fresh_world();
    cairn_vehicle vehicles[2] = {0};
    cairn_wheel_def wheels[4];
    assert_ok(cairn_world_load_file(world, SAVES "/gameplay-1.cairn", NULL, NULL));
    assert_true(cairn_world_characters(world, NULL, 0) == 5 &&
                cairn_world_vehicles(world, vehicles, 2) == 2 && cairn_world_ragdolls(world, NULL, 0) == 2 &&
                cairn_world_waters(world, NULL, 0) == 1 && cairn_world_airfoils(world, NULL, 0) == 1 &&
                cairn_world_thrusters(world, NULL, 0) == 1);
    assert_true(cairn_world_breakages(world).count == 1 &&
                cairn_world_breakages(world).events->piece_count == 5);
    assert_true(cairn_vehicle_wheels(world, vehicles[1], wheels, 4) == 4 &&
                wheels[3].handbrake_torque == 3000);
    assert_true(cairn_world_air(world).wind.z == -6 &&
                cairn_vehicle_settings_of(world, vehicles[0]).probe == CAIRN_PROBE_SHAPE);
    play_on(world, 10), finish(world);
}

// Nor may this one, which is the scene after 20 steps.
TEST(the_file_of_soft_bodies_version_1_opens_whole) {
    cairn_world *world = make_fresh_world();
    cairn_soft softs[4] = {0};
    assert_ok(cairn_world_load_file(world, SAVES "/soft-1.cairn", NULL, NULL));
    assert_int_equal(cairn_world_softs(world, softs, 4), 4);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(cairn_soft_state_of(world, softs[i]).vertex_count, ((uint32_t[]){36, 5, 8, 27})[i]);
        assert_int_equal(cairn_soft_pins(world, softs[i], NULL, 0), ((uint32_t[]){4, 2, 0, 0})[i]);
    }
    assert_true(cairn_soft_settings_of(world, softs[0]).self_collision);
    assert_near(distance_between(cairn_soft_position(world, softs[0], 35), point(21, 1, -19)), 0, 1e-5);
    assert_near(cairn_soft_state_of(world, softs[3]).volume, 0.064, 0.002);
    play_on(world, 10), finish(world);
}

// The modules' state is the last of the lasting part.
TEST(forged_state_is_refused_or_can_be_played) {
    cairn_world *world = make_play_world(cairn_world_defaults(), 37);
    cairn_bytes bytes;
    Random random = {5};
    int loads = 0;
    const int tries = by_effort(40, 300, 10000);
    assert_ok(cairn_world_save(world, &bytes));
    const size_t end = LASTING_AT + word_at(bytes.data, LASTING_SIZE_AT);
    size_t start = end - 16;
    while (memcmp(bytes.data + start, "cairn.gameplay", 14) != 0) start--;
    uint8_t *data = malloc(bytes.size);
    for (int i = 0; i < tries; i++) {
        static const uint32_t words[] = {0,          1,          255,        0x7F7FFFFF, 0xFF7FFFFF,
                                         0x7FC00000, 0x7F800000, 0xFFFFFFFF, 0x00800000, 0x47000000};
        memcpy(data, bytes.data, bytes.size);
        const size_t at = start + 40 + random_below(&random, (uint32_t)(end - start - 44));
        set_word(data, at,
                 i % 3 ? words[random_below(&random, 10)]
                       : word_at(data, at) ^ 1u << random_below(&random, 32));
        seal(data, bytes.size);
        const cairn_status status = cairn_world_load(world, data, bytes.size, NULL, NULL);
        assert_true(status == CAIRN_OK || status == CAIRN_BAD_FILE || status == CAIRN_UNSUPPORTED);
        if (status != CAIRN_OK) continue;
        cairn_bytes again;
        loads++, run_steps(world, 2);
        assert_ok(cairn_world_save(world, &again));
        if (cairn_world_load(world, again.data, again.size, NULL, NULL))
            fail_msg("%s", cairn_world_last_error(world).message);
        cairn_bytes_release(&again);
    }
    assert_between(loads, 0.2 * tries, 0.9 * tries);
    free(data), cairn_bytes_release(&bytes), cairn_world_destroy(world);
}

// ---- Memory

// A failure within a creation may use up handles, and one in breaking leaves the body whole, so only a step
// that is tried again must give the same bits.
static uint64_t play_with(Ledger *ledger, bool *only_steps_failed) {
    const cairn_allocator allocator = ledger_allocator(ledger);
    cairn_world_def def = cairn_world_defaults();
    def.allocator = &allocator, def.threads = 2;
    cairn_world *world = cairn_world_create(&def, NULL);
    if (!world) world = make_world(def);
    *only_steps_failed = build_play_scene(world) == 0;
    for (int step = 0; step < 30; step++) {
        cairn_world_clear_error(world);
        const uint32_t retries = step_play_scene(world);
        *only_steps_failed &= retries || cairn_world_last_error(world).status == CAIRN_OK;
    }
    const uint64_t hash = cairn_world_hash(world);
    cairn_world_destroy(world);
    assert_int_equal(ledger->live_blocks, 0);
    return hash;
}

TEST(any_allocation_may_fail) {
    Ledger clean = {0};
    bool comparable;
    const uint64_t hash = play_with(&clean, &comparable);
    int compared = 0;
    for (uint64_t fail_at = 1; fail_at <= clean.requests; fail_at += (uint64_t)by_effort(211, 47, 1)) {
        const uint64_t got = play_with(&(Ledger){.fail_at = fail_at}, &comparable);
        if (comparable) assert_int_equal(got, hash), compared++;
    }
    assert_at_least(compared, by_effort(1, 3, 50));
}

TEST(a_warm_step_allocates_nothing) {
    Ledger ledger = {0};
    const cairn_allocator allocator = ledger_allocator(&ledger);
    cairn_world_def def = cairn_world_defaults();
    def.allocator = &allocator;
    cairn_world *world = make_play_world(def, 10);
    cairn_snapshot *snapshot = cairn_snapshot_create(NULL, NULL);
    assert_ok(cairn_world_snapshot(world, snapshot));
    for (int round = 0; round < 3; round++) {
        const uint64_t before = ledger.requests;
        play_on(world, 20);
        assert_ok(cairn_world_restore(world, snapshot, 0));
        if (round == 2) assert_int_equal(ledger.requests, before);
    }
    cairn_snapshot_destroy(snapshot), finish(world);
}

// ---- Refusals

// Makes one change to a def of a kind, and asks for it.
#define assert_def_refused(kind, change, text)                                                               \
    do {                                                                                                     \
        cairn_##kind##_def def = kind;                                                                       \
        change;                                                                                              \
        assert_refused(world, !cairn_##kind##_create(world, &def, NULL).id, text);                           \
    } while (0)

TEST(senseless_characters_and_ragdolls_are_refused_by_name) {
    cairn_world *world = make_empty_world();
    const cairn_character_def character = cairn_character_defaults();
    assert_def_refused(character, def.cookie = 0, "cairn_character_defaults");
    assert_def_refused(character, def.radius = -1, "radius is -1");
    assert_def_refused(character, def.height = 0.5f, "height is 0.5");
    assert_def_refused(character, def.crouch_height = 2, "crouch_height is 2");
    assert_def_refused(character, def.position.x = NAN, "position.x is NaN");
    assert_def_refused(character, def.settings.up.y = 0, "settings.up is zero");
    assert_def_refused(character, def.settings.slope_limit = 45, "settings.slope_limit is 45");
    assert_def_refused(character, def.settings.step_height = 3, "settings.step_height is 3");
    const cairn_character made = add_character(world, point(0, 0, 0));
    assert_refused(world, cairn_character_walk(world, made, vector(0, 0, INFINITY)),
                   "velocity.z is infinite");
    assert_refused(world, cairn_character_jump(world, made, -1), "speed is -1");

    cairn_bone_def bones[CAIRN_HUMANOID_BONES];
    cairn_transform pose[CAIRN_HUMANOID_BONES] = {{.rotation.w = 1}};
    const cairn_ragdoll_def ragdoll = cairn_humanoid_defaults(bones, 1.8f, 75);
    const cairn_ragdoll figure = cairn_ragdoll_create(world, &ragdoll, NULL);
    assert_refused(world, cairn_ragdoll_drive(world, figure, pose, 3, 0), "count is 3");
    assert_refused(world, cairn_ragdoll_drive(world, figure, pose, CAIRN_HUMANOID_BONES, 0),
                   "pose[1].rotation is zero");
    assert_refused(world, cairn_ragdoll_set_strength(world, figure, 14, 1), "bone is 14");
    assert_def_refused(ragdoll, def.damping.angular = -1, "damping.angular is -1");
    assert_def_refused(ragdoll, bones[9].radius = 0, "bones[9]: radius is 0");
    assert_def_refused(ragdoll, bones[8].lower.x = 1, "bones[8]: lower is above upper");
    assert_def_refused(ragdoll, bones[7].parent = 7, "bones[7]: parent is 7");
    assert_def_refused(ragdoll, cairn_humanoid_defaults(bones, NAN, 75), "NaN");
    cairn_world_destroy(world);
}

TEST(senseless_vehicles_fluids_and_breakables_are_refused_by_name) {
    cairn_world *world = make_empty_world();
    const cairn_body floor = add_static(world, body_def(grid_mesh(2, 1, NULL), point(0, 0, 0)));
    Car car;
    car.def = cairn_car_defaults(car.wheels, car.axles),
    place_car(world, &car, 1300, pose_at(point(0, 1, 0)));
    const cairn_vehicle_def vehicle = car.def;
    assert_def_refused(vehicle, def.chassis = floor, "chassis is not a dynamic body");
    assert_def_refused(vehicle, def.wheel_count = 256, "wheel_count is 256");
    assert_def_refused(vehicle, def.settings.up = Z_AXIS, "settings.up is along forward");
    assert_def_refused(vehicle, def.settings.engine.idle_speed = 700, "settings.engine.idle_speed is 700");
    assert_def_refused(vehicle, def.settings.engine.curve[3] = NAN, "settings.engine.curve[3] is NaN");
    assert_def_refused(vehicle, def.settings.gearbox.ratios[2] = 9, "settings.gearbox.ratios[2] is 9");
    assert_def_refused(vehicle, car.axles[1].left = 0, "axles[1].left is a wheel that another axle has");
    assert_def_refused(vehicle, car.wheels[2].tyre.friction = -1, "wheels[2]: tyre.friction is -1");
    assert_refused(world, cairn_vehicle_set_controls(world, car.vehicle, (cairn_vehicle_controls){.gear = 6}),
                   "gear is 6");
    assert_refused(world, cairn_vehicle_set_axle(world, car.vehicle, 0, (cairn_axle_def){0, 4}),
                   "right is 4");

    const cairn_water_def water = cairn_water_defaults();
    cairn_airfoil_def airfoil = cairn_airfoil_defaults();
    cairn_thruster_def thruster = cairn_thruster_defaults();
    assert_def_refused(water, def.density = -1, "density is -1");
    assert_def_refused(water, def.bounds.max.y = -2e9, "bounds.min is above bounds.max");
    assert_def_refused(airfoil, def.drag = 1, "body (0x0) is the null handle");
    airfoil.body = thruster.body = car.chassis;
    assert_def_refused(airfoil, def.areas.y = -1, "areas[1] is -1");
    assert_def_refused(thruster, def.throttle = 2, "throttle is 2");
    assert_refused(world, cairn_world_set_air(world, (cairn_air){NAN}), "density is NaN");

    cairn_breakable_def breakable = cairn_breakable_defaults();
    assert_refused(world, cairn_body_set_breakable(world, floor, &breakable), "not convex");
    breakable.piece_count = 0;
    assert_refused(world, cairn_body_set_breakable(world, car.chassis, &breakable), "piece_count is 0");
    assert_refused(world, cairn_body_break(world, car.chassis, NULL, NULL), "pieces is null");
    cairn_world_destroy(world);
}

TEST(any_body_may_be_destroyed_disabled_or_changed_in_kind) {
    for (int seed = 0; seed < by_effort(1, 4, 40); seed++) {
        cairn_world *world = make_play_world(cairn_world_defaults(), 20);
        Random random = {(uint64_t)seed};
        cairn_body bodies[256];
        cairn_character character;
        cairn_vehicle vehicle;
        cairn_world_characters(world, &character, 1), cairn_world_vehicles(world, &vehicle, 1);
        for (uint32_t count; (count = cairn_world_bodies(world, bodies, 256)); run_steps(world, 1)) {
            const cairn_body body = bodies[random_below(&random, count)],
                             other = bodies[random_below(&random, count)];
            random_below(&random, 2) ? cairn_body_set_enabled(world, other, random_below(&random, 2))
                                     : cairn_body_set_kind(world, other, (int)random_below(&random, 3));
            if (random_below(&random, 4) == 0 && cairn_body_colliders(world, other, NULL, 0))
                cairn_collider_destroy(world, collider_of(world, other));
            assert_ok(cairn_body_destroy(world, body));
            assert_int_equal(cairn_world_body_events(world).count, 0);
        }
        assert_string_equal(cairn_world_last_error(world).message, "");
        assert_int_equal(cairn_world_characters(world, NULL, 0) + cairn_world_vehicles(world, NULL, 0) +
                             cairn_world_airfoils(world, NULL, 0),
                         0);
        assert_int_equal(cairn_character_jump(world, character, 1), CAIRN_STALE_HANDLE);
        assert_int_equal(cairn_vehicle_destroy(world, vehicle), CAIRN_STALE_HANDLE);
        assert_contains(cairn_world_last_error(world).message, "vehicle");
        cairn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_lanes_change_nothing),
        cmocka_unit_test(a_restore_or_a_load_at_any_step_carries_on_bit_for_bit),
        cmocka_unit_test(rollback_spawns),
        cmocka_unit_test(a_restore_from_before_any_gameplay_removes_it),
        cmocka_unit_test(a_desync_is_named_by_its_object_and_field),
        cmocka_unit_test(the_file_of_version_1_opens_whole),
        cmocka_unit_test(the_file_of_soft_bodies_version_1_opens_whole),
        cmocka_unit_test(forged_state_is_refused_or_can_be_played),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_warm_step_allocates_nothing),
        cmocka_unit_test(senseless_characters_and_ragdolls_are_refused_by_name),
        cmocka_unit_test(senseless_vehicles_fluids_and_breakables_are_refused_by_name),
        cmocka_unit_test(any_body_may_be_destroyed_disabled_or_changed_in_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
