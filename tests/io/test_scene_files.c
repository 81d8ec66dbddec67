// What all formats share: placing, side files, locales, failed allocations, and writing.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "io/reading.h"
#include "support/failing_allocator.h"

#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const samples[] = {SAMPLE_FOLDER "/crane.gltf", SAMPLE_FOLDER "/door.dae",
    SAMPLE_FOLDER "/ell.obj", SAMPLE_FOLDER "/wedge.stl"};
enum { CRANE, DOOR, SAMPLE_COUNT = 4 };

static cairn_scene *read_sample(int sample) {
    return (cairn_scene *)must_read(cairn_scene_read_file(samples[sample], NULL, &latest.error));
}

// ---- Placing

TEST(copies_at_any_pose_move_alike_and_outlive_their_scene) {
    cairn_scene *scene = read_sample(CRANE);
    cairn_world *worlds[2] = {make_empty_world(), make_empty_world()};
    cairn_body bodies[2][MOST_PLACED];
    cairn_collider colliders[MOST_PLACED];
    const cairn_pose far = {{1e6, 0, -50}, rotation_about(vector(0, 1, 0), 2)};
    for (int i = 0; i < 3; i++) {
        cairn_placement placement = cairn_placement_defaults();
        placement.bodies = bodies[i > 0], placement.colliders = colliders;
        if (i == 2) placement.pose = far;
        assert_ok(cairn_scene_place(scene, worlds[i > 0], &placement, NULL));
    }
    const int32_t hook = cairn_scene_find_body(scene, "crochet à charge");
    assert_ptr_equal(cairn_collider_shape(worlds[1], colliders[1]), scene->colliders[1].shape);
    assert_int_equal(cairn_world_counters(worlds[1]).bodies, 2 * scene->body_count);
    cairn_scene_destroy(scene);
    run_steps(worlds[0], 90), run_steps(worlds[1], 90);
    const cairn_point at = position_of(worlds[0], bodies[0][hook]);
    const cairn_vec3 turned = rotated(far.rotation, vector(at.x, at.y, at.z));
    assert_at_least(distance_between(at, point(2.5, 2, 0)), 0.5);
    assert_triple(position_of(worlds[1], bodies[1][hook]), 1e6 + turned.x, turned.y, turned.z - 50, 2e-3);
    cairn_world_destroy(worlds[0]), cairn_world_destroy(worlds[1]);
}

TEST(a_joint_to_the_world_moves_with_its_copy) {
    const cairn_scene *scene = must_read(
        try_gltf("{" PHYSICS "{'joint':{'connectedNode':1,'joint':0}}}},{" PHYSICS "{'motion':{}}}}", "",
            "'physicsJoints':[{'limits':[{'linearAxes':[0],'max':0.5}]}]", ""));
    cairn_placement placement = cairn_placement_defaults();
    placement.bodies = latest.bodies,
    placement.pose = (cairn_pose){{7, 3, 0}, rotation_about(vector(0, 0, 1), -HALF_TURN / 2)};
    assert_ok(cairn_scene_place(scene, latest.world, &placement, NULL));
    run_steps(latest.world, 60);
    assert_triple(position_of(latest.world, latest.bodies[0]), 7, 2.5, 0, 1e-3);
}

TEST(a_body_with_many_colliders_has_its_mass) {
    char nodes[8000];
    int used = sprintf(nodes, "{" PHYSICS "{'motion':{'linearVelocity':[1,0,0]}}},'children':[1");
    for (int i = 2; i <= 20; i++) used += sprintf(nodes + used, ",%d", i);
    used += sprintf(nodes + used, "]}");
    for (int i = 0; i < 20; i++)
        used += sprintf(
            nodes + used, ",{'translation':[%d,0,0]," PHYSICS "{'collider':{'geometry':{'shape':0}}}}}", i);
    must_read(try_gltf(nodes, "{'type':'box'}", "", ""));
    assert_near(cairn_body_mass(latest.world, latest.bodies[0]).inertia.zz, 20000 * 401.0 / 12, 1);
    assert_near(speed_of(latest.world, latest.bodies[0]), 1, 0);
}

