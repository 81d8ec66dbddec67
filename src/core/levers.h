// A force along one direction at one point of a coupled body. The body's point moves along it at
//
//   u = d . v + (r x d) . w
//
// and an impulse p there changes the body by p (M^-1 d, I^-1 (r x d)), and so u by p times the response.
#ifndef CAIRN_CORE_LEVERS_H
#define CAIRN_CORE_LEVERS_H

#include "cairn/coupling.h"
#include "core/maths.h"

typedef struct {
    Vec3 direction, moment; // d, and r x d
    Vec3 push, turn;        // what a unit impulse does
    float response;
} Lever;

static inline Lever lever_at(const cairn_coupled_body *body, Vec3 arm, Vec3 direction) {
    const Vec3 moment = vec_cross(arm, direction),
               push = vec_mul(vec_import(body->inverse_masses), direction),
               turn = sym_apply(&body->inverse_inertia, moment);
    return (Lever){direction, moment, push, turn, vec_dot(direction, push) + vec_dot(moment, turn)};
}

static inline float lever_rate(const Lever *lever, const cairn_coupled_body *body) {
    return vec_dot(lever->direction, vec_import(body->velocity)) +
           vec_dot(lever->moment, vec_import(body->angular_velocity));
}

static inline void pull_lever(const Lever *lever, cairn_coupled_body *body, float impulse) {
    body->velocity = vec_export(vec_madd(vec_import(body->velocity), lever->push, impulse));
    body->angular_velocity = vec_export(vec_madd(vec_import(body->angular_velocity), lever->turn, impulse));
}

// An impulse and an angular impulse, about the centre of mass.
static inline void give_impulse(cairn_coupled_body *body, Vec3 linear, Vec3 angular) {
    body->velocity =
        vec_export(vec_add(vec_import(body->velocity), vec_mul(vec_import(body->inverse_masses), linear)));
    body->angular_velocity =
        vec_export(vec_add(vec_import(body->angular_velocity), sym_apply(&body->inverse_inertia, angular)));
}

// 1/kg or 1/(kg m^2). What locks leave of a response may be less, or nothing.
#define LEAST_RESPONSE 1e-24f

#endif
