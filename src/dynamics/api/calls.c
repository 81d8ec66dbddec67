#include "dynamics/api/calls.h"

#include <inttypes.h>
#include <stdio.h>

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

uint32_t cn_find_listed_body(const cairn_world *world, const cairn_body *bodies, uint32_t index) {
    char field[32];
    (void)snprintf(field, sizeof field, "bodies[%u]", index);
    return cn_find(world, BODY_HANDLE, bodies[index].id, field);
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
    if (cn_may_change(world)) cn_succeed(&world->last_error);
}

void cn_tell(const cairn_world *world, bool succeeded, cairn_error *error) {
    if (succeeded)
        cn_succeed(error);
    else if (error)
        *error = cairn_world_last_error(world);
}

bool cn_check_room(cairn_error *error, const char *objects, uint32_t count, const FreeList *unused,
                   uint32_t extra) {
    return (uint64_t)count + extra <= (uint64_t)MAX_OBJECTS + unused->count ||
           cn_fail(error, CAIRN_LIMIT_EXCEEDED, "a world holds at most %d %s", MAX_OBJECTS, objects);
}

static bool is_outside_step(const cairn_world *world, const char *deed) {
    if (!world || world->activity != IN_STEP) return world != NULL;
    cairn_error error;
    cn_fail(&error, CAIRN_BUSY, "a callback may not %s in the middle of a step; a hook may", deed);
    cn_record_error(world, &error);
    return false;
}

bool cn_may_change(cairn_world *world) { return is_outside_step(world, "change the world"); }
bool cn_may_read_contacts(const cairn_world *world) {
    return is_outside_step(world, "read the world's contacts");
}

bool cn_mark_listed(cairn_world *world, const cairn_body *bodies, uint32_t count) {
    Place *places = world->state.sleeping.places.items;
    uint32_t sound = 0;
    for (; sound < count && body_of_handle(&world->state, bodies[sound]) != NONE &&
           !(places[index_in(bodies[sound])] & PLACE_LISTED);
         sound++)
        places[index_in(bodies[sound])] |= PLACE_LISTED;
    if (sound == count) return true;
    for (uint32_t i = 0; i < sound; i++) places[index_in(bodies[i])] &= ~(Place)PLACE_LISTED;
    return cn_find_listed_body(world, bodies, sound) != NONE &&
           cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "bodies[%u] is in the list twice", sound);
}
