// The public calls on colliders, and the checks that the calls on bodies share with them.
#include "collision/shapes/making.h"
#include "dynamics/api/calls.h"
#include "dynamics/mass.h"
#include "dynamics/presence.h"

cairn_collider_def cairn_collider_defaults(void) {
    return (cairn_collider_def){.cookie = DEF_COOKIE,
                                .transform.rotation = {0, 0, 0, 1},
                                .density = 1000,
                                .material.friction = 0.5f,
                                .filter = {1, UINT64_MAX, 0}};
}

static uint32_t find_collider(const cairn_world *world, cairn_collider collider) {
    return cn_find(world, COLLIDER_HANDLE, collider.id, "collider");
}

static uint32_t collider_to_change(cairn_world *world, cairn_collider collider) {
    return find_to_change(world, COLLIDER_HANDLE, collider.id, "collider");
}

static bool check_density(cairn_error *error, float density) {
    return cn_check_range(error, "density", (double)density, (double)1e-9f, (double)1e18f);
}

static bool check_flags(cairn_error *error, uint32_t flags) {
    return cn_check_range(error, "flags", flags, 0, ALL_FLAGS);
}

bool cn_place_collider(cairn_error *error, Collider *collider, cairn_transform transform) {
    if (!cn_check_transform(error, "transform", transform, &collider->transform)) return false;
    collider->at_origin =
        vec_is_zero(collider->transform.position) && vec_is_zero(quat_vector(collider->transform.rotation));
    return true;
}

bool cn_check_collider_shape(cairn_error *error, const cairn_shape *shape, bool dynamic) {
    if (!cn_check_not_null(error, "shape", shape)) return false;
    return !dynamic || shape->volume > 0 ||
           cn_fail(error, CAIRN_UNSUPPORTED,
                   "shape is a %s%s, which only a static or kinematic body can take",
                   cn_shape_name(shape->kind),
                   shape->kind == CAIRN_SHAPE_COMPOUND ? " that holds a heightfield" : "");
}

bool cn_check_collider_settings(cairn_error *error, float density, const cairn_material *material,
                                uint32_t flags) {
    return check_density(error, density) && cn_check_material(error, "material", *material) &&
           check_flags(error, flags);
}

static bool check_def(cairn_error *error, const cairn_collider_def *def, bool dynamic, Collider *record) {
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_collider_defaults", def->cookie))
        return false;
    *record = (Collider){.shape = def->shape,
                         .material = def->material,
                         .flags = (uint8_t)def->flags,
                         .density = def->density,
                         .filter = def->filter,
                         .user = def->user};
    return cn_check_collider_shape(error, def->shape, dynamic) &&
           cn_place_collider(error, record, def->transform) &&
           cn_check_collider_settings(error, def->density, &def->material, def->flags);
}

// ---- Adding and removing

bool cn_reserve_colliders(cairn_world *world, uint32_t extra) {
    Catalog *catalog = &world->state.catalog;
    return cn_check_room(&world->last_error, "colliders", catalog->colliders.count, &catalog->free_colliders,
                         extra) &&
           ((slots_reserve(&world->memory, &catalog->colliders, &catalog->free_colliders, extra) &&
             array_reserve(&world->memory, &world->state.sleeping.proxies, catalog->colliders.capacity) &&
             array_reserve(&world->memory, &world->state.sleeping.tree.places,
                           catalog->colliders.capacity)) ||
            cn_fail_memory(&world->last_error, "creating a collider"));
}

uint32_t cn_add_collider(State *state, uint32_t body, const Collider *record) {
    Catalog *catalog = &state->catalog;
    const uint32_t index = slot_take(&catalog->colliders, &catalog->free_colliders);
    Collider *collider = edit_collider(catalog, index);
    const Slot slot = collider->slot;
    *collider = *record;
    collider->slot = slot, collider->body = body, collider->epoch = state->awake.epoch;
    collider->next = catalog->bodies.items[body].first_collider;
    catalog->bodies.items[body].first_collider = index;
    cairn_shape_retain(collider->shape);
    catalog->collider_count++;
    catalog->flags_seen |= collider->flags;
    mark_record(&state->sleeping.changed.proxies, index);
    if (index == state->sleeping.proxies.count) *array_push(&state->sleeping.proxies) = NONE;
    tree_expect_ids(&state->sleeping.tree, index + 1);
    return index;
}

void cn_drop_collider(State *state, uint32_t index) {
    Catalog *catalog = &state->catalog;
    Collider *collider = edit_collider(catalog, index);
    cn_remove_box(state, index);
    catalog->collider_count--;
    cairn_shape_release(collider->shape);
    collider->shape = NULL;
    collider->last.body = body_handle(state, collider->body);
    collider->last.user = catalog->bodies.items[collider->body].user;
    collider->slot.generation++;
    if (collider->epoch == state->awake.epoch) // no step has seen it, so no pair names it
        recycle_slot(&catalog->free_colliders, &collider->slot, index);
    else
        list_push(&catalog->dying_colliders, &collider->slot, index);
}

