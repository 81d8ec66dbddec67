// The state's own rules, under random calls: links agree, stamps tell of every change, and events pair up.
#include "dynamics/graph.h"
#include "dynamics/world.h"
#include "support/busy_scene.h"
#include "support/random_joints.h"

// ---- Invariants

static void check_colour(const State *state, const uint32_t *bodies, int sides, uint8_t colour,
                         uint32_t *used) {
    for (int side = 0; side < sides; side++) {
        const Place place = place_of(state, bodies[side]);
        if (!is_dynamic(place)) continue;
        assert_true(is_awake(place));
        if (colour == OVERFLOW_COLOUR) continue;
        assert_false(used[place & PLACE_INDEX] >> colour & 1);
        used[place & PLACE_INDEX] |= 1u << colour;
    }
}

static void check_graph(const State *state) {
    const Awake *awake = &state->awake;
    uint32_t used[2][1024] = {{0}}, chained = 0;
    assert_int_equal(awake->pair_keys.count, awake->pairs.count);
    for (uint32_t i = 0; i < awake->pairs.count; i++) {
        const Pair *pair = &awake->pairs.items[i];
        assert_true(key_set_has(&awake->pair_keys, pair_key(pair->colliders[0], pair->colliders[1])));
        for (int side = 0; side < 2; side++)
            assert_true(in_use(state->catalog.colliders.items[pair->colliders[side]].slot));
        for (uint32_t link = pair->manifold; link != NONE; link = awake->links.items[link].next, chained++) {
            assert_int_equal(awake->links.items[link].pair, i);
            check_colour(state, pair->bodies, 2, awake->links.items[link].colour, used[CONTACT_COLOURS]);
        }
    }
    assert_int_equal(chained, awake->manifolds.count);
    for (uint32_t i = 0; i < awake->joints.count; i++)
        check_colour(state, awake->joints.items[i].bodies, JOINT_SIDES, awake->joints.items[i].colour,
                     used[JOINT_COLOURS]);
    for (uint32_t i = 0; i < awake->movers.count; i++) {
        const Mover *mover = &awake->movers.items[i];
        assert_ptr_equal(mover_of(state, mover->body), mover);
        assert_true(mover->colours[0] == used[0][i] && mover->colours[1] == used[1][i]);
        assert_true(vec_is_finite(mover->velocity) && vec_is_finite(mover->spin));
    }
    assert_int_equal(state->catalog.tree.count + state->sleeping.tree.count + awake->tree.count,
                     state->catalog.collider_count);
}

typedef struct {
    uint64_t stamps[3], sums[3];
} Fingerprint;

static Fingerprint fingerprint_of(const State *state) {
    Fingerprint print = {{state->catalog.stamp, state->sleeping.stamp, state->awake.stamp}, {0}};
    uint32_t count;
    for (const StateArray *entry = cn_state_arrays(&count); count--; entry++) {
        const RawArray *array = (const RawArray *)((const char *)state + entry->offset);
        uint64_t *sum = &print.sums[(entry->offset >= offsetof(State, sleeping)) +
                                    (entry->offset >= offsetof(State, awake))];
        for (size_t i = 0; i < array->count * entry->item_size; i++)
            *sum = *sum * 31 + ((const uint8_t *)array->items)[i];
    }
    return print;
}

// Returns how many groups kept their stamps.
static int check_stamps(const State *state, Fingerprint *last) {
    const Fingerprint now = fingerprint_of(state);
    int kept = 0;
    for (int group = 0; group < 3; group++) {
        if (now.stamps[group] != last->stamps[group]) continue;
        assert_int_equal(now.sums[group], last->sums[group]);
        kept++;
    }
    *last = now;
    return kept;
}

// ---- Random calls

static cairn_shape *movable_shape(Random *random) {
    const cairn_shape_kind kind = (int)random_below(random, CAIRN_SHAPE_COMPOUND + 1);
    return any_shape(random, is_movable(kind) ? kind : CAIRN_SHAPE_BOX, 0.5f);
}

static void swap_shape(cairn_world *world, Random *random, cairn_collider collider) {
    cairn_shape *shape = random_below(random, 4) ? movable_shape(random) : grid_field(4, 1, NULL);
    cairn_collider_set_shape(world, collider, shape);
    cairn_shape_release(shape);
}

