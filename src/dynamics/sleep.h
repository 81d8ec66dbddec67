// Stage: sleep. A resting island leaves the awake arrays with its contacts, and costs nothing until it wakes.
//
// A call only flags an island, which needs no memory and so cannot fail. It wakes as the next step begins.
#ifndef CAIRN_DYNAMICS_SLEEP_H
#define CAIRN_DYNAMICS_SLEEP_H

#include "dynamics/islands.h"

typedef struct {
    IndexArray beds; // by awake island: NONE if it stays awake, or else its sleeping island once it has one
    uint32_t candidates, next_quota;
    WordArray order;
} SleepScratch;

// ---- Waking

// Flags the body's island, if it sleeps.
void cn_flag_island(State *state, uint32_t body);

// A neighbour never wakes a kinematic body, since it cannot move one.
static inline void flag_if_dynamic(State *state, uint32_t body) {
    if (is_dynamic(place_of(state, body))) cn_flag_island(state, body);
}

// Flags the sleeping dynamic bodies whose boxes overlap `bounds`, or that are joined to `body`.
void cn_flag_islands_in(State *state, Bounds bounds);
void cn_flag_joined_islands(State *state, uint32_t body);

// The mover of a body that is not static, woken and marked as changed.
Mover *cn_edit_mover(State *state, uint32_t body);

// The same for any body, or NONE, and its pairs and joints get another look too.
void cn_disturb_body(State *state, uint32_t body);

// The same again, and it also looks for the pairs that it may have now but did not.
void cn_review_pairs_of(State *state, uint32_t body);

// Wakes a collider's body and all around it, before or after a change to its place or its shape.
void cn_disturb_collider(State *state, uint32_t collider);

// Wakes what is in a box. If that is `watchful`, kinematic bodies too, since they may have an overlap to
// report.
void cn_disturb_bounds(State *state, Bounds bounds, bool watchful);

// The same for each static collider under the node `top` of their tree, or each marked one if that is NONE.
void cn_disturb_around_static(State *state, uint32_t top);

// A disabled body that has been put away.
static inline bool is_parked(const State *state, Place place) {
    return place & PLACE_ASLEEP && state->sleeping.island_of.items[place & PLACE_INDEX] == NONE;
}

static inline bool is_waking(const State *state, Place place) {
    const Sleeping *sleeping = &state->sleeping;
    return place & PLACE_ASLEEP && !is_parked(state, place) &&
           sleeping->islands.items[sleeping->island_of.items[place & PLACE_INDEX]].waking;
}

#define FOR_LIST(index, array, first)                                                                        \
    for (uint32_t index = (first); (index) != NONE; (index) = (array).items[index].slot.next)

// A sleeper whose body has been destroyed has NONE for its body.
#define FOR_WAKING_SLEEPERS(index, sleeping)                                                                 \
    FOR_LIST(waking_island, (sleeping)->islands, (sleeping)->waking.count ? (sleeping)->waking.first : NONE) \
    FOR_LIST(index, (sleeping)->sleepers, (sleeping)->islands.items[waking_island].first_sleeper)

bool cn_wake_islands(State *state, SleepScratch *scratch, Memory *memory);

// ---- Falling asleep

// Before the solver: picks the islands that will sleep if they rest through this step too, and makes room for
// them.
bool cn_prepare_sleep(State *state, const Islands *islands, SleepScratch *scratch, Memory *memory);

// Moves a mover that has no proxies among the sleepers, for which there is room. `island` may be NONE.
void cn_bed_mover(State *state, uint32_t index, uint32_t island);

bool cn_reserve_sleepers(Memory *memory, Sleeping *sleeping, uint32_t extra);

void cn_put_islands_to_sleep(State *state, const Islands *islands, SleepScratch *scratch);

#endif
