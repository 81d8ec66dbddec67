// What a broad phase refuses, its limits, its memory, and its queries on known boxes.
#include "broadphase/boxes.h"
#include "support/failing_allocator.h"

static cairn_error error;

#define assert_refused(call, wanted, text)                                                                   \
    (assert_int_equal(call, wanted), assert_contains(error.message, text))

static void check_refuses_box(cairn_broad_phase *phase, cairn_box bad, const char *cause) {
    enum { COUNT = 21 };
    cairn_box boxes[COUNT];
    uint32_t count;
    assert_refused(cairn_broad_phase_add(phase, 99, bad, &error), CAIRN_INVALID_ARGUMENT, cause);
    assert_refused(cairn_broad_phase_move(phase, 0, bad, &error), CAIRN_INVALID_ARGUMENT, cause);
    assert_refused(cairn_broad_phase_find_overlaps(phase, bad, NULL, 0, &count, &error),
                   CAIRN_INVALID_ARGUMENT, cause);
    for (uint32_t place = 0; place < COUNT; place++) {
        for (uint32_t i = 0; i < COUNT; i++) boxes[i] = i == place ? bad : cube_at(0, 0, 0);
        assert_refused(cairn_broad_phase_move_many(phase, NULL, boxes, COUNT, &error), CAIRN_INVALID_ARGUMENT,
                       cause);
    }
    assert_contains(error.message, "boxes[20]: ");
}

TEST(boxes_that_are_not_finite_or_are_inverted_are_refused_and_nothing_moves) {
    static const uint32_t widths[] = {1, 4, 8, 16};
    static const char *const names[] = {"min.x", "min.y", "min.z", "max.x", "max.y", "max.z"};
    for (size_t width = 0; width < 4; width++) {
        cairn_broad_phase *phase = make_phase(CAIRN_PAIRS_AUTOMATIC, 1, widths[width]);
        for (uint32_t id = 0; id < 21; id++)
            assert_ok(cairn_broad_phase_add(phase, id, cube_at(2 * (float)id, 0, 0), NULL));
        for (int field = 0; field < 6; field++) {
            const float outward = field < 3 ? -1.0f : 1.0f;
            const float values[] = {NAN, INFINITY, -INFINITY, outward * 1.01e15f, -outward};
            for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
                float sides[6] = {-0.5f, -0.5f, -0.5f, 0.5f, 0.5f, 0.5f};
                sides[field] = values[i];
                check_refuses_box(phase,
                                  (cairn_box){{sides[0], sides[1], sides[2]}, {sides[3], sides[4], sides[5]}},
                                  names[field]);
            }
        }
        assert_ok(cairn_broad_phase_update(phase, NULL));
        assert_int_equal(cairn_broad_phase_pairs(phase).count, 0);
        assert_ok(cairn_broad_phase_add(phase, 99,
                                        (cairn_box){{-1e15f, -1e15f, -1e15f}, {1e15f, 1e15f, 1e15f}}, NULL));
        assert_ok(cairn_broad_phase_update(phase, NULL));
        assert_int_equal(cairn_broad_phase_pairs(phase).count, 21);
        cairn_broad_phase_destroy(phase);
    }
}