// What a body's mass becomes with one collider more or less. `*mass` is set to null if it has none.
static bool plan_mass(cairn_world *world, uint32_t body, const Collider *added, uint32_t omitted,
                      cairn_mass **mass) {
    const Body *record = &world->state.catalog.bodies.items[body];
    if (!is_dynamic(place_of(&world->state, body)) || record->has_given_inertia) {
        *mass = NULL;
        return true;
    }
    **mass = cn_sum_mass(&world->state.catalog, record->first_collider, added, omitted, record->given_mass);
    return cn_check_mass(&world->last_error, "the body's mass", *mass);
}

cairn_collider cairn_collider_create(cairn_world *world, cairn_body body, const cairn_collider_def *def,
                                     cairn_error *error) {
    const uint32_t owner = body_to_change(world, body);
    const FloatMode host = cn_float_mode_enter();
    Collider record;
    cairn_mass storage, *mass = &storage;
    cairn_collider collider = {0};
    if (owner != NONE &&
        check_def(&world->last_error, def, is_dynamic(place_of(&world->state, owner)), &record) &&
        plan_mass(world, owner, &record, NONE, &mass) && cn_reserve_colliders(world, 1) &&
        (cn_reserve_boxes(&world->memory, &world->state, place_of(&world->state, owner), 1) ||
         cn_fail_memory(&world->last_error, "creating a collider"))) {
        const uint32_t index = cn_add_collider(&world->state, owner, &record);
        collider = collider_handle(&world->state, index);
        cn_add_box(&world->state, index);
        cn_refit_body(&world->state, owner, mass);
    }
    cn_float_mode_leave(host);
    cn_tell(world, collider.id != 0, error);
    return collider;
}

cairn_status cairn_collider_destroy(cairn_world *world, cairn_collider collider) {
    const uint32_t index = collider_to_change(world, collider);
    if (index == NONE) return refusal(world);
    Catalog *catalog = &world->state.catalog;
    const uint32_t body = catalog->colliders.items[index].body;
    const FloatMode host = cn_float_mode_enter();
    cairn_mass storage, *mass = &storage;
    const bool valid = plan_mass(world, body, NULL, index, &mass);
    if (valid) {
        uint32_t *link = &catalog->bodies.items[body].first_collider;
        while (*link != index) link = &edit_collider(catalog, *link)->next;
        *link = catalog->colliders.items[index].next;
        cn_drop_collider(&world->state, index);
        cn_refit_body(&world->state, body, mass);
    }
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : refusal(world);
}

// ---- Reading

static const Collider *read_collider(const cairn_world *world, cairn_collider collider) {
    static const Collider none = {.body = NONE, .transform.rotation = {0, 0, 0, 1}};
    const uint32_t index = find_collider(world, collider);
    return index == NONE ? &none : &world->state.catalog.colliders.items[index];
}

bool cairn_collider_exists(const cairn_world *world, cairn_collider collider) {
    return cn_look_up(world, COLLIDER_HANDLE, collider.id) != NONE;
}

cairn_body cairn_collider_body(const cairn_world *world, cairn_collider collider) {
    const uint32_t body = read_collider(world, collider)->body;
    return body == NONE ? (cairn_body){0} : body_handle(&world->state, body);
}

cairn_transform cairn_collider_transform(const cairn_world *world, cairn_collider collider) {
    const Transform transform = read_collider(world, collider)->transform;
    return (cairn_transform){vec_export(transform.position), transform.rotation};
}

cairn_bounds cairn_collider_bounds(const cairn_world *world, cairn_collider collider) {
    const Collider *record = read_collider(world, collider);
    if (record->body == NONE) return (cairn_bounds){0};
    const FloatMode host = cn_float_mode_enter();
    const Pose pose = collider_pose(record, pose_of(&world->state, record->body));
    const Bounds local = cn_shape_bounds(record->shape, pose.rotation);
    const cairn_bounds bounds = {point_add(pose.position, local.min), point_add(pose.position, local.max)};
    cn_float_mode_leave(host);
    return bounds;
}

cairn_shape *cairn_collider_shape(const cairn_world *world, cairn_collider collider) {
    return read_collider(world, collider)->shape;
}
float cairn_collider_density(const cairn_world *world, cairn_collider collider) {
    return read_collider(world, collider)->density;
}
cairn_material cairn_collider_material(const cairn_world *world, cairn_collider collider) {
    return read_collider(world, collider)->material;
}
cairn_filter cairn_collider_filter(const cairn_world *world, cairn_collider collider) {
    return read_collider(world, collider)->filter;
}
uint32_t cairn_collider_flags(const cairn_world *world, cairn_collider collider) {
    return read_collider(world, collider)->flags;
}
uint64_t cairn_collider_user(const cairn_world *world, cairn_collider collider) {
    return read_collider(world, collider)->user;
}

