// Contacts for pairs that turn too fast for a plane between them to hold through a step, as a flipper does.
// Such a pair is followed along its curved paths to the moment that it hits, and its contact is made as it
// will stand then.
#ifndef CAIRN_DYNAMICS_TURNING_H
#define CAIRN_DYNAMICS_TURNING_H

#include "dynamics/state.h"

// The share of the thinner shape's inner radius by which a gap may be out before turning has to be followed.
#define CURVING_SHARE 0.25f

// How far, in m, the gap strays from a straight line over the step. The plane turns with a, and b's corners
// go round.
static inline float curving(const Motion *a, const Motion *b, Vec3 travel) {
    return (a->turn * a->swing + b->turn * b->swing) / 2 +
           (a->swing > 0 ? min_f(a->turn, 1) * vec_length(travel) : 0);
}

// False if the shapes touch already. Otherwise `found` has the contact, if they hit, and `shapes` and
// `centres` are moved on to that moment.
bool cn_collide_turning(const State *state, const Pair *pair, CollisionPair *shapes, Point centres[2],
                        Collision *found, CollisionCounts *counts);

#endif
