// A handle is, from its lowest bit: 24 bits of index, 22 of generation, 2 of kind and 16 of world.
#ifndef CAIRN_DYNAMICS_HANDLES_H
#define CAIRN_DYNAMICS_HANDLES_H

#include "dynamics/state.h"

typedef enum { BODY_HANDLE = 1, COLLIDER_HANDLE, JOINT_HANDLE } HandleKind;

enum {
    INDEX_BITS = 24,
    GENERATION_BITS = 22,
    KIND_SHIFT = 46,
    WORLD_SHIFT = 48,
    MAX_OBJECTS = 1 << INDEX_BITS
};

static inline uint64_t make_handle(const State *state, HandleKind kind, uint32_t index, uint32_t generation) {
    return index | (uint64_t)generation << INDEX_BITS | (uint64_t)kind << KIND_SHIFT |
           (uint64_t)state->awake.settings.id << WORLD_SHIFT;
}

static inline cairn_body body_handle(const State *state, uint32_t body) {
    if (body == NONE) return (cairn_body){0};
    return (cairn_body){
        make_handle(state, BODY_HANDLE, body, state->catalog.bodies.items[body].slot.generation)};
}

// For a dying collider, the handle that it had.
static inline cairn_collider collider_handle(const State *state, uint32_t collider) {
    const uint32_t generation = state->catalog.colliders.items[collider].slot.generation;
    return (cairn_collider){make_handle(state, COLLIDER_HANDLE, collider, (generation - 1) | 1)};
}

static inline cairn_joint joint_handle(const State *state, uint32_t joint) {
    return (cairn_joint){
        make_handle(state, JOINT_HANDLE, joint, state->catalog.joints.items[joint].slot.generation)};
}

// Whether or not the handle is stale.
static inline uint32_t index_in(cairn_body handle) { return (uint32_t)handle.id & (MAX_OBJECTS - 1); }

// The body that a handle names, or NONE.
static inline uint32_t body_of_handle(const State *state, cairn_body handle) {
    const uint32_t index = index_in(handle);
    return index < state->catalog.bodies.count && in_use(state->catalog.bodies.items[index].slot) &&
                   body_handle(state, index).id == handle.id
               ? index
               : NONE;
}

// Offers a vacated slot for reuse, unless its generations have run out.
static inline void recycle_slot(FreeList *list, Slot *slot, uint32_t index) {
    if (slot->generation < 1u << GENERATION_BITS) list_push(list, slot, index);
}

#endif
