// All that outlives a step, in flat arrays. It is kept in three groups by how often it changes. Whatever
// changes a record that a step would have left alone must mark it, because snapshots and the hash look only
// at marked ones.
#ifndef CAIRN_DYNAMICS_STATE_H
#define CAIRN_DYNAMICS_STATE_H

#include "broadphase/tree.h"
#include "cairn/events.h"
#include "cairn/world.h"
#include "core/key_set.h"
#include "core/precise.h"
#include "dynamics/joints/records.h"

// The unused records of an array, as a list. All zeros is an empty one.
typedef struct {
    uint32_t first, count;
} FreeList;

// What there is, and where the static part of it stands. Only calls change it, and the step after them.
typedef struct {
    ARRAY(Body) bodies;
    ARRAY(Collider) colliders;
    ARRAY(Joint) joints;
    ARRAY(JointDetail) joint_details; // by joint
    ARRAY(Latent) latents;
    ARRAY(Exemption) exemptions;
    FreeList free_bodies, free_colliders, free_joints, free_latents, free_exemptions;
    FreeList dying_colliders; // destroyed, but perhaps still named by a pair
    uint32_t body_count, collider_count, joint_count;
    uint8_t flags_seen;      // on any collider, ever
    bool has_fast;           // some body has been marked fast
    bool has_watched_joints; // some joint has had a motor or a strength
    Tree tree;               // of static colliders
    struct {
        Marks bodies, colliders, joints, latents, exemptions;
    } changed;
} Catalog;

typedef struct {
    Slot slot; // `next` also links an island's members
    Mover mover;
} Sleeper;

// A manifold of a sleeping island. Those of one pair come together.
typedef struct {
    Slot slot;
    Pair pair;
    CollisionCache cache;
    Link link;
    Manifold manifold;
} SleepingContact;

typedef struct {
    Slot slot; // `next` also links the islands that are waking
    uint32_t first_sleeper, first_contact;
    bool waking;
} SleepingIsland;

typedef struct {
    JointLoad load;  // while it is not active
    uint32_t active; // its place among the active joints, or NONE
} JointPlace;

// What sleeps, and the maps that change only when something sleeps or wakes.
typedef struct {
    ARRAY(Place) places;            // by body
    IndexArray proxies;             // by collider, while it is awake
    ARRAY(JointPlace) joint_places; // by joint
    ARRAY(Sleeper) sleepers;
    IndexArray island_of; // by sleeper; NONE for a disabled one
    ARRAY(SleepingContact) contacts;
    ARRAY(SleepingIsland) islands;
    FreeList free_sleepers, free_contacts, free_islands;
    FreeList waking; // islands that wake as the next step begins
    Tree tree;       // of sleeping colliders
    struct {
        Marks places, proxies, joint_places, sleepers, contacts, islands;
    } changed;
} Sleeping;

enum { MAX_SUBSTEPS = 64 };

typedef struct {
    Vec3 gravity;
    double step_length;
    uint32_t substeps, max_steps;
    bool sleep;
    uint16_t id;
    cairn_reports reports;
} Settings;

typedef enum {
    CONTACT_EVENTS,
    SENSOR_EVENTS,
    IMPACTS,
    MOVES,
    BODY_EVENTS,
    JOINT_BREAKS,
    EVENT_KINDS
} EventKind;

// Those of the latest call.
typedef struct {
    union {
        struct {
            ARRAY(cairn_contact_event) contacts;
            ARRAY(cairn_sensor_event) sensors;
            ARRAY(cairn_impact) impacts;
            ARRAY(cairn_move) moves;
            ARRAY(cairn_body_event) bodies;
            ARRAY(cairn_joint_break) breaks;
        };
        RawArray kinds[EVENT_KINDS];
    };
    uint32_t shown_from[EVENT_KINDS], shown_to[EVENT_KINDS];
    bool unfinished; // the call is still running, or ran out of memory
} Events;

