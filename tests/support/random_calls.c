#include "support/random_calls.h"

#include "support/busy_scene.h"
#include "support/forging.h"
#include "support/pair_finder.h"
#include "support/random_joints.h"
#include "support/random_soft.h"
#include "support/wrapped_api.h"

// What a call picks from.
typedef struct {
    cairn_world *world;
    Caller *caller;
    Random *random;
    uint32_t count;
    cairn_body bodies[MAX_RANDOM_BODIES], body, other;
    cairn_collider collider;
    cairn_joint joint;
    cairn_vec3 v;
    cairn_point near;
} Draw;

static void draw_lots(Draw *draw, cairn_world *world, Caller *caller) {
    draw->world = world, draw->caller = caller, draw->random = &caller->random;
    draw->count = cairn_world_bodies(world, draw->bodies, MAX_RANDOM_BODIES);
    draw->body = draw->bodies[1 + random_below(draw->random, draw->count - 1)];
    draw->other = draw->bodies[random_below(draw->random, draw->count)];
    draw->v = random_vector(draw->random, -1, 1);
    const cairn_point at = position_of(world, draw->v.y > 0.8f ? draw->other : draw->body);
    draw->near =
        point(fmod(at.x + draw->v.x, 90), fmod(fmax(at.y + draw->v.y, 0.5), 9), fmod(at.z + draw->v.z, 90));
    draw->collider.id = draw->joint.id = 0;
    cairn_body_colliders(world, draw->body, &draw->collider, 1);
    cairn_body_joints(world, draw->body, &draw->joint, 1);
}

static uint32_t below(const Draw *draw, uint32_t limit) { return random_below(draw->random, limit); }
static cairn_vec3 times(cairn_vec3 v, double factor) {
    return vector(v.x * factor, v.y * factor, v.z * factor);
}

// ---- Colliders

static cairn_shape *movable_shape(const Draw *draw) {
    const cairn_shape_kind kind = (int)below(draw, CAIRN_SHAPE_COMPOUND + 1);
    return any_shape(draw->random, is_movable(kind) && below(draw, 2) ? kind : CAIRN_SHAPE_BOX, 0.5f);
}

static uint32_t random_flags(const Draw *draw) {
    return below(draw, 32) << 1 | (below(draw, 16) == 0 ? CAIRN_MEET_DYNAMIC_ONLY : 0) |
           (below(draw, 5) == 0 ? CAIRN_SENSOR : 0);
}

static void change_collider(const Draw *draw) {
    cairn_world *world = draw->world;
    cairn_material material = {
        .friction = 0.5f, .static_friction = draw->v.x + 1, .restitution = fabsf(draw->v.y)};
    material.friction_combine = below(draw, 7), material.restitution_combine = below(draw, 7);
    if (draw->v.z > 0.5f) material.surface_velocity = draw->v;
    cairn_filter filter = {1 + below(draw, 3), .group = draw->v.x > 0 ? 0 : draw->v.y > 0 ? 1 : -1};
    filter.mask = 1 + 2 * below(draw, 2);
    cairn_shape *shape = NULL;
    switch (below(draw, 9)) {
    case 0: cairn_collider_destroy(world, draw->collider); break;
    case 1: cairn_collider_set_filter(world, draw->collider, filter); break;
    case 2: cairn_collider_set_material(world, draw->collider, material); break;
    case 3: cairn_collider_set_density(world, draw->collider, 1000 + 500 * draw->v.x); break;
    case 4: cairn_collider_set_user(world, draw->collider, random_bits(draw->random)); break;
    case 5:
        cairn_collider_set_transform(world, draw->collider,
                                     (cairn_transform){times(draw->v, 0.3), random_rotation(draw->random)});
        break;
    case 6:
        shape = below(draw, 4) ? movable_shape(draw) : grid_field(4, 1, NULL);
        cairn_collider_set_shape(world, draw->collider, shape);
        cairn_shape_release(shape);
        break;
    default: cairn_collider_set_flags(world, draw->collider, random_flags(draw));
    }
}

// ---- Bodies

