// From what the narrow phase found to what the solver reads.
#ifndef CAIRN_DYNAMICS_MANIFOLD_H
#define CAIRN_DYNAMICS_MANIFOLD_H

#include "dynamics/records.h"

// What all of a pair's manifolds share.
typedef struct {
    const Collider *a, *b;
    Vec3 origin; // of b's shape, from its body's centre
    Vec3 offset; // from a's centre to b's
    float slop;
    bool violent;
} ManifoldFrame;

// A manifold with no forces.
static inline void fill_manifold(Manifold *manifold, const ManifoldFrame *frame, const Patch *patch) {
    const cairn_material *a = patch->materials[0] ? patch->materials[0] : &frame->a->material;
    const cairn_material *b = patch->materials[1] ? patch->materials[1] : &frame->b->material;
    manifold->normal = patch->normal;
    manifold->friction = a->friction == b->friction ? a->friction : sqrtf(a->friction * b->friction);
    manifold->offset = vec_add(frame->offset, patch->approach);
    manifold->restitution = max_f(a->restitution, b->restitution);
    manifold->slop = frame->slop;
    manifold->rolling_arm = max_f(a->rolling_resistance, b->rolling_resistance);
    if (manifold->rolling_arm > 0)
        manifold->rolling_arm *= max_f(rolling_radius(frame->a->shape), rolling_radius(frame->b->shape));
    manifold->shear = manifold->rolling_torque.vector = vec_zero();
    manifold->twist = manifold->impulse = manifold->rolling_torque.violent = 0;
    manifold->clearance = least_gap(patch->gaps, patch->count);
    UNROLL for (uint32_t i = 0; i < MAX_POINTS; i++) {
        manifold->forces[i] = manifold->arms[i].violent = 0;
        manifold->gaps[i] = i < patch->count ? patch->gaps[i] : NO_POINT;
        manifold->arms[i].vector = i < patch->count ? vec_add(frame->origin, patch->points[i]) : vec_zero();
    }
    manifold->arms[0].violent = frame->violent;
}

// Each old point hands its force to the nearest new one, so that none is lost.
static inline void inherit_forces(Manifold *manifold, const Manifold *old) {
    for (int i = 0; i < MAX_POINTS && old->gaps[i] != NO_POINT; i++) {
        int nearest = 0;
        float least = INFINITY;
        for (int k = 0; k < MAX_POINTS && manifold->gaps[k] != NO_POINT; k++) {
            const float distance = vec_length_squared(vec_sub(manifold->arms[k].vector, old->arms[i].vector));
            nearest = distance < least ? k : nearest;
            least = min_f(distance, least);
        }
        manifold->forces[nearest] += old->forces[i];
    }
    manifold->shear = vec_add(manifold->shear, old->shear);
    manifold->twist += old->twist;
    if (manifold->rolling_arm > 0)
        manifold->rolling_torque.vector =
            vec_add(manifold->rolling_torque.vector, old->rolling_torque.vector);
}

#endif