static void add_something(cairn_world *world, Random *random, cairn_body body, cairn_body other,
                          cairn_point near) {
    const uint32_t what = random_below(random, 8);
    cairn_body_def def = body_def(movable_shape(random), near);
    cairn_collider_def collider = cairn_collider_defaults();
    cairn_body ends[3] = {body, WORLD, WORLD};
    def.kind = what < 3 ? (int)what : CAIRN_BODY_DYNAMIC, def.flags = CAIRN_REPORT_CONTACTS;
    collider.flags = def.flags |= random_below(random, 8) == 0;
    collider.shape = def.shape, collider.transform.position = random_vector(random, -0.5f, 0.5f);
    if (what == 3)
        assert_true(cairn_collider_create(world, body, &collider, NULL).id);
    else
        ends[1] = cairn_body_create(world, &def, NULL);
    if (other.id != body.id) ends[2] = other;
    if (what > 4) add_random_joint(world, random, ends, near, 3000);
    cairn_shape_release(def.shape);
}

static void change_joint(cairn_world *world, Random *random, cairn_joint joint, const cairn_body bodies[3],
                         cairn_point near) {
    const cairn_axis axis = (int)random_below(random, CAIRN_AXIS_COUNT);
    switch (random_below(random, 8)) {
    case 0: cairn_joint_set_enabled(world, joint, !cairn_joint_is_enabled(world, joint)); break;
    case 1:
        cairn_joint_set_strength(world, joint, (cairn_joint_strength){random_float(random, 0, 5000), 5000});
        break;
    case 2: cairn_joint_set_collide(world, joint, axis % 2); break;
    case 3: cairn_joint_set_ratio(world, joint, random_float(random, -2, 2)); break;
    case 4: cairn_joint_set_target(world, joint, pose_at(near)); break;
    case 5: set_random_rows(world, random, joint, bodies, 3000); break;
    default:
        cairn_joint_set_axis(world, joint, axis,
                             random_axis(random, cairn_joint_kind_of(world, joint), 3000));
    }
}

// Some are refused, as a force on a static body is.
static void make_random_call(cairn_world *world, Random *random) {
    static cairn_body bodies[1024];
    const uint32_t count = cairn_world_bodies(world, bodies, 1024);
    const cairn_body body = bodies[1 + random_below(random, count - 1)],
                     other = bodies[random_below(random, count)];
    const cairn_vec3 v = random_vector(random, -1, 1);
    const cairn_point at = position_of(world, body),
                      near = point(at.x + v.x, fmax(at.y + v.y, 0.5), at.z + v.z);
    cairn_collider collider = {0};
    cairn_joint joint = {0};
    cairn_body_colliders(world, body, &collider, 1);
    cairn_body_joints(world, body, &joint, 1);
    switch (random_below(random, 21)) {
    case 0: cairn_body_destroy(world, body); break;
    case 1: cairn_collider_destroy(world, collider); break;
    case 2: cairn_joint_destroy(world, joint); break;
    case 3: cairn_body_set_pose(world, body, pose_at(near)); break;
    case 4: cairn_body_set_velocity(world, body, v.x > 0 ? v : vector(0, 0, 0)); break;
    case 5: cairn_body_apply_force_at(world, body, vector(0, 100 * v.y, 0), near); break;
    case 6:
        cairn_collider_set_filter(
            world, collider, (cairn_filter){1 + random_below(random, 3), 1 + 2 * random_below(random, 2)});
        break;
    case 7: cairn_collider_set_flags(world, collider, random_below(random, 64)); break;
    case 8: cairn_body_set_locked_axes(world, body, random_below(random, 64)); break;
    case 9: cairn_body_set_user(world, body, random_bits(random)); break;
    case 10: cairn_body_set_fast(world, body, v.x > 0); break;
    case 11: swap_shape(world, random, collider); break;
    case 12: cairn_body_set_angular_velocity(world, body, vector(40 * v.x, 0, 40 * v.z)); break;
    case 13: cairn_world_update_contacts(world); break;
    case 14:
    case 15:
    case 16:
    case 17: change_joint(world, random, joint, (cairn_body[]){body, other, WORLD}, near); break;
    default: add_something(world, random, body, other, near);
    }
}

typedef struct {
    uint32_t count;
    cairn_contact_event open[4096];
} OpenContacts;

static void pair_up(OpenContacts *contacts, cairn_contact_events events) {
    for (const cairn_contact_event *event = events.events; events.count--; event++) {
        uint32_t i = 0;
        while (i < contacts->count && (contacts->open[i].collider_a.id != event->collider_a.id ||
                                       contacts->open[i].collider_b.id != event->collider_b.id))
            i++;
        assert_int_equal(event->phase, i == contacts->count ? CAIRN_BEGIN : CAIRN_END);
        if (i < contacts->count) assert_int_equal(contacts->open[i].body_b.id, event->body_b.id);
        contacts->open[i] =
            i < contacts->count ? contacts->open[--contacts->count] : (contacts->count++, *event);
    }
}

