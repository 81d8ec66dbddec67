#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "support/busy_scene.h"
#include "support/failing_allocator.h"
#include "support/forging.h"
#include "support/shapes.h"
#include "support/shown.h"
#include "support/tally.h"
#include "support/worlds.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static cairn_world *make_busy_world(int steps) {
    cairn_world *world = make_empty_world();
    build_busy_scene(world, 24);
    while (steps--) step_busy_scene(world);
    return world;
}

static cairn_bytes save_of(const cairn_world *world) {
    cairn_bytes bytes;
    assert_ok(cairn_world_save(world, &bytes));
    return bytes;
}

static cairn_status load(cairn_world *world, const uint8_t *data, size_t size, cairn_load_report *report) {
    cairn_load_def def = cairn_load_defaults();
    def.make_shape = make_busy_shape;
    return cairn_world_load(world, data, size, &def, report);
}

// The world that loads is a used one, of other lanes and threads.
TEST(a_loaded_world_shows_the_same_and_goes_on_bit_for_bit) {
    cairn_world *world = make_busy_world(0), *loaded = make_busy_world(1);
    assert_ok(cairn_world_set_lanes(loaded, 4)), assert_ok(cairn_world_set_threads(loaded, 2));
    for (int step = 0; step < by_effort(24, 180, 900); step++) {
        if (step % by_effort(11, 23, 7) == 0) {
            cairn_bytes bytes = save_of(world);
            cairn_load_report report;
            assert_ok(load(loaded, bytes.data, bytes.size, &report));
            assert_true(report.format == 1 && !report.rebuilt &&
                        digest_of_shown(loaded) == digest_of_shown(world));
            cairn_bytes again = save_of(loaded);
            assert_int_equal(again.size, bytes.size);
            assert_memory_equal(again.data, bytes.data, bytes.size);
            cairn_bytes_release(&bytes), cairn_bytes_release(&again);
        }
        step_busy_scene(world), step_busy_scene(loaded);
        assert_int_equal(hash_with_events(loaded), hash_with_events(world));
    }
    cairn_world_destroy(world), cairn_world_destroy(loaded);
}

TEST(another_version_loads_all_that_is_shown_and_says_so) {
    cairn_world *world = make_busy_world(by_effort(15, 106, 106)), *loaded = make_empty_world();
    cairn_bytes bytes = save_of(world);
    cairn_load_report report;
    age(bytes.data, bytes.size);
    assert_ok(load(loaded, bytes.data, bytes.size, &report));
    assert_true(report.rebuilt && digest_of_shown(loaded) == digest_of_shown(world));
    assert_int_equal(add_ball(loaded, 1, point(0, 50, 0)).id, add_ball(world, 1, point(0, 50, 0)).id);
    for (int step = 0; step < 10; step++) step_busy_scene(loaded);
    cairn_bytes_release(&bytes), cairn_world_destroy(world), cairn_world_destroy(loaded);
}

// A box whose sides are rough by about as much as is called flat.
static cairn_shape *make_doubtful_hull(Random *random) {
    cairn_vec3 points[200];
    for (int i = 0; i < 200; i++) {
        const cairn_vec3 d = random_direction(random);
        const float scale =
            random_float(random, 1, 1.0001f) / fmaxf(fabsf(d.x), fmaxf(fabsf(d.y), fabsf(d.z)));
        points[i] = (cairn_vec3){d.x * scale, d.y * scale, d.z * scale};
    }
    return cairn_shape_hull(points, 200, NULL, NULL);
}

TEST(a_hull_that_is_built_again_keeps_its_surface_though_flat_corners_go) {
    Random random = {1};
    uint32_t changed = 0;
    for (int turn = 0; turn < by_effort(20, 100, 2000); turn++) {
        cairn_shape *hull = make_doubtful_hull(&random);
        cairn_bytes bytes;
        assert_ok(cairn_shape_save(hull, &bytes, NULL));
        age(bytes.data, bytes.size);
        cairn_shape *again = cairn_shape_load(bytes.data, bytes.size, NULL, NULL, NULL);
        changed += cairn_shape_describe(again).vertex_count != cairn_shape_describe(hull).vertex_count;
        for (int i = 0; i < 100; i++) {
            const cairn_vec3 d = random_direction(&random), a = cairn_shape_support(hull, d),
                             b = cairn_shape_support(again, d);
            assert_near((a.x - b.x) * d.x + (a.y - b.y) * d.y + (a.z - b.z) * d.z, 0, 1e-4);
        }
        cairn_bytes_release(&bytes), cairn_shape_release(hull), cairn_shape_release(again);
    }
    assert_true(changed > 0);
}

