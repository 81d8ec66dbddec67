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

// Gives the contacts that the shapes have now, if they touch, and those of their next hit.
void cn_collide_turning(const State *state, const Pair *pair, const CollisionPair *shapes,
                        const Point centres[2], CollisionCache *cache, Collision *found,
                        CollisionCounts *counts);

// A body that rocks on a curve is held up at a point that moves. Taken as the step begins, that point lags,
// which feeds the rocking. So such a pair is collided as it will be turned half way through the step.
static inline bool can_rock(const Collider *collider) {
    return is_curved(collider->shape->core) || collider->shape->kind == CAIRN_SHAPE_COMPOUND ||
           (collider->shape->radius > 0 && !collider->at_origin);
}

void cn_collide_rocking(const State *state, const Pair *pair, CollisionPair *shapes, const Point centres[2],
                        CollisionCache *cache, Collision *found, CollisionCounts *counts);

#endif
