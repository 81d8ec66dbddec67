// The contact callback, what callbacks may call, and hooks.
#include "support/failing_allocator.h"
#include "support/worlds.h"
#include "support/wrapped_api.h"

#include <stdatomic.h>

// ---- Editing contacts

static bool edit(void *context, const cairn_world *world, cairn_contact *contact) {
    (void)context;
    const uint64_t how = cairn_body_user(world, contact->body_b);
    if (how == 0) contact->material.friction = 0;
    if (how == 1) contact->material.surface_velocity.z = 1;
    for (uint32_t i = 0; i < contact->patch.count && how == 2; i++) contact->patch.gaps[i] += 0.2f;
    if (how == 3) contact->patch.normal.x = NAN, contact->material.friction = 0;
    return how != 4;
}

TEST(a_contact_is_solved_as_the_callback_leaves_it) {
    cairn_world *world = make_world_with_floor();
    cairn_body cubes[6];
    assert_ok(cairn_world_set_callbacks(world, (cairn_callbacks){.contact = edit}));
    for (int i = 0; i < 6; i++) {
        cairn_body_def def = cube_def(1, point(0, 0.5, 5 * i));
        def.velocity.x = 1, def.user = (uint64_t)i % 5,
        def.flags = CAIRN_REPORT_CONTACTS | (i < 5 ? CAIRN_EDIT_CONTACTS : 0);
        cubes[i] = add_body(world, def);
    }
    assert_int_equal(run_counting(world, 60).begun, 5);
    assert_near(speed_of(world, cubes[0]), 1, 1e-4);
    assert_near(cairn_body_velocity(world, cubes[1]).z, 1, 1e-3);
    assert_near(height_of(world, cubes[2]), 0.3, 0.003);
    assert_near(speed_of(world, cubes[3]) + speed_of(world, cubes[5]), 0, 1e-3);
    assert_contains(cairn_world_last_error(world).message, "contact callback");
    assert_near(height_of(world, cubes[4]), 0.5 - GRAVITY / 2, 1e-3);
    cairn_world_destroy(world);
}

static bool drop(void *context, const cairn_world *world, cairn_contact *contact) {
    return (void)context, (void)world, !contact;
}

TEST(continuous_collision_lets_through_what_the_callback_drops) {
    cairn_world *world = make_weightless_world();
    assert_ok(cairn_world_set_callbacks(world, (cairn_callbacks){.contact = drop}));
    cairn_body_def def = box_def(vector(0.01, 5, 5), point(2, 0, 0));
    def.flags = CAIRN_EDIT_CONTACTS;
    add_static(world, def);
    def = box_def(vector(0.3, 0.02, 0.02), point(0, 0, 0));
    def.velocity.x = 300, def.angular_velocity.z = 90, def.fast = true;
    const cairn_body dart = add_body(world, def);
    run_steps(world, 2);
    assert_near(position_of(world, dart).x, 10, 1e-4);
    cairn_world_destroy(world);
}

// ---- What a callback may call

typedef struct {
    cairn_world *world;
    atomic_int calls, faults;
} Meddler;

static bool meddle(Meddler *meddler, cairn_collider collider) {
    cairn_world *world = meddler->world;
    const cairn_body body = cairn_collider_body(world, collider);
    cairn_drawer drawer = cairn_drawer_defaults();
    cairn_hit hit;
    drawer.line = (void (*)(void *, cairn_point, cairn_point, cairn_colour))abort;
    for (const Change *change = changes; change->name; change++) {
        const cairn_status status = change->try_with_nulls(world);
        meddler->faults +=
            (status != -1 && status != CAIRN_BUSY) || cairn_world_last_error(world).status != CAIRN_BUSY;
    }
    meddler->faults +=
        cairn_body_destroy(world, body) != CAIRN_BUSY ||
        cairn_body_create(world, (cairn_body_def[]){cairn_body_defaults()}, NULL).id ||
        cairn_world_hash(world) || cairn_world_contacts(world, NULL, 0) ||
        cairn_body_contacts(world, body, NULL, 0) || cairn_world_draw(world, &drawer) != CAIRN_BUSY ||
        cairn_world_save(world, NULL) != CAIRN_BUSY || cairn_world_save_file(world, "") != CAIRN_BUSY ||
        cairn_world_compare(world, world, NULL) != CAIRN_BUSY;
    const cairn_point at = position_of(world, body);
    meddler->faults +=
        cairn_world_cast_ray(world, point(at.x, 9, at.z), vector(0, -20, 0), NULL, &hit) != CAIRN_OK ||
        !hit.found;
    meddler->calls++;
    return true;
}