TEST(ids_and_pointers_are_checked) {
    cairn_broad_phase *phase = cairn_broad_phase_create(NULL, &error);
    const cairn_box two[] = {cube_at(0, 0, 0), cube_at(7, 0, 0)};
    cairn_box box;
    uint32_t count;
    assert_ok(cairn_broad_phase_add(phase, 0, two[1], &error));
    assert_ok(cairn_broad_phase_add(phase, 5, two[0], &error));
    assert_refused(cairn_broad_phase_add(phase, 5, two[0], &error), CAIRN_INVALID_ARGUMENT, "id 5 is in use");
    assert_refused(cairn_broad_phase_add(phase, 1 << 24, two[0], &error), CAIRN_LIMIT_EXCEEDED, "16777216");
    assert_refused(cairn_broad_phase_move(phase, 4, two[0], &error), CAIRN_STALE_HANDLE, "id 4");
    assert_refused(cairn_broad_phase_remove(phase, UINT32_MAX, &error), CAIRN_STALE_HANDLE, "id 4294967295");
    assert_refused(cairn_broad_phase_box(phase, 6, &box, &error), CAIRN_STALE_HANDLE, "id 6");
    assert_refused(cairn_broad_phase_move_many(phase, NULL, two, 2, &error), CAIRN_STALE_HANDLE,
                   "boxes[1]: no box has id 1");
    assert_refused(cairn_broad_phase_move_many(phase, (uint32_t[]){0, 9}, two, 2, &error), CAIRN_STALE_HANDLE,
                   "id 9");
    assert_refused(cairn_broad_phase_move_many(phase, NULL, two, UINT32_MAX, &error), CAIRN_LIMIT_EXCEEDED,
                   "count");
    assert_refused(cairn_broad_phase_move_many(phase, NULL, NULL, 1, &error), CAIRN_INVALID_ARGUMENT,
                   "boxes is null");
    assert_refused(cairn_broad_phase_find_overlaps(phase, two[0], NULL, 1, &count, &error),
                   CAIRN_INVALID_ARGUMENT, "ids is null");
    assert_refused(cairn_broad_phase_cast_ray(phase, two[0].min, two[0].max, NULL, 0, NULL, &error),
                   CAIRN_INVALID_ARGUMENT, "count is null");
    assert_refused(
        cairn_broad_phase_cast_ray(phase, two[0].min, (cairn_vec3){0, NAN, 0}, NULL, 0, &count, &error),
        CAIRN_INVALID_ARGUMENT, "reach.y");
    assert_refused(cairn_broad_phase_set_algorithm(phase, 7, &error), CAIRN_INVALID_ARGUMENT,
                   "algorithm is 7");
    assert_refused(cairn_broad_phase_update(NULL, &error), CAIRN_INVALID_ARGUMENT, "phase is null");
    assert_ok(cairn_broad_phase_box(phase, 0, &box, &error));
    assert_memory_equal(&box, &two[1], sizeof box);
    assert_int_equal(cairn_broad_phase_inspect(phase).boxes, 2);
    if (by_effort(false, false, true)) assert_ok(cairn_broad_phase_add(phase, (1 << 24) - 1, two[0], &error));
    assert_ok(cairn_broad_phase_update(phase, &error));
    assert_int_equal(cairn_broad_phase_pairs(phase).count, cairn_broad_phase_inspect(phase).boxes - 2);
    cairn_broad_phase_destroy(phase);

    assert_null(cairn_broad_phase_create(&(cairn_broad_phase_def){0}, &error));
    assert_contains(error.message, "cairn_broad_phase_defaults");
    cairn_broad_phase_def def = cairn_broad_phase_defaults();
    def.lanes = 3;
    assert_null(cairn_broad_phase_create(&def, &error));
    assert_contains(error.message, "lanes is 3");
}

TEST(an_empty_broad_phase_answers_everything) {
    for (int32_t algorithm = 0; algorithm < CAIRN_PAIR_ALGORITHM_COUNT; algorithm++) {
        cairn_broad_phase *phase = make_phase(algorithm, 2, 0);
        for (int round = 0; round < 2; round++) {
            cairn_box_pairs lost;
            uint32_t count = 1;
            assert_ok(cairn_broad_phase_move_many(phase, NULL, NULL, 0, NULL));
            assert_ok(cairn_broad_phase_update(phase, NULL));
            assert_true(has_pairs(phase, &(PairVector){0}));
            assert_ok(cairn_broad_phase_changes(phase, NULL, &lost, NULL));
            assert_int_equal(lost.count, round * (99 * 100 / 2));
            assert_ok(cairn_broad_phase_find_overlaps(phase, cube_at(0, 0, 0), NULL, 0, &count, NULL));
            assert_int_equal(count, 0);
            for (uint32_t id = 0; id < 100; id++)
                assert_ok(cairn_broad_phase_add(phase, id, cube_at(0, 0, 0), NULL));
            assert_ok(cairn_broad_phase_update(phase, NULL));
            for (uint32_t id = 0; id < 100; id++) assert_ok(cairn_broad_phase_remove(phase, id, NULL));
        }
        cairn_broad_phase_destroy(phase);
    }
}

