// What acts on one row: a spring, a motor, friction and limits. Each only resists, in that its impulse falls
// as the row's rate u rises. So with the row's own response w,
//
//   u = free + w p,      p = spring(u) + motor(u) + friction(u) + limits(u)
//
// has one solution, which clamps find exactly. The four never fight, and the row carries a single force.
#ifndef CAIRN_DYNAMICS_JOINTS_LAW_H
#define CAIRN_DYNAMICS_JOINTS_LAW_H

#include "dynamics/joints/visits.h"

// A spring's force is taken where it stands, which keeps energy, as long as its stiffness is under this times
// m / h^2, and its damping under this times m / h. The excess is taken where it is going, which is stable.
#define EXPLICIT_SHARE 0.25f

// Two rates are the same within this share of their size.
#define RATE_ROUNDING 4e-6f

// As SpringRows and LawRows.
typedef struct {
    Lane stiffness, damping, stiffness_a_mass, damping_a_mass;
} Spring;

typedef struct {
    Lane lower, upper, rest, friction;
    Spring spring, motor_spring;
    Lane target, speed, least_force, most_force;
    Lane closing_rate, closing_speed, soft;
} Law;

// An impulse of push - gain u.
typedef struct {
    Lane push, gain;
} Pull;

// A law as it stands for one kick, in impulses and rates.
typedef struct {
    Lane response, mass;
    Lane slowest, fastest; // that the limits allow
    Pull spring, motor;    // a rigid motor is {its rate, 1}
    Lane soft, least, most, friction;
} Demand;

// A spring on a given mass. What is early acts on the row as it stands, and what is late as it will.
typedef struct {
    Lane stiffness, easy; // up to easy / h of the stiffness is early
    Lane early_damping, late_damping;
} SpringParts;

LANE_INLINE SpringParts parts_of(const Pass *pass, const Spring *spring, Lane mass) {
    const Lane easy = mul(mass, splat(EXPLICIT_SHARE / pass->h));
    const Lane c = madd(spring->damping, mass, spring->damping_a_mass),
               early = least(mul(c, splat(0.5f)), easy);
    return (SpringParts){madd(spring->stiffness, mass, spring->stiffness_a_mass), easy, early, sub(c, early)};
}

// k offset + c (speed - u), with u the mean of the rates before and after the kick.
LANE_INLINE Pull pull_of(const Pass *pass, const Spring *spring, Lane mass, Lane offset, Lane speed,
                         Lane last_rate) {
    const SpringParts parts = parts_of(pass, spring, mass);
    const Lane h = splat(pass->h), kick = splat(pass->kick), k = parts.stiffness, early = parts.early_damping;
    const Lane gain = mul(kick, add(positive_part(sub(mul(k, h), parts.easy)), parts.late_damping));
    return (Pull){madd(mul(gain, speed), kick, msub(mul(k, offset), early, sub(last_rate, speed))), gain};
}

// A rigid motor closes its error e no faster than half its force could stop it: v^2 = |e| F / m.
LANE_INLINE Lane motor_rate(const Law *law, const Demand *demand, Lane error) {
    const Lane force = most(law->most_force, negate(law->least_force));
    const Lane top = least(law->closing_speed, root(mul(mul(magnitude(error), demand->response), force)));
    return clamp(add(law->speed, clamp(mul(error, law->closing_rate), negate(top), top)), demand->slowest,
                 demand->fastest);
}

LANE_INLINE Demand limits_demand(const Pass *pass, const Law *law, Lane position, Lane response) {
    return (Demand){.response = response,
                    .mass = reciprocal(response),
                    .slowest = negate(spare_rate(pass, sub(position, law->lower))),
                    .fastest = spare_rate(pass, sub(law->upper, position))};
}

