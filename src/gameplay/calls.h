// What the public functions of every kind share: finding an object, refusing a call, and the float mode.
#ifndef CAIRN_GAMEPLAY_CALLS_H
#define CAIRN_GAMEPLAY_CALLS_H

#include "core/error.h"
#include "core/float_mode.h"
#include "core/precise.h"
#include "gameplay/gameplay.h"

// A call that changes a world. Each step of it does nothing once an earlier one has failed.
typedef struct {
    cairn_world *world;
    Gameplay *gameplay;
    FloatMode host;
    cairn_error error;
} Call;

// Whether the world may be changed. Either way the call must be ended.
bool cn_begin_call(Call *call, cairn_world *world);

// The same, and the record of an object; or null.
void *cn_begin_call_on(Call *call, cairn_world *world, KindNumber kind, uint64_t id);

// Reports a failure to the world. The second also tells a creator's caller, and returns `id` or zero.
cairn_status cn_end_call(Call *call);
uint64_t cn_end_creation(Call *call, uint64_t id, cairn_error *error);

// Takes on the outcome of a call on the world, and returns whether that succeeded.
bool cn_relay(Call *call, cairn_status status);

// Whether a def is there and started from its defaults. Its cookie is its first member.
bool cn_check_def(Call *call, const void *def, const char *defaults_function);

bool cn_check_body(Call *call, const char *field, cairn_body body);

// Normalises it, or refuses it if it has no length.
bool cn_check_direction(cairn_error *error, const char *field, cairn_vec3 *direction);

// Makes room for an object like this one, so that cn_add_object cannot fail.
bool cn_reserve_object(Call *call, KindNumber kind, const Entry *like);

// Gives it an id, which it returns.
uint64_t cn_add_object(const Call *call, KindNumber kind, Object object);

// ---- Reading

// Null only for a null world, or one whose module has been removed.
static inline Gameplay *gameplay_of(const cairn_world *world) {
    return cairn_world_module(world, GAMEPLAY_MODULE);
}

// The record of a living object, or null. The first is silent, and the second reports why.
void *cn_look_up_object(const cairn_world *world, KindNumber kind, uint64_t id);
const void *cn_find_object(const cairn_world *world, KindNumber kind, uint64_t id);

static inline void *parts_in(const cairn_world *world, KindNumber kind, const Entry *entry, int list) {
    return parts_of(&gameplay_of(world)->kept.tables[kind], entry, list);
}

// `handles` are structs of one id.
uint32_t cn_list_objects(const cairn_world *world, KindNumber kind, void *handles, uint32_t capacity);

// ---- Asking the world

// Fills `nearby`, and grows it unless `memory` is null. False if there was no room.
bool cn_find_nearby(const cairn_world *world, cairn_bounds bounds, const cairn_query_filter *filter,
                    Memory *memory, NearbyArray *nearby);

static inline bool is_moved_by_forces(const cairn_world *world, cairn_body body) {
    return cairn_body_kind_of(world, body) == CAIRN_BODY_DYNAMIC && cairn_body_is_enabled(world, body);
}

// The null handle if it has none.
static inline cairn_collider first_collider(const cairn_world *world, cairn_body body) {
    cairn_collider collider = {0};
    cairn_body_colliders(world, body, &collider, 1);
    return collider;
}

#endif
