// Every element is an energy U of its corners, and is visited once a substep. It moves each corner by
//
//   -w h^2 dU/dx / max(1 + s / 2, s)      where s is h^2 times its own angular frequency squared.
//
// XPBD divides by 1 + s, which adds a compliance that follows the step and the mesh. But at rest a sweep
// finds each element already strained by its neighbours, by half of that, so with s / 2 the two cancel. The
// other branch is a whole projection, which is as stiff as a substep can be, and stable at any stiffness.
#include "soft/lane_particles.h"

// Of a tetrahedron's nearest rotation. Each squares the error.
enum { ROTATION_ROUNDS = 3 };

// ---- Elements

// LANE_WIDTH elements. An edge runs from the first corner to each of the others.
typedef struct {
    Particle *particles;
    const uint32_t *indices;
    const float *numbers;
    Lane weights[4];
    LaneVec moves[4], spans[4]; // the second is an edge as the substep began
} Corners;

LANE_INLINE void locate(const Corners *corners, size_t k, float *at[LANE_WIDTH]) {
    UNROLL for (uint32_t i = 0; i < LANE_WIDTH; i++) at[i] =
        (float *)corners->particles + corners->indices[k * BLOCK + i];
}

LANE_INLINE void take(const Sweep *sweep, const Elements *elements, uint32_t first, uint32_t count,
                      Corners *corners) {
    const size_t block = first / BLOCK, lane = first % BLOCK;
    LaneVec origin = v_zero();
    corners->particles = sweep->particles;
    corners->indices = elements->particles.items + block * count * BLOCK + lane;
    corners->numbers =
        elements->width ? elements->numbers.items + block * elements->width * BLOCK + lane : NULL;
    UNROLL for (uint32_t k = 0; k < count; k++) {
        float *at[LANE_WIDTH];
        locate(corners, k, at);
        const LaneVec place = gather_vector((const float *const *)at, PLACE, &corners->weights[k]);
        if (k == 0) origin = place;
        corners->spans[k] = v_sub(place, origin);
        corners->moves[k] = gather_vector((const float *const *)at, MOVE, NULL);
    }
}

LANE_INLINE void put(const Corners *corners, uint32_t count) {
    UNROLL for (uint32_t k = 0; k < count; k++) {
        float *at[LANE_WIDTH];
        locate(corners, k, at), scatter_vector(at, MOVE, corners->moves[k], zero());
    }
}

LANE_INLINE Lane number(const Corners *corners, size_t which) {
    return load_lanes(corners->numbers + which * BLOCK);
}

LANE_INLINE LaneVec edge(const Corners *corners, uint32_t k) {
    return v_add(corners->spans[k], v_sub(corners->moves[k], corners->moves[0]));
}

LANE_INLINE void push(Corners *corners, uint32_t k, LaneVec impulse) {
    corners->moves[k] = v_madd(corners->moves[k], impulse, corners->weights[k]);
}

// For U = C^2 / (2 compliance), where `response` is the sum of w |dC/dx|^2.
LANE_INLINE Lane resistance(Lane compliance, Lane response) {
    return most(madd(compliance, response, splat(0.5f)), response);
}

// For C = |vector| - rest.
LANE_INLINE LaneVec pull_to_length(LaneVec vector, Lane rest, Lane compliance, Lane response) {
    const Lane length = most(v_length(vector), splat(1e-12f));
    return v_scale(vector, divide(sub(rest, length),
                                  most(mul(length, resistance(compliance, response)), splat(1e-30f))));
}

// The vector of a link or a hinge is a sum of factors times edges.
LANE_INLINE void hold_length(Corners *corners, uint32_t count, const Lane *factors, Lane rest,
                             Lane compliance) {
    LaneVec sum = v_zero();
    Lane first = zero(), response = zero();
    UNROLL for (uint32_t k = 1; k < count; k++) {
        sum = v_madd(sum, edge(corners, k), factors[k - 1]), first = sub(first, factors[k - 1]);
        response = madd(response, corners->weights[k], square(factors[k - 1]));
    }
    response = madd(response, corners->weights[0], square(first));
    const LaneVec impulse = pull_to_length(sum, rest, compliance, response);
    UNROLL for (uint32_t k = 0; k < count; k++) corners->moves[k] =
        v_madd(corners->moves[k], impulse, mul(corners->weights[k], k ? factors[k - 1] : first));
}