LANE_INLINE void add_drives(const Pass *pass, const Law *law, Lane position, Lane last_rate, Demand *demand) {
    const Lane kick = splat(pass->kick), error = sub(law->target, position);
    const Mask soft = greater(law->soft, zero());
    const Pull motor = pull_of(pass, &law->motor_spring, demand->mass, error, law->speed, last_rate);
    demand->spring = pull_of(pass, &law->spring, demand->mass, sub(law->rest, position), zero(), last_rate);
    demand->motor =
        (Pull){choose(soft, motor.push, motor_rate(law, demand, error)), choose(soft, motor.gain, one())};
    demand->soft = law->soft, demand->friction = mul(law->friction, kick);
    demand->least = mul(law->least_force, kick), demand->most = mul(law->most_force, kick);
}

// The impulse of all but the limits. The spring is linear, so it only changes the row's rate and response.
// Friction stops the row, unless that takes more than it and the motor together can give.
LANE_INLINE Lane drive_impulse(const Demand *demand, Lane free) {
    const Lane share = divide(one(), madd(one(), demand->response, demand->spring.gain));
    const Lane sprung = mul(msub(demand->spring.push, demand->spring.gain, free), share);
    const Lane rate = madd(free, demand->response, sprung), response = mul(demand->response, share);
    const Lane motor_mass = reciprocal(madd(demand->soft, demand->motor.gain, response));
    Lane bounds[2];
    UNROLL for (int i = 0; i < 2; i++) {
        const Lane friction = i ? demand->friction : negate(demand->friction);
        const Lane motor =
            mul(msub(demand->motor.push, demand->motor.gain, madd(rate, response, friction)), motor_mass);
        bounds[i] = add(friction, clamp(motor, demand->least, demand->most));
    }
    return madd(sprung, share, clamp(negate(mul(rate, reciprocal(response))), bounds[0], bounds[1]));
}

LANE_INLINE Lane within_limits(const Demand *demand, Lane free, Lane impulse) {
    return clamp(impulse, mul(demand->mass, sub(demand->slowest, free)),
                 mul(demand->mass, sub(demand->fastest, free)));
}

// ---- The straight piece of the law that a solution is on: for a change d in the impulse from `least` to
// `most`, the rate falls by give d. Both are zero where the impulse is constant.

typedef struct {
    Lane give, least, most;
    Mask held; // by a motor or by friction
} Piece;

LANE_INLINE Piece piece_of(const Demand *demand, Lane free, Lane impulse) {
    const Lane rate = madd(free, demand->response, impulse), far = splat(NO_LIMIT);
    const Lane rounding = mul(add(magnitude(free), magnitude(rate)), splat(RATE_ROUNDING));
    const Mask soft = greater(demand->soft, zero());
    const Lane pull = msub(demand->motor.push, demand->motor.gain, rate),
               motor = clamp(pull, demand->least, demand->most);
    // The least and the most that each can give at this rate.
    Lane low = choose(soft, motor, choose(greater(pull, rounding), demand->most, demand->least));
    Lane high = choose(soft, motor, choose(less(pull, negate(rounding)), demand->least, demand->most));
    low = add(low, choose(less(rate, negate(rounding)), demand->friction, negate(demand->friction)));
    high = add(high, choose(greater(rate, rounding), negate(demand->friction), demand->friction));
    const Mask held = less(low, high);
    low = choose(less(add(rate, rounding), demand->fastest), low, negate(far));
    high = choose(greater(sub(rate, rounding), demand->slowest), high, far);

    const Lane shared = sub(impulse, msub(demand->spring.push, demand->spring.gain, rate));
    const Mask rigid = less(low, high),
               pulling = both(soft, both(less(demand->least, pull), less(pull, demand->most)));
    const Lane gain = add(demand->spring.gain, choose(pulling, demand->motor.gain, zero()));
    const Mask yields = greater(gain, zero());
    return (Piece){choose(rigid, zero(), reciprocal(gain)),
                   choose(rigid, least(sub(low, shared), zero()),
                          choose(yields, choose(pulling, sub(demand->least, pull), negate(far)), zero())),
                   choose(rigid, positive_part(sub(high, shared)),
                          choose(yields, choose(pulling, sub(demand->most, pull), far), zero())),
                   held};
}

#endif