TEST(with_its_caches_rebuilt_a_tower_sleeps_on_stands_when_woken_and_ends_its_touches) {
    cairn_world *world = make_world_with_floor();
    cairn_body cubes[6];
    for (int i = 0; i < 6; i++) {
        cairn_body_def def = cube_def(1, point(0, 0.5 + i, 0));
        def.flags = CAIRN_REPORT_CONTACTS;
        cubes[i] = add_body(world, def);
    }
    run_until_asleep(world, 120);
    cairn_bytes bytes = save_of(world);
    age(bytes.data, bytes.size);
    assert_ok(load(world, bytes.data, bytes.size, NULL));
    run_steps(world, 2);
    assert_int_equal(cairn_world_counters(world).awake_bodies, 0);
    assert_ok(cairn_body_wake(world, cubes[0]));
    const double top = height_of(world, cubes[5]);
    for (int step = 0; step < 20; step++) {
        run_steps(world, 1);
        assert_int_equal(cairn_world_contact_events(world).count, 0);
        assert_near(height_of(world, cubes[5]), top, 1e-4);
    }
    assert_ok(cairn_bodies_destroy(world, cubes, 6));
    run_steps(world, 1);
    assert_int_equal(cairn_world_contact_events(world).count, 6);
    cairn_bytes_release(&bytes), cairn_world_destroy(world);
}

// Neither the file nor the digest may ever change. The file has one of everything, with calls still pending.
TEST(the_file_of_version_1_opens_whole) {
    cairn_world *world = make_empty_world();
    Tally tally = {0};
    cairn_load_def def = cairn_load_defaults();
    cairn_load_report report;
    def.make_shape = make_busy_shape;
    assert_ok(add_tally(world, &tally, "score"));
    assert_ok(cairn_world_load_file(world, SAVES "/world-1.cairn", &def, &report));
    assert_true(report.format == 1 && cairn_world_id(world) == 7 && cairn_world_counters(world).steps == 106);
    assert_true(tally.count == 2 && tally.scores[1] == 2.5f &&
                cairn_shape_describe(tally.trophy).child_count == 3);
    assert_int_equal(digest_of_shown(world), UINT64_C(0x0394cfa5969fef60));
    run_steps(world, 10);
    cairn_shape *shape = cairn_shape_load_file(SAVES "/shape-1.cairn", NULL, NULL, NULL);
    assert_near(cairn_shape_describe(shape).volume, cairn_shape_describe(tally.trophy).volume, 1e-6);
    cairn_shape_release(shape), cairn_shape_release(tally.trophy), cairn_world_destroy(world);
}

// ---- Refusals

typedef struct {
    Ledger ledger;
    cairn_world *world;
    uint64_t digest;
    int64_t held;
} Victim;

static void begin_victim(Victim *victim) {
    *victim = (Victim){0};
    const cairn_allocator allocator = ledger_allocator(&victim->ledger);
    cairn_world_def def = cairn_world_defaults();
    def.allocator = &allocator;
    victim->world = make_world(def);
    add_floor(victim->world), add_cube(victim->world, 1, point(0, 0.5, 0)), run_steps(victim->world, 2);
    victim->digest = digest_of_shown(victim->world), victim->held = victim->ledger.live_bytes;
}

static void assert_refused(Victim *victim, cairn_status got, cairn_status status, const char *cause) {
    assert_contains(cairn_world_last_error(victim->world).message, cause);
    assert_int_equal(got, status);
    assert_true(digest_of_shown(victim->world) == victim->digest &&
                victim->ledger.live_bytes == victim->held);
}