// U = stretch (length - rest)^2 / (2 rest)
static void links(const Sweep *sweep, const Elements *elements, uint32_t begin, uint32_t end) {
    FOR_LANES(first, begin, end) {
        Corners corners;
        take(sweep, elements, first, 2, &corners);
        const Lane rest = number(&corners, LINK_LENGTH);
        hold_length(&corners, 2, (Lane[]){one()}, rest, mul(rest, splat(sweep->stretch_softness)));
        put(&corners, 2);
    }
}

// A triangle's two threads, as vectors that are of unit length at rest. A pull on one changes both, by their
// responses, so the corners need to be moved only once.
typedef struct {
    LaneVec threads[2], pulls[2];
    Lane own[2], shared;
} Weave;

LANE_INLINE void pull_thread(Weave *weave, int which, LaneVec pull) {
    weave->pulls[which] = v_add(weave->pulls[which], pull);
    weave->threads[which] = v_madd(weave->threads[which], pull, weave->own[which]);
    weave->threads[!which] = v_madd(weave->threads[!which], pull, weave->shared);
}

// C is the cosine of the angle between the threads, whose lengths are taken as fixed.
LANE_INLINE void hold_square(Weave *weave, Lane compliance) {
    const LaneVec warp = weave->threads[0], weft = weave->threads[1];
    const Lane of_warp = v_dot(warp, warp), of_weft = v_dot(weft, weft), skew = v_dot(warp, weft);
    const Lane response =
        madd(madd(mul(weave->own[0], of_weft), weave->own[1], of_warp), add(skew, skew), weave->shared);
    const Lane scale =
        over(negate(skew), resistance(mul(compliance, most(mul(of_warp, of_weft), one())), response));
    pull_thread(weave, 0, v_scale(weft, scale)), pull_thread(weave, 1, v_scale(warp, scale));
}

// U = area (stretch (strain of warp^2 + strain of weft^2) + shear angle^2) / 2
LANE_INLINE void solve_triangle(const Sweep *sweep, Corners *corners, uint32_t wing) {
    const uint32_t own[3] = {0, 1, 2 + wing};
    const size_t first = (size_t)wing * TRIANGLE_NUMBERS;
    Weave weave = {.shared = zero()};
    Lane factors[2][3];
    UNROLL for (size_t i = 0; i < 2; i++) {
        factors[i][1] = number(corners, first + TRIANGLE_U1 + 2 * i);
        factors[i][2] = number(corners, first + TRIANGLE_U2 + 2 * i);
        factors[i][0] = negate(add(factors[i][1], factors[i][2]));
        weave.threads[i] =
            v_madd(v_scale(edge(corners, 1), factors[i][1]), edge(corners, own[2]), factors[i][2]);
    }
    UNROLL for (int k = 0; k < 3; k++) {
        UNROLL for (int i = 0; i < 2; i++) weave.own[i] =
            madd(weave.own[i], mul(corners->weights[own[k]], factors[i][k]), factors[i][k]);
        weave.shared = madd(weave.shared, mul(corners->weights[own[k]], factors[0][k]), factors[1][k]);
    }
    const Lane inverse_area = number(corners, first + TRIANGLE_INVERSE_AREA),
               compliance = mul(inverse_area, splat(sweep->stretch_softness));
    hold_square(&weave, mul(inverse_area, splat(sweep->shear_softness)));
    UNROLL for (int i = 0; i < 2; i++)
        pull_thread(&weave, i, pull_to_length(weave.threads[i], one(), compliance, weave.own[i]));
    UNROLL for (uint32_t k = 0; k < 3; k++)
        push(corners, own[k], v_madd(v_scale(weave.pulls[0], factors[0][k]), weave.pulls[1], factors[1][k]));
}