static cairn_body_def random_def(const Draw *draw, cairn_shape *shape) {
    cairn_body_def def = body_def(shape, draw->near);
    const uint32_t kind = below(draw, 6);
    def.kind = kind < 3 ? (int)kind : CAIRN_BODY_DYNAMIC, def.flags = random_flags(draw);
    def.enabled = below(draw, 16), def.fast = below(draw, 8) == 0, def.user = random_bits(draw->random);
    return def;
}

static void add_crowd(const Draw *draw, cairn_shape *shape) {
    enum { CROWD = 40 };
    cairn_body_def defs[CROWD];
    cairn_body bodies[CROWD];
    for (int i = 0; i < CROWD; i++) {
        const int row = i / 8;
        defs[i] = random_def(draw, shape);
        defs[i].position.x += 1.5 * (i % 8), defs[i].position.z += 1.5 * row;
        if (i % 16) defs[i].kind = CAIRN_BODY_STATIC;
    }
    assert_ok(cairn_bodies_create(draw->world, defs, CROWD, bodies));
}

static void add_something(const Draw *draw) {
    const uint32_t what = below(draw, 40);
    const cairn_body_def def = random_def(draw, movable_shape(draw));
    cairn_collider_def collider = cairn_collider_defaults();
    cairn_body ends[3] = {draw->body, WORLD, draw->other.id != draw->body.id ? draw->other : WORLD};
    collider.shape = def.shape, collider.flags = def.flags, collider.transform.position = times(draw->v, 0.5);
    if (what == 0)
        add_crowd(draw, def.shape);
    else if (what < 6)
        assert_true(cairn_collider_create(draw->world, draw->body, &collider, NULL).id);
    else
        ends[1] = cairn_body_create(draw->world, &def, NULL);
    if (what > 25) add_random_joint(draw->world, draw->random, ends, draw->near, 3000);
    cairn_shape_release(def.shape);
}

static void destroy_something(const Draw *draw) {
    const uint32_t first = 1 + below(draw, draw->count - 1),
                   count = draw->count - first < 40 ? draw->count - first : 40;
    if (draw->count > 50 && below(draw, 16) == 0)
        assert_ok(cairn_bodies_destroy(draw->world, draw->bodies + first, count));
    else if (draw->count > 2)
        assert_ok(cairn_body_destroy(draw->world, draw->caller->dead = draw->body));
}

static void change_body(const Draw *draw) {
    cairn_world *world = draw->world;
    const cairn_body body = draw->body;
    const cairn_mass mass = {200, times(draw->v, 0.2), {20, 25, 30, 1, 0, 0}};
    switch (below(draw, 15)) {
    case 0: cairn_body_set_locked_axes(world, body, draw->v.x > 0 ? below(draw, 64) : 0); break;
    case 1: cairn_body_set_user(world, body, random_bits(draw->random)); break;
    case 2: cairn_body_set_fast(world, body, draw->v.x > 0); break;
    case 3: cairn_body_set_mass(world, body, draw->v.x > 0 ? &mass : NULL); break;
    case 4: cairn_body_set_total_mass(world, body, draw->v.x > 0 ? 300 : 0); break;
    case 5: cairn_body_set_damping(world, body, (cairn_damping){fabsf(draw->v.x), fabsf(draw->v.y)}); break;
    case 6: cairn_body_set_gravity_scale(world, body, 1 + draw->v.x); break;
    case 7: cairn_body_set_can_sleep(world, body, draw->v.x > -0.8f); break;
    case 8: cairn_body_wake(world, body); break;
    case 9: cairn_body_set_ignoring(world, body, draw->other, draw->v.x > -0.5f); break;
    case 10:
    case 11: cairn_body_set_enabled(world, body, draw->v.x > -0.5f); break;
    default:
        cairn_body_set_kind(world, body, draw->v.x > -0.4f ? CAIRN_BODY_DYNAMIC : 1 + (int)below(draw, 2));
    }
}

static void supply_contact(const Draw *draw) {
    cairn_contact_def def = cairn_contact_defaults();
    def.body_a = draw->v.x > 0 ? draw->other : WORLD, def.body_b = draw->body;
    def.patch = (cairn_patch){draw->v, 1, {position_of(draw->world, draw->body)}, {0.01f * draw->v.y}};
    cairn_world_add_contacts(draw->world, &def, 1);
}

