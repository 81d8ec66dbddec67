// Two boxes, by the separating axis theorem: if they are apart, they are apart along one of their six face
// normals or the nine cross products of their edges, and if not, one of those is the way out. Axes go three
// at a time.
#include "collision/contact/algorithms.h"
#include "collision/contact/patch.h"
#include "collision/contact/separate.h"

enum { A_FACES, B_FACES, EDGES, AXIS_GROUPS = EDGES + 3 };

typedef struct {
    Lane x, y, z;
} Axes;

typedef struct {
    const Encounter *encounter;
    Mat3 b_axes;
    float gaps[AXIS_GROUPS][LANE_WIDTH], scores[AXIS_GROUPS][LANE_WIDTH];
} AxisTest;

FORCE_INLINE Lane along(Axes axes, Vec3 v) {
    return madd(madd(mul(axes.x, splat(v.x)), axes.y, splat(v.y)), axes.z, splat(v.z));
}

FORCE_INLINE Lane extent(Axes cosines, Vec3 half) {
    return along((Axes){magnitude(cosines.x), magnitude(cosines.y), magnitude(cosines.z)}, half);
}

// Of the axes that separate, the best stays open the longest as b travels, so that a box does not catch on
// the seam between two tiles. `handicap` keeps rounding from changing the choice between equals. Returns
// false if some axis puts the boxes out of range.
FORCE_INLINE bool test_axes(AxisTest *test, int group, Axes axes, float handicap) {
    const Encounter *encounter = test->encounter;
    const Lane length_squared = madd(madd(mul(axes.x, axes.x), axes.y, axes.y), axes.z, axes.z);
    const Mask sound = greater(length_squared, splat(1e-6f)); // parallel edges have no cross product
    const Lane scale = group < EDGES ? splat(1) : divide(splat(1), root(most(length_squared, splat(1e-6f))));
    const Axes in_b = {along(axes, test->b_axes.column[0]), along(axes, test->b_axes.column[1]),
                       along(axes, test->b_axes.column[2])};
    const Lane apart = along(axes, encounter->offset), travel = mul(along(axes, encounter->travel), scale);
    const Lane sizes =
        add(extent(axes, encounter->shape_a->half_extents), extent(in_b, encounter->shape_b->half_extents));
    const Lane gap = choose(sound, mul(sub(magnitude(apart), sizes), scale), splat(-FLT_MAX / 2));
    const Lane opening = least(choose(less(apart, zero()), negate(travel), travel), zero());
    const Lane left = madd(add(gap, opening), most(opening, splat(-encounter->slop)), splat(STOPPING_SLOPS));
    const Lane lasting = least(gap, most(left, splat(-CLEAR_SLOPS * encounter->slop)));
    store_lanes(test->gaps[group], gap);
    store_lanes(test->scores[group],
                sub(madd(lasting, gap, splat(0.01f)), splat(handicap * encounter->slop)));
    return !any(greater(gap, splat(encounter->range)));
}

// Returns the number of groups tested, negated if the last of them put the boxes out of range.
static int test_all_axes(AxisTest *test) {
    static const float identity[3][LANE_WIDTH] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    const Vec3 *b = test->b_axes.column;
    const float rows[3][LANE_WIDTH] = {
        {b[0].x, b[1].x, b[2].x, 0}, {b[0].y, b[1].y, b[2].y, 0}, {b[0].z, b[1].z, b[2].z, 0}};
    const Lane x = load_lanes(rows[0]), y = load_lanes(rows[1]), z = load_lanes(rows[2]);
    if (!test_axes(test, A_FACES,
                   (Axes){load_lanes(identity[0]), load_lanes(identity[1]), load_lanes(identity[2])}, 0))
        return -1;
    if (!test_axes(test, B_FACES, (Axes){x, y, z}, 0.1f)) return -2;
    bool in_range = test_axes(test, EDGES, (Axes){zero(), negate(z), y}, 0.5f);
    in_range &= test_axes(test, EDGES + 1, (Axes){z, zero(), negate(x)}, 0.5f);
    in_range &= test_axes(test, EDGES + 2, (Axes){negate(y), x, zero()}, 0.5f);
    return in_range ? AXIS_GROUPS : -AXIS_GROUPS;
}

// The place of the greatest of the first `groups` rows, as 4 * group + axis.
static int greatest_of(float values[AXIS_GROUPS][LANE_WIDTH], int groups) {
    Lane greatest = load_lanes(values[0]);
    for (int group = 1; group < groups; group++) greatest = most(greatest, load_lanes(values[group]));
    float lanes[LANE_WIDTH];
    store_lanes(lanes, greatest);
    uint32_t places = 1u << (LANE_WIDTH * groups - 2);
    for (int group = 0; group < groups; group++)
        places |= mask_bits(equal(load_lanes(values[group]), splat(highest_lane(lanes))))
                  << LANE_WIDTH * group;
    return (int)lowest_bit(places);
}

static Vec3 axis_at(const AxisTest *test, int group, int index) {
    const Vec3 of_b = test->b_axes.column[index];
    const Vec3 axis = group == A_FACES   ? vec_axis(index)
                      : group == B_FACES ? of_b
                                         : vec_unit(vec_cross(vec_axis(group - EDGES), of_b));
    return vec_scale(axis, sign_f(vec_dot(axis, test->encounter->offset)));
}

// Where an edge of a, along axis `edge_a`, passes nearest the line of b's edge.
static Vec3 edge_witness(const Difference *boxes, const Separation *separation, int edge_a, Vec3 along_b) {
    Vec3 witness = convex_vertex(boxes->a, separation->support.of_a);
    const Vec3 to_b = vec_sub(convex_vertex(boxes->b, separation->support.of_b), witness);
    const Vec3 across = vec_cross(along_b, separation->normal);
    const float centre = boxes->a->position.raw[edge_a], half = boxes->a->half_extents.raw[edge_a];
    witness.raw[edge_a] = clamp_f(witness.raw[edge_a] + vec_dot(to_b, across) / across.raw[edge_a],
                                  centre - half, centre + half);
    return witness;
}

void cn_collide_boxes(const Encounter *encounter, Collision *result) {
    AxisTest test;
    test.encounter = encounter;
    test.b_axes = mat_of_quat(encounter->rotation);
    const int groups = test_all_axes(&test), widest = greatest_of(test.gaps, groups < 0 ? -groups : groups);
    result->clearance = test.gaps[widest / LANE_WIDTH][widest % LANE_WIDTH];
    if (groups < 0) return;

    const int best = greatest_of(test.scores, AXIS_GROUPS), group = best / LANE_WIDTH,
              index = best % LANE_WIDTH;
    Convex a, b;
    cn_place_a(encounter, &a);
    cn_place_turned_b(encounter, &test.b_axes, &b);
    const Difference boxes = {&a, &b, vec_zero()};
    Separation separation = cn_separation_along(&boxes, axis_at(&test, group, index));
    separation.has_witness = group >= EDGES;
    if (separation.has_witness)
        separation.witness = edge_witness(&boxes, &separation, group - EDGES, test.b_axes.column[index]);
    cn_make_patch(encounter, &boxes, &separation, result);
    // The boxes may be apart along a face's normal and yet not over that face. If the plane holds, no point
    // is needed.
    const float left_open = separation.gap + min_f(vec_dot(separation.normal, encounter->travel), 0);
    if (result->count == 0 && left_open < -CLEAR_SLOPS * encounter->slop)
        cn_collide_convex(encounter, result);
}
