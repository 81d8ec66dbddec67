// Velocity Verlet: a kick changes velocities by the forces, and a drift changes positions by the velocities.
#include "dynamics/solver/lane_bodies.h"

#include <string.h>

enum { SCREW_FLOATS = sizeof(Screw) / sizeof(float) };

// A kick treats all six numbers of a body alike, so it runs straight down the arrays.
#define FOR_FLOATS(i, begin, end)                                                                            \
    for (size_t i = (size_t)(begin)*SCREW_FLOATS; (i) < (size_t)(end)*SCREW_FLOATS; (i) += LANE_WIDTH)

LANE_INLINE Lane get(const Screw *screws, size_t i) { return load_lanes((const float *)screws + i); }
LANE_INLINE void set(Screw *screws, size_t i, Lane value) { store_lanes((float *)screws + i, value); }

// exp(-x), by the reciprocal of a series, which stays between 0 and 1 for any rate.
LANE_INLINE Lane decay(Lane x) {
    return divide(one(), madd(one(), x, madd(one(), x, madd(splat(0.5f), x, splat(1.0f / 6)))));
}

// V += kick A. Damping takes half its toll before and half after.
static void kick(const Pass *pass, uint32_t begin, uint32_t end) {
    const Bodies bodies = pass->bodies;
    const Lane time = splat(pass->kick);
    if (pass->has_joints) memcpy(bodies.last + begin, bodies.velocity + begin, (end - begin) * sizeof(Screw));
    FOR_FLOATS(i, begin, end) {
        const Lane kept = bodies.damping ? decay(mul(get(bodies.damping, i), splat(pass->kick / 2))) : one();
        const Lane velocity =
            mul(madd(mul(get(bodies.velocity, i), kept), get(bodies.acceleration, i), time), kept);
        set(bodies.velocity, i, velocity);
        set(bodies.before, i, velocity);
    }
}

// ---- Turning

// rad: the most that an uneven body turns at a time, unless that would take too many goes in a substep.
#define TUMBLE_ANGLE 0.125f
enum { MAX_TUMBLES = 256 };

// tan(|r| / 2) / |r|, from tan x = x + x^3 / 3: with it (r s, 1) is the rotation by r, up to its length.
// A turn of over 100 rad in a substep means nothing and would overflow, so it is left out.
LANE_INLINE Lane half_tangent_ratio(Lane angle_squared) {
    return choose(less(angle_squared, splat(1e4f)), madd(splat(0.5f), angle_squared, splat(1.0f / 24)),
                  zero());
}

// Of any length.
LANE_INLINE LaneQuat rotation_by(LaneVec r) {
    return (LaneQuat){v_scale(r, half_tangent_ratio(v_dot(r, r))), one()};
}

// q turned by a world rotation vector. It keeps its bits if that is zero.
LANE_INLINE LaneQuat turned(LaneQuat q, LaneVec r) {
    return q_choose(greater(v_dot(r, r), zero()), q_unit(q_mul(rotation_by(r), q)), q);
}

// Turns a body about one of its own axes. Its momentum is fixed in the world, so seen from the body the other
// two components, `p` and `q` in cyclic order, turn back. Returns the tangent of half the angle.
LANE_INLINE Lane turn_about_axis(Lane angle, Lane *p, Lane *q) {
    const Lane t = mul(angle, half_tangent_ratio(square(angle))), scale = divide(splat(2), madd(one(), t, t));
    const Lane cosine = sub(scale, one()), sine = mul(t, scale), old_p = *p;
    *p = madd(mul(cosine, old_p), sine, *q);
    *q = msub(mul(cosine, *q), sine, old_p);
    return t;
}

