// Adding masses up, and finding their principal axes.
#ifndef CAIRN_CORE_INERTIA_H
#define CAIRN_CORE_INERTIA_H

#include "core/maths.h"

typedef struct {
    double at[3][3];
} Matrix;

// It starts as all zeros.
typedef struct {
    double mass;
    Point moment;
    Matrix inertia; // about the origin
} MassSum;

// `gyration` is the part's inertia for each kg, about its centre, in axes that `rotation` turns to the sum's.
void cn_add_mass(MassSum *sum, double mass, Point centre, const Sym3 *gyration, Quat rotation);

// Scaled to `given_mass` unless that is zero. An empty sum weighs 1 kg, and turns like a ball.
cairn_mass cn_total_mass(MassSum sum, float given_mass);

// The principal inertias, with the middle one about y, and the frame that they are in.
Vec3 cn_principal_axes(const Sym3 *inertia, Quat *frame);

#endif
