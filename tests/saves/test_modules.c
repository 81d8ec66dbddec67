#include "support/tally.h"
#include "support/worlds.h"

typedef enum { BY_SNAPSHOT, BY_SAVE, BY_COPY, WAYS } Way;

static cairn_status carry(Way way, cairn_world *to, cairn_world *from) {
    cairn_snapshot *snapshot = cairn_snapshot_create(NULL, NULL);
    cairn_bytes bytes;
    assert_ok(cairn_world_snapshot(from, snapshot)), assert_ok(cairn_world_save(from, &bytes));
    const cairn_status status = way == BY_SNAPSHOT ? cairn_world_restore(to, snapshot, 0)
                                : way == BY_SAVE   ? cairn_world_load(to, bytes.data, bytes.size, NULL, NULL)
                                                   : cairn_world_copy(to, from);
    cairn_snapshot_destroy(snapshot), cairn_bytes_release(&bytes);
    return status;
}

TEST(state_and_shapes_go_every_way_whatever_the_order_of_the_modules) {
    for (Way way = 0; way < WAYS; way++) {
        cairn_world *from = make_empty_world(), *to = make_empty_world();
        const cairn_body cube = add_cube(from, 1, point(0, 0, 0));
        Tally given[2] = {{2, {1.5f, -4}, 9, cairn_collider_shape(from, collider_of(from, cube))}, {1, {7}}},
              got[2] = {{5}, {5}};
        assert_ok(add_tally(from, &given[0], "red")), assert_ok(add_tally(from, &given[1], "blue"));
        assert_ok(add_tally(to, &got[1], "blue")), assert_ok(add_tally(to, &got[0], "red"));
        assert_ok(carry(way, to, from));
        assert_true(got[0].count == 2 && got[0].scores[1] == -4 && got[0].user == 9 &&
                    got[1].scores[0] == 7 && !got[1].trophy);
        assert_ptr_equal(got[0].trophy, cairn_collider_shape(to, collider_of(to, cube)));
        assert_int_equal(cairn_world_hash(to), cairn_world_hash(from));
        cairn_shape_release(got[0].trophy), cairn_world_destroy(from), cairn_world_destroy(to);
    }
}

static cairn_status read_nothing(void *context, cairn_reader *reader, bool commit) {
    return (void)context, (void)reader, (void)commit, CAIRN_OK;
}
static cairn_status read_too_much(void *context, cairn_reader *reader, bool commit) {
    double values[99];
    assert_false(cairn_read(reader, "plenty", CAIRN_VALUE_DOUBLE, values, 99) || values[98] != 0);
    return (void)context, (void)commit, CAIRN_OK;
}

TEST(a_module_that_cannot_take_its_state_leaves_everything_as_it_was) {
    static const struct {
        cairn_status status;
        const char *cause;
    } cases[] = {{CAIRN_UNSUPPORTED, "the module \"b\", which the world lacks"},
                 {CAIRN_UNSUPPORTED, "version 2, but it reads up to 1"},
                 {CAIRN_OUT_OF_MEMORY, "\"b\" refused its state"},
                 {CAIRN_BAD_FILE, "b: 16 bytes are left over"},
                 {CAIRN_BAD_FILE, "ends within plenty"}};
    for (int i = 0; i < 5 * WAYS; i++) {
        const int fault = i / WAYS;
        cairn_world *from = make_world_with_floor(), *to = make_empty_world();
        Tally given = {0}, got[2] = {{3}, {.verdict = fault == 2 ? CAIRN_OUT_OF_MEMORY : CAIRN_OK}};
        cairn_module_def writer = tally_def(&given, "b"), reader = tally_def(&got[1], "b");
        writer.version += fault == 1;
        if (fault > 2) reader.load = fault == 3 ? read_nothing : read_too_much;
        assert_ok(add_tally(from, &given, "a")), assert_ok(cairn_world_add_module(from, &writer)),
            assert_ok(add_tally(to, &got[0], "a"));
        if (fault > 0) assert_ok(cairn_world_add_module(to, &reader));
        assert_int_equal(carry(i % WAYS, to, from), cases[fault].status);
        assert_contains(cairn_world_last_error(to).message, cases[fault].cause);
        assert_true(got[0].count == 3 && cairn_world_counters(to).bodies == 0);
        cairn_world_destroy(from), cairn_world_destroy(to);
    }
}

TEST(a_module_that_is_newer_than_the_state_starts_afresh_and_a_tool_may_skip_one) {
    cairn_world *old = make_world_with_floor(), *world = make_empty_world();
    Tally tally = {3};
    assert_ok(add_tally(world, &tally, "added later"));
    assert_ok(carry(BY_SAVE, world, old));
    assert_int_equal(tally.count, 0);
    cairn_bytes bytes;
    cairn_load_def def = cairn_load_defaults();
    cairn_load_report report;
    def.partial = true;
    assert_ok(cairn_world_save(world, &bytes));
    assert_ok(cairn_world_load(old, bytes.data, bytes.size, &def, &report));
    assert_int_equal(report.skipped_modules, 1);
    assert_ok(cairn_world_remove_module(world, "added later"));
    assert_int_equal(cairn_world_hash(world), cairn_world_hash(old));
    cairn_bytes_release(&bytes), cairn_world_destroy(old), cairn_world_destroy(world);
}

static void write_badly(void *context, cairn_writer *writer) { cairn_write(writer, "x", 99, context, 1); }

TEST(bad_modules_are_refused) {
    static const char *const names[] = {NULL, "", "a name that is thirty-two bytes.", "tab\t", "a"};
    cairn_world *world = make_empty_world();
    Tally tally = {0};
    assert_ok(add_tally(world, &tally, "a"));
    for (int i = 0; i < 5; i++) {
        assert_int_equal(add_tally(world, &tally, names[i]), CAIRN_INVALID_ARGUMENT);
        assert_contains(cairn_world_last_error(world).message, "name");
    }
    assert_int_equal(cairn_world_remove_module(world, "b"), CAIRN_INVALID_ARGUMENT);
    cairn_module_def def = tally_def(&tally, "b");
    def.save = NULL;
    assert_int_equal(cairn_world_add_module(world, &def), CAIRN_INVALID_ARGUMENT);
    def.save = write_badly;
    assert_ok(cairn_world_add_module(world, &def));
    assert_int_equal(cairn_world_save(world, &(cairn_bytes){0}), CAIRN_INVALID_ARGUMENT);
    for (int i = 4; i <= CAIRN_MAX_MODULES; i++)
        assert_int_equal(add_tally(world, &tally, (char[]){(char)('A' + i), '!', 0}),
                         i < CAIRN_MAX_MODULES ? CAIRN_OK : CAIRN_LIMIT_EXCEEDED);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(state_and_shapes_go_every_way_whatever_the_order_of_the_modules),
        cmocka_unit_test(a_module_that_cannot_take_its_state_leaves_everything_as_it_was),
        cmocka_unit_test(a_module_that_is_newer_than_the_state_starts_afresh_and_a_tool_may_skip_one),
        cmocka_unit_test(bad_modules_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