TEST(a_damaged_newer_or_oversized_save_is_refused_with_the_cause) {
    Victim victim;
    begin_victim(&victim);
    cairn_world *world = victim.world;
    cairn_bytes bytes = save_of(world), shape;
    uint8_t *data = calloc(bytes.size + 1, 1);
    const size_t size = bytes.size;
    memcpy(data, bytes.data, size), cairn_bytes_release(&bytes);
    const uint64_t requests = victim.ledger.requests;
    for (size_t cut = 0; cut < size; cut++)
        assert_refused(&victim, load(world, data, cut, NULL), CAIRN_BAD_FILE, cut ? "truncated" : "empty");
    for (size_t at = SIMULATION_AT; at < size; data[at++] ^= 0x10) {
        data[at] ^= 0x10;
        assert_refused(&victim, load(world, data, size, NULL), CAIRN_BAD_FILE,
                       at / 8 == LASTING_SIZE_AT / 8 ? "its header says" : "checksum");
    }
    assert_refused(&victim, load(world, data, size + 1, NULL), CAIRN_BAD_FILE, "bytes after its end");
    assert_refused(&victim, load(world, (const uint8_t *)"v 0 0 0\n", 8, NULL), CAIRN_BAD_FILE,
                   "not a Cairn save");
    assert_refused(&victim, load(world, (const uint8_t *)"\211CAIRN\n\1", 8, NULL), CAIRN_BAD_FILE,
                   "copied as text");
    assert_refused(&victim, load(world, NULL, 9, NULL), CAIRN_INVALID_ARGUMENT, "data is null");
    cairn_load_def def = cairn_load_defaults();
    def.max_bytes = size - 1;
    assert_refused(&victim, cairn_world_load(world, data, size, &def, NULL), CAIRN_LIMIT_EXCEEDED,
                   "too large");
    set_word(data, FORMAT_AT, 2), seal(data, size);
    assert_refused(&victim, load(world, data, size, NULL), CAIRN_UNSUPPORTED, "format 2, from a newer Cairn");
    assert_int_equal(victim.ledger.requests, requests);

    enum { SUBSTEPS_AT = LASTING_AT + 20, BODY_COUNT_AT = LASTING_AT + 58 };
    set_word(data, FORMAT_AT, 1), set_word(data, BODY_COUNT_AT, 1 << 24), seal(data, size);
    assert_refused(&victim, load(world, data, size, NULL), CAIRN_BAD_FILE,
                   "bodies: count is 16777216, which is more than the save can hold");
    set_word(data, SUBSTEPS_AT, 65), seal(data, size);
    assert_refused(&victim, load(world, data, size, NULL), CAIRN_BAD_FILE,
                   "settings: substeps is 65, but must be from 1 to 64");
    cairn_shape *plane = cairn_shape_plane(NULL, NULL);
    assert_ok(cairn_shape_save(plane, &shape, NULL));
    assert_refused(&victim, load(world, shape.data, shape.size, NULL), CAIRN_BAD_FILE,
                   "a shape, not a world");
    free(data), cairn_bytes_release(&shape), cairn_shape_release(plane), cairn_world_destroy(world);
}

static uint32_t meet_nothing(void *context, const cairn_shape_pair *pair, cairn_patch *patches) {
    return (void)context, (void)pair, (void)patches, 0;
}

TEST(what_needs_the_games_code_is_refused_without_it_unless_a_part_will_do) {
    Victim victim;
    begin_victim(&victim);
    cairn_world *world = make_busy_world(0);
    cairn_dispatch dispatch = cairn_dispatch_defaults();
    cairn_load_def def = cairn_load_defaults();
    cairn_load_report report;
    cairn_bytes plain = save_of(world);
    assert_refused(&victim, cairn_world_load(victim.world, plain.data, plain.size, NULL, NULL),
                   CAIRN_UNSUPPORTED, "def.make_shape is null");
    dispatch.pairs[CAIRN_SHAPE_SPHERE][CAIRN_SHAPE_BOX] =
        (cairn_algorithm){CAIRN_METHOD_FUNCTION, meet_nothing, &def};
    assert_ok(cairn_world_set_dispatch(world, &dispatch));
    cairn_bytes bytes = save_of(world);
    assert_refused(&victim, load(victim.world, bytes.data, bytes.size, NULL), CAIRN_UNSUPPORTED,
                   "a sphere and a box");
    assert_ok(load(world, bytes.data, bytes.size, NULL));
    assert_ptr_equal(cairn_world_dispatch(world).pairs[CAIRN_SHAPE_SPHERE][CAIRN_SHAPE_BOX].context, &def);
    def.partial = true;
    assert_ok(cairn_world_load(victim.world, bytes.data, bytes.size, &def, &report));
    assert_true(report.replaced_shapes == 1 && report.skipped_functions == 1);
    cairn_bytes_release(&plain), cairn_bytes_release(&bytes), cairn_world_destroy(world),
        cairn_world_destroy(victim.world);
}