TEST(a_scene_that_is_wrong_adds_nothing) {
    cairn_scene *read = read_sample(CRANE), scene = *read;
    cairn_scene_joint joints[2] = {read->joints[0], read->joints[1]};
    cairn_world *world = make_empty_world();
    cairn_error error;
    cairn_bytes bytes;
    scene.joints = joints, joints[1].body_b = 99;
    assert_int_equal(cairn_scene_place(&scene, world, NULL, &error), CAIRN_INVALID_ARGUMENT);
    assert_contains(error.message, "joints[1].body_b");
    joints[1].body_b = joints[1].body_a;
    assert_int_equal(cairn_scene_place(&scene, world, NULL, &error), CAIRN_INVALID_ARGUMENT);
    assert_contains(error.message, "joints[1]: body_a and body_b are the same");
    assert_int_equal(cairn_scene_write_memory(&scene, &bytes, NULL, &error), CAIRN_INVALID_ARGUMENT);
    assert_contains(error.message, "joints[1]");
    assert_int_equal(cairn_scene_place(read, world, &(cairn_placement){0}, &error), CAIRN_INVALID_ARGUMENT);
    assert_int_equal(cairn_scene_place(NULL, world, NULL, NULL), CAIRN_INVALID_ARGUMENT);
    assert_true(cairn_world_counters(world).bodies == 0 && cairn_world_counters(world).joints == 0);
    next_options()->unit = -1;
    assert_refused(try_text("a.obj", "#"), CAIRN_INVALID_ARGUMENT, "unit");
    cairn_scene_destroy(read), cairn_world_destroy(world);
}

// ---- Side files

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static const float triangle[9] = {0, 0, 0, 0, 0, 1, 1, 0, 0};

// From memory, which leaves its text.
static const cairn_scene *try_uri(const char *uri) {
    return try_text("a.gltf",
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'%s','byteLength':36}],"
        "'bufferViews':[{'buffer':0,'byteLength':36}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0}]}",
        uri);
}

static cairn_status status_on_disk(const char *uri, uint32_t allow) {
    cairn_read_def def = cairn_read_defaults();
    def.allow = allow;
    try_uri(uri), write_file("level/a.gltf", latest.text, strlen(latest.text));
    cairn_scene_destroy(cairn_scene_read_file("level/a.gltf", &def, &latest.error));
    return latest.error.status;
}

TEST(side_files_stay_in_the_scenes_folder_unless_more_is_allowed) {
    char folder[] = "/tmp/cairn-XXXXXX", absolute[64];
    assert_true(mkdtemp(folder) && !chdir(folder) && !mkdir("level", 0700) &&
                !symlink("../out.bin", "level/link.bin") && !mkfifo("level/pipe", 0600));
    write_file("level/é +1%.bin", triangle, 36), write_file("out.bin", triangle, 36),
        write_file("level/short.bin", triangle, 35);
    (void)snprintf(absolute, sizeof absolute, "%s/out.bin", folder);
    const char *const inside[] = {"é +1%.bin", "%C3%a9%20+1%25.bin", "./x/../é +1%.bin", ".\\\\é +1%.bin"};
    const char *const outside[] = {
        "../out.bin", "%2E%2E/out.bin", "x/../../out.bin", "..\\\\out.bin", "link.bin", absolute};
    for (size_t i = 0; i < sizeof inside / sizeof *inside; i++) assert_ok(status_on_disk(inside[i], 0));
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++) {
        assert_int_equal(status_on_disk(outside[i], CAIRN_ALLOW_URLS), CAIRN_UNSUPPORTED);
        assert_contains(latest.error.message, "outside the scene's folder");
        assert_ok(status_on_disk(outside[i], CAIRN_ALLOW_OUTSIDE));
    }
    assert_int_equal(status_on_disk("C:/out.bin", 0), CAIRN_UNSUPPORTED);
    assert_int_equal(status_on_disk("pak://out.bin", CAIRN_ALLOW_OUTSIDE), CAIRN_UNSUPPORTED);
    assert_contains(latest.error.message, "is a URL");
    assert_int_equal(status_on_disk("none.bin", 0), CAIRN_SYSTEM_ERROR);
    assert_contains(latest.error.message, "level/a.gltf: buffers[0].uri: none.bin: cannot open");
    assert_int_equal(status_on_disk("pipe", 0), CAIRN_SYSTEM_ERROR);
    assert_contains(latest.error.message, "not a plain file");
    assert_int_equal(status_on_disk("short.bin", 0), CAIRN_BAD_FILE);
    assert_contains(latest.error.message, "buffers[0].byteLength: it is 36, but the data has 35");
    const char *const made[] = {"level/é +1%.bin", "level/short.bin", "level/link.bin", "level/pipe",
        "level/a.gltf", "level", "out.bin", folder};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) assert_int_equal(remove(made[i]), 0);
    assert_int_equal(chdir("/"), 0);
}

