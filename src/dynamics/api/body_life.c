// Making and destroying bodies, one at a time or by the thousand.
#include "dynamics/api/calls.h"

#include "broadphase/tree_bulk.h"
#include "dynamics/bounds.h"
#include "dynamics/filter.h"
#include "dynamics/graph.h"
#include "dynamics/joints/links.h"
#include "dynamics/mass.h"
#include "dynamics/presence.h"

// With fewer static bodies than this, their boxes go in or out of the tree one by one.
enum { LEAST_BULK = 32 };

cairn_body_def cairn_body_defaults(void) {
    const cairn_collider_def collider = cairn_collider_defaults();
    return (cairn_body_def){.cookie = DEF_COOKIE,
                            .rotation = {0, 0, 0, 1},
                            .gravity_scale = 1,
                            .can_sleep = true,
                            .enabled = true,
                            .density = collider.density,
                            .material = collider.material,
                            .filter = collider.filter};
}

// ---- Checking

// With no body yet.
static Collider collider_in(const cairn_body_def *def) {
    return (Collider){.shape = def->shape,
                      .at_origin = true,
                      .flags = (uint8_t)def->flags,
                      .material = def->material,
                      .transform.rotation = quat_identity(),
                      .density = def->density,
                      .filter = def->filter};
}

static cairn_mass mass_in(const Catalog *catalog, const cairn_body_def *def) {
    const Collider collider = collider_in(def);
    return cn_sum_mass(catalog, NONE, def->shape ? &collider : NULL, NONE, def->mass);
}

static Latent settings_in(const cairn_body_def *def) {
    return (Latent){.damping = def->damping,
                    .gravity_scale = def->gravity_scale,
                    .locks = def->locked_axes,
                    .can_sleep = def->can_sleep,
                    .fast = def->fast};
}

static bool has_usual_settings(const cairn_body_def *def) {
    return def->damping.linear == 0 && def->damping.angular == 0 && def->gravity_scale == 1 &&
           def->locked_axes == 0 && def->can_sleep && !def->fast;
}

static bool check_motion(cairn_error *error, const cairn_body_def *def) {
    if (vec_is_zero(vec_import(def->velocity)) && vec_is_zero(vec_import(def->angular_velocity))) return true;
    return cn_check_vector(error, "velocity", def->velocity, -GREATEST_SPEED, GREATEST_SPEED) &&
           cn_check_vector(error, "angular_velocity", def->angular_velocity, -GREATEST_SPEED,
                           GREATEST_SPEED) &&
           (def->kind != CAIRN_BODY_STATIC ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "a static body's velocity must be zero"));
}

static bool check_settings(cairn_error *error, const cairn_body_def *def) {
    return has_usual_settings(def) ||
           (cn_check_damping(error, def->damping) && cn_check_gravity_scale(error, def->gravity_scale) &&
            cn_check_locks(error, def->locked_axes));
}

static bool check_def(cairn_error *error, const Catalog *catalog, const cairn_body_def *def) {
    if (!cn_check_cookie(error, "cairn_body_defaults", def->cookie) ||
        !cn_check_range(error, "kind", def->kind, CAIRN_BODY_DYNAMIC, CAIRN_BODY_STATIC) ||
        !cn_check_point(error, "position", def->position) ||
        !cn_check_rotation(error, "rotation", (Quat[]){def->rotation}) || !check_motion(error, def) ||
        !cn_check_total_mass(error, def->mass) || !check_settings(error, def))
        return false;
    const bool dynamic = def->kind == CAIRN_BODY_DYNAMIC;
    if (def->shape && !(cn_check_collider_shape(error, def->shape, dynamic) &&
                        cn_check_collider_settings(error, def->density, &def->material, def->flags)))
        return false;
    if (!dynamic) return true;
    const cairn_mass mass = mass_in(catalog, def);
    return cn_check_mass(error, "the body's mass", &mass);
}

// ---- Creating

// What some defs need room for.
typedef struct {
    uint32_t bodies, movers, latents;
    uint32_t colliders, static_boxes, moving_boxes;
} Needs;

static void count_needs(Needs *needs, const cairn_body_def *def) {
    const bool moves = def->kind != CAIRN_BODY_STATIC;
    needs->bodies++;
    needs->movers += moves;
    needs->latents += !moves && !has_usual_settings(def);
    needs->colliders += def->shape != NULL;
    *(moves ? &needs->moving_boxes : &needs->static_boxes) += def->shape && def->enabled;
}

