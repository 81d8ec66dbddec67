// From what the narrow phase found to what the solver reads.
#ifndef CAIRN_DYNAMICS_MANIFOLD_H
#define CAIRN_DYNAMICS_MANIFOLD_H

#include "core/error.h"
#include "dynamics/records.h"

// What all of a pair's manifolds share.
typedef struct {
    Vec3 origin; // of b's shape, from its body's centre
    Vec3 offset; // from a's centre to b's
    float slop;
    bool violent, listens;
} ManifoldFrame;

// The one with the lower number, unless that is the default.
static inline cairn_combine choose_rule(cairn_combine a, cairn_combine b, cairn_combine usual) {
    return !a && !b ? usual : !a || (b && b < a) ? b : a;
}

static inline cairn_combine friction_rule(const cairn_material *a, const cairn_material *b) {
    return choose_rule(a->friction_combine, b->friction_combine, CAIRN_COMBINE_GEOMETRIC_MEAN);
}

static inline float combine(cairn_combine rule, float a, float b) {
    switch (rule) {
    case CAIRN_COMBINE_DEFAULT_AVERAGE:
    case CAIRN_COMBINE_AVERAGE: return (a + b) / 2;
    case CAIRN_COMBINE_MINIMUM: return min_f(a, b);
    case CAIRN_COMBINE_MAXIMUM: return max_f(a, b);
    case CAIRN_COMBINE_MULTIPLY: return min_f(a * b, GREATEST_FRICTION);
    default: return a == b ? a : sqrtf(a * b);
    }
}

FORCE_INLINE cairn_contact_material blend_materials(const cairn_material *a, const cairn_material *b,
                                                    const CollisionPair *shapes) {
    const cairn_combine rule = friction_rule(a, b);
    cairn_contact_material blend = {
        .friction = combine(rule, a->friction, b->friction),
        .restitution =
            combine(choose_rule(a->restitution_combine, b->restitution_combine, CAIRN_COMBINE_MAXIMUM),
                    a->restitution, b->restitution),
        .rolling_arm = max_f(a->rolling_resistance, b->rolling_resistance)};
    if (a->static_friction + b->static_friction > 0)
        blend.static_friction =
            combine(rule, max_f(a->static_friction, a->friction), max_f(b->static_friction, b->friction));
    if (blend.rolling_arm > 0)
        blend.rolling_arm *= max_f(rolling_radius(shapes->shape_a), rolling_radius(shapes->shape_b));
    const Vec3 of_a = vec_import(a->surface_velocity), of_b = vec_import(b->surface_velocity);
    if (!vec_is_zero(of_a) || !vec_is_zero(of_b))
        blend.surface_velocity = vec_export(
            vec_sub(quat_rotate(shapes->pose_a.rotation, of_a), quat_rotate(shapes->pose_b.rotation, of_b)));
    return blend;
}

static inline bool is_belt(const Manifold *manifold) {
    return manifold->belt[0] != 0 || manifold->belt[1] != 0;
}

// A manifold with no forces.
FORCE_INLINE void fill_manifold(Manifold *manifold, const ManifoldFrame *frame, const Patch *patch,
                                const cairn_contact_material *material) {
    manifold->normal = patch->normal;
    manifold->friction = material->friction;
    manifold->offset = vec_add(frame->offset, patch->approach);
    manifold->restitution = material->restitution;
    manifold->slop = frame->slop;
    manifold->rolling_arm = material->rolling_arm;
    manifold->static_friction = material->static_friction;
    manifold->listens = frame->listens;
    manifold->belt[0] = manifold->belt[1] = 0;
    const Vec3 belt = vec_import(material->surface_velocity);
    if (!vec_is_zero(belt)) {
        const Vec3 tangent = vec_perpendicular(patch->normal);
        manifold->belt[0] = vec_dot(belt, tangent);
        manifold->belt[1] = vec_dot(belt, vec_cross(patch->normal, tangent));
    }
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

static inline void unload_manifold(Manifold *manifold) {
    for (int i = 0; i < MAX_POINTS; i++) manifold->forces[i] = 0;
    manifold->shear = manifold->rolling_torque.vector = vec_zero();
    manifold->twist = manifold->impulse = 0;
    manifold->clearance = manifold->slop;
}

// A force is handed on only if the normal has turned by less than 45 degrees.
#define INHERITING_COSINE 0.7f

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