static struct {
    char asked[64];
    int open_count;
} archive;

static bool open_in_archive(void *context, const char *path, const void **bytes, size_t *size) {
    static const char part[] =
        "<COLLADA><asset><unit meter='2'/></asset><library_geometries><geometry id='g'><mesh>" VERTICES(
            "0 0 0 0 0 1 1 0 0",
            "count='3' stride='3'") "<triangles>" CORNERS
                                    "<p>0 1 2</p></triangles></mesh></geometry>\n<geometry id='bad'>"
                                    "<mesh/></geometry></library_geometries></COLLADA>";
    (void)context, (void)snprintf(archive.asked, sizeof archive.asked, "%s", path);
    *bytes = strstr(path, ".dae") ? (const void *)part : triangle,
    *size = strstr(path, ".dae") ? sizeof part - 1 : sizeof triangle;
    return !strstr(path, "none") && ++archive.open_count;
}

static void close_in_archive(void *context, const void *bytes, size_t size) {
    (void)context, (void)bytes, (void)size, archive.open_count--;
}

static void use_archive(uint32_t allow) {
    next_options()->side_files = (cairn_side_files){open_in_archive, close_in_archive, NULL};
    next_options()->allow = allow;
}

TEST(a_game_opens_side_files_from_its_own_archive) {
    assert_refused(try_uri("a.bin"), CAIRN_UNSUPPORTED, "needs side_files");
    use_archive(0), must_read(try_uri("x/./a%20b.bin")), assert_string_equal(archive.asked, "x/a b.bin");
    use_archive(0);
    assert_refused(try_uri("none.bin"), CAIRN_SYSTEM_ERROR, "none.bin: side_files has no such file");
    use_archive(0), assert_refused(try_uri("../a.bin"), CAIRN_UNSUPPORTED, "outside");
    use_archive(0);
    assert_refused(try_uri("pak%3A//a.bin"), CAIRN_UNSUPPORTED, "URL");
    assert_string_equal(archive.asked, "none.bin");
    use_archive(CAIRN_ALLOW_URLS);
    must_read(try_uri("pak://a%20b.bin"));
    assert_string_equal(archive.asked, "pak://a%20b.bin");
    use_archive(0);
    assert_near(
        must_read(try_collada("", "", "<node><instance_geometry url='parts/b.dae#g'/></node>", ""))->area, 2,
        1e-9);
    use_archive(0);
    assert_refused(try_collada("", "", "<node><instance_geometry url='parts/b.dae#bad'/></node>", ""),
        CAIRN_BAD_FILE, "parts/b.dae:2: <mesh>: it has no <vertices>");
    assert_int_equal(archive.open_count, 0);
}

// ---- Writing

static void assert_same_pose(cairn_pose a, cairn_pose b) {
    const cairn_vec3 probe = {1, 2, 3}, turned = rotated(b.rotation, probe);
    assert_at_most(distance_between(a.position, b.position), 1e-6);
    assert_triple(rotated(a.rotation, probe), turned.x, turned.y, turned.z, 1e-5);
}

static void assert_same_bodies(const cairn_scene *scene, const cairn_scene *again) {
    assert_true(again->body_count == scene->body_count && again->collider_count == scene->collider_count);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const cairn_scene_body *a = &scene->bodies[i], *b = &again->bodies[i];
        assert_string_equal(a->name, b->name), assert_same_pose(a->pose, b->pose);
        assert_true(a->kind == b->kind && a->mass == b->mass && a->inertia.x == b->inertia.x &&
                    a->inertia.y == b->inertia.y && a->inertia.z == b->inertia.z);
        assert_same_pose((cairn_pose){.rotation = a->mass_frame.rotation},
            (cairn_pose){.rotation = b->mass_frame.rotation});
        assert_triple(a->mass_frame.position, b->mass_frame.position.x, b->mass_frame.position.y,
            b->mass_frame.position.z, 1e-6);
    }
    for (uint32_t i = 0; i < scene->collider_count; i++) {
        const cairn_scene_collider *a = &scene->colliders[i], *b = &again->colliders[i];
        assert_true(a->body == b->body && a->sensor == b->sensor &&
                    a->material.friction == b->material.friction &&
                    shape_of(i).kind == cairn_shape_describe(a->shape).kind);
        assert_near(shape_of(i).volume, cairn_shape_describe(a->shape).volume, 1e-6);
        assert_true(a->filter.mask == b->filter.mask &&
                    (a->filter.category == b->filter.category || !scene->systems[1]));
    }
}