// Free flight of an uneven body. Its energy L^2 / 2 Iy + (1/Ix - 1/Iy) Lx^2 / 2 + (1/Iz - 1/Iy) Lz^2 / 2 has
// three terms, and each alone is a steady turn that keeps the momentum L: about L, about x, and about z.
LANE_INLINE void tumble(LaneQuat *orientation, LaneVec *spin, LaneVec inertia, LaneVec inverse, Lane h) {
    LaneVec momentum = v_mul(inertia, q_rotate(q_conjugate(*orientation), *spin));
    LaneQuat turn = rotation_by(v_scale(momentum, mul(h, inverse.y)));
    const Lane x =
        turn_about_axis(mul(mul(h, momentum.x), sub(inverse.x, inverse.y)), &momentum.y, &momentum.z);
    const Lane z =
        turn_about_axis(mul(mul(h, momentum.z), sub(inverse.z, inverse.y)), &momentum.x, &momentum.y);
    turn = q_mul(turn, (LaneQuat){{x, negate(mul(x, z)), z}, one()});
    *orientation = q_unit(q_mul(*orientation, turn));
    *spin = q_rotate(*orientation, v_mul(inverse, momentum));
}

// The three turns keep the energy only while they are small, so a fast body takes them in parts.
LANE_INLINE void tumble_in_parts(LaneQuat *orientation, LaneVec *spin, LaneVec inertia, LaneVec inverse,
                                 Lane h) {
    const Lane angle_squared = mul(v_dot(*spin, *spin), square(h));
    if (!any(greater(angle_squared, square(splat(TUMBLE_ANGLE))))) {
        tumble(orientation, spin, inertia, inverse, h);
        return;
    }
    Lane parts = one();
    for (int count = 1; count < MAX_TUMBLES; count *= 2) {
        const Mask more = greater(angle_squared, square(splat(TUMBLE_ANGLE * (float)count)));
        parts = choose(more, add(parts, parts), parts), h = choose(more, mul(h, splat(0.5f)), h);
    }
    for (; any(greater(parts, zero())); parts = sub(parts, one())) {
        LaneQuat next = *orientation;
        LaneVec next_spin = *spin;
        tumble(&next, &next_spin, inertia, inverse, h);
        *orientation = q_choose(greater(parts, zero()), next, *orientation);
        *spin = v_choose(greater(parts, zero()), next_spin, *spin);
    }
}

typedef struct {
    float *attitudes[LANE_WIDTH], *screws[LANE_WIDTH];
} Neighbours;

LANE_INLINE Neighbours neighbours_at(const Pass *pass, Screw *screws, uint32_t first) {
    Neighbours at;
    UNROLL for (uint32_t i = 0; i < LANE_WIDTH; i++) {
        at.attitudes[i] = (float *)&pass->bodies.attitude[first + i];
        at.screws[i] = (float *)&screws[first + i];
    }
    return at;
}

LANE_INLINE LaneVec row_of(float *const at[LANE_WIDTH], int offset, Lane *fourth) {
    return gather_vector((const float *const *)at, offset, fourth);
}

static void turn_bodies(const Pass *pass, uint32_t begin, uint32_t end) {
    const Lane h = splat(pass->h);
    for (uint32_t first = begin; first < end; first += LANE_WIDTH) {
        const Neighbours at = neighbours_at(pass, pass->bodies.velocity, first);
        Lane tumbles;
        LaneQuat start, end_orientation;
        start.v = row_of(at.attitudes, ROW(Attitude, orientation), &start.w);
        const LaneVec spin = row_of(at.screws, ROW(Screw, angular), NULL),
                      inertia = row_of(at.attitudes, ROW(Attitude, inertia), &tumbles);
        const Mask tumbling = both(greater(tumbles, zero()), greater(v_dot(spin, spin), zero()));
        end_orientation = mask_bits(tumbling) == ALL_LANES ? start : turned(start, v_scale(spin, h));
        if (any(tumbling)) {
            LaneVec new_spin = spin;
            tumble_in_parts(&start, &new_spin, inertia,
                            row_of(at.attitudes, ROW(Attitude, inverse_inertia), NULL), h);
            end_orientation = q_choose(tumbling, start, end_orientation);
            scatter_vector(at.screws, ROW(Screw, angular), v_choose(tumbling, new_spin, spin), zero());
        }
        scatter_vector(at.attitudes, ROW(Attitude, orientation), end_orientation.v, end_orientation.w);
    }
}

