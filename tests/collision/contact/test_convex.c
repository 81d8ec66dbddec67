// The closed forms, GJK and XenoCollide against each other and against brute force.
#include "collision/contact/algorithms.h"
#include "collision/contact/patch.h"
#include "collision/contact/slow_gap.h"
#include "support/shapes.h"

typedef enum { SCATTERED, TOUCHING, COINCIDENT, ALIGNED, FLAT, HUGE_AND_TINY } Arrangement;

typedef struct {
    CollisionPair pair;
    Solid a, b;
    double gap, tolerance;
    CollisionCounts counts;
} Trial;

static void measure(Trial *trial) {
    trial->a = solid_of(trial->pair.shape_a, &trial->pair.pose_a);
    trial->b = solid_of(trial->pair.shape_b, &trial->pair.pose_b);
    trial->gap = slow_gap(&trial->a, &trial->b);
}

// Moves b along the pair's normal until the gap is `wanted`.
static void set_gap(Trial *trial, float wanted) {
    CollisionPair wide = trial->pair;
    Collision found;
    wide.margin = 1e4f;
    for (int i = 0; i < 2; i++) {
        cn_collide(&wide, &(CollisionCache){0}, &found, &(CollisionCounts){0});
        if (found.count == 0) break;
        const Patch *patch = &found.patches[0];
        wide.pose_b.position = point_add(
            wide.pose_b.position, vec_scale(patch->normal, wanted - least_gap(patch->gaps, patch->count)));
    }
    trial->pair.pose_b = wide.pose_b;
}

static void arrange(Trial *trial, Random *random, Arrangement arrangement, int kinds) {
    static const Quat quarter_turns[] = {
        {0, 0, 0, 1}, {0.70710678f, 0, 0, 0.70710678f}, {0.5f, 0.5f, 0.5f, 0.5f}};
    const float size_a = arrangement == HUGE_AND_TINY ? 100 : 1,
                size_b = arrangement == HUGE_AND_TINY ? 0.02f : 1;
    const float flatness = arrangement == FLAT ? 0.004f : 1;
    CollisionPair *pair = &trial->pair;
    *pair = (CollisionPair){.margin = 0.5f * size_b, .slop = 1e-5f};
    pair->shape_a = random_shape(random, kinds / 4 % 4, size_a, flatness);
    pair->shape_b = random_shape(random, kinds % 4, size_b, flatness);
    pair->pose_a.rotation =
        arrangement == ALIGNED ? quarter_turns[random_below(random, 3)] : random_rotation(random);
    pair->pose_b.rotation =
        arrangement == ALIGNED ? quarter_turns[random_below(random, 3)] : random_rotation(random);
    const Vec3 offset = vec_import(random_vector(random, -size_a, size_a));
    pair->pose_b.position =
        precise(arrangement == ALIGNED ? vec(roundf(offset.x), offset.y, roundf(offset.z)) : offset);
    if (arrangement == COINCIDENT)
        pair->pose_b =
            (Pose){.rotation = random_below(random, 2) ? pair->pose_a.rotation : pair->pose_b.rotation};
    if (arrangement == TOUCHING) set_gap(trial, 0);
    if (arrangement == HUGE_AND_TINY) set_gap(trial, random_float(random, -0.005f, 0.005f));
    trial->tolerance = arrangement == HUGE_AND_TINY ? 3e-4 : 3e-5;
    measure(trial);
}

// Returns the least gap, or the margin if there is no patch.
static double check_collision(const Trial *trial, const Collision *found) {
    const double tolerance = trial->tolerance + 0.01 * fmax(-trial->gap, 0);
    if (found->count == 0) {
        assert_at_least(trial->gap, 0); // boxes that are apart need no point while their plane holds
        assert_at_most(found->clearance, trial->gap + tolerance);
        return trial->pair.margin;
    }
    const Patch *patch = &found->patches[0];
    const double along = gap_along(&trial->a, &trial->b, precise(patch->normal)),
                 least = least_gap(patch->gaps, patch->count);
    assert_near(vec_length(patch->normal), 1, 1e-5);
    assert_at_least(least, along - tolerance);
    if (trial->gap <= 0) assert_near(along, trial->gap, tolerance);
    if (trial->gap > 0) assert_at_least(along, -tolerance);
    return along;
}