// ---- Changing

static Collider *disturb_collider(cairn_world *world, uint32_t index) {
    cn_disturb_collider(&world->state, index);
    return edit_collider(&world->state.catalog, index);
}

typedef struct {
    State *state;
    Pose pose;
    bool watchful;
} Terrain;

static void disturb_cell(void *context, Bounds cell) {
    const Terrain *terrain = context;
    const Bounds turned = bounds_transformed(cell, (Transform){vec_zero(), terrain->pose.rotation});
    cn_disturb_bounds(terrain->state, bounds_at(terrain->pose.position, turned), terrain->watchful);
}

// Wakes all around it as it was and as it will be; or, if only the cells of a heightfield differ, around
// those.
static void replace_collider(State *state, uint32_t index, const Collider *changed) {
    Collider *collider = edit_collider(&state->catalog, index);
    cairn_shape *old = collider->shape;
    Terrain terrain = {state, collider_pose(collider, pose_of(state, collider->body)), is_watchful(collider)};
    const bool edited =
        changed->shape != old && cn_visit_changes(old, changed->shape, disturb_cell, &terrain);
    if (!edited) cn_disturb_collider(state, index);
    *collider = *changed;
    cairn_shape_retain(collider->shape);
    cairn_shape_release(old);
    state->catalog.flags_seen |= collider->flags;
    cn_refit_box(state, index);
    if (!edited) cn_disturb_collider(state, index);
}

// Checks a value and puts it in a copy of a collider. It returns false if it is refused.
typedef bool Change(cairn_world *world, Collider *copy, const void *value);

// For what may change its body's mass.
static cairn_status reshape(cairn_world *world, cairn_collider collider, Change *change, const void *value) {
    const uint32_t index = collider_to_change(world, collider);
    if (index == NONE) return refusal(world);
    Collider changed = world->state.catalog.colliders.items[index];
    const FloatMode host = cn_float_mode_enter();
    cairn_mass storage, *mass = &storage;
    const bool valid =
        change(world, &changed, value) && plan_mass(world, changed.body, &changed, index, &mass);
    if (valid) {
        replace_collider(&world->state, index, &changed);
        cn_refit_body(&world->state, changed.body, mass);
    }
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : refusal(world);
}

static bool change_shape(cairn_world *world, Collider *copy, const void *value) {
    copy->shape = *(cairn_shape *const *)value;
    return cn_check_collider_shape(&world->last_error, copy->shape,
                                   is_dynamic(place_of(&world->state, copy->body)));
}

static bool change_transform(cairn_world *world, Collider *copy, const void *value) {
    return cn_place_collider(&world->last_error, copy, *(const cairn_transform *)value);
}

static bool change_density(cairn_world *world, Collider *copy, const void *value) {
    return check_density(&world->last_error, copy->density = *(const float *)value);
}

static bool change_flags(cairn_world *world, Collider *copy, const void *value) {
    const uint32_t flags = *(const uint32_t *)value;
    copy->flags = (uint8_t)flags;
    return check_flags(&world->last_error, flags);
}

cairn_status cairn_collider_set_shape(cairn_world *world, cairn_collider collider, cairn_shape *shape) {
    return reshape(world, collider, change_shape, &shape);
}
cairn_status cairn_collider_set_transform(cairn_world *world, cairn_collider collider,
                                          cairn_transform transform) {
    return reshape(world, collider, change_transform, &transform);
}
cairn_status cairn_collider_set_density(cairn_world *world, cairn_collider collider, float density) {
    return reshape(world, collider, change_density, &density);
}
cairn_status cairn_collider_set_flags(cairn_world *world, cairn_collider collider, uint32_t flags) {
    return reshape(world, collider, change_flags, &flags);
}

cairn_status cairn_collider_set_material(cairn_world *world, cairn_collider collider,
                                         cairn_material material) {
    const uint32_t index = collider_to_change(world, collider);
    if (index == NONE || !cn_check_material(&world->last_error, "material", material)) return refusal(world);
    disturb_collider(world, index)->material = material;
    return CAIRN_OK;
}

cairn_status cairn_collider_set_filter(cairn_world *world, cairn_collider collider, cairn_filter filter) {
    const uint32_t index = collider_to_change(world, collider);
    if (index == NONE) return refusal(world);
    disturb_collider(world, index)->filter = filter;
    return CAIRN_OK;
}

cairn_status cairn_collider_set_user(cairn_world *world, cairn_collider collider, uint64_t user) {
    const uint32_t index = collider_to_change(world, collider);
    if (index == NONE) return refusal(world);
    edit_collider(&world->state.catalog, index)->user = user;
    return CAIRN_OK;
}