TEST(what_is_written_reads_back_with_the_same_bodies_and_joints) {
    for (int i = 0; i < 2 * SAMPLE_COUNT; i++) {
        cairn_scene *scene = read_sample(i / 2);
        cairn_write_def def = cairn_write_defaults();
        cairn_bytes bytes;
        def.format = i % 2 ? CAIRN_FORMAT_GLB : CAIRN_FORMAT_AUTO;
        assert_ok(cairn_scene_write_memory(scene, &bytes, &def, NULL));
        const cairn_scene *again = must_read(try_bytes(NULL, bytes.data, bytes.size));
        assert_int_equal(bytes.data[0], i % 2 ? 'g' : '{');
        assert_same_bodies(scene, again);
        assert_true(again->joint_count == scene->joint_count && again->gravity.y == scene->gravity.y &&
                    again->step_length == scene->step_length);
        assert_near(again->area, scene->area, 1e-5);
        cairn_world *world = make_empty_world();
        cairn_body bodies[MOST_PLACED];
        cairn_placement placement = cairn_placement_defaults();
        placement.bodies = bodies;
        assert_ok(cairn_world_set_gravity(world, scene->gravity));
        assert_ok(cairn_scene_place(scene, world, &placement, NULL));
        run_steps(world, 12), run_steps(latest.world, 12);
        for (uint32_t k = 0; k < scene->body_count; k++)
            assert_at_most(
                distance_between(position_of(world, bodies[k]), position_of(latest.world, latest.bodies[k])),
                1e-4);
        cairn_bytes_release(&bytes), cairn_scene_destroy(scene), cairn_world_destroy(world);
    }
}

static cairn_bytes written_again(int sample) {
    cairn_scene *scene = read_sample(sample);
    cairn_bytes bytes;
    assert_ok(cairn_scene_write_memory(scene, &bytes, NULL, NULL));
    cairn_scene_destroy(scene);
    return bytes;
}

// The build makes that locale, and sets LOCPATH.
TEST(a_decimal_comma_changes_nothing) {
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        cairn_bytes plain = written_again(sample);
        if (!setlocale(LC_NUMERIC, "comma")) cairn_bytes_release(&plain), skip();
        assert_string_equal(localeconv()->decimal_point, ",");
        cairn_bytes again = written_again(sample);
        assert_non_null(setlocale(LC_NUMERIC, "C"));
        assert_int_equal(again.size, plain.size), assert_memory_equal(again.data, plain.data, plain.size);
        cairn_bytes_release(&plain), cairn_bytes_release(&again);
    }
}

// A world may do without some of what it asks for.
TEST(any_allocation_may_fail_and_leaks_nothing) {
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        for (Ledger ledger = {0}; ledger.requests >= ledger.fail_at;) {
            ledger = (Ledger){.fail_at = ledger.fail_at + (uint64_t)by_effort(3, 1, 1)};
            const cairn_allocator allocator = ledger_allocator(&ledger);
            cairn_read_def def = cairn_read_defaults();
            cairn_write_def write_def = cairn_write_defaults();
            def.allocator = write_def.allocator = &allocator;
            cairn_error error;
            cairn_bytes bytes = {0};
            cairn_scene *scene = cairn_scene_read_file(samples[sample], &def, &error);
            if (scene) cairn_scene_write_memory(scene, &bytes, &write_def, &error);
            if (error.status != CAIRN_OK)
                assert_contains(error.message, "out of memory"),
                    assert_int_equal(error.status, CAIRN_OUT_OF_MEMORY);
            assert_true(error.status == CAIRN_OK ? bytes.size > 0 : ledger.requests >= ledger.fail_at);
            cairn_bytes_release(&bytes), cairn_scene_destroy(scene);
            assert_int_equal(ledger.live_bytes, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_at_any_pose_move_alike_and_outlive_their_scene),
        cmocka_unit_test(a_joint_to_the_world_moves_with_its_copy),
        cmocka_unit_test(a_body_with_many_colliders_has_its_mass),
        cmocka_unit_test(a_scene_that_is_wrong_adds_nothing),
        cmocka_unit_test(side_files_stay_in_the_scenes_folder_unless_more_is_allowed),
        cmocka_unit_test(a_game_opens_side_files_from_its_own_archive),
        cmocka_unit_test(what_is_written_reads_back_with_the_same_bodies_and_joints),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(any_allocation_may_fail_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, forget_latest);
}