static double collide_generally(Trial *trial, CollisionCache *cache, bool by_epa) {
    const CollisionPair *pair = &trial->pair;
    const Transform within = pose_within(&pair->pose_a, &pair->pose_b);
    const Encounter encounter = {pair->shape_a, pair->shape_b,  within.position, within.rotation,
                                 vec_zero(),    pair->margin,   pair->margin,    pair->slop,
                                 cache,         &trial->counts, by_epa};
    Collision found = {0};
    cn_collide_convex(&encounter, &found);
    found.patches[0].normal = quat_rotate(pair->pose_a.rotation, found.patches[0].normal);
    return check_collision(trial, &found);
}

static void release(const Trial *trial) {
    cairn_shape_release((cairn_shape *)trial->pair.shape_a);
    cairn_shape_release((cairn_shape *)trial->pair.shape_b);
}

static void hold_against_each_other(Arrangement arrangement) {
    Random random = {arrangement};
    Trial trial = {0};
    for (int i = 0; i < by_effort(64, 1600, 32000); i++) {
        arrange(&trial, &random, arrangement, i);
        Collision found;
        cn_collide(&trial.pair, &(CollisionCache){0}, &found, &trial.counts);
        const double dispatched = check_collision(&trial, &found),
                     wanted = fmin(trial.gap, trial.pair.margin);
        const double tolerance = trial.tolerance + 0.01 * fmax(-trial.gap, 0);
        const bool boxes =
            trial.pair.shape_a->kind == CAIRN_SHAPE_BOX && trial.pair.shape_b->kind == CAIRN_SHAPE_BOX;
        if (!boxes || trial.gap <= 0) assert_near(dispatched, wanted, tolerance); // an axis is not a distance
        const bool cores_meet =
            trial.a.radius > 0 && trial.b.radius > 0 && trial.gap + trial.a.radius + trial.b.radius < 1e-4;
        for (int by_epa = 0; by_epa < 2 && !cores_meet; by_epa++)
            assert_near(collide_generally(&trial, &(CollisionCache){0}, by_epa), wanted, tolerance);
        release(&trial);
    }
    assert_true(trial.counts.closed_form && trial.counts.gjk && trial.counts.xenocollide && trial.counts.epa);
}

TEST(scattered_pairs_agree) { hold_against_each_other(SCATTERED); }
TEST(touching_pairs_agree) { hold_against_each_other(TOUCHING); }
TEST(coincident_pairs_agree) { hold_against_each_other(COINCIDENT); }
TEST(aligned_pairs_agree) { hold_against_each_other(ALIGNED); }
TEST(flat_pairs_agree) { hold_against_each_other(FLAT); }
TEST(huge_and_tiny_pairs_agree) { hold_against_each_other(HUGE_AND_TINY); }

TEST(a_remembered_pair_follows_small_motions) {
    Random random = {7};
    Trial trial = {0};
    for (int i = 0; i < by_effort(8, 100, 3000); i++) {
        arrange(&trial, &random, TOUCHING, 12 + i % 4);
        trial.pair.slop = 0.0015f, trial.tolerance = 0.003;
        CollisionCache cache = {0};
        for (int step = 0; step < 10; step++) {
            trial.pair.pose_b.rotation = quat_unit(quat_mul(
                quat_of(vec_import(random_vector(&random, -0.02f, 0.02f)), 1), trial.pair.pose_b.rotation));
            set_gap(&trial, random_float(&random, -0.002f, 0.002f));
            measure(&trial);
            assert_near(collide_generally(&trial, &cache, false), trial.gap, 0.003);
        }
        release(&trial);
    }
    assert_at_most(trial.counts.xenocollide, 0.1 * trial.counts.gjk);
}

