// Two worlds get the same random calls: one plain, and one on four threads and four lanes, from a host with a
// float mode of its own. Now and then the first strays and is rolled back, and the second is replaced by its
// save.
#include "dynamics/filter.h"
#include "dynamics/handles.h"
#include "support/busy_scene.h"
#include "support/invariants.h"
#include "support/random_calls.h"
#include "support/shown.h"
#include "support/worlds.h"
#include "support/wrapped_api.h"

// ---- Events

typedef struct {
    uint32_t count, begun;
    cairn_contact_event open[16384];
} OpenTouches;

static uint32_t find_touch(const OpenTouches *touches, cairn_collider a, cairn_collider b) {
    uint32_t i = 0;
    while (i < touches->count &&
           (touches->open[i].collider_a.id != a.id || touches->open[i].collider_b.id != b.id))
        i++;
    return i;
}

static void pair_up(OpenTouches *touches, cairn_contact_event event) {
    const uint32_t i = find_touch(touches, event.collider_a, event.collider_b);
    assert_int_equal(event.phase, i == touches->count ? CAIRN_BEGIN : CAIRN_END);
    if (event.phase == CAIRN_END)
        assert_true(touches->open[i].body_a.id == event.body_a.id &&
                    touches->open[i].body_b.id == event.body_b.id);
    touches->open[i] = event.phase == CAIRN_END ? touches->open[--touches->count]
                                                : (touches->count++, touches->begun++, event);
}

// ---- The two worlds

typedef struct {
    cairn_world *worlds[2];
    Caller callers[2];
    OpenTouches contacts, visits;
    cairn_world *mirror;
    cairn_snapshot *latest, *turning_point;
    Random random;
} Trial;

static void read_events(Trial *trial) {
    const cairn_contact_events contacts = cairn_world_contact_events(trial->worlds[0]);
    const cairn_sensor_events sensors = cairn_world_sensor_events(trial->worlds[0]);
    for (uint32_t i = 0; i < contacts.count; i++) pair_up(&trial->contacts, contacts.events[i]);
    for (const cairn_sensor_event *event = sensors.events;
         event != sensors.events + sensors.count && sensors.count; event++)
        pair_up(&trial->visits, (cairn_contact_event){event->phase, event->sensor, event->visitor,
                                                      event->sensor_body, .body_b = event->visitor_body});
    assert_int_equal(hash_events(trial->worlds[0], 0), hash_events(trial->worlds[1], 0));
}

static void call_both(Trial *trial, bool checked) {
    const State *state = &trial->worlds[0]->state;
    bool shown = false;
    if (checked) check_marks(trial->worlds[0], trial->latest, trial->mirror, false);
    for (int i = 0; i < 2; i++) {
        is_host_hostile = i;
        assert_int_not_equal(make_bad_call(trial->worlds[i], &trial->callers[i]), CAIRN_OK);
        if (checked && i == 0) check_same_arrays(state, &trial->mirror->state);
        shown = make_random_call(trial->worlds[i], &trial->callers[i]);
    }
    is_host_hostile = false;
    if (checked) check_marks(trial->worlds[0], trial->latest, trial->mirror, false);
    if (shown) read_events(trial);
}

static void ignore_line(void *context, cairn_point from, cairn_point to, cairn_colour colour) {
    (void)context, (void)colour;
    assert_true(isfinite(distance_between(from, to)));
}

// Between calls and the step that reviews them is when reading is hardest.
static void read_everything(const cairn_world *world) {
    static cairn_contact contacts[4096];
    cairn_drawer drawer = cairn_drawer_defaults();
    drawer.what = CAIRN_DRAW_EVERYTHING, drawer.line = ignore_line;
    assert_ok(cairn_world_draw(world, &drawer));
    for (uint32_t count = min_u32(cairn_world_contacts(world, contacts, 4096), 4096); count--;)
        assert_true(cairn_body_is_enabled(world, contacts[count].body_b));
    check_places(&world->state);
}

