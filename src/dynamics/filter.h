// Which colliders may meet: by their filters and flags, their bodies, and the game's callback.
#ifndef CAIRN_DYNAMICS_FILTER_H
#define CAIRN_DYNAMICS_FILTER_H

#include "dynamics/rules.h"

static inline bool filters_meet(const cairn_filter *a, const cairn_filter *b) {
    if (a->group != 0 && a->group == b->group) return a->group > 0;
    return a->category & b->mask && b->category & a->mask;
}

// A pair that nothing would solve counts only if it reports.
bool cn_may_collide(const State *state, const Rules *rules, uint32_t collider_a, uint32_t collider_b);

// The same, whatever kinds their bodies are.
bool cn_filters_allow(const State *state, const Rules *rules, uint32_t collider_a, uint32_t collider_b);

// ---- Bodies that ignore each other

static inline int side_in_exemption(const Exemption *exemption, uint32_t body) {
    return exemption->bodies[1] == body;
}

static inline uint32_t next_exemption(const Catalog *catalog, uint32_t index, uint32_t body) {
    const Exemption *exemption = &catalog->exemptions.items[index];
    return exemption->next[side_in_exemption(exemption, body)];
}

// NONE if they do not.
uint32_t cn_find_exemption(const Catalog *catalog, uint32_t body_a, uint32_t body_b);

// There is room for it.
void cn_add_exemption(Catalog *catalog, uint32_t body_a, uint32_t body_b);
void cn_drop_exemption(Catalog *catalog, uint32_t index);

#endif
