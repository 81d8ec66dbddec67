#include "dynamics/overflow.h"

#include "dynamics/events.h"
#include "dynamics/manifold.h"
#include "dynamics/presence.h"

static float violence_of(const Mover *mover) {
    return vec_length(mover->velocity) + vec_length(mover->spin) * mover->reach +
           vec_length(mover->force) * mover->inverse_mass;
}

static void choose_culprits(const Awake *awake, Islands *islands) {
    for (uint32_t i = 0; i < islands->list.count; i++) islands->list.items[i].culprit = NONE;
    for (uint32_t i = 0; i < awake->movers.count; i++) {
        uint32_t *culprit = &islands->list.items[islands->island_of.items[i]].culprit;
        if (awake->movers.items[i].overflow &&
            (*culprit == NONE ||
             violence_of(&awake->movers.items[i]) > violence_of(&awake->movers.items[*culprit])))
            *culprit = i;
    }
}

static uint32_t culprit_for(const Islands *islands, uint32_t mover) {
    return islands->list.items[islands->island_of.items[mover]].culprit;
}

static void put_back(Mover *mover, Motion *motion) {
    mover->pose = mover->previous;
    mover->orientation = quat_mul(mover->pose.rotation, mover->principal);
    mover->velocity = mover->spin = mover->acceleration = mover->spin_acceleration = motion->shift =
        vec_zero();
    mover->tension = 0;
    motion->swung = GREATEST_VERTEX; // so that its pairs, whose gaps have run away too, are collided afresh
}

// The clearance is one that neither begins nor ends a touch.
void cn_undo_overflows(State *state, Islands *islands) {
    Awake *awake = &state->awake;
    if (!shared_get(&awake->overflows)) return;
    choose_culprits(awake, islands);
    for (uint32_t i = 0; i < awake->movers.count; i++) {
        if (culprit_for(islands, i) == NONE) continue;
        put_back(&awake->movers.items[i], &awake->motions.items[i]);
        awake->movers.items[i].overflow = culprit_for(islands, i) == i ? TO_BE_DISABLED : NO_OVERFLOW;
    }
    for (uint32_t i = 0; i < awake->manifolds.count; i++)
        if (culprit_for(islands, dynamic_end(islands->manifold_ends.items[i])) != NONE)
            unload_manifold(&awake->manifolds.items[i]);
    for (uint32_t i = 0; i < awake->joints.count; i++)
        if (culprit_for(islands, islands->joint_ends.items[i].mover) != NONE)
            unload(&awake->joints.items[i].load);
}

void cn_disable_overflowed(State *state) {
    Awake *awake = &state->awake;
    for (uint32_t i = 0; i < awake->movers.count && shared_get(&awake->overflows); i++) {
        Mover *mover = &awake->movers.items[i];
        if (mover->overflow != TO_BE_DISABLED) continue;
        mover->overflow = NO_OVERFLOW;
        cn_withdraw_body(state, mover->body);
        cn_report_body(state, mover->body, CAIRN_BODY_OVERFLOWED);
    }
    shared_set(&awake->overflows, false);
}
