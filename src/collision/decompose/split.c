// Cutting. The portion whose hull wastes the most is tried against a few dozen planes, and the best is kept.
#include "collision/decompose/steps.h"

enum { HOLLOWS = 6, SHARDS_TRIED = 400, MAX_CANDIDATES = 9 + 6 + 4 * HOLLOWS };

// No side may have less than this share of the volume.
#define LEAST_SHARE 0.01

static double waste_of(const Portion *portion) {
    return portion->hull_volume > portion->volume ? portion->hull_volume - portion->volume : 0;
}

static bool measure_hull(Workshop *shop, Portion *portion, bool sampled) {
    return cn_gather_points(shop, portion, sampled) && cn_wrap_points(shop, &portion->hull_volume);
}

// ---- Planes to try. `hull` holds the vertices of the portion's hull.

typedef struct {
    uint32_t count;
    Plane planes[MAX_CANDIDATES];
} Candidates;

static float extent_along(const PointArray *hull, Vec3 direction) {
    float highest = -INFINITY;
    for (uint32_t i = 0; i < hull->count; i++)
        highest = max_f(highest, vec_dot(direction, vec_import(hull->items[i])));
    return highest;
}

static void add_plane(Candidates *candidates, Vec3 normal, Vec3 through) {
    candidates->planes[candidates->count++] = (Plane){normal, vec_dot(normal, through)};
}

// Across each axis at the quarters, and across each diagonal of two axes in the middle.
static void add_even_planes(const PointArray *hull, Candidates *candidates) {
    for (int i = 0; i < 15; i++) {
        const Vec3 axis = vec_axis(i % 3), next = vec_axis((i + 1) % 3);
        const Vec3 normal = i < 9 ? axis : vec_unit(vec_madd(axis, next, i < 12 ? 1.0f : -1.0f));
        const int quarters = i < 9 ? i / 3 + 1 : 2;
        const float low = -extent_along(hull, vec_negate(normal)), high = extent_along(hull, normal);
        add_plane(candidates, normal, vec_scale(normal, low + (high - low) * (float)quarters / 4));
    }
}

// A shard lies in a hollow if the hull stands out beyond its plane. Weighted by that volume, pick a few
// evenly, and try the plane of each and those that stand upright on its edges.
static void add_hollow_planes(const Portion *portion, const PointArray *hull, Candidates *candidates) {
    const uint32_t stride = portion->shards.count / SHARDS_TRIED + 1;
    float weights[SHARDS_TRIED], total = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < portion->shards.count; i += stride) {
        const Shard *shard = &portion->shards.items[i];
        const Vec3 area = triangle_area(shard->corners);
        const bool counts = !shard->cap && vec_length_squared(area) > 1e-30f;
        total += weights[count++] =
            counts ? max_f(extent_along(hull, area) - vec_dot(area, shard->corners[0]), 0) : 0;
    }
    float passed = 0;
    for (uint32_t i = 0, picked = 0; i < count && picked < HOLLOWS; i++) {
        passed += weights[i];
        if (weights[i] == 0 || passed * HOLLOWS < total * ((float)picked + 0.5f)) continue;
        const Vec3 *corners = portion->shards.items[i * stride].corners,
                   normal = vec_unit(triangle_area(corners));
        add_plane(candidates, normal, corners[0]);
        for (uint32_t edge = 0; edge < 3; edge++)
            add_plane(candidates, vec_unit(vec_cross(triangle_edge(corners, edge), normal)), corners[edge]);
        picked++;
    }
}

// ---- Cutting

static bool cut_in_two(Workshop *shop, const Portion *portion, Plane plane, bool sampled, Portion halves[2]) {
    return cn_cut_portion(shop, portion, plane, &halves[0]) && measure_hull(shop, &halves[0], sampled) &&
           cn_cut_portion(shop, portion, (Plane){vec_negate(plane.normal), -plane.offset}, &halves[1]) &&
           measure_hull(shop, &halves[1], sampled);
}

// Leaves the best cut in `halves`, or else marks the portion as settled.
static bool find_best_cut(Workshop *shop, double balance, Portion *portion, Portion halves[2]) {
    Candidates candidates = {0};
    if (!measure_hull(shop, portion, false)) return false;
    add_even_planes(&shop->points, &candidates);
    add_hollow_planes(portion, &shop->points, &candidates);
    const Plane *best = NULL;
    double least_cost = DBL_MAX;
    for (const Plane *plane = candidates.planes; plane < candidates.planes + candidates.count; plane++) {
        if (!cut_in_two(shop, portion, *plane, true, halves)) return false;
        const double a = waste_of(&halves[0]), b = waste_of(&halves[1]), cost = a + b + balance * fabs(a - b);
        const double least = LEAST_SHARE * portion->volume;
        if (halves[0].volume > least && halves[1].volume > least && cost < least_cost)
            least_cost = cost, best = plane;
    }
    portion->settled = !best;
    return !best || cut_in_two(shop, portion, *best, false, halves);
}

// Null if the waste is small enough, or can be made no smaller.
static Portion *most_wasteful(const PortionArray *portions, double excess) {
    Portion *worst = NULL;
    double waste = 0, volume = 0;
    for (Portion *portion = portions->items; portion < portions->items + portions->count; portion++) {
        waste += waste_of(portion), volume += portion->volume;
        if (!portion->settled && waste_of(portion) > (worst ? waste_of(worst) : 0)) worst = portion;
    }
    return waste > excess * volume ? worst : NULL;
}

bool cn_split_mesh(Workshop *shop, uint32_t most, double excess, double balance, PortionArray *portions) {
    if (!array_reserve(&shop->memory, portions, most)) return false;
    Portion *whole = array_push(portions), halves[2] = {0};
    *whole = (Portion){0};
    bool working = cn_whole_portion(shop, whole) && measure_hull(shop, whole, false);
    while (working && portions->count < most) {
        Portion *worst = most_wasteful(portions, excess);
        if (!worst) break;
        working = find_best_cut(shop, balance, worst, halves);
        if (!working || worst->settled) continue;
        cn_release_portion(&shop->memory, worst);
        *worst = halves[0], *array_push(portions) = halves[1];
        halves[0] = halves[1] = (Portion){0};
    }
    for (int i = 0; i < 2; i++) cn_release_portion(&shop->memory, &halves[i]);
    return working;
}
