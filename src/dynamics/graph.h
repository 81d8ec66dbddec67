// Adding to and removing from the awake arrays, which keeps every link between them right. Nothing here
// allocates but the functions that reserve. Removal moves the last record into the hole.
#ifndef CAIRN_DYNAMICS_GRAPH_H
#define CAIRN_DYNAMICS_GRAPH_H

#include "dynamics/state.h"

bool cn_reserve_movers(Memory *memory, Awake *awake, uint32_t extra);
void cn_add_mover(State *state, const Mover *mover);
void cn_remove_mover(State *state, uint32_t index);

bool cn_reserve_proxies(Memory *memory, Awake *awake, uint32_t extra);
void cn_add_proxy(State *state, uint32_t collider, Bounds box);
void cn_remove_proxy(State *state, uint32_t collider);

// The fattened box of a collider of any enabled body.
Bounds cn_collider_box(const State *state, uint32_t collider);

// Visits every collider whose box overlaps `bounds`, in no fixed order.
void cn_visit_colliders(const State *state, Bounds bounds, LeafVisitor *visit, void *context);

static inline uint64_t pair_key(uint32_t a, uint32_t b) {
    return (uint64_t)min_u32(a, b) << 32 | max_u32(a, b);
}

static inline uint64_t key_of_pair(const Pair *pair) {
    return pair_key(pair->colliders[0], pair->colliders[1]);
}

static inline Place marks_of(const State *state, const Pair *pair) {
    return place_of(state, pair->bodies[0]) | place_of(state, pair->bodies[1]);
}

static inline bool has_both_colliders(const State *state, const Pair *pair) {
    return in_use(state->catalog.colliders.items[pair->colliders[0]].slot) &&
           in_use(state->catalog.colliders.items[pair->colliders[1]].slot);
}

bool cn_reserve_pairs(Memory *memory, Awake *awake, uint32_t extra);
void cn_add_pair(Awake *awake, Pair pair, CollisionCache cache); // with no manifold
void cn_remove_pair(Awake *awake, uint32_t index);               // likewise

// Lists a pair as watched if its flags call for that. It then stays so.
void cn_watch_pair(Awake *awake, uint32_t index);
void cn_list_as_watched(Awake *awake, uint32_t index); // whatever its flags

#define FOR_WATCHED_PAIRS(pair, awake)                                                                       \
    for (uint32_t watch_place = 0; watch_place < (awake)->watched.count; watch_place++)                      \
        for (Pair *pair = &(awake)->pairs.items[(awake)->watched.items[watch_place]]; pair; (pair) = NULL)

#define FOR_MANIFOLDS(index, awake, pair)                                                                    \
    for (uint32_t index = (pair)->manifold; (index) != NONE; (index) = (awake)->links.items[index].next)

bool cn_reserve_manifolds(Memory *memory, Awake *awake, uint32_t extra);

// Adds a manifold after the pair's others, or removes the pair's last and returns its colour.
void cn_add_manifold(Awake *awake, uint32_t pair, const Manifold *manifold, uint8_t colour);
uint8_t cn_remove_manifold(Awake *awake, uint32_t pair);

// The first colour that none of a contact's two bodies or a joint's three uses. A constraint keeps it while
// it lasts, so the order of solving is steady.
uint8_t cn_take_colour(State *state, Palette palette, const uint32_t *bodies);
void cn_return_colour(State *state, Palette palette, const uint32_t *bodies, uint8_t colour);

// Whether it is enabled, and has no disabled or sleeping dynamic body.
bool cn_can_be_active(const State *state, const Joint *joint);
ActiveJoint cn_active_joint(const State *state, uint32_t index, uint8_t colour);

// Activates those of an awake body's joints that can be. There is room for every joint.
void cn_activate_joints(State *state, uint32_t body);
void cn_deactivate_joint(State *state, uint32_t joint); // if it is active

#endif