// A pair that remembers nothing takes no short cut.
TEST(a_remembered_cylinder_meets_as_a_new_one_does) {
    Random random = {11};
    Trial trial = {0};
    for (int i = 0; i < by_effort(60, 1500, 30000); i++) {
        cairn_shape *shapes[2];
        for (int k = 0; k < 2; k++)
            shapes[(i + k) % 2] = k == 0 || i % 5 == 4
                                      ? cairn_shape_cylinder(random_float(&random, 0.1f, 0.8f),
                                                             random_float(&random, 0.1f, 1), NULL, NULL)
                                      : random_shape(&random, i % 5, 1, 1);
        trial.pair = (CollisionPair){
            shapes[0],
            shapes[1],
            {.rotation = random_rotation(&random)},
            {precise(vec_scale(vec_import(random_direction(&random)), 4)), random_rotation(&random)},
            .margin = 0.015f,
            .slop = 0.0015f};
        CollisionCache cache = {0};
        for (int step = 0; step < 4; step++) {
            trial.pair.pose_b.rotation = quat_unit(quat_mul(
                quat_of(vec_import(random_vector(&random, -0.01f, 0.01f)), 1), trial.pair.pose_b.rotation));
            set_gap(&trial, 0.004f);
            Collision cold, warm;
            cn_collide(&trial.pair, &(CollisionCache){0}, &cold, &trial.counts);
            cn_collide(&trial.pair, &cache, &warm, &trial.counts);
            assert_true(cold.count == 1 && warm.count == 1);
            assert_near(collision_gap(&warm), collision_gap(&cold), 0.0004);
            assert_near(warm.clearance, cold.clearance, 1e-4);
            assert_at_least(vec_dot(warm.patches[0].normal, cold.patches[0].normal), cos(0.05));
            if (cold.patches[0].count == 1 && warm.patches[0].count == 1)
                assert_at_most(vec_length(vec_sub(warm.patches[0].points[0], cold.patches[0].points[0])),
                               0.03);
        }
        release(&trial);
    }
}

// The height of a point over a shape's surface.
static double height_over(const Solid *solid, Point point) {
    return slow_gap(solid, &(Solid){.vertex_count = 1, .vertices = {point}});
}

TEST(points_lie_on_both_shapes) {
    Random random = {8};
    Trial trial = {0};
    for (int i = 0; i < by_effort(64, 1600, 32000); i++) {
        arrange(&trial, &random, i & 16 ? ALIGNED : SCATTERED, i);
        trial.pair.margin = 0.015f, trial.pair.slop = 0.0015f;
        set_gap(&trial, -0.001f);
        measure(&trial);
        Collision found;
        cn_collide(&trial.pair, &(CollisionCache){0}, &found, &trial.counts);
        assert_true(found.count == 1 || trial.gap > 0);
        const Patch *patch = &found.patches[0];
        if (found.count) assert_near(least_gap(patch->gaps, patch->count), trial.gap, 0.0015);
        for (uint32_t k = 0; found.count && k < patch->count; k++) {
            const Point point = point_add(trial.pair.pose_b.position, patch->points[k]);
            assert_at_most(height_over(&trial.a, point), 3 * fabs((double)patch->gaps[k]) + 0.003);
            assert_at_most(height_over(&trial.b, point), 3 * fabs((double)patch->gaps[k]) + 0.003);
        }
        release(&trial);
    }
}

TEST(a_flat_side_gives_four_points_at_once) {
    cairn_vec3 corners[8];
    for (uint32_t i = 0; i < 8; i++) corners[i] = vec_export(box_vertex(vec_splat(0.5f), i));
    cairn_shape *cubes[] = {cairn_shape_box((cairn_vec3){0.5f, 0.5f, 0.5f}, NULL, NULL),
                            cairn_shape_hull(corners, 8, NULL, NULL)};
    for (int i = 0; i < 4; i++) {
        const CollisionPair pair = {
            cubes[i / 2], cubes[i % 2], pose_identity(), {{0.1, 0.999, 0}, {0, 0.3826834f, 0, 0.9238795f}},
            vec_zero(),   0.015f,       0.0015f};
        Collision found;
        cn_collide(&pair, &(CollisionCache){0}, &found, &(CollisionCounts){0});
        assert_int_equal(found.patches[0].count, 4);
        assert_near(found.patches[0].normal.y, 1, 1e-6);
        for (int k = 0; k < 4; k++) assert_near(found.patches[0].gaps[k], -0.001, 1e-6);
    }
    for (int i = 0; i < 2; i++) cairn_shape_release(cubes[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_pairs_agree),
        cmocka_unit_test(touching_pairs_agree),
        cmocka_unit_test(coincident_pairs_agree),
        cmocka_unit_test(aligned_pairs_agree),
        cmocka_unit_test(flat_pairs_agree),
        cmocka_unit_test(huge_and_tiny_pairs_agree),
        cmocka_unit_test(a_remembered_pair_follows_small_motions),
        cmocka_unit_test(a_remembered_cylinder_meets_as_a_new_one_does),
        cmocka_unit_test(points_lie_on_both_shapes),
        cmocka_unit_test(a_flat_side_gives_four_points_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
