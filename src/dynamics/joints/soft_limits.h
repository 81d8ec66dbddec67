// Soft limits: a spring on e(x) = x - clamp(x, lower, upper), which is how far outside them a row is. Its
// late part (law.h) is taken where the coming drift ends, at e(x + u h). So the impulse is three straight
// pieces in the rate u, for a drift that ends below, inside or above. It still only falls as u rises, and the
// stiffest spring stops a row at its limit as a hard one does.
#ifndef CAIRN_DYNAMICS_JOINTS_SOFT_LIMITS_H
#define CAIRN_DYNAMICS_JOINTS_SOFT_LIMITS_H

#include "dynamics/joints/law.h"

// As SoftLimitRows.
typedef struct {
    Lane lower, upper, present;
    Spring spring;
} SoftLimits;

enum { ENDS_BELOW, ENDS_INSIDE, ENDS_ABOVE, ENDINGS };

// Soft limits as they stand for one kick.
typedef struct {
    Pull pulls[ENDINGS]; // each with the row's own spring
    Mask straight;       // the limits are equal, so nothing is inside
    Lane least, most;    // the changes in the impulse that keep it on the chosen piece
} Cushion;

LANE_INLINE void find_cushion(const Pass *pass, const SoftLimits *limits, Lane position, Lane last_rate,
                              const Demand *demand, Cushion *cushion) {
    const Lane per_drift = splat(1 / pass->h), kick = splat(pass->kick);
    // The rates that reach each limit in a drift, and the least that gets inside: -e / h.
    const Lane down = mul(sub(limits->lower, position), per_drift),
               up = mul(sub(limits->upper, position), per_drift), home = clamp(zero(), down, up);
    const Lane offset = sub(clamp(position, limits->lower, limits->upper), position);
    // de/dt over the latest drift. As a step begins the rate may be newly set, so that looks forward instead.
    const Lane last_outside = pass->kicks ? add(last_rate, sub(clamp(negate(last_rate), down, up), home))
                                          : sub(last_rate, sub(clamp(last_rate, down, up), home));
    const Pull outside = pull_of(pass, &limits->spring, demand->mass, offset, zero(), last_outside);
    // This is `outside` at the rate `home`, with the late stiffness left out, since rounding would not cancel
    // it.
    const SpringParts parts = parts_of(pass, &limits->spring, demand->mass);
    const Lane inside = msub(msub(mul(least(parts.stiffness, mul(parts.easy, per_drift)), offset),
                                  parts.early_damping, last_outside),
                             parts.late_damping, home);
    const Pull pulls[ENDINGS] = {{madd(outside.push, outside.gain, sub(down, home)), outside.gain},
                                 {mul(inside, kick), zero()},
                                 {madd(outside.push, outside.gain, sub(up, home)), outside.gain}};
    const Mask present = greater(limits->present, zero());
    const Pull own = demand->spring;
    for (int i = 0; i < ENDINGS; i++)
        cushion->pulls[i] = (Pull){choose(present, add(own.push, pulls[i].push), own.push),
                                   choose(present, add(own.gain, pulls[i].gain), own.gain)};
    cushion->straight = either(equal(limits->lower, limits->upper), equal(limits->present, zero()));
}

// Makes the piece that the solution is on the demand's spring. Of the three pieces' solutions, that is the
// middle one.
LANE_INLINE void choose_ending(Cushion *cushion, Demand *demand, Lane free) {
    const Pull *pulls = cushion->pulls;
    Lane impulses[ENDINGS];
    for (int i = 0; i < ENDINGS; i++) {
        demand->spring = pulls[i];
        impulses[i] = drive_impulse(demand, free);
    }
    const Lane inside = impulses[ENDS_INSIDE], far = splat(NO_LIMIT);
    const Mask below = but_not(greater(impulses[ENDS_BELOW], inside), cushion->straight),
               above = but_not(less(impulses[ENDS_ABOVE], inside), cushion->straight);
    const Mask last = either(above, cushion->straight);
    demand->spring = (Pull){
        choose(last, pulls[ENDS_ABOVE].push, choose(below, pulls[ENDS_BELOW].push, pulls[ENDS_INSIDE].push)),
        choose(last, pulls[ENDS_ABOVE].gain, choose(below, pulls[ENDS_BELOW].gain, pulls[ENDS_INSIDE].gain))};
    cushion->least = choose(below, sub(inside, impulses[ENDS_BELOW]), negate(far));
    cushion->most = choose(above, sub(inside, impulses[ENDS_ABOVE]), far);
}

// A piece that yields ends where the limit would let go.
LANE_INLINE Piece within_cushion(const Cushion *cushion, Piece piece) {
    const Mask ends = but_not(greater(piece.give, zero()), cushion->straight);
    piece.least = choose(ends, most(piece.least, cushion->least), piece.least);
    piece.most = choose(ends, least(piece.most, cushion->most), piece.most);
    return piece;
}

#endif