LANE_INLINE void solve_triangles(const Sweep *sweep, const Elements *elements, uint32_t wings, uint32_t begin,
                                 uint32_t end) {
    FOR_LANES(first, begin, end) {
        Corners corners;
        take(sweep, elements, first, 2 + wings, &corners);
        UNROLL for (uint32_t wing = 0; wing < wings; wing++) solve_triangle(sweep, &corners, wing);
        put(&corners, 2 + wings);
    }
}

static void triangles(const Sweep *sweep, const Elements *elements, uint32_t begin, uint32_t end) {
    solve_triangles(sweep, elements, 1, begin, end);
}
static void quads(const Sweep *sweep, const Elements *elements, uint32_t begin, uint32_t end) {
    solve_triangles(sweep, elements, 2, begin, end);
}

// The sum's length over the size is the curvature, and U = bend size (change of curvature)^2 / 2.
LANE_INLINE void bend(const Sweep *sweep, const Elements *elements, uint32_t count, uint32_t begin,
                      uint32_t end) {
    FOR_LANES(first, begin, end) {
        Corners corners;
        take(sweep, elements, first, count, &corners);
        const Lane factors[3] = {number(&corners, HINGE_WEIGHTS), number(&corners, HINGE_WEIGHTS + 1),
                                 number(&corners, HINGE_WEIGHTS + 2)};
        hold_length(&corners, count, factors, number(&corners, HINGE_REST),
                    mul(number(&corners, HINGE_SIZE), splat(sweep->bend_softness)));
        put(&corners, count);
    }
}

static void rope_hinges(const Sweep *sweep, const Elements *elements, uint32_t begin, uint32_t end) {
    bend(sweep, elements, 3, begin, end);
}

static void sheet_hinges(const Sweep *sweep, const Elements *elements, uint32_t begin, uint32_t end) {
    bend(sweep, elements, 4, begin, end);
}

// ---- The air

// Of the drag: what acts in every direction. With the speed that is added, it brings a slow swing to rest.
#define SKIN_FRICTION 0.02f
#define STIRRING_SPEED 0.5f // m/s

// A plate that meets air at velocity u has the drag  density area drag |u| (u . n) / 2  along its normal n.
// With no lift, only the part of that along u. The speeds and normals are those at the start of the step, and
// each substep is implicit, so the lightest cloth is steady in any wind.
static void aim_breezes(const Sweep *sweep, const Elements *facings, uint32_t begin, uint32_t end) {
    FOR_LANES(first, begin, end) {
        Corners corners;
        take(sweep, facings, first, 3, &corners);
        const LaneVec axis = sweep->is_rope ? corners.spans[1] : v_cross(corners.spans[1], corners.spans[2]);
        const LaneVec through = v_scale(
            v_sub(row_of(sweep->particles + first, MOVE, NULL), v_splat(sweep->wind)), splat(1 / sweep->h));
        const Lane squared = most(v_dot(axis, axis), splat(1e-30f)),
                   speed_squared = most(v_dot(through, through), splat(1e-6f));
        const Lane toll = mul(splat(sweep->exposure), add(root(speed_squared), splat(STIRRING_SPEED)));
        const Lane share = divide(toll, madd(one(), toll, splat(1 + SKIN_FRICTION)));
        const Lane even = sweep->is_rope ? one()
                                         : divide(mul(splat(1 - sweep->lift), square(v_dot(axis, through))),
                                                  mul(squared, speed_squared));
        store_three(
            urges_at(sweep, first), URGE_AXIS,
            v_scale(axis, root(divide(mul(share, splat(sweep->is_rope ? 1 : sweep->lift)), squared))));
        store_lanes(urges_at(sweep, first) + (size_t)URGE_EVEN * BLOCK,
                    mul(share, add(even, splat(SKIN_FRICTION))));
    }
}

// ---- Tetrahedra. A matrix is three columns.

LANE_INLINE Lane inner(const LaneVec a[3], const LaneVec b[3]) {
    return add(add(v_dot(a[0], b[0]), v_dot(a[1], b[1])), v_dot(a[2], b[2]));
}

// To the size of a rotation.
LANE_INLINE void normalise(LaneVec m[3]) {
    const Lane scale = root(over(splat(3), inner(m, m)));
    UNROLL for (int i = 0; i < 3; i++) m[i] = v_scale(m[i], scale);
}

