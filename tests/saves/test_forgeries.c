// Saves that are changed at random and sealed again are refused, or else can be played. Given a folder, it
// writes the saves that it starts from there, as seeds for the fuzzer.
#include "dynamics/world.h"
#include "support/forging.h"
#include "support/random_calls.h"
#include "support/worlds.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *given, size_t size);
extern uint32_t fuzz_loads;

// A few bodies, some of them asleep, in the middle of random calls; or now and then a shape.
static cairn_bytes make_seed(uint32_t number) {
    Caller caller = {{number}, .population = 9, .keeps_hooks = true};
    cairn_bytes bytes;
    if (number % 4 == 3) {
        cairn_shape *shape = any_shape(
            &caller.random, CAIRN_SHAPE_COMPOUND - (int)(number / 4 % (CAIRN_SHAPE_COMPOUND + 1)), 1);
        assert_ok(cairn_shape_save(shape, &bytes, NULL));
        cairn_shape_release(shape);
        return bytes;
    }
    cairn_world *world = make_world_with_floor();
    for (int i = 0; i < 5; i++) add_cube(world, 1, point(9 * floor(i / 2.0), 0.5 + i % 2, 0));
    run_until_asleep(world, 90);
    for (uint32_t call = 0; call < 20 + 15 * (number % 8); call++) {
        make_random_call(world, &caller);
        if (call % 8 == 6) pass_random_time(world, &caller);
    }
    assert_ok(cairn_world_save(world, &bytes));
    cairn_world_destroy(world);
    return bytes;
}

TEST(a_forged_save_is_refused_or_can_be_played) {
    uint32_t tries = 0;
    for (uint32_t seed = 0; seed < (uint32_t)by_effort(8, 24, 104); seed++) {
        Random random = {seed};
        cairn_bytes bytes = make_seed(seed);
        uint8_t *data = malloc(bytes.size);
        for (int turn = 0; turn < by_effort(20, 40, 200); turn++, tries++) {
            memcpy(data, bytes.data, bytes.size);
            if (turn % 4 == 0) age(data, bytes.size);
            for (int i = 0; i <= turn % 3; i++) mutate(data, bytes.size, random_bits(&random));
            LLVMFuzzerTestOneInput(data, bytes.size);
        }
        free(data), cairn_bytes_release(&bytes);
    }
    assert_between(fuzz_loads, 0.1 * tries, 0.9 * tries);
}

TEST(a_contact_that_listens_for_impacts_unasked_reports_none) {
    cairn_world *world = make_world_with_floor();
    const cairn_body cube = add_cube(world, 1, point(0, 0.5, 0));
    run_steps(world, 2);
    world->state.awake.manifolds.items[0].listens = 1;
    load_from(world, world, false);
    run_steps(world, 1);
    assert_int_equal(cairn_world_impacts(world).count, 0);
    assert_near(height_of(world, cube), 0.5, 0.005);
    cairn_world_destroy(world);
}

static int write_seeds(const char *folder) {
    for (uint32_t number = 0; number < 104; number++) {
        char path[4096];
        cairn_bytes bytes = make_seed(number / 2);
        if (number % 2) age(bytes.data, bytes.size);
        (void)snprintf(path, sizeof path, "%s/seed-%u", folder, number);
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(bytes.data, bytes.size, 1, file) != 1 || fclose(file)) return EXIT_FAILURE;
        cairn_bytes_release(&bytes);
    }
    return EXIT_SUCCESS;
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forged_save_is_refused_or_can_be_played),
        cmocka_unit_test(a_contact_that_listens_for_impacts_unasked_reports_none),
    };
    return count > 1 ? write_seeds(words[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