static bool meddle_with_pair(void *context, const cairn_world *world, cairn_collider a, cairn_collider b) {
    return (void)world, (void)a, meddle(context, b);
}

static bool meddle_with_contact(void *context, const cairn_world *world, cairn_contact *contact) {
    return (void)world, meddle(context, contact->collider_b);
}

TEST(a_callback_may_read_and_every_change_from_it_is_refused) {
    cairn_world_def def = cairn_world_defaults();
    def.threads = 4;
    cairn_world *worlds[2] = {make_world(def), make_world(def)};
    Meddler meddler = {worlds[0]};
    assert_ok(cairn_world_set_callbacks(worlds[0],
                                        (cairn_callbacks){meddle_with_pair, meddle_with_contact, &meddler}));
    for (int i = 0; i < 2; i++) {
        assert_ok(cairn_collider_set_flags(worlds[i], collider_of(worlds[i], add_floor(worlds[i])),
                                           CAIRN_CALL_FILTER | CAIRN_EDIT_CONTACTS));
        for (int k = 0; k < 300; k++) add_ball(worlds[i], 0.2, point(k - 150, 0.2, 0));
        run_steps(worlds[i], 1);
    }
    assert_at_least(meddler.calls, 600);
    assert_int_equal(meddler.faults, 0);
    assert_contains(cairn_world_last_error(worlds[0]).message, "a callback may not");
    assert_int_equal(cairn_world_hash(worlds[0]), cairn_world_hash(worlds[1]));
    for (int i = 0; i < 2; i++) cairn_world_destroy(worlds[i]);
}

// ---- Hooks

typedef struct {
    char text[32];
    cairn_body body;
    uint32_t events;
} Log;

static void note(Log *log, char letter) { log->text[strlen(log->text)] = letter; }
static void note_b(void *context, cairn_world *world) { (void)world, note(context, 'b'); }
static void note_c(void *context, cairn_world *world) { (void)world, note(context, 'c'); }

static void note_a_once(void *context, cairn_world *world) {
    note(context, 'a');
    assert_int_equal(cairn_world_step(world), CAIRN_BUSY);
    assert_ok(cairn_world_remove_hook(world, CAIRN_BEFORE_STEP, note_a_once, context));
    for (int i = 0; i < 40; i++) assert_ok(cairn_world_add_hook(world, CAIRN_BEFORE_STEP, note_c, context));
    for (int i = 0; i < 39; i++)
        assert_ok(cairn_world_remove_hook(world, CAIRN_BEFORE_STEP, note_c, context));
}

TEST(hooks_run_in_order_round_every_step_and_may_change_each_other) {
    cairn_world *world = make_empty_world();
    Log log = {0};
    assert_ok(cairn_world_add_hook(world, CAIRN_AFTER_STEP, note_c, &log));
    assert_ok(cairn_world_add_hook(world, CAIRN_BEFORE_STEP, note_a_once, &log));
    assert_ok(cairn_world_add_hook(world, CAIRN_BEFORE_STEP, note_b, &log));
    assert_ok(cairn_world_advance(world, 0.001));
    assert_ok(cairn_world_advance(world, 3.0 / 60));
    assert_string_equal(log.text, "abcbccbcc");
    assert_int_equal(cairn_world_remove_hook(world, CAIRN_AFTER_STEP, note_b, &log), CAIRN_INVALID_ARGUMENT);
    cairn_world_destroy(world);
}

static void push(void *context, cairn_world *world) {
    note(context, 'p');
    assert_ok(cairn_body_apply_force(world, ((Log *)context)->body, vector(0, 60, 0)));
}