// Adding its cofactors keeps a matrix's axes, and takes its stretches (a, b, c) to (a + bc, b + ca, c + ab).
// Those even out, and a flat or inverted one comes back the short way. One that has shrunk to a line or a
// point has no cofactors, and is nudged.
LANE_INLINE void nearest_rotation(const LaneVec f[3], LaneVec r[3]) {
    const LaneVec areas[3] = {v_cross(f[1], f[2]), v_cross(f[2], f[0]), v_cross(f[0], f[1])};
    const Lane nudge = choose(less(inner(areas, areas), splat(1e-6f)), splat(0.1f), zero());
    UNROLL for (int i = 0; i < 3; i++) r[i] = f[i];
    r[0].x = add(r[0].x, nudge), r[1].y = add(r[1].y, nudge), r[2].z = add(r[2].z, nudge);
    for (int round = 0; round < ROTATION_ROUNDS; round++) {
        normalise(r);
        const LaneVec cofactors[3] = {v_cross(r[1], r[2]), v_cross(r[2], r[0]), v_cross(r[0], r[1])};
        UNROLL for (int i = 0; i < 3; i++) r[i] = v_add(r[i], cofactors[i]);
    }
    normalise(r);
}

// With F the deformation and R its rotation, U = volume (mu |F - R|^2 + lambda trace(R' (F - R))^2 / 2).
static void solids(const Sweep *sweep, const Elements *elements, uint32_t begin, uint32_t end) {
    const Lane twice_mu = splat(2 * sweep->mu), lambda = splat(sweep->lambda);
    FOR_LANES(first, begin, end) {
        Corners corners;
        LaneVec f[3] = {v_zero(), v_zero(), v_zero()}, r[3], strain[3], stress[3], forces[4];
        take(sweep, elements, first, 4, &corners);
        UNROLL for (uint32_t k = 0; k < 9; k++) f[k % 3] =
            v_madd(f[k % 3], edge(&corners, 1 + k / 3), number(&corners, SOLID_GRADIENTS + k));
        nearest_rotation(f, r);
        UNROLL for (int i = 0; i < 3; i++) strain[i] = v_sub(f[i], r[i]);
        const Lane volume = number(&corners, SOLID_VOLUME), swelling = mul(lambda, inner(r, strain));
        UNROLL for (int i = 0; i < 3; i++) stress[i] =
            v_scale(v_madd(v_scale(strain[i], twice_mu), r[i], swelling), volume);
        UNROLL for (int k = 0; k < 4; k++) forces[k] = v_zero();
        UNROLL for (uint32_t k = 0; k < 9; k++) forces[1 + k / 3] =
            v_msub(forces[1 + k / 3], stress[k % 3], number(&corners, SOLID_GRADIENTS + k));
        forces[0] = v_sub(v_sub(v_sub(v_zero(), forces[1]), forces[2]), forces[3]);
        Lane effort = zero();
        UNROLL for (int k = 0; k < 4; k++) effort =
            madd(effort, corners.weights[k], v_dot(forces[k], forces[k]));
        // s for the way that it is strained now, and the most that s can be.
        const Lane present = divide(effort, most(inner(stress, strain), splat(FLT_MIN)));
        const Lane greatest = mul(
            madd(mul(twice_mu, number(&corners, SOLID_SHEARING)), lambda, number(&corners, SOLID_SWELLING)),
            splat(sweep->weight));
        const Lane scale = divide(one(), most(madd(one(), least(present, greatest), splat(0.5f)), greatest));
        UNROLL for (uint32_t k = 0; k < 4; k++) push(&corners, k, v_scale(forces[k], scale));
        put(&corners, 4);
    }
}

const SoftKernels KERNEL(soft_kernels) = {
    .aim_breezes = aim_breezes,
    .look_ahead = KERNEL(look_ahead),
    .keep_bending = KERNEL(keep_bending),
    .advance = KERNEL(advance_particles),
    .walls = KERNEL(press_walls),
    .look_around = KERNEL(look_around),
    .links = links,
    .triangles = triangles,
    .quads = quads,
    .rope_hinges = rope_hinges,
    .sheet_hinges = sheet_hinges,
    .solids = solids,
};
