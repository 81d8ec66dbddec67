#include "dynamics/mass.h"

#include "core/error.h"
#include "core/inertia.h"
#include "core/precise.h"

#include <stdio.h>

// kg m^2; their reciprocals must be floats too.
#define LEAST_INERTIA 1e-24
#define GREATEST_INERTIA 1e33

static void add_collider(MassSum *sum, const Collider *collider) {
    const cairn_shape *shape = collider->shape;
    cn_add_mass(sum, is_sensor(collider) ? 0 : shape->volume * (double)collider->density,
                precise(transform_apply(collider->transform, shape->centre)), &shape->gyration,
                collider->transform.rotation);
}

cairn_mass cn_sum_mass(const Catalog *catalog, uint32_t first, const Collider *added, uint32_t omitted,
                       float given_mass) {
    MassSum sum = {0};
    if (added) add_collider(&sum, added);
    for (uint32_t i = first; i != NONE; i = catalog->colliders.items[i].next)
        if (i != omitted) add_collider(&sum, &catalog->colliders.items[i]);
    return cn_total_mass(sum, given_mass);
}

bool cn_check_mass(cairn_error *error, const char *field, const cairn_mass *mass) {
    char name[64];
    const Sym3 *inertia = &mass->inertia;
    Quat frame;
    const bool finite = vec_is_finite(vec(inertia->xx, inertia->yy, inertia->zz)) &&
                        vec_is_finite(vec(inertia->xy, inertia->xz, inertia->yz));
    const Vec3 values = finite ? cn_principal_axes(inertia, &frame) : vec_zero();
    const bool sound =
        (double)vec_least(values) >= LEAST_INERTIA && (double)vec_greatest(values) <= GREATEST_INERTIA;
    if (!cn_check_range(error, field, (double)mass->mass, (double)(float)LEAST_MASS,
                        (double)(float)GREATEST_MASS))
        return false;
    if (!cn_check_vector(NULL, "", mass->centre, -2 * (double)GREATEST_VERTEX, 2 * (double)GREATEST_VERTEX)) {
        (void)snprintf(name, sizeof name, "the centre of %s", field);
        return cn_check_vector(error, name, mass->centre, -2 * (double)GREATEST_VERTEX,
                               2 * (double)GREATEST_VERTEX);
    }
    if (!finite) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "the inertia of %s is NaN or infinite", field);
    return sound || cn_fail(error, CAIRN_INVALID_ARGUMENT,
                            "the inertia of %s has principal values %g, %g and %g, but must be positive "
                            "definite, from %g to %g",
                            field, (double)values.x, (double)values.y, (double)values.z, LEAST_INERTIA,
                            GREATEST_INERTIA);
}

void cn_set_mover_mass(Mover *mover, const cairn_mass *mass) {
    const Vec3 centre = vec_import(mass->centre),
               moved = quat_rotate(mover->pose.rotation, vec_sub(centre, mover->centre));
    mover->velocity =
        vec_mul(vec_add(mover->velocity, vec_cross(mover->spin, moved)), free_axes(mover->locks));
    mover->centre = centre;
    mover->inverse_mass = 1 / mass->mass;
    mover->inertia = cn_principal_axes(&mass->inertia, &mover->principal);
    mover->orientation = quat_mul(mover->pose.rotation, mover->principal);
}

void cn_measure_mover(const State *state, Mover *mover) {
    mover->core_reach = mover->reach = 0;
    mover->inner_radius = FLT_MAX;
    FOR_COLLIDERS(index, state, mover->body) {
        const Collider *collider = &state->catalog.colliders.items[index];
        const cairn_shape *shape = collider->shape;
        const float reach =
            vec_length(vec_sub(transform_apply(collider->transform, shape->centre), mover->centre)) +
            shape->core_reach;
        mover->core_reach = max_f(mover->core_reach, reach);
        mover->reach = max_f(mover->reach, reach + shape->radius);
        mover->inner_radius = min_f(mover->inner_radius, shape->inner_radius);
    }
    if (mover->reach == 0) mover->reach = 0.5f; // as the ball that it turns like
}
