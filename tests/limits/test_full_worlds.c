// Worlds and saves that are filled to their limits, which takes gigabytes and so is left to full effort.
#include "support/joints.h"

enum { MOST = 1 << 24, BATCH = 1 << 12 };

static void assert_limited(const cairn_world *world, const char *words) {
    assert_contains(cairn_world_last_error(world).message, words);
    assert_int_equal(cairn_world_last_error(world).status, CAIRN_LIMIT_EXCEEDED);
}

TEST(a_batch_past_the_limit_is_refused_before_it_is_read) {
    cairn_world *world = make_world_with_floor();
    const uint64_t hash = cairn_world_hash(world);
    const cairn_body_def body = cairn_body_defaults();
    const cairn_contact_def contact = cairn_contact_defaults();
    assert_true(cairn_bodies_create(world, &body, MOST + 1, &(cairn_body){0}));
    assert_limited(world, "at most 16777216 bodies");
    assert_true(cairn_world_add_contacts(world, &contact, MOST + 1));
    assert_limited(world, "at most 16777216 supplied contacts");
    assert_int_equal(cairn_world_hash(world), hash);
    cairn_world_destroy(world);
}

// A floor, static balls under it, and last of all a ball that falls onto it.
TEST(bodies_and_colliders) {
    if (by_effort(true, true, false)) skip();
    cairn_world *world = make_world_with_floor();
    const cairn_body_def ball = ball_def(0.25, point(0, 0.5, 0));
    static cairn_body_def defs[BATCH];
    static cairn_body bodies[BATCH];
    for (int batch = 0; batch < MOST / BATCH; batch++) {
        for (int i = 0; i < BATCH; i++) {
            defs[i] = ball, defs[i].kind = CAIRN_BODY_STATIC;
            defs[i].position = point((i & 63) + (batch & ~63), -9, (i >> 6) + 64 * (batch & 63));
        }
        assert_ok(cairn_bodies_create(world, defs, batch ? BATCH : BATCH - 2, bodies));
    }
    const cairn_body last = cairn_body_create(world, &ball, NULL);
    assert_false(cairn_body_create(world, &ball, NULL).id);
    assert_limited(world, "at most 16777216 bodies");
    cairn_collider_def extra = cairn_collider_defaults();
    extra.shape = ball.shape;
    assert_false(cairn_collider_create(world, last, &extra, NULL).id);
    assert_limited(world, "at most 16777216 colliders");
    assert_true(cairn_world_counters(world).bodies == MOST && cairn_world_counters(world).colliders == MOST);
    run_until_asleep(world, 120);
    assert_near(height_of(world, last), 0.25, 0.005);
    assert_ok(cairn_body_destroy(world, bodies[0]));
    run_steps(world, 1);
    add_body(world, ball);
    cairn_world_destroy(world);
}

// Each custom joint has 255 rows, so takes 256 places.
TEST(joints_and_their_rows) {
    if (by_effort(true, true, false)) skip();
    cairn_world *world = make_empty_world();
    static cairn_joint_row rows[256];
    cairn_joint_def def;
    cairn_joint joint;
    for (int i = 0; i < MOST / 256; i++) {
        def = joint_def(CAIRN_JOINT_CUSTOM, WORLD, add_body(world, ball_def(0.1, point(i, 0, 0))),
                        point(i, 0, 0), ALONG_X);
        for (int k = 0; k < 256; k++)
            rows[k] = cairn_joint_row_defaults(), rows[k].b = (cairn_row_term){def.body_b, .linear.y = 1};
        joint = add_joint(world, def);
        assert_ok(cairn_joint_set_rows(world, joint, rows, 255));
    }
    assert_false(cairn_joint_create(world, &def, NULL).id);
    assert_limited(world, "at most 16777216 joints");
    assert_true(cairn_joint_set_rows(world, joint, rows, 256));
    assert_limited(world, "at most 16777216 joints and rows");
    assert_int_equal(cairn_joint_rows(world, joint, NULL, 0), 255);
    cairn_world_destroy(world);
}

TEST(supplied_contacts) {
    if (by_effort(true, true, false)) skip();
    cairn_world *world = make_empty_world();
    static cairn_contact_def defs[BATCH];
    for (int i = 0; i < BATCH; i++) {
        defs[i] = cairn_contact_defaults(), defs[i].body_b = add_ball(world, 0.1, point(i, 0, 0));
        defs[i].patch.normal = ALONG_Y, defs[i].patch.count = 1;
    }
    for (int i = 0; i < MOST / BATCH; i++) assert_ok(cairn_world_add_contacts(world, defs, BATCH));
    assert_true(cairn_world_add_contacts(world, defs, 1));
    assert_limited(world, "at most 16777216 supplied contacts");
    cairn_world_destroy(world);
}

// ---- A save, which a module pads with zeros

static void save_padding(void *context, cairn_writer *writer) {
    const uint32_t count = *(uint32_t *)context;
    uint8_t *zeros = calloc((size_t)count + 1, 1);
    cairn_write(writer, "padding", CAIRN_VALUE_U8, zeros, count);
    free(zeros);
}

static cairn_status load_padding(void *context, cairn_reader *reader, bool commit) {
    (void)commit;
    return cairn_read(reader, "padding", CAIRN_VALUE_U8, NULL, *(uint32_t *)context) ? CAIRN_OK
                                                                                     : CAIRN_BAD_FILE;
}

TEST(a_save) {
    if (by_effort(true, true, false)) skip();
    const uint32_t most_bytes = UINT32_MAX - 15;
    cairn_world *world = make_world_with_floor();
    uint32_t padding = 0;
    cairn_module_def def = cairn_module_defaults();
    def.name = "padding", def.save = save_padding, def.load = load_padding, def.context = &padding;
    assert_ok(cairn_world_add_module(world, &def));
    cairn_bytes bytes;
    assert_ok(cairn_world_save(world, &bytes));
    padding = most_bytes - (uint32_t)bytes.size + 1;
    cairn_bytes_release(&bytes);
    assert_true(cairn_world_save(world, &bytes));
    assert_limited(world, "less than 4 GiB");
    padding--;
    assert_ok(cairn_world_save(world, &bytes));
    assert_int_equal(bytes.size, most_bytes);
    assert_ok(cairn_world_load(world, bytes.data, bytes.size, NULL, NULL));
    assert_true(cairn_world_load(world, bytes.data, bytes.size + 1, NULL, NULL));
    assert_limited(world, "too large");
    cairn_bytes_release(&bytes);
    cairn_world_destroy(world);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_past_the_limit_is_refused_before_it_is_read),
        cmocka_unit_test(bodies_and_colliders),
        cmocka_unit_test(joints_and_their_rows),
        cmocka_unit_test(supplied_contacts),
        cmocka_unit_test(a_save),
    };
    cmocka_set_test_filter(count > 1 ? arguments[1] : NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