static void run_random_calls(uint64_t seed) {
    static OpenContacts contacts;
    static cairn_body bodies[1024];
    cairn_world_def def = cairn_world_defaults();
    def.threads = 3, def.lanes = 4;
    cairn_world *worlds[2] = {make_empty_world(), make_world(def)};
    Random randoms[2] = {{seed}, {seed}};
    Fingerprint print = {0};
    int stamps_kept = 0;
    for (int i = 0; i < 2; i++) build_busy_scene(worlds[i], 24);
    for (int step = 0; step < by_effort(100, 400, 1000); step++) {
        for (int call = 0; call < (step % 50 > 40 ? 8 : 0); call++) {
            const uint64_t epoch = worlds[0]->state.awake.epoch;
            for (int i = 0; i < 2; i++) make_random_call(worlds[i], &randoms[i]);
            check_stamps(&worlds[0]->state, &print);
            if (worlds[0]->state.awake.epoch != epoch)
                pair_up(&contacts, cairn_world_contact_events(worlds[0]));
        }
        for (int i = 0; i < 2; i++) run_steps(worlds[i], 1);
        stamps_kept += check_stamps(&worlds[0]->state, &print);
        check_graph(&worlds[0]->state);
        pair_up(&contacts, cairn_world_contact_events(worlds[0]));
        assert_int_equal(cairn_world_hash(worlds[0]), cairn_world_hash(worlds[1]));
    }
    assert_at_least(stamps_kept, 100);
    for (uint32_t count = cairn_world_bodies(worlds[0], bodies, 1024); count--;)
        assert_ok(cairn_body_destroy(worlds[0], bodies[count]));
    run_steps(worlds[0], 1);
    pair_up(&contacts, cairn_world_contact_events(worlds[0]));
    assert_int_equal(contacts.count, 0);
    for (int i = 0; i < 2; i++) cairn_world_destroy(worlds[i]);
}

TEST(random_calls_keep_the_state_sound) {
    for (int seed = 0; seed < by_effort(1, 5, 60); seed++) run_random_calls((uint64_t)seed);
}

// ---- Modules

// It couples bodies 0 and 1, and gives body 0 an acceleration of `thrust` along x.
typedef struct {
    float thrust;
    uint32_t begun, finished;
} Thruster;

static bool count_begun(void *self) { return ++((Thruster *)self)->begun; }
static void count_finished(void *self) { ((Thruster *)self)->finished++; }
static void couple(void *self, Islands *islands) { (void)self, cn_link_bodies(islands, 0, 1); }
static uint64_t hash_thruster(const void *self) { return ((const Thruster *)self)->finished; }

static void thrust(void *self, const Pass *pass) {
    for (uint32_t slot = FIXED_SLOT + 1; slot < pass->slot_count; slot++) {
        if (pass->state->awake.movers.items[pass->movers[slot]].body != 0) continue;
        pass->bodies.velocity[slot].linear.x += ((Thruster *)self)->thrust * pass->kick;
        pass->bodies.before[slot].linear.x += ((Thruster *)self)->thrust * pass->kick;
    }
}

static bool save_thruster(const void *self, Memory *memory, ByteArray *bytes) {
    return array_resize(memory, bytes, sizeof(Thruster)) && memcpy(bytes->items, self, sizeof(Thruster));
}

static bool restore_thruster(void *self, const uint8_t *bytes, size_t size, bool commit) {
    return !commit || memcpy(self, bytes, size);
}

TEST(a_module_takes_part_in_every_stage) {
    Thruster thrusters[2] = {{.thrust = 3}};
    cairn_world *worlds[2] = {make_weightless_world(), make_weightless_world()};
    for (int i = 0; i < 2; i++)
        assert_true(cn_world_add_module(worlds[i],
                                        (Module){&thrusters[i], count_begun, couple, thrust, count_finished,
                                                 save_thruster, restore_thruster, hash_thruster}));
    const cairn_body rocket = add_ball(worlds[0], 1, point(0, 0, 0)),
                     cargo = add_ball(worlds[0], 1, point(0, 9, 0));
    run_steps(worlds[0], 60);
    assert_near(position_of(worlds[0], rocket).x, 1.5, 1e-4);
    assert_true(cairn_body_is_awake(worlds[0], cargo));
    assert_ok(cairn_world_copy(worlds[1], worlds[0]));
    assert_true(thrusters[1].begun == 60 && thrusters[1].finished == 60);
    assert_int_equal(cairn_world_hash(worlds[0]), cairn_world_hash(worlds[1]));
    thrusters[1].finished++;
    assert_int_not_equal(cairn_world_hash(worlds[0]), cairn_world_hash(worlds[1]));
    for (int i = 0; i < 2; i++) cairn_world_destroy(worlds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_keep_the_state_sound),
        cmocka_unit_test(a_module_takes_part_in_every_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