// What a step works on. Every array is dense.
typedef struct {
    Settings settings;
    uint64_t steps;
    uint64_t epoch;          // steps begun
    uint64_t topology;       // moves when the graph of bodies and constraints does
    uint64_t joint_topology; // and this when the movers or their joints do
    double time_owed;        // s that cairn_world_advance has yet to step
    float interpolation;
    uint32_t sleep_quota; // the bodies that the latest step could put to sleep, if more were ready; or 0
    bool has_lasting_forces, has_passing_forces, has_stale_bounds;
    bool touches_sleepers; // a new manifold may have a body whose island is yet to be flagged
    ARRAY(Mover) movers;
    ARRAY(Motion) motions; // by mover
    // A proxy is an awake collider in the broad phase.
    IndexArray proxy_colliders;
    ARRAY(Bounds) boxes; // fattened
    ByteArray moved;
    Tree tree;
    ARRAY(Pair) pairs;
    ARRAY(CollisionCache) caches; // by pair
    KeySet pair_keys;
    IndexArray watched;      // the pairs that have asked for events or edits, so that the rest pay nothing
    IndexArray watch_places; // by pair, if it is watched
    ARRAY(Manifold) manifolds;
    ARRAY(Link) links; // by manifold
    // For the caches, the keys, the watched pairs and the links, which are marked whole.
    Marks changed_pairing;
    ARRAY(ActiveJoint) joints;
    IndexArray disturbed; // bodies; it has room for them all
    ARRAY(Target) targets;
    ARRAY(Supplied) supplied;
    uint32_t supplied_before;      // of those, for the latest step; the rest are for the next
    SharedCount strays, overflows; // not zero if a mover has that mark
    Events events;
} Awake;

typedef struct {
    Catalog catalog;
    Sleeping sleeping;
    Awake awake;
} State;

// What the stages work with.
typedef struct Rules Rules;
typedef struct {
    Memory *memory;
    Tasks *tasks;
    const Rules *rules;
} Tools;

static inline BoxSet awake_boxes(const Awake *awake) {
    return (BoxSet){awake->boxes.items, awake->moved.items, awake->boxes.count, 0};
}

static inline void refit_awake_tree(Awake *awake, Tasks *tasks) {
    const BoxSet set = awake_boxes(awake);
    cn_tree_refit(&awake->tree, &set, tasks);
}

// ---- Slots. Each array that has a free list has a Slot first in its records.

static inline bool in_use(Slot slot) { return slot.generation & 1; }

static inline void list_push(FreeList *list, Slot *slot, uint32_t index) {
    slot->next = list->count++ ? list->first : NONE;
    list->first = index;
}

static inline uint32_t list_pop(FreeList *list, const Slot *first) {
    const uint32_t index = list->first;
    list->first = first->next;
    list->count--;
    return index;
}

// Room for `extra` more records, and the index of one, whose generation is then odd.
#define slots_reserve(memory, array, list, extra)                                                            \
    ((extra) <= (list)->count || array_reserve_more(memory, array, (extra) - (list)->count))
#define slot_take(array, list) take_raw_slot(&(array)->raw, sizeof *(array)->items, list)

static inline uint32_t take_raw_slot(RawArray *array, size_t item_size, FreeList *list) {
    const uint32_t index = list->count ? list->first : array->count++;
    Slot *slot = (Slot *)((char *)array->items + index * item_size);
    if (list->count)
        list_pop(list, slot);
    else
        slot->generation = 0;
    *slot = (Slot){slot->generation | 1, NONE};
    return index;
}

// ---- Marks

static inline void mark_body(State *state, uint32_t body) {
    mark_record(&state->catalog.changed.bodies, body), mark_record(&state->sleeping.changed.places, body);
}

static inline void mark_joint(State *state, uint32_t joint) {
    mark_record(&state->catalog.changed.joints, joint);
    mark_record(&state->sleeping.changed.joint_places, joint);
}

static inline Collider *edit_collider(Catalog *catalog, uint32_t index) {
    mark_record(&catalog->changed.colliders, index);
    return &catalog->colliders.items[index];
}

static inline Place *edit_place(State *state, uint32_t body) {
    mark_record(&state->sleeping.changed.places, body);
    return &state->sleeping.places.items[body];
}

static inline Sleeper *edit_sleeper(Sleeping *sleeping, uint32_t index) {
    mark_record(&sleeping->changed.sleepers, index);
    return &sleeping->sleepers.items[index];
}

static inline SleepingIsland *edit_island(Sleeping *sleeping, uint32_t index) {
    mark_record(&sleeping->changed.islands, index);
    return &sleeping->islands.items[index];
}