TEST(a_force_from_a_hook_acts_on_one_step_at_any_frame_rate) {
    for (cairn_moment moment = 0; moment < 2; moment++) {
        cairn_world *world = make_weightless_world();
        Log log = {.body = cairn_body_create(world, (cairn_body_def[]){cairn_body_defaults()}, NULL)};
        assert_ok(cairn_world_add_hook(world, moment, push, &log));
        for (int frame = 0; frame < 6; frame++) {
            assert_ok(cairn_body_apply_force(world, log.body, vector(120, 0, 0)));
            assert_ok(cairn_world_advance(world, frame % 2 ? 2.5 / 60 : 0.5 / 60));
        }
        assert_near(cairn_body_velocity(world, log.body).x, 2 * 9, 1e-4);
        assert_near(cairn_body_velocity(world, log.body).y, 9 - moment, 1e-4);
        cairn_world_destroy(world);
    }
}

TEST(a_step_that_is_tried_again_does_not_run_its_hooks_again) {
    Ledger ledger = {0};
    const cairn_allocator allocator = ledger_allocator(&ledger);
    cairn_world_def def = cairn_world_defaults();
    def.allocator = &allocator;
    cairn_world *world = make_world(def);
    Log log = {.body = add_cube(world, 1, point(0, 0, 0))};
    assert_ok(cairn_world_add_hook(world, CAIRN_BEFORE_STEP, push, &log));
    ledger.fail_at = ledger.requests + 1;
    assert_int_equal(cairn_world_step(world), CAIRN_OUT_OF_MEMORY);
    run_steps(world, 2);
    assert_string_equal(log.text, "pp");
    cairn_world_destroy(world);
}

static void destroy_what_touches(void *context, cairn_world *world) {
    const cairn_contact_events events = cairn_world_contact_events(world);
    ((Log *)context)->events += events.count;
    for (uint32_t i = 0; i < events.count; i++)
        if (events.events[i].phase == CAIRN_BEGIN)
            assert_ok(cairn_body_destroy(world, events.events[i].body_b));
}

TEST(a_hook_sees_each_event_once_and_the_caller_sees_them_all) {
    cairn_world *world = make_world_with_floor();
    Log log = {0};
    assert_ok(cairn_world_set_max_steps(world, 60));
    assert_ok(cairn_world_add_hook(world, CAIRN_AFTER_STEP, destroy_what_touches, &log));
    for (int i = 0; i < 20; i++) {
        cairn_body_def def = cube_def(1, point(2 * i, 0.6 + 0.1 * i, 0));
        def.flags = CAIRN_REPORT_CONTACTS;
        add_body(world, def);
    }
    assert_ok(cairn_world_advance(world, 1));
    assert_true(log.events == 40 && cairn_world_contact_events(world).count == 40 &&
                cairn_world_counters(world).bodies == 1);
    cairn_world_destroy(world);
}

static void end_the_world(void *context, cairn_world *world) {
    note(context, 'e'), cairn_world_destroy(world);
}

TEST(a_hook_may_destroy_its_world) {
    for (cairn_moment moment = 0; moment < 2; moment++) {
        Ledger ledger = {0};
        const cairn_allocator allocator = ledger_allocator(&ledger);
        cairn_world_def def = cairn_world_defaults();
        def.allocator = &allocator;
        cairn_world *world = make_world(def);
        Log log = {0};
        assert_ok(cairn_world_add_hook(world, moment, end_the_world, &log));
        assert_ok(cairn_world_add_hook(world, CAIRN_AFTER_STEP, note_b, &log));
        assert_ok(cairn_world_advance(world, 1));
        assert_string_equal(log.text, "e");
        assert_int_equal(ledger.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_is_solved_as_the_callback_leaves_it),
        cmocka_unit_test(continuous_collision_lets_through_what_the_callback_drops),
        cmocka_unit_test(a_callback_may_read_and_every_change_from_it_is_refused),
        cmocka_unit_test(hooks_run_in_order_round_every_step_and_may_change_each_other),
        cmocka_unit_test(a_force_from_a_hook_acts_on_one_step_at_any_frame_rate),
        cmocka_unit_test(a_step_that_is_tried_again_does_not_run_its_hooks_again),
        cmocka_unit_test(a_hook_sees_each_event_once_and_the_caller_sees_them_all),
        cmocka_unit_test(a_hook_may_destroy_its_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
