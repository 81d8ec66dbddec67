// What the public functions share: finding an object by its handle, refusing a call, and noting a change.
//
// A call that changes a world has it to itself, so its checks write straight into the world's last error.
#ifndef CAIRN_DYNAMICS_API_CALLS_H
#define CAIRN_DYNAMICS_API_CALLS_H

#include "core/error.h"
#include "core/float_mode.h"
#include "dynamics/handles.h"
#include "dynamics/world.h"

#define GREATEST_SPEED 1e6        // m/s or rad/s
#define GREATEST_ACCELERATION 1e9 // m/s^2 or rad/s^2

// The index that a handle names, or NONE. The first is silent, and the second records why, about `field`.
uint32_t cn_look_up(const cairn_world *world, HandleKind kind, uint64_t id);
uint32_t cn_find(const cairn_world *world, HandleKind kind, uint64_t id, const char *field);

static inline uint32_t find_body(const cairn_world *world, cairn_body body) {
    return cn_find(world, BODY_HANDLE, body.id, "body");
}

// The status of the call that has just been refused.
static inline cairn_status refusal(const cairn_world *world) {
    return world ? world->last_error.status : CAIRN_INVALID_ARGUMENT;
}

// For a call that may run beside others. Returns the error's status.
cairn_status cn_record_error(const cairn_world *world, const cairn_error *error);

// Passes a creator's outcome to its caller.
void cn_tell(const cairn_world *world, bool succeeded, cairn_error *error);

// Whether one more object fits in an array of `count` records, with these unused.
bool cn_check_room(cairn_error *error, const char *objects, uint32_t count, const FreeList *unused);

// Wakes a collider's body and all around it, before or after a change to its place or its shape.
void cn_disturb_collider(State *state, uint32_t collider);

// Wakes what is in a box. With `reports`, kinematic bodies too, since they may have a contact to report.
void cn_disturb_bounds(State *state, Bounds bounds, bool reports);

// ---- Parts of one call that others use

bool cn_check_collider_def(cairn_error *error, const cairn_collider_def *def, bool dynamic, Collider *record);
bool cn_reserve_collider(cairn_world *world, Place place);
uint32_t cn_add_collider(State *state, uint32_t body, const Collider *record);
void cn_refit_collider(State *state, uint32_t index); // after its shape or its body has moved
void cn_drop_collider(State *state, uint32_t index);  // once it is off its body's list

// Sets a body's mass, which is null unless it is dynamic, and measures it afresh.
void cn_refit_body(State *state, uint32_t body, const cairn_mass *mass);

bool cn_check_damping(cairn_error *error, cairn_damping damping);
bool cn_check_gravity_scale(cairn_error *error, float scale);
bool cn_check_locks(cairn_error *error, uint32_t locks);

#endif