static bool reserve(cairn_world *world, const Needs *needs) {
    State *state = &world->state;
    Catalog *catalog = &state->catalog;
    Memory *memory = &world->memory;
    const uint32_t bulk = needs->static_boxes >= LEAST_BULK ? needs->static_boxes : 0;
    if (!cn_check_room(&world->last_error, "bodies", catalog->bodies.count, &catalog->free_bodies,
                       needs->bodies) ||
        !cn_reserve_colliders(world, needs->colliders))
        return false;
    return (slots_reserve(memory, &catalog->bodies, &catalog->free_bodies, needs->bodies) &&
            array_reserve(memory, &state->sleeping.places, catalog->bodies.capacity) &&
            array_reserve(memory, &state->awake.disturbed, catalog->bodies.capacity) &&
            slots_reserve(memory, &catalog->latents, &catalog->free_latents, needs->latents) &&
            cn_reserve_movers(memory, &state->awake, needs->movers) &&
            cn_reserve_boxes(memory, state, 0, needs->moving_boxes) &&
            (!needs->static_boxes ||
             cn_tree_reserve(memory, &catalog->tree, catalog->colliders.capacity, needs->static_boxes)) &&
            array_reserve(memory, &world->arrivals.boxes, bulk) &&
            array_reserve(memory, &world->arrivals.ids, bulk) &&
            array_reserve(memory, &world->arrivals.keys, 2 * (uint64_t)bulk)) ||
           cn_fail_memory(&world->last_error, "creating a body");
}

// As a static body, with no box.
static uint32_t add_record(State *state, const cairn_body_def *def) {
    Catalog *catalog = &state->catalog;
    const uint32_t body = slot_take(&catalog->bodies, &catalog->free_bodies);
    Body *record = &catalog->bodies.items[body];
    *record = (Body){record->slot,        .pose = {def->position, def->rotation},
                     .user = def->user,   .first_collider = NONE,
                     .first_joint = NONE, .first_exemption = NONE,
                     .latent = NONE,      .given_mass = def->mass};
    (void)cn_check_rotation(NULL, "", &record->pose.rotation); // which normalises it
    mark_body(state, body);
    catalog->body_count++;
    if (body == state->sleeping.places.count) *array_push(&state->sleeping.places) = 0;
    Place *place = &state->sleeping.places.items[body];
    *place = (*place & PLACE_DISTURBED) | PLACE_STATIC | (def->enabled ? 0 : PLACE_DISABLED);
    if (def->shape) cn_add_collider(state, body, (Collider[]){collider_in(def)});
    if (def->kind == CAIRN_BODY_STATIC && !has_usual_settings(def))
        cn_keep_latent(catalog, body, (Latent[]){settings_in(def)});
    return body;
}

static void set_in_motion(State *state, uint32_t body, const cairn_body_def *def) {
    const bool dynamic = def->kind == CAIRN_BODY_DYNAMIC;
    cn_mobilise_body(state, body, place_for(def->kind), (Latent[]){settings_in(def)});
    cn_refit_body(state, body, dynamic ? (cairn_mass[]){mass_in(&state->catalog, def)} : NULL);
    Mover *mover = mover_of(state, body);
    const uint32_t locks = dynamic ? def->locked_axes : 0;
    mover->velocity = vec_mul(vec_import(def->velocity), free_axes(locks));
    mover->spin = vec_mul(vec_import(def->angular_velocity), free_spin_axes(locks));
}

// With `arrivals`, a static body's box is left there.
static cairn_body add_body(State *state, const cairn_body_def *def, Arrivals *arrivals) {
    const uint32_t body = add_record(state, def);
    const Body *record = &state->catalog.bodies.items[body];
    if (def->kind != CAIRN_BODY_STATIC) set_in_motion(state, body, def);
    if (def->shape && def->enabled && def->kind == CAIRN_BODY_STATIC && arrivals) {
        *array_push(&arrivals->boxes) =
            cn_tight_bounds(&state->catalog.colliders.items[record->first_collider], &record->pose);
        *array_push(&arrivals->ids) = record->first_collider;
    } else if (def->shape) {
        cn_add_box(state, record->first_collider);
    }
    return body_handle(state, body);
}

static void add_arrivals(State *state, Arrivals *arrivals) {
    const uint32_t *ids = arrivals->ids.items, count = arrivals->ids.count;
    const uint32_t top = cn_tree_graft(&state->catalog.tree,
                                       &(Graft){arrivals->boxes.items, ids, count, arrivals->keys.items});
    if (top != NONE) cn_disturb_around_static(state, top);
    for (uint32_t i = 0; i < count && top == NONE; i++) cn_add_box(state, ids[i]);
    for (uint32_t i = 0; i < count && state->catalog.flags_seen & CAIRN_SENSE_STATIC; i++)
        cn_disturb_body(state, state->catalog.colliders.items[ids[i]].body);
    arrivals->boxes.count = arrivals->ids.count = 0;
}