// ---- Bodies

static inline Place place_of(const State *state, uint32_t body) {
    return body == NONE ? PLACE_STATIC : state->sleeping.places.items[body];
}

// Null for a static body.
static inline Mover *mover_at(const State *state, Place place) {
    if (place & PLACE_STATIC) return NULL;
    return place & PLACE_ASLEEP ? &state->sleeping.sleepers.items[place & PLACE_INDEX].mover
                                : &state->awake.movers.items[place & PLACE_INDEX];
}

static inline Mover *mover_of(const State *state, uint32_t body) {
    return mover_at(state, place_of(state, body));
}

static inline const Pose *pose_of(const State *state, uint32_t body) {
    const Place place = state->sleeping.places.items[body];
    return place & PLACE_STATIC ? &state->catalog.bodies.items[body].pose : &mover_at(state, place)->pose;
}

// The tree that holds the colliders of a body that is not awake.
static inline Tree *resting_tree(State *state, Place place) {
    return place & PLACE_STATIC ? &state->catalog.tree : &state->sleeping.tree;
}

static inline uint32_t count_colliders(const State *state, uint32_t body) {
    uint32_t count = 0;
    for (uint32_t index = state->catalog.bodies.items[body].first_collider; index != NONE;
         index = state->catalog.colliders.items[index].next)
        count++;
    return count;
}

static inline Point centre_of(const Mover *mover) {
    return vec_is_zero(mover->centre) ? mover->pose.position : pose_apply(&mover->pose, mover->centre);
}

static inline Pose collider_pose(const Collider *collider, const Pose *body_pose) {
    return collider->at_origin ? *body_pose : pose_compose(body_pose, &collider->transform);
}

#define FOR_COLLIDERS(index, state, body)                                                                    \
    for (uint32_t index = (state)->catalog.bodies.items[body].first_collider; (index) != NONE;               \
         (index) = (state)->catalog.colliders.items[index].next)

// ---- Joints

static inline void note_joints_changed(Awake *awake) { awake->topology++, awake->joint_topology++; }

static inline int side_in_joint(const Joint *joint, uint32_t body) {
    return joint->bodies[CARRIER] == body ? CARRIER : joint->bodies[1] == body;
}

static inline uint32_t next_joint(const State *state, uint32_t joint, uint32_t body) {
    const Joint *record = &state->catalog.joints.items[joint];
    return record->next[side_in_joint(record, body)];
}

#define FOR_JOINTS(index, state, body)                                                                       \
    for (uint32_t index = (state)->catalog.bodies.items[body].first_joint; (index) != NONE;                  \
         (index) = next_joint(state, index, body))

// The place of each among the active joints.
#define FOR_ACTIVE_JOINTS(place, state, body)                                                                \
    FOR_JOINTS(joint_index, state, body)                                                                     \
    for (uint32_t place = (state)->sleeping.joint_places.items[joint_index].active; (place) != NONE;         \
         (place) = NONE)

// The rows that come after a custom joint, or after one of its rows.
#define FOR_ROWS(index, state, joint)                                                                        \
    for (uint32_t index = (state)->catalog.joint_details.items[joint].next_row; (index) != NONE;             \
         (index) = (state)->catalog.joint_details.items[index].next_row)

static inline JointLoad *load_of(const State *state, uint32_t joint) {
    JointPlace *place = &state->sleeping.joint_places.items[joint];
    return place->active == NONE ? &place->load : &state->awake.joints.items[place->active].load;
}

// The mover of one of its dynamic bodies.
static inline uint32_t joint_mover(const State *state, const ActiveJoint *joint) {
    int side = 0;
    while (side < CARRIER && !is_dynamic(place_of(state, joint->bodies[side]))) side++;
    return place_of(state, joint->bodies[side]) & PLACE_INDEX;
}

// Where a frame on a body, or on the world, is.
static inline Pose frame_in_world(const State *state, uint32_t body, const Pose *frame) {
    if (body == NONE) return *frame;
    return pose_compose(pose_of(state, body), &(Transform){precise_round(frame->position), frame->rotation});
}

static inline Pose joint_frame(const State *state, const Joint *joint, int side) {
    return frame_in_world(state, joint->bodies[side], &joint->frames[side]);
}

#endif