// Every convex visitor that is clearly in a sensor or clearly out has been reported so.
static void check_visits(const Trial *trial) {
    const cairn_world *world = trial->worlds[0];
    const State *state = &world->state;
    const Collider *colliders = state->catalog.colliders.items;
    for (uint32_t a = 0; a < state->catalog.colliders.count; a++) {
        for (uint32_t b = 0;
             b < state->catalog.colliders.count && in_use(colliders[a].slot) && is_sensor(&colliders[a]);
             b++) {
            if (!in_use(colliders[b].slot) || !is_convex(colliders[a].shape) ||
                !is_convex(colliders[b].shape))
                continue;
            const cairn_query query = cairn_query_closest(
                colliders[b].shape, collider_pose(&colliders[b], pose_of(state, colliders[b].body)), 0.01f);
            cairn_hit hit = {0};
            if (cn_may_collide(state, &world->rules, a, b))
                assert_ok(cairn_shape_find_nearest(
                    colliders[a].shape, collider_pose(&colliders[a], pose_of(state, colliders[a].body)),
                    &query, &hit, NULL));
            if (hit.found && hit.distance > -0.01f) continue;
            assert_int_equal(find_touch(&trial->visits, collider_handle(state, a),
                                        collider_handle(state, b)) < trial->visits.count,
                             hit.found);
        }
    }
}

static void pass_time(Trial *trial, bool checked) {
    const cairn_world *world = trial->worlds[0];
    for (int i = 0; i < 2; i++) is_host_hostile = i, pass_random_time(trial->worlds[i], &trial->callers[i]);
    is_host_hostile = false;
    read_events(trial);
    assert_int_equal(cairn_world_hash(world), cairn_world_hash(trial->worlds[1]));
    check_marks(trial->worlds[0], trial->latest, trial->mirror, checked);
    if (world->state.awake.disturbed.count == 0) check_graph(&world->state);
    if (!checked) return;
    for (int i = 0; i < 2; i++) assert_ok(cairn_world_update_contacts(trial->worlds[i]));
    read_events(trial);
    check_visits(trial);
}

// ---- Going back

// Returns a hash of where it ends.
static uint64_t stray(Trial *trial, Caller start, int steps) {
    trial->callers[0] = start;
    for (int call = 0; call < 6 * steps; call++) {
        make_random_call(trial->worlds[0], &trial->callers[0]);
        if (call % 6 == 3) pass_random_time(trial->worlds[0], &trial->callers[0]);
    }
    return hash_with_events(trial->worlds[0]);
}

// The same wrong turn is taken twice. Another snapshot follows it, and so must later catch up.
static void roll_back(Trial *trial) {
    cairn_world *world = trial->worlds[0];
    const Caller faithful = trial->callers[0];
    Caller wayward = faithful;
    wayward.random.state = random_bits(&trial->random), wayward.keeps_hooks = true;
    const int steps = (int)random_below(&trial->random, 4) + 1;
    uint64_t ends[2];
    assert_ok(cairn_world_snapshot(world, trial->turning_point));
    assert_ok(cairn_world_copy(trial->mirror, world));
    for (int turn = 0; turn < 2; turn++) {
        ends[turn] = stray(trial, wayward, steps);
        if (turn) assert_ok(cairn_world_snapshot(world, trial->latest));
        assert_ok(cairn_world_restore(world, trial->turning_point, 0));
        check_same_arrays(&world->state, &trial->mirror->state);
    }
    assert_int_equal(ends[0], ends[1]);
    trial->callers[0] = faithful;
}