TEST(a_slanted_ray_meets_the_boxes_on_its_way_in_order) {
    cairn_broad_phase *phase = cairn_broad_phase_create(NULL, NULL);
    for (uint32_t id = 0; id < 100; id++)
        assert_ok(cairn_broad_phase_add(phase, id,
                                        cube_at(2 * (float)(id % 10), floorf((float)id / 10) * 2, 0), NULL));
    cairn_box_hit hits[4];
    uint32_t count;
    // From inside the last of a diagonal, to just short of the first.
    assert_ok(cairn_broad_phase_cast_ray(phase, (cairn_vec3){18, 18, 0}, (cairn_vec3){-17, -17, 0}, hits, 4,
                                         &count, NULL));
    assert_int_equal(count, 9);
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(hits[i].id, 99 - 11 * i);
        assert_near(hits[i].fraction, fmax(2.0 * i - 0.5, 0) / 17, 1e-7);
    }
    cairn_broad_phase_destroy(phase);
}

// 11,586 boxes in one place have 3,541 pairs more than the limit, and one box fewer has 8,044 less.
TEST(too_many_pairs_are_refused_and_the_last_are_kept) {
    for (int32_t algorithm = 0; algorithm < by_effort(0, 1, CAIRN_PAIR_ALGORITHM_COUNT); algorithm++) {
        cairn_broad_phase *phase = make_phase(algorithm, 1, 0);
        const uint32_t count = algorithm == CAIRN_PAIRS_GRID ? 11586 : 200000;
        for (uint32_t id = 0; id < count; id++) {
            assert_ok(cairn_broad_phase_add(phase, id, cube_at(0, 0, 0), NULL));
            if (id == 1) assert_ok(cairn_broad_phase_update(phase, NULL));
        }
        assert_refused(cairn_broad_phase_update(phase, &error), CAIRN_LIMIT_EXCEEDED, "67108864 pairs");
        assert_int_equal(cairn_broad_phase_pairs(phase).count, 1);
        const uint32_t left = algorithm == CAIRN_PAIRS_GRID ? 11585 : 100;
        for (uint32_t id = left; id < count; id++) assert_ok(cairn_broad_phase_remove(phase, id, NULL));
        assert_ok(cairn_broad_phase_update(phase, NULL));
        assert_int_equal(cairn_broad_phase_pairs(phase).count, left * (left - 1) / 2);
        cairn_broad_phase_destroy(phase);
    }
}

enum { SCRIPT_BOXES = 1100, SCRIPT_ROUNDS = 3 };

typedef struct {
    cairn_box boxes[SCRIPT_ROUNDS][SCRIPT_BOXES];
    PairVector pairs[SCRIPT_ROUNDS];
} Script;

#define assert_ok_at_second_try(call)                                                                        \
    assert_true((call) == CAIRN_OK || (error.status == CAIRN_OUT_OF_MEMORY && (call) == CAIRN_OK))