TEST(any_allocation_of_a_load_or_a_save_may_fail) {
    cairn_world *busy = make_busy_world(by_effort(13, 48, 48));
    cairn_bytes bytes = save_of(busy), own;
    for (int aged = 0; aged < 2; aged++, age(bytes.data, bytes.size)) {
        Victim victim;
        begin_victim(&victim);
        cairn_status status = CAIRN_OUT_OF_MEMORY;
        for (uint64_t turn = 1; status != CAIRN_OK; turn += (uint64_t)by_effort(29, 3, 1)) {
            victim.ledger.fail_at = victim.ledger.requests + turn;
            if ((status = load(victim.world, bytes.data, bytes.size, NULL)))
                assert_refused(&victim, status, CAIRN_OUT_OF_MEMORY, "out of memory");
        }
        victim.ledger.fail_at = 0, victim.digest = digest_of_shown(busy),
        victim.held = victim.ledger.live_bytes;
        for (uint64_t turn = 1; !aged; turn += (uint64_t)by_effort(11, 1, 1)) {
            victim.ledger.fail_at = victim.ledger.requests + turn;
            if ((status = cairn_world_save(victim.world, &own)) == CAIRN_OK) break;
            assert_refused(&victim, status, CAIRN_OUT_OF_MEMORY, "out of memory");
        }
        if (!aged) assert_memory_equal(own.data, bytes.data, bytes.size), cairn_bytes_release(&own);
        cairn_world_destroy(victim.world);
        assert_int_equal(victim.ledger.live_blocks, 0);
    }
    cairn_bytes_release(&bytes), cairn_world_destroy(busy);
}

// ---- Files

static int count_files(void) {
    int count = 0;
    DIR *folder = opendir(".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) count += entry->d_name[0] != '.';
    if (folder) closedir(folder);
    return count;
}

static uint32_t bodies_in(const char *path) {
    cairn_world *world = make_empty_world();
    assert_ok(cairn_world_load_file(world, path, NULL, NULL));
    const uint32_t count = cairn_world_counters(world).bodies;
    cairn_world_destroy(world);
    return count;
}

// A limit on the size of files stands in for a full disk.
TEST(a_file_is_replaced_whole_or_not_at_all) {
    char folder[] = "saves-XXXXXX";
    const char *path = "slot \xC3\xA9.cairn";
    struct rlimit limit;
    struct stat facts;
    assert_true(mkdtemp(folder) && chdir(folder) == 0 && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
                signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    cairn_world *world = make_world_with_floor();
    assert_ok(cairn_world_save_file(world, path));
    assert_true(chmod(path, 0600) == 0 && symlink(path, "link") == 0);
    add_cube(world, 1, point(0, 1, 0));
    assert_ok(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, limit.rlim_max}));
    const cairn_status status = cairn_world_save_file(world, path);
    assert_ok(setrlimit(RLIMIT_FSIZE, &limit));
    assert_true(status == CAIRN_SYSTEM_ERROR && bodies_in(path) == 1 && count_files() == 2);
    assert_contains(cairn_world_last_error(world).message, ".cairn: it cannot be written: File too large");
    assert_ok(cairn_world_save_file(world, "link"));
    assert_true(bodies_in(path) == 2 && count_files() == 2 && stat(path, &facts) == 0 &&
                (facts.st_mode & 0777) == 0600);

    assert_ok(mkfifo("pipe", 0600));
    for (const char *const *bad = (const char *[]){".", "pipe", "none/a", "", NULL}; *bad; bad++) {
        assert_int_equal(cairn_world_save_file(world, *bad), CAIRN_SYSTEM_ERROR);
        assert_int_equal(cairn_world_load_file(world, *bad, NULL, NULL), CAIRN_SYSTEM_ERROR);
    }
    const uint64_t allocations = cairn_world_counters(world).allocations;
    assert_ok(truncate(path, (off_t)5 << 30));
    assert_int_equal(cairn_world_load_file(world, path, NULL, NULL), CAIRN_LIMIT_EXCEEDED);
    assert_ok(truncate(path, 99));
    assert_int_equal(cairn_world_load_file(world, path, NULL, NULL), CAIRN_BAD_FILE);
    assert_contains(cairn_world_last_error(world).message, ".cairn: the save is truncated: it has 99 bytes");
    assert_int_equal(cairn_world_counters(world).allocations, allocations);
    assert_true(!remove(path) && !remove("link") && !remove("pipe") && !chdir("..") && !rmdir(folder));
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_world_shows_the_same_and_goes_on_bit_for_bit),
        cmocka_unit_test(another_version_loads_all_that_is_shown_and_says_so),
        cmocka_unit_test(a_hull_that_is_built_again_keeps_its_surface_though_flat_corners_go),
        cmocka_unit_test(with_its_caches_rebuilt_a_tower_sleeps_on_stands_when_woken_and_ends_its_touches),
        cmocka_unit_test(the_file_of_version_1_opens_whole),
        cmocka_unit_test(a_damaged_newer_or_oversized_save_is_refused_with_the_cause),
        cmocka_unit_test(what_needs_the_games_code_is_refused_without_it_unless_a_part_will_do),
        cmocka_unit_test(any_allocation_of_a_load_or_a_save_may_fail),
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