// `listed` if the messages are to name the def.
static bool create(cairn_world *world, const cairn_body_def *defs, uint32_t count, cairn_body *bodies,
                   bool listed) {
    Needs needs = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!check_def(&world->last_error, &world->state.catalog, &defs[i]))
            return listed && cn_fail_at(&world->last_error, "defs", i);
        count_needs(&needs, &defs[i]);
    }
    if (!reserve(world, &needs)) return false;
    Arrivals *arrivals = needs.static_boxes >= LEAST_BULK ? &world->arrivals : NULL;
    for (uint32_t i = 0; i < count; i++) bodies[i] = add_body(&world->state, &defs[i], arrivals);
    if (!arrivals) return true;
    add_arrivals(&world->state, arrivals);
    if (needs.static_boxes >
        world->state.catalog.collider_count / 4) // a whole level, and not a part that streams
        release_arrivals(&world->memory, arrivals);
    return true;
}

cairn_body cairn_body_create(cairn_world *world, const cairn_body_def *def, cairn_error *error) {
    const FloatMode host = cn_float_mode_enter();
    cairn_body body = {0};
    const bool done = cn_may_change(world) && cn_check_not_null(&world->last_error, "def", def) &&
                      create(world, def, 1, &body, false);
    cn_float_mode_leave(host);
    cn_tell(world, done, error);
    return body;
}

static bool check_count(cairn_error *error, uint32_t count) {
    return cn_check_room(error, "bodies", 0, &(FreeList){0}, count);
}

cairn_status cairn_bodies_create(cairn_world *world, const cairn_body_def *defs, uint32_t count,
                                 cairn_body *bodies) {
    if (!cn_may_change(world)) return refusal(world);
    if (count == 0) return CAIRN_OK;
    const FloatMode host = cn_float_mode_enter();
    const bool done =
        check_count(&world->last_error, count) && cn_check_not_null(&world->last_error, "defs", defs) &&
        cn_check_not_null(&world->last_error, "bodies", bodies) && create(world, defs, count, bodies, true);
    cn_float_mode_leave(host);
    return done ? CAIRN_OK : refusal(world);
}

// ---- Destroying

static void destroy(State *state, uint32_t index) {
    Catalog *catalog = &state->catalog;
    Body *record = &catalog->bodies.items[index];
    cn_disturb_body(state, index);
    if (record->first_joint != NONE) cn_drop_joints_of(state, index);
    while (record->first_exemption != NONE) cn_drop_exemption(catalog, record->first_exemption);
    while (record->first_collider != NONE) {
        const uint32_t collider = record->first_collider;
        record->first_collider = catalog->colliders.items[collider].next;
        cn_drop_collider(state, collider);
    }
    if (!(place_of(state, index) & PLACE_STATIC)) cn_drop_mover(state, index);
    if (record->latent != NONE) cn_drop_latent(catalog, index);
    state->sleeping.places.items[index] = PLACE_STATIC | PLACE_DISTURBED;
    catalog->body_count--;
    record->slot.generation++;
    recycle_slot(&catalog->free_bodies, &record->slot, index);
}

cairn_status cairn_body_destroy(cairn_world *world, cairn_body body) {
    const uint32_t index = body_to_change(world, body);
    if (index == NONE) return refusal(world);
    destroy(&world->state, index);
    return CAIRN_OK;
}

// They then count as disabled.
static void remove_static_boxes(State *state, const cairn_body *bodies, uint32_t count) {
    for (const cairn_body *body = bodies; body < bodies + count; body++) {
        Place *place = &state->sleeping.places.items[index_in(*body)];
        if ((*place & (PLACE_STATIC | PLACE_DISABLED)) != PLACE_STATIC) continue;
        *place |= PLACE_DISABLED;
        FOR_COLLIDERS(collider, state, index_in(*body)) { cn_tree_mark(&state->catalog.tree, collider); }
    }
    cn_disturb_around_static(state, NONE);
    cn_tree_remove_marked(&state->catalog.tree);
}

cairn_status cairn_bodies_destroy(cairn_world *world, const cairn_body *bodies, uint32_t count) {
    if (!cn_may_change(world) || (count && !cn_check_not_null(&world->last_error, "bodies", bodies)) ||
        !cn_mark_listed(world, bodies, count))
        return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    if (count >= LEAST_BULK) remove_static_boxes(&world->state, bodies, count);
    for (uint32_t i = 0; i < count; i++) destroy(&world->state, index_in(bodies[i]));
    cn_float_mode_leave(host);
    return CAIRN_OK;
}
