// Two worlds get the same random calls: one plain, and one on four threads and four lanes, from a host with a
// float mode of its own.
#include "dynamics/filter.h"
#include "dynamics/handles.h"
#include "support/busy_scene.h"
#include "support/invariants.h"
#include "support/random_calls.h"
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

static uint64_t mix(uint64_t hash, uint64_t word) { return (hash ^ word) * 0x100000001B3u; }

static uint64_t hash_events(const cairn_world *world) {
    const cairn_contact_events contacts = cairn_world_contact_events(world);
    const cairn_sensor_events sensors = cairn_world_sensor_events(world);
    const cairn_impacts impacts = cairn_world_impacts(world);
    const cairn_moves moves = cairn_world_moves(world);
    const cairn_body_events bodies = cairn_world_body_events(world);
    uint64_t hash = cairn_world_joint_breaks(world).count;
    for (uint32_t i = 0; i < contacts.count; i++)
        hash = mix(mix(hash, contacts.events[i].collider_a.id), contacts.events[i].collider_b.id);
    for (uint32_t i = 0; i < sensors.count; i++)
        hash = mix(mix(hash, sensors.events[i].sensor.id), sensors.events[i].visitor.id);
    for (uint32_t i = 0; i < impacts.count; i++)
        hash = mix(mix(hash, impacts.events[i].collider_b.id), (uint64_t)(1e6 * impacts.events[i].speed));
    for (uint32_t i = 0; i < moves.count; i++) hash = mix(hash, moves.events[i].body.id);
    for (uint32_t i = 0; i < bodies.count; i++)
        hash = mix(mix(hash, bodies.events[i].body.id), (uint64_t)bodies.events[i].change);
    return hash;
}

// ---- The two worlds

typedef struct {
    cairn_world *worlds[2];
    Caller callers[2];
    OpenTouches contacts, visits;
    Fingerprint print;
    int stamps_kept;
} Trial;

static void read_events(Trial *trial) {
    const cairn_contact_events contacts = cairn_world_contact_events(trial->worlds[0]);
    const cairn_sensor_events sensors = cairn_world_sensor_events(trial->worlds[0]);
    for (uint32_t i = 0; i < contacts.count; i++) pair_up(&trial->contacts, contacts.events[i]);
    for (const cairn_sensor_event *event = sensors.events;
         event != sensors.events + sensors.count && sensors.count; event++)
        pair_up(&trial->visits, (cairn_contact_event){event->phase, event->sensor, event->visitor,
                                                      event->sensor_body, .body_b = event->visitor_body});
    assert_int_equal(hash_events(trial->worlds[0]), hash_events(trial->worlds[1]));
}

static void call_both(Trial *trial, bool checked) {
    const State *state = &trial->worlds[0]->state;
    bool shown = false;
    if (checked) check_stamps(state, &trial->print);
    for (int i = 0; i < 2; i++) {
        is_host_hostile = i;
        assert_int_not_equal(make_bad_call(trial->worlds[i], &trial->callers[i]), CAIRN_OK);
        if (checked && i == 0) assert_int_equal(check_stamps(state, &trial->print), 3);
        shown = make_random_call(trial->worlds[i], &trial->callers[i]);
    }
    is_host_hostile = false;
    if (checked) check_stamps(state, &trial->print);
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
    trial->stamps_kept += check_stamps(&world->state, &trial->print);
    if (world->state.awake.disturbed.count == 0) check_graph(&world->state);
    if (!checked) return;
    for (int i = 0; i < 2; i++) assert_ok(cairn_world_update_contacts(trial->worlds[i]));
    read_events(trial);
    check_visits(trial);
}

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
}

// Calls come in the last `busy` steps of every 50, so that bodies have time to fall asleep.
static void run_trial(uint64_t seed, int steps, int busy, int calls_a_step, bool starts_full) {
    static Trial trial;
    cairn_world_def def = cairn_world_defaults();
    def.threads = 4, def.lanes = 4;
    memset(&trial, 0, sizeof trial);
    trial.worlds[0] = make_empty_world(), trial.worlds[1] = make_world(def);
    for (int i = 0; i < 2; i++) {
        trial.callers[i] = (Caller){{seed}, .population = starts_full ? 200 : 60};
        if (starts_full) build_busy_scene(trial.worlds[i], 24);
        if (!starts_full) add_floor(trial.worlds[i]), add_cube(trial.worlds[i], 1, point(0, 1, 0));
    }
    for (int step = 0; step < steps; step++) {
        const int calls = step % 50 >= 50 - busy ? calls_a_step : 0;
        for (int call = 0; call < calls; call++) call_both(&trial, call < by_effort(2, 8, 40));
        if (calls && step % 4 == 0) read_everything(trial.worlds[0]);
        pass_time(&trial, step % 25 == 24);
    }
    if (busy < 50) assert_at_least(trial.stamps_kept, 1);
    end_everything(&trial);
}

TEST(a_few_calls_keep_a_busy_world_sound) {
    for (int seed = 0; seed < by_effort(1, 3, 40); seed++)
        run_trial((uint64_t)seed, by_effort(100, 400, 1000), 9, 12, true);
}

TEST(a_storm_of_calls_keeps_a_world_sound) {
    for (int seed = 0; seed < by_effort(1, 2, 40); seed++)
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