static void move_body(const Draw *draw) {
    cairn_world *world = draw->world;
    const cairn_body body = draw->body;
    const cairn_vec3 load = times(draw->v, 100);
    cairn_explosion_def blast = cairn_explosion_defaults();
    blast.position = draw->near, blast.radius = 2, blast.shield_mask = draw->v.x > 0;
    switch (below(draw, 14)) {
    case 0: cairn_body_set_pose(world, body, pose_at(draw->near)); break;
    case 1:
        cairn_body_set_velocity(world, body, times(draw->v, draw->v.x > 0.8f ? 60 : draw->v.x > 0));
        break;
    case 2: cairn_body_set_angular_velocity(world, body, times(draw->v, draw->v.x > 0 ? 40 : 0)); break;
    case 3: cairn_body_apply_force(world, body, load); break;
    case 4: cairn_body_apply_force_at(world, body, load, draw->near); break;
    case 5: cairn_body_apply_torque(world, body, load); break;
    case 6: cairn_body_apply_impulse(world, body, load); break;
    case 7: cairn_body_apply_impulse_at(world, body, draw->v, draw->near); break;
    case 8: cairn_body_apply_angular_impulse(world, body, draw->v); break;
    case 9: cairn_world_explode(world, &blast); break;
    case 10: supply_contact(draw); break;
    default: cairn_body_set_target(world, body, (cairn_pose){draw->near, random_rotation(draw->random)});
    }
}

// ---- Joints

static void change_joint(const Draw *draw) {
    cairn_world *world = draw->world;
    const cairn_joint joint = draw->joint;
    const cairn_axis axis = (int)below(draw, CAIRN_AXIS_COUNT);
    switch (below(draw, 12)) {
    case 0: cairn_joint_set_enabled(world, joint, !cairn_joint_is_enabled(world, joint)); break;
    case 1:
        cairn_joint_set_strength(world, joint, (cairn_joint_strength){2500 + 2500 * draw->v.x, 5000});
        break;
    case 2: cairn_joint_set_collide(world, joint, axis % 2); break;
    case 3: cairn_joint_set_ratio(world, joint, 2 * draw->v.x); break;
    case 4: cairn_joint_set_target(world, joint, pose_at(draw->near)); break;
    case 5:
        set_random_rows(world, draw->random, joint, (cairn_body[]){draw->body, draw->other, WORLD}, 3000);
        break;
    case 6: cairn_joint_destroy(world, joint); break;
    case 7: cairn_joint_set_user(world, joint, random_bits(draw->random)); break;
    case 8: cairn_joint_set_motor(world, joint, axis, velocity_motor(draw->v.x, 100)); break;
    case 9:
        cairn_joint_set_frames(
            world, joint,
            (cairn_joint_frames){cairn_joint_frames_of(world, joint).a, pose_at(point(0, 0, 0))});
        break;
    default:
        cairn_joint_set_axis(world, joint, axis,
                             random_axis(draw->random, cairn_joint_kind_of(world, joint), 3000));
    }
}

// ---- The world

// The callbacks run on workers and within calls, so they go round the wrappers.
#undef cairn_collider_density
#undef cairn_collider_body
#undef cairn_body_pose

static bool let_meet(void *context, const cairn_world *world, cairn_collider a, cairn_collider b) {
    (void)context;
    return cairn_body_pose(world, cairn_collider_body(world, a)).rotation.w < 2 &&
           ((a.id + 2 * b.id) % 5 != 0 || cairn_collider_density(world, b) < 1000);
}

static bool edit_contact(void *context, const cairn_world *world, cairn_contact *contact) {
    (void)context;
    if (contact->collider_b.id % 3 == 0) contact->material.friction = 0.1f, contact->patch.gaps[0] += 0.001f;
    return cairn_body_pose(world, contact->body_a).position.y < 0 || contact->patch.normal.x < 0.7f;
}

static void call_from_hook(void *context, cairn_world *world) {
    Caller *caller = context;
    assert_int_equal(is_in_hostile_mode(), is_host_hostile);
    set_hostile_mode(false);
    caller->in_hook = true;
    make_random_call(world, caller);
    caller->in_hook = false;
    set_hostile_mode(is_host_hostile);
}

static void copy_there_and_back(cairn_world *world) {
    cairn_world *copy = make_empty_world();
    assert_ok(cairn_world_copy(copy, world));
    assert_ok(cairn_world_copy(world, copy));
    cairn_world_destroy(copy);
}

