#include "core/float_mode.h"
#include "core/key_set.h"
#include "core/lane_maths.h"
#include "core/sort.h"
#include "core/team.h"
#include "support/failing_allocator.h"
#include "support/testing.h"

#include <fenv.h>

static float first_lane(Lane lane) {
    float lanes[LANE_WIDTH];
    store_lanes(lanes, lane);
    return lanes[0];
}

TEST(least_and_most_take_the_second_of_equal_zeros) {
    assert_true(signbit(first_lane(least(splat(0.0f), splat(-0.0f)))));
    assert_false(signbit(first_lane(least(splat(-0.0f), splat(0.0f)))));
    assert_true(signbit(first_lane(most(splat(0.0f), splat(-0.0f)))));
    assert_near(first_lane(most(splat(NAN), splat(3))), 3, 0);
}

TEST(arc_tangent_is_near_libm) {
    Random random = {1};
    for (int i = 0; i < 10000; i++) {
        const float y = random_float(&random, -2, 2), x = random_float(&random, -2, 2);
        assert_near(first_lane(arc_tangent(splat(y), splat(x))), atan2((double)y, (double)x), 3e-6);
    }
    assert_near(first_lane(arc_tangent(zero(), zero())), 0, 0);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

TEST(keys_sort_as_qsort_does) {
    static uint64_t keys[700], expected[700], spare[700];
    Random random = {2};
    for (uint32_t count = 0; count < 700; count += 13) {
        const uint64_t mask = random_bits(&random) >> random_below(&random, 60);
        for (uint32_t i = 0; i < count; i++) keys[i] = expected[i] = random_bits(&random) & mask;
        cn_sort_keys(keys, spare, count);
        qsort(expected, count, sizeof *expected, compare_keys);
        assert_memory_equal(keys, expected, count * sizeof *keys);
    }
}

TEST(a_key_set_agrees_with_a_table) {
    enum { KEYS = 500 };
    bool present[KEYS] = {0};
    Memory memory = cn_memory_from(NULL);
    KeySet set = {0};
    Random random = {3};
    for (int i = 0; i < 50000; i++) {
        const uint32_t key = 1 + random_below(&random, KEYS - 1);
        assert_int_equal(key_set_has(&set, (uint64_t)key << 20), present[key]);
        assert_true(cn_key_set_reserve(&memory, &set, 1));
        (present[key] ? cn_key_set_remove : key_set_add)(&set, (uint64_t)key << 20);
        present[key] = !present[key];
    }
    array_release(&memory, &set.cells);
}

TEST(an_array_that_cannot_grow_keeps_its_items) {
    Ledger ledger = {.fail_at = 2};
    const cairn_allocator allocator = ledger_allocator(&ledger);
    Memory memory = cn_memory_from(&allocator);
    IndexArray array = {0};
    assert_true(array_reserve(&memory, &array, 1));
    *array_push(&array) = 7;
    assert_false(array_reserve(&memory, &array, 1000));
    assert_false(array_reserve(&memory, &array, UINT64_C(1) << 40));
    assert_true(array_reserve(&memory, &array, 1000));
    assert_int_equal(array.items[0], 7);
    array_release(&memory, &array);
    assert_int_equal(ledger.live_bytes, 0);
}

static void count_visits(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    for (uint32_t i = begin; i < end; i++) ((uint32_t *)context)[i] += worker < 5;
}

TEST(a_growing_array_keeps_its_items_and_its_alignment) {
    Memory memory = cn_memory_from(NULL);
    IndexArray arrays[3] = {{.count = 0}}; // side by side, so that they must move to grow
    for (uint32_t i = 0; i < 300000; i++) {
        assert_true(array_reserve_more(&memory, &arrays[i % 3], 1));
        assert_int_equal((uintptr_t)arrays[i % 3].items % CACHE_LINE, 0);
        *array_push(&arrays[i % 3]) = i;
    }
    for (uint32_t i = 0; i < 300000; i++) assert_int_equal(arrays[i % 3].items[i / 3], i);
    for (int i = 0; i < 3; i++) array_release(&memory, &arrays[i]);
    assert_int_equal(memory.bytes, 0);
}

TEST(a_parallel_loop_visits_each_item_once) {
    enum { ITEMS = 1000, LOOPS = 300 };
    static uint32_t visits[ITEMS];
    Memory memory = cn_memory_from(NULL);
    Tasks *tasks = cn_tasks_create(&memory, 5, NULL, NULL);
    for (uint32_t loop = 0; loop < LOOPS; loop++)
        cn_parallel_for(tasks, ITEMS - loop, 1 + loop % 70, count_visits, visits);
    cn_tasks_destroy(&memory, tasks);
    for (uint32_t i = 0; i < ITEMS; i++) assert_int_equal(visits[i], min_u32(ITEMS - i, LOOPS));
}

enum { RELAY_ITEMS = 61, RELAY_LOOPS = 200 };

typedef struct {
    uint32_t (*rows)[RELAY_ITEMS];
    uint32_t loop;
} Relay;

// Each item reads one from the far end of the loop before, which another member has most likely written.
static void pass_on(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Relay *relay = context;
    for (uint32_t i = begin; i < end; i++)
        relay->rows[relay->loop + 1][i] += relay->rows[relay->loop][RELAY_ITEMS - 1 - i] + (worker < 5);
}

static void run_relay(void *rows, Member *member) {
    for (Relay relay = {rows, 0}; relay.loop < RELAY_LOOPS; relay.loop++)
        cn_team_for(member, RELAY_ITEMS, 1 + relay.loop % 70, pass_on, &relay);
}

TEST(a_team_does_each_item_once_and_each_loop_in_turn) {
    Memory memory = cn_memory_from(NULL);
    for (uint32_t threads = 1; threads <= 5; threads++) {
        Tasks *tasks = cn_tasks_create(&memory, threads, NULL, NULL);
        for (int trial = 0; trial < by_effort(20, 100, 2000); trial++) {
            uint32_t rows[RELAY_LOOPS + 1][RELAY_ITEMS] = {{0}};
            cn_run_team(tasks, run_relay, rows);
            for (uint32_t i = 0; i < RELAY_ITEMS; i++) assert_int_equal(rows[RELAY_LOOPS][i], RELAY_LOOPS);
        }
        cn_tasks_destroy(&memory, tasks);
    }
}

TEST(the_hosts_rounding_is_set_aside_and_put_back) {
    volatile float tiny = 1e-20f, sum;
    fesetround(FE_UPWARD);
    const FloatMode host = cn_float_mode_enter();
    sum = 1 + tiny;
    cn_float_mode_leave(host);
    const float inside = sum;
    sum = 1 + tiny;
    fesetround(FE_TONEAREST);
    assert_true(inside == 1 && sum > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(least_and_most_take_the_second_of_equal_zeros),
        cmocka_unit_test(arc_tangent_is_near_libm),
        cmocka_unit_test(keys_sort_as_qsort_does),
        cmocka_unit_test(a_key_set_agrees_with_a_table),
        cmocka_unit_test(an_array_that_cannot_grow_keeps_its_items),
        cmocka_unit_test(a_growing_array_keeps_its_items_and_its_alignment),
        cmocka_unit_test(a_parallel_loop_visits_each_item_once),
        cmocka_unit_test(a_team_does_each_item_once_and_each_loop_in_turn),
        cmocka_unit_test(the_hosts_rounding_is_set_aside_and_put_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