// What the last sweep changed is carried on as a force: A += (V - V0) / kick. Then D += h V.
static void drift(const Pass *pass, uint32_t begin, uint32_t end) {
    const Bodies bodies = pass->bodies;
    const Lane rate = splat(1 / pass->kick), h = splat(pass->h);
    FOR_FLOATS(i, begin, end) {
        const Lane velocity = get(bodies.velocity, i);
        set(bodies.acceleration, i,
            madd(get(bodies.acceleration, i), sub(velocity, get(bodies.before, i)), rate));
        set(bodies.moved, i, madd(get(bodies.moved, i), velocity, h));
    }
    turn_bodies(pass, begin, end);
}

// ---- The push adds to D, and the orientations then catch up with it.

static void begin_push(const Pass *pass, uint32_t begin, uint32_t end) {
    FOR_FLOATS(i, begin, end) {
        set(pass->bodies.velocity, i, snapped(get(pass->bodies.velocity, i)));
        set(pass->bodies.before, i, get(pass->bodies.moved, i));
    }
}

// rad in a substep: a slower body is no gyroscope.
#define GYROSCOPE_ANGLE 0.02f

// The share by which the push may change a gyroscope's energy. A thin rod's could otherwise multiply.
#define PUSH_ENERGY_SHARE 0.001f

// The push has no torque, so a gyroscope keeps its momentum and not its spin. Else a top would slowly lie
// down.
static void keep_momentum(const Pass *pass, uint32_t first, const LaneQuat *from, const LaneQuat *to,
                          Mask pushed) {
    const Neighbours at = neighbours_at(pass, pass->bodies.velocity, first);
    Lane tumbles;
    const LaneVec spin = row_of(at.screws, ROW(Screw, angular), NULL),
                  inertia = row_of(at.attitudes, ROW(Attitude, inertia), &tumbles);
    const Mask gyroscope = both(both(pushed, greater(tumbles, zero())),
                                greater(v_dot(spin, spin), square(splat(GYROSCOPE_ANGLE / pass->h))));
    if (!any(gyroscope)) return;
    const LaneVec momentum = q_rotate(*from, v_mul(inertia, q_rotate(q_conjugate(*from), spin)));
    const LaneVec inverse = row_of(at.attitudes, ROW(Attitude, inverse_inertia), NULL);
    const LaneVec new_spin = q_rotate(*to, v_mul(inverse, q_rotate(q_conjugate(*to), momentum)));
    const Mask gentle = less(magnitude(v_dot(momentum, v_sub(new_spin, spin))),
                             mul(v_dot(momentum, spin), splat(PUSH_ENERGY_SHARE)));
    scatter_vector(at.screws, ROW(Screw, angular),
                   v_choose(both(gyroscope, gentle), v_snapped(new_spin), spin), zero());
}

static void end_push(const Pass *pass, uint32_t begin, uint32_t end) {
    for (uint32_t first = begin; first < end; first += LANE_WIDTH) {
        const Neighbours at = neighbours_at(pass, pass->bodies.moved, first),
                         before = neighbours_at(pass, pass->bodies.before, first);
        LaneQuat from;
        from.v = row_of(at.attitudes, ROW(Attitude, orientation), &from.w);
        const LaneVec turn = v_sub(row_of(at.screws, ROW(Screw, angular), NULL),
                                   row_of(before.screws, ROW(Screw, angular), NULL));
        const Mask pushed = greater(v_dot(turn, turn), zero());
        const LaneQuat to = turned(from, turn);
        if (any(pushed)) keep_momentum(pass, first, &from, &to, pushed);
        scatter_vector(at.attitudes, ROW(Attitude, orientation), v_snapped(to.v), snapped(to.w));
    }
}

const Kernels KERNEL(kernels) = {LANE_SET_NAME, LANE_WIDTH,        kick,          drift,         begin_push,
                                 end_push,      &KERNEL(contacts), &KERNEL(rows), KERNEL(pivots)};
