#include "core/inertia.h"

#include "core/precise.h"

// Inertias, or their products, that differ by less than this share are taken to be equal: it is only
// rounding.
#define INERTIA_ROUNDING 1e-6

static Matrix matrix_of(const Sym3 *m) {
    return (Matrix){{{(double)m->xx, (double)m->xy, (double)m->xz},
                     {(double)m->xy, (double)m->yy, (double)m->yz},
                     {(double)m->xz, (double)m->yz, (double)m->zz}}};
}

// ---- Summing

// The parallel axis theorem: m (|p|^2 - p p').
static void add_point_mass(Matrix *inertia, double mass, Point p) {
    const double at[3] = {p.x, p.y, p.z};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            inertia->at[i][k] += mass * ((i == k ? precise_dot(p, p) : 0) - at[i] * at[k]);
}

void cn_add_mass(MassSum *sum, double mass, Point centre, const Sym3 *gyration, Quat rotation) {
    const Mat3 inverse = mat_of_quat(quat_conjugate(rotation));
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            sum->inertia.at[i][k] +=
                mass * (double)vec_dot(inverse.column[i], sym_apply(gyration, inverse.column[k]));
    add_point_mass(&sum->inertia, mass, centre);
    sum->mass += mass;
    sum->moment = precise_add(sum->moment, precise_scale(centre, mass));
}

cairn_mass cn_total_mass(MassSum sum, float given_mass) {
    if (sum.mass == 0)
        sum = (MassSum){1, {0, 0, 0}, {{{0.1, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}}}}; // a ball of radius 0.5 m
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

Vec3 cn_principal_axes(const Sym3 *inertia, Quat *frame) {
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