static void play(const Script *script, cairn_pair_algorithm algorithm, Ledger *ledger) {
    const cairn_allocator allocator = ledger_allocator(ledger);
    cairn_broad_phase_def def = cairn_broad_phase_defaults();
    def.algorithm = algorithm, def.allocator = &allocator;
    cairn_broad_phase *phase = cairn_broad_phase_create(&def, &error);
    if (!phase) phase = cairn_broad_phase_create(&def, &error);
    uint32_t count;
    for (uint32_t id = 0; id < SCRIPT_BOXES; id++) {
        assert_ok_at_second_try(cairn_broad_phase_add(phase, id, script->boxes[0][id], &error));
        if (id == 900)
            assert_ok_at_second_try(
                cairn_broad_phase_find_overlaps(phase, script->boxes[0][0], NULL, 0, &count, &error));
    }
    for (int round = 0; round < SCRIPT_ROUNDS; round++) {
        assert_ok(cairn_broad_phase_move_many(phase, NULL, script->boxes[round], SCRIPT_BOXES, NULL));
        if (cairn_broad_phase_update(phase, &error) != CAIRN_OK) {
            assert_int_equal(error.status, CAIRN_OUT_OF_MEMORY);
            assert_true(has_pairs(phase, round ? &script->pairs[round - 1] : &(PairVector){0}));
            assert_ok(cairn_broad_phase_update(phase, NULL));
        }
        assert_ok_at_second_try(cairn_broad_phase_sort_pairs(phase, &error));
        assert_true(same_pairs(cairn_broad_phase_pairs(phase), &script->pairs[round]));
        cairn_box_pairs come, lost;
        assert_ok_at_second_try(cairn_broad_phase_changes(phase, &come, &lost, &error));
        assert_int_equal((round ? script->pairs[round - 1].count : 0) + come.count - lost.count,
                         script->pairs[round].count);
    }
    cairn_broad_phase_destroy(phase);
    assert_int_equal(ledger->live_bytes, 0);
}

TEST(any_allocation_may_fail) {
    static Script script;
    Random random = {5};
    for (int round = 0; round < SCRIPT_ROUNDS; round++) {
        for (uint32_t id = 0; id < SCRIPT_BOXES; id++)
            script.boxes[round][id] = round && id % 50
                                          ? script.boxes[0][id]
                                          : random_box(&random, round ? GIANTS : SCATTERED, SCRIPT_BOXES);
        list_pairs(script.boxes[round], NULL, SCRIPT_BOXES, &script.pairs[round]);
    }
    for (int32_t algorithm = 0; algorithm < CAIRN_PAIR_ALGORITHM_COUNT; algorithm++) {
        Ledger clean = {0};
        play(&script, algorithm, &clean);
        for (uint64_t failing = clean.requests; failing > (uint64_t)(algorithm ? 45 : 0);
             failing--) // the first are alike
            play(&script, algorithm, &(Ledger){.fail_at = failing});
    }
    for (int round = 0; round < SCRIPT_ROUNDS; round++) free(script.pairs[round].pairs);
}

TEST(a_warm_update_allocates_nothing) {
    enum { COUNT = 3000 };
    static cairn_box boxes[COUNT];
    for (int32_t algorithm = 0; algorithm < CAIRN_PAIR_ALGORITHM_COUNT; algorithm++) {
        cairn_broad_phase *phase = make_phase(algorithm, 2, 0);
        Random random = {9};
        for (uint32_t id = 0; id < COUNT; id++)
            assert_ok(
                cairn_broad_phase_add(phase, id, boxes[id] = random_box(&random, SCATTERED, COUNT), NULL));
        uint64_t warm = 0;
        for (int round = 0; round < by_effort(14, 30, 200); round++) {
            if (round == 12) warm = cairn_broad_phase_inspect(phase).allocations;
            for (uint32_t id = 0; id < COUNT; id += 8) boxes[id] = random_box(&random, SCATTERED, COUNT);
            assert_ok(cairn_broad_phase_move_many(phase, NULL, boxes, COUNT, NULL));
            assert_ok(cairn_broad_phase_update(phase, NULL));
        }
        assert_int_equal(cairn_broad_phase_inspect(phase).allocations, warm);
        cairn_broad_phase_destroy(phase);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_that_are_not_finite_or_are_inverted_are_refused_and_nothing_moves),
        cmocka_unit_test(ids_and_pointers_are_checked),
        cmocka_unit_test(an_empty_broad_phase_answers_everything),
        cmocka_unit_test(a_slanted_ray_meets_the_boxes_on_its_way_in_order),
        cmocka_unit_test(too_many_pairs_are_refused_and_the_last_are_kept),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_warm_update_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
