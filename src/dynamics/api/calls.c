#include "dynamics/api/calls.h"

#include "dynamics/graph.h"

#include <inttypes.h>

static const Slot *slot_at(const Catalog *catalog, HandleKind kind, uint32_t index) {
    if (kind == BODY_HANDLE) return index < catalog->bodies.count ? &catalog->bodies.items[index].slot : NULL;
    if (kind == JOINT_HANDLE)
        return index < catalog->joints.count && has_handle(&catalog->joints.items[index])
                   ? &catalog->joints.items[index].slot
                   : NULL;
    return index < catalog->colliders.count ? &catalog->colliders.items[index].slot : NULL;
}

uint32_t cn_look_up(const cairn_world *world, HandleKind kind, uint64_t id) {
    const uint32_t index = (uint32_t)id & (MAX_OBJECTS - 1);
    const Slot *slot = world ? slot_at(&world->state.catalog, kind, index) : NULL;
    return slot && in_use(*slot) && make_handle(&world->state, kind, index, slot->generation) == id ? index
                                                                                                    : NONE;
}

uint32_t cn_find(const cairn_world *world, HandleKind kind, uint64_t id, const char *field) {
    const uint32_t index = cn_look_up(world, kind, id);
    if (index != NONE || !world) return index;
    const char *cause =
        id == 0                                               ? "is the null handle"
        : id >> WORLD_SHIFT != world->state.awake.settings.id ? "is a handle from another world"
        : (id >> KIND_SHIFT & 3) != kind                      ? "is a handle of another kind"
                                         : "is a stale handle: it was destroyed, or never made";
    cairn_error error;
    cn_fail(&error, CAIRN_STALE_HANDLE, "%s (0x%" PRIx64 ") %s", field, id, cause);
    cn_record_error(world, &error);
    return NONE;
}

cairn_status cn_record_error(const cairn_world *world, const cairn_error *error) {
    if (!world) return error->status;
    cairn_world *shared = (cairn_world *)world;
    spin_lock(&shared->error_lock);
    shared->last_error = *error;
    spin_unlock(&shared->error_lock);
    return error->status;
}

cairn_error cairn_world_last_error(const cairn_world *world) {
    cairn_error error;
    if (!cn_check_not_null(&error, "world", world)) return error;
    cairn_world *shared = (cairn_world *)world;
    spin_lock(&shared->error_lock);
    error = shared->last_error;
    spin_unlock(&shared->error_lock);
    return error;
}

void cairn_world_clear_error(cairn_world *world) {
    if (world) cn_succeed(&world->last_error);
}

void cn_tell(const cairn_world *world, bool succeeded, cairn_error *error) {
    if (succeeded)
        cn_succeed(error);
    else if (error)
        *error = cairn_world_last_error(world);
}

bool cn_check_room(cairn_error *error, const char *objects, uint32_t count, const FreeList *unused) {
    return unused->count || count < MAX_OBJECTS ||
           cn_fail(error, CAIRN_LIMIT_EXCEEDED, "a world holds at most %d %s", MAX_OBJECTS, objects);
}

// ---- Changes

// An awake neighbour looks for its pairs again, and must rest anew before it sleeps.
static bool disturb_proxy(void *context, uint32_t proxy) {
    State *state = context;
    state->awake.moved.items[proxy] = true;
    mover_of(state, state->catalog.colliders.items[state->awake.proxy_colliders.items[proxy]].body)
        ->rest_time = 0;
    return true;
}

typedef struct {
    State *state;
    bool reports;
} Disturbance;

static bool disturb_sleeper(void *context, uint32_t index) {
    const Disturbance *disturbance = context;
    const Collider *collider = &disturbance->state->catalog.colliders.items[index];
    if (disturbance->reports || collider->reports || is_dynamic(place_of(disturbance->state, collider->body)))
        cn_flag_island(disturbance->state, collider->body);
    return true;
}

void cn_disturb_bounds(State *state, Bounds bounds, bool reports) {
    cn_tree_query(&state->sleeping.tree, bounds, disturb_sleeper, &(Disturbance){state, reports});
    cn_tree_query(&state->awake.tree, bounds, disturb_proxy, state);
}

void cn_disturb_collider(State *state, uint32_t collider) {
    const Collider *record = &state->catalog.colliders.items[collider];
    cn_disturb_body(state, record->body);
    cn_disturb_bounds(state, cn_collider_box(state, collider), record->reports);
}
