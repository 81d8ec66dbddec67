// What the public functions share: finding an object by its handle, refusing a call, and noting a change.
//
// A call that changes a world has it to itself, once it has passed cn_may_change, so its checks write
// straight into the world's last error.
#ifndef CAIRN_DYNAMICS_API_CALLS_H
#define CAIRN_DYNAMICS_API_CALLS_H

#include "core/error.h"
#include "core/float_mode.h"
#include "dynamics/handles.h"
#include "dynamics/world.h"

#define GREATEST_ACCELERATION 1e9 // m/s^2 or rad/s^2

// The index that a handle names, or NONE. The first is silent, and the second records why, about `field`.
uint32_t cn_look_up(const cairn_world *world, HandleKind kind, uint64_t id);
uint32_t cn_find(const cairn_world *world, HandleKind kind, uint64_t id, const char *field);

static inline uint32_t find_body(const cairn_world *world, cairn_body body) {
    return cn_find(world, BODY_HANDLE, body.id, "body");
}

// The same for one of a list.
uint32_t cn_find_listed_body(const cairn_world *world, const cairn_body *bodies, uint32_t index);

// Marks each as listed, for the caller to clear, unless one is stale or there twice.
bool cn_mark_listed(cairn_world *world, const cairn_body *bodies, uint32_t count);

// Each records why not, if it is called from within a step.
bool cn_may_change(cairn_world *world);
bool cn_may_read_contacts(const cairn_world *world);

static inline uint32_t find_to_change(cairn_world *world, HandleKind kind, uint64_t id, const char *field) {
    return cn_may_change(world) ? cn_find(world, kind, id, field) : NONE;
}

static inline uint32_t body_to_change(cairn_world *world, cairn_body body) {
    return find_to_change(world, BODY_HANDLE, body.id, "body");
}

// The status of the change that has just been refused.
static inline cairn_status refusal(const cairn_world *world) {
    return !world                       ? CAIRN_INVALID_ARGUMENT
           : world->activity == IN_STEP ? CAIRN_BUSY
                                        : world->last_error.status;
}

// For a call that may run beside others. Returns the error's status.
cairn_status cn_record_error(const cairn_world *world, const cairn_error *error);

// Passes a creator's outcome to its caller.
void cn_tell(const cairn_world *world, bool succeeded, cairn_error *error);

// Whether `extra` more objects fit in an array of `count` records, with these unused.
bool cn_check_room(cairn_error *error, const char *objects, uint32_t count, const FreeList *unused,
                   uint32_t extra);

// ---- Parts of one call that others use

bool cn_check_collider_shape(cairn_error *error, const cairn_shape *shape, bool dynamic);
bool cn_check_collider_settings(cairn_error *error, float density, const cairn_material *material,
                                uint32_t flags);
bool cn_place_collider(cairn_error *error, Collider *collider, cairn_transform transform);
bool cn_reserve_colliders(cairn_world *world, uint32_t extra);
uint32_t cn_add_collider(State *state, uint32_t body, const Collider *record); // with no box yet
void cn_drop_collider(State *state, uint32_t index); // once it is off its body's list

// Sets a body's mass, which is null unless it is dynamic, and measures it afresh.
void cn_refit_body(State *state, uint32_t body, const cairn_mass *mass);

// Gives a body that has been static until now its mover, at rest, for which there is room.
void cn_mobilise_body(State *state, uint32_t body, Place kind, const Latent *settings);

// Keeps the settings of a static body, for which there is room.
void cn_keep_latent(Catalog *catalog, uint32_t body, const Latent *settings);
void cn_drop_latent(Catalog *catalog, uint32_t body);

static inline Latent default_latent(void) { return (Latent){.gravity_scale = 1, .can_sleep = true}; }

static inline Place place_for(cairn_body_kind kind) {
    return kind == CAIRN_BODY_STATIC ? PLACE_STATIC : kind == CAIRN_BODY_KINEMATIC ? PLACE_KINEMATIC : 0;
}

// The body, if it is of a kind that has `what`.
uint32_t cn_find_moving(cairn_world *world, cairn_body body, Place refused, const char *what);

// After the whole state has been replaced: no scratch, snapshot or hash of the old one is any guide to it. It
// is given the old one's counts of changes to the graph.
void cn_forget_state(cairn_world *world, uint64_t topology, uint64_t joint_topology);

Pose cn_render_pose(const State *state, uint32_t body);

// Runs a moment's hooks in the host's float mode, which they may change.
void cn_run_hooks(cairn_world *world, cairn_moment moment, FloatMode *host);

bool cn_check_total_mass(cairn_error *error, float mass);
bool cn_check_damping(cairn_error *error, cairn_damping damping);
bool cn_check_gravity_scale(cairn_error *error, float scale);
bool cn_check_locks(cairn_error *error, uint32_t locks);

#endif