static void reload(Trial *trial) {
    cairn_difference difference;
    assert_ok(cairn_world_compare(trial->worlds[0], trial->worlds[1], &difference));
    if (difference.found) fail_msg("%s: %s", difference.object, difference.field);
    load_from(trial->worlds[1], trial->worlds[0], false);
    load_from(trial->mirror, trial->worlds[0], true);
    assert_int_equal(digest_of_shown(trial->mirror), digest_of_shown(trial->worlds[1]));
    run_steps(trial->mirror, 1);
    if (trial->mirror->state.awake.disturbed.count == 0) check_graph(&trial->mirror->state);
    check_places(&trial->mirror->state);
}

// ---- Trials

static void end_everything(Trial *trial) {
    static cairn_body bodies[MAX_RANDOM_BODIES];
    for (int i = 0; i < 2; i++) {
        cairn_world *world = trial->worlds[i];
        assert_ok(cairn_bodies_destroy(world, bodies, cairn_world_bodies(world, bodies, MAX_RANDOM_BODIES)));
        assert_ok(cairn_world_update_contacts(world));
    }
    read_events(trial);
    assert_true(trial->contacts.count == 0 && trial->contacts.begun > 50 && trial->visits.count == 0 &&
                trial->visits.begun > 0);
    for (int i = 0; i < 2; i++) cairn_world_destroy(trial->worlds[i]);
    cairn_world_destroy(trial->mirror), cairn_snapshot_destroy(trial->latest),
        cairn_snapshot_destroy(trial->turning_point);
}

// Calls come in the last `busy` steps of every 50, so that bodies have time to fall asleep.
static void run_trial(uint64_t seed, int steps, int busy, int calls_a_step, bool starts_full) {
    static Trial trial;
    cairn_world_def def = cairn_world_defaults();
    def.threads = 4, def.lanes = 4;
    memset(&trial, 0, sizeof trial);
    trial.worlds[0] = make_empty_world(), trial.worlds[1] = make_world(def),
    trial.mirror = make_empty_world();
    trial.latest = cairn_snapshot_create(NULL, NULL), trial.turning_point = cairn_snapshot_create(NULL, NULL),
    trial.random.state = ~seed;
    for (int i = 0; i < 2; i++) {
        trial.callers[i] = (Caller){{seed}, .population = starts_full ? 200 : 60};
        if (starts_full) build_busy_scene(trial.worlds[i], 24);
        if (!starts_full) add_floor(trial.worlds[i]), add_cube(trial.worlds[i], 1, point(0, 1, 0));
    }
    for (int step = 0; step < steps; step++) {
        const int calls = step % 50 >= 50 - busy ? calls_a_step : 0;
        for (int call = 0; call < calls; call++) call_both(&trial, call < by_effort(2, 8, 40));
        if (calls && step % 4 == 0) read_everything(trial.worlds[0]);
        if (random_below(&trial.random, calls ? 12 : 60) == 0) roll_back(&trial);
        if (random_below(&trial.random, calls ? 12 : 60) == 0) reload(&trial);
        pass_time(&trial, step % 25 == 24);
    }
    end_everything(&trial);
}

TEST(a_few_calls_keep_a_busy_world_sound) {
    for (int seed = 0; seed < by_effort(1, 2, 40); seed++)
        run_trial((uint64_t)seed, by_effort(100, 400, 1000), 9, 12, true);
}

TEST(a_storm_of_calls_keeps_a_world_sound) {
    for (int seed = 0; seed < by_effort(1, 1, 40); seed++)
        run_trial(100 + (uint64_t)seed, by_effort(100, 200, 500), 50, 100, false);
}

TEST(those_calls_were_many_and_of_every_kind) {
    uint64_t total = 0;
    for (int i = 0; changes[i].name; i++) {
        if (change_counts[i] == 0) fail_msg("%s is missing from support/random_calls.c", changes[i].name);
        total += change_counts[i];
    }
    assert_at_least(total, 2 * 20000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_calls_keep_a_busy_world_sound),
        cmocka_unit_test(a_storm_of_calls_keeps_a_world_sound),
        cmocka_unit_test(those_calls_were_many_and_of_every_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