// It runs within a call, in the library's float mode.
static cairn_shape *make_any_shape(void *context, const void *recipe, uint32_t size) {
    const bool hostile = is_host_hostile;
    is_host_hostile = false;
    cairn_shape *shape = (size == 4 ? make_busy_shape : make_test_shape)(context, recipe, size);
    is_host_hostile = hostile;
    return shape;
}

void load_from(cairn_world *to, const cairn_world *from, bool aged) {
    cairn_bytes bytes;
    cairn_load_def def = cairn_load_defaults();
    def.make_shape = make_any_shape;
    assert_ok(cairn_world_save(from, &bytes));
    if (aged) age(bytes.data, bytes.size);
    if (cairn_world_load(to, bytes.data, bytes.size, &def, NULL) != CAIRN_OK)
        fail_msg("%s", cairn_world_last_error(to).message);
    cairn_bytes_release(&bytes);
}

static void save_nothing(void *context, cairn_writer *writer) { (void)context, (void)writer; }
static cairn_status load_nothing(void *context, cairn_reader *reader, bool commit) {
    return (void)context, (void)reader, (void)commit, CAIRN_OK;
}

// Unlike the trials' own, this may come from a hook.
static void save_there_and_back(const Draw *draw) {
    cairn_module_def module = cairn_module_defaults();
    module.name = "blank", module.save = save_nothing, module.load = load_nothing;
    cairn_snapshot *snapshot = cairn_snapshot_create(NULL, NULL);
    assert_ok(cairn_world_add_module(draw->world, &module));
    assert_ok(cairn_world_snapshot(draw->world, snapshot));
    if (draw->v.x > 0.6f) load_from(draw->world, draw->world, false);
    if (draw->v.x < 0.8f) assert_ok(cairn_world_restore(draw->world, snapshot, draw->v.z > 0));
    assert_int_equal(cairn_world_load_file(draw->world, "", NULL, NULL), CAIRN_SYSTEM_ERROR);
    assert_ok(cairn_world_remove_module(draw->world, "blank"));
    cairn_snapshot_destroy(snapshot);
}

static void change_hooks(const Draw *draw) {
    if (draw->caller->keeps_hooks) return;
    const cairn_moment moment = draw->v.x > 0;
    if (draw->caller->hooks < 2 && draw->v.y > 0.5f)
        draw->caller->hooks +=
            cairn_world_add_hook(draw->world, moment, call_from_hook, draw->caller) == CAIRN_OK;
    else
        draw->caller->hooks -=
            cairn_world_remove_hook(draw->world, moment, call_from_hook, draw->caller) == CAIRN_OK;
}

static bool change_world(const Draw *draw) {
    cairn_world *world = draw->world;
    cairn_dispatch dispatch = cairn_dispatch_defaults();
    dispatch.general = CAIRN_METHOD_EPA;
    const bool usual = draw->v.z > -0.6f;
    const cairn_counters before = cairn_world_counters(world);
    switch (below(draw, 26)) {
    case 0: cairn_world_set_gravity(world, vector(0, usual ? -9.81f : -5, 0)); break;
    case 1: cairn_world_set_step_length(world, usual ? 1.0 / 60 : 0.01); break;
    case 2: cairn_world_set_substeps(world, usual ? 8 : 3); break;
    case 3: cairn_world_set_max_steps(world, usual ? 4 : 2); break;
    case 4: cairn_world_set_sleep(world, usual); break;
    case 5: cairn_world_set_dispatch(world, usual ? NULL : &dispatch); break;
    case 6:
        cairn_world_set_callbacks(
            world, (cairn_callbacks){usual ? let_meet : NULL, draw->v.x > -0.6f ? edit_contact : NULL, NULL});
        break;
    case 7:
        cairn_world_set_reports(world, (cairn_reports){usual, draw->v.x > -0.6f, fabsf(draw->v.y)});
        break;
    case 8:
        cairn_world_cast_rays(world, &(cairn_ray){draw->near, draw->v}, 1, NULL, (cairn_hit[1]){0});
        break;
    case 9: cairn_world_clear_error(world); break;
    case 10: copy_there_and_back(world); break;
    case 11:
    case 12: assert_ok(cairn_world_update_contacts(world)); return !draw->caller->in_hook;
    // Each goes there and back, so that a world keeps the setting that it is compared under.
    case 13:
        cairn_world_set_threads(world, usual ? 2 : 65);
        cairn_world_set_threads(world, before.threads);
        break;
    case 14:
        cairn_world_set_lanes(world, usual ? 16 : 3);
        cairn_world_set_lanes(world, before.lanes);
        break;
    // The two worlds of a trial differ in their threads, and so come to differ in these.
    case 15:
        cairn_world_set_broad_phase(
            world, usual ? (int32_t)(below(draw, 100) + before.threads) % CAIRN_PAIR_ALGORITHM_COUNT : -1);
        break;
    case 16:
        cairn_world_set_pair_finder(
            world, (cairn_pair_finder){!usual && before.threads > 1 ? offer_near_pairs : NULL, NULL});
        break;
    case 17: save_there_and_back(draw); break;
    default: change_hooks(draw);
    }
    return false;
}

