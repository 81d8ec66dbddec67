#include "dynamics/mass.h"

#include "core/error.h"
#include "core/precise.h"

#include <stdio.h>

// Inertias, or their products, that differ by less than this share are taken to be equal: it is only
// rounding.
#define INERTIA_ROUNDING 1e-6

// kg m^2; their reciprocals must be floats too.
#define LEAST_INERTIA 1e-24
#define GREATEST_INERTIA 1e33

typedef struct {
    double at[3][3];
} Matrix;

static Matrix matrix_of(const Sym3 *m) {
    return (Matrix){{{(double)m->xx, (double)m->xy, (double)m->xz},
                     {(double)m->xy, (double)m->yy, (double)m->yz},
                     {(double)m->xz, (double)m->yz, (double)m->zz}}};
}

// ---- Summing

typedef struct {
    double mass;
    Point moment;
    Matrix inertia; // about the body's origin
} Sum;

// The parallel axis theorem: m (|p|^2 - p p').
static void add_point_mass(Matrix *inertia, double mass, Point p) {
    const double at[3] = {p.x, p.y, p.z};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            inertia->at[i][k] += mass * ((i == k ? precise_dot(p, p) : 0) - at[i] * at[k]);
}

static void add_collider(Sum *sum, const Collider *collider) {
    const cairn_shape *shape = collider->shape;
    const double mass = is_sensor(collider) ? 0 : shape->volume * (double)collider->density;
    const Point centre = precise(transform_apply(collider->transform, shape->centre));
    const Mat3 inverse = mat_of_quat(quat_conjugate(collider->transform.rotation));
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            sum->inertia.at[i][k] +=
                mass * (double)vec_dot(inverse.column[i], sym_apply(&shape->gyration, inverse.column[k]));
    add_point_mass(&sum->inertia, mass, centre);
    sum->mass += mass;
    sum->moment = precise_add(sum->moment, precise_scale(centre, mass));
}

cairn_mass cn_sum_mass(const Catalog *catalog, uint32_t first, const Collider *added, uint32_t omitted,
                       float given_mass) {
    Sum sum = {0};
    if (added) add_collider(&sum, added);
    for (uint32_t i = first; i != NONE; i = catalog->colliders.items[i].next)
        if (i != omitted) add_collider(&sum, &catalog->colliders.items[i]);
    if (sum.mass == 0)
        sum = (Sum){1, {0, 0, 0}, {{{0.1, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}}}}; // a ball of radius 0.5 m
    const Point centre = precise_scale(sum.moment, 1 / sum.mass);
    add_point_mass(&sum.inertia, -sum.mass, centre);
    const double scale = given_mass > 0 ? (double)given_mass / sum.mass : 1;
    double(*at)[3] = sum.inertia.at;
    return (cairn_mass){given_mass > 0 ? given_mass : (float)sum.mass,
                        vec_export(precise_round(centre)),
                        {(float)(at[0][0] * scale), (float)(at[1][1] * scale), (float)(at[2][2] * scale),
                         (float)(at[0][1] * scale), (float)(at[0][2] * scale), (float)(at[1][2] * scale)}};
}

// ---- Principal axes, by Jacobi's method: turn the frame about each axis in turn to cancel one product

// Turns the frame about `axis` by the angle with this tangent.
static void turn_frame(Matrix *m, Quat *frame, int axis, double tangent) {
    const int p = (axis + 1) % 3, q = (axis + 2) % 3;
    const double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 3; i++) {
            double *a = side ? &m->at[p][i] : &m->at[i][p], *b = side ? &m->at[q][i] : &m->at[i][q];
            const double old_a = *a;
            *a = cosine * old_a + sine * *b;
            *b = cosine * *b - sine * old_a;
        }
    }
    *frame =
        quat_unit(quat_mul(*frame, quat_of(vec_scale(vec_axis(axis), (float)sine), (float)(1 + cosine))));
}

static void diagonalise(Matrix *m, Quat *frame) {
    for (int turn = 0; turn < 30; turn++) {
        const int axis = turn % 3, p = (axis + 1) % 3, q = (axis + 2) % 3;
        if (fabs(m->at[p][q]) <= INERTIA_ROUNDING / 8 * sqrt(fabs(m->at[p][p] * m->at[q][q]))) continue;
        const double cotangent = (m->at[p][p] - m->at[q][q]) / (2 * m->at[p][q]); // of twice the angle
        turn_frame(m, frame, axis,
                   (cotangent < 0 ? -1 : 1) / (fabs(cotangent) + sqrt(1 + cotangent * cotangent)));
    }
}

// The principal inertias, with the middle one about y.
static Vec3 find_principal_axes(const Sym3 *inertia, Quat *frame) {
    Matrix m = matrix_of(inertia);
    *frame = quat_identity();
    diagonalise(&m, frame);
    Vec3 values = vec((float)m.at[0][0], (float)m.at[1][1], (float)m.at[2][2]);
    if ((double)(vec_greatest(values) - vec_least(values)) <= INERTIA_ROUNDING * (double)values.y) {
        *frame = quat_identity();
        return vec_splat(values.y);
    }
    for (int turns = 0;
         turns < 2 && (values.y < min_f(values.x, values.z) || values.y > max_f(values.x, values.z));
         turns++) {
        *frame = quat_mul(*frame, (Quat){0.5f, 0.5f, 0.5f, 0.5f}); // a third of a turn about the diagonal
        values = vec(values.y, values.z, values.x);
    }
    return values;
}

bool cn_check_mass(cairn_error *error, const char *field, const cairn_mass *mass) {
    char name[64];
    const Sym3 *inertia = &mass->inertia;
    Quat frame;
    const bool finite = vec_is_finite(vec(inertia->xx, inertia->yy, inertia->zz)) &&
                        vec_is_finite(vec(inertia->xy, inertia->xz, inertia->yz));
    const Vec3 values = finite ? find_principal_axes(inertia, &frame) : vec_zero();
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
    mover->inertia = find_principal_axes(&mass->inertia, &mover->principal);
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