// Some are refused, as a force on a static body is.
bool make_random_call(cairn_world *world, Caller *caller) {
    Draw draw;
    draw_lots(&draw, world, caller);
    switch (below(&draw, 23) / 3) {
    case 0: draw.count < caller->population ? add_something(&draw) : destroy_something(&draw); break;
    case 1:
        draw.v.x > 0 && draw.count < 2 * caller->population ? add_something(&draw) : destroy_something(&draw);
        break;
    case 2: change_body(&draw); break;
    case 3: move_body(&draw); break;
    case 4: change_collider(&draw); break;
    case 5: change_joint(&draw); break;
    case 6:
        (below(&draw, 4) ? make_random_gameplay_call : make_random_soft_call)(
            &(Lots){world, draw.random, draw.body, draw.v, draw.near, draw.count < 2 * caller->population});
        break;
    default: return draw.v.y > 0 && change_world(&draw);
    }
    return false;
}

cairn_status make_bad_call(cairn_world *world, Caller *caller) {
    Draw draw;
    draw_lots(&draw, world, caller);
    const cairn_vec3 bad = {0, draw.v.x > 0 ? NAN : INFINITY, 0};
    cairn_body_def defs[2] = {cairn_body_defaults(), cairn_body_defaults()};
    cairn_contact_def contacts[2] = {cairn_contact_defaults(), cairn_contact_defaults()};
    cairn_explosion_def blast = cairn_explosion_defaults();
    defs[1].velocity = bad, blast.position = draw.near, blast.impulse = bad.y;
    contacts[0].body_b = draw.body, contacts[0].patch = (cairn_patch){{0, 1, 0}, 1, {draw.near}, {0}};
    draw.bodies[draw.count] = draw.v.y > 0 ? draw.body : caller->dead;
    switch (below(&draw, 14)) {
    case 0: return cairn_bodies_create(world, defs, 2, draw.bodies);
    case 1: return cairn_bodies_destroy(world, draw.bodies, draw.count + 1);
    case 2: return cairn_body_set_kind(world, draw.body, 3);
    case 3: return cairn_body_set_enabled(world, caller->dead, true);
    case 4: return cairn_body_set_ignoring(world, draw.body, draw.v.y > 0 ? draw.body : caller->dead, true);
    case 5: return cairn_body_set_target(world, draw.body, pose_at(point(0, bad.y, 0)));
    case 6: return cairn_body_set_velocity(world, draw.body, bad);
    case 7: return cairn_body_set_total_mass(world, draw.body, -1);
    case 8: return cairn_collider_set_density(world, draw.collider, bad.y);
    case 9: return cairn_collider_set_transform(world, draw.collider, (cairn_transform){bad, {0, 0, 0, 1}});
    case 10:
        return cairn_collider_set_material(world, draw.collider, (cairn_material){.surface_velocity = bad});
    case 11: return cairn_collider_set_flags(world, draw.collider, 128);
    case 12: return cairn_world_add_contacts(world, contacts, 2);
    default: return cairn_world_explode(world, &blast);
    }
}

void pass_random_time(cairn_world *world, Caller *caller) {
    const float seconds = random_float(&caller->random, -0.04f, 0.04f);
    assert_ok(seconds < 0 ? cairn_world_step(world) : cairn_world_advance(world, seconds));
}
