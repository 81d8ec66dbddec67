#include "collision/decompose/portion.h"

#include "cairn/query.h"
#include "collision/shapes/surface.h"

#include <string.h>

enum { SAMPLED_SHARDS = 1000 };

static double cone_volume(const Vec3 corners[3], Vec3 apex) {
    const Point origin = precise(apex), a = precise_sub(precise(corners[0]), origin);
    return precise_dot(a, precise_area(precise(corners[0]), precise(corners[1]), precise(corners[2]))) / 6;
}

static void measure_volume(Portion *portion) {
    portion->volume = 0;
    for (uint32_t i = 0; i < portion->shards.count; i++)
        portion->volume += cone_volume(portion->shards.items[i].corners, portion->shards.items[0].corners[0]);
}

bool cn_whole_portion(Workshop *shop, Portion *whole) {
    const uint32_t count = shop->mesh->mesh.triangle_count;
    if (!array_resize(&shop->memory, &whole->shards, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const Triangle triangle = cn_surface_triangle(shop->mesh, i);
        whole->shards.items[i] =
            (Shard){{triangle.corners[0], triangle.corners[1], triangle.corners[2]}, false};
    }
    measure_volume(whole);
    for (uint32_t i = 0; i < count && whole->volume < 0; i++) turn_over(whole->shards.items[i].corners);
    whole->volume = fabs(whole->volume);
    return true;
}

// ---- Cutting

typedef struct {
    Plane plane;
    float tolerance;
    bool has_hub;
    Vec3 hub; // of the fan
} Knife;

static float height_over(const Knife *knife, Vec3 point) {
    const float height = vec_dot(knife->plane.normal, point) - knife->plane.offset;
    return fabsf(height) <= knife->tolerance ? 0 : height;
}

// Adds at most five shards. One that lies in the plane goes to the side where its solid is.
static void cut_shard(Knife *knife, const Shard *shard, Portion *part) {
    float heights[3];
    for (int i = 0; i < 3; i++) heights[i] = height_over(knife, shard->corners[i]);
    const bool in_plane = heights[0] == 0 && heights[1] == 0 && heights[2] == 0;
    if (in_plane ? shard->cap || vec_dot(triangle_area(shard->corners), knife->plane.normal) <= 0
                 : min_f(min_f(heights[0], heights[1]), heights[2]) >= 0)
        return;
    Vec3 kept[4];
    bool on_plane[4];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3, low = heights[i] < 0 ? i : next, high = i + next - low;
        if (heights[i] <= 0) on_plane[count] = heights[i] == 0, kept[count++] = shard->corners[i];
        if (heights[low] >= 0 || heights[high] <= 0) continue;
        on_plane[count] = true; // measured from the low end, so that both shards on an edge agree
        kept[count++] = vec_madd(shard->corners[low], vec_sub(shard->corners[high], shard->corners[low]),
                                 heights[low] / (heights[low] - heights[high]));
    }
    for (int i = 2; i < count; i++)
        *array_push(&part->shards) = (Shard){{kept[0], kept[i - 1], kept[i]}, shard->cap};
    for (int i = 0; i < count; i++) {
        if (!on_plane[i] || !on_plane[(i + 1) % count]) continue;
        if (!knife->has_hub) knife->has_hub = true, knife->hub = kept[i];
        *array_push(&part->shards) = (Shard){{knife->hub, kept[(i + 1) % count], kept[i]}, true};
    }
}

// From inside, a ray crosses the surface an odd number of times.
static bool is_in_solid(const Workshop *shop, Vec3 point) {
    const Vec3 reach = vec_scale(vec(0.48f, 0.6f, 0.64f), 2 * shop->mesh->core_reach);
    cairn_query ray = cairn_query_ray(precise(point), vec_export(reach));
    uint32_t crossings;
    ray.back_faces = ray.each_part = true;
    cairn_shape_find_all(shop->mesh, pose_identity(), &ray, NULL, 0, &crossings, NULL);
    return crossings % 2;
}

// Where the new cut meets two old ones. There is room.
static void add_corner(const Workshop *shop, Portion *part, Plane a, Plane b, Plane c) {
    const Vec3 bc = vec_cross(b.normal, c.normal), ca = vec_cross(c.normal, a.normal),
               ab = vec_cross(a.normal, b.normal);
    const float determinant = vec_dot(a.normal, bc);
    if (fabsf(determinant) < 0.01f) return;
    const Vec3 corner =
        vec_scale(vec_madd(vec_madd(vec_scale(bc, a.offset), ca, b.offset), ab, c.offset), 1 / determinant);
    for (uint32_t i = 0; i < part->cut_count; i++)
        if (vec_dot(part->cuts[i].normal, corner) - part->cuts[i].offset > shop->tolerance) return;
    const Vec3 inward = vec_scale(vec_add(vec_add(bc, ca), ab), -4 * shop->tolerance / determinant);
    if (is_in_solid(shop, vec_add(corner, inward))) *array_push(&part->corners) = vec_export(corner);
}

bool cn_cut_portion(Workshop *shop, const Portion *portion, Plane plane, Portion *part) {
    Knife knife = {plane, shop->tolerance, .has_hub = false};
    part->shards.count = part->corners.count = 0;
    for (uint32_t i = 0; i < portion->shards.count; i++) {
        if (!array_reserve_more(&shop->memory, &part->shards, 5)) return false;
        cut_shard(&knife, &portion->shards.items[i], part);
    }
    measure_volume(part);
    memcpy(part->cuts, portion->cuts, sizeof part->cuts);
    part->cuts[portion->cut_count] = plane;
    part->cut_count = portion->cut_count + 1;
    part->settled = part->cut_count == MAX_CUTS;
    if (!array_reserve(&shop->memory, &part->corners, portion->corners.count + MAX_CUTS * MAX_CUTS / 2))
        return false;
    for (uint32_t i = 0; i < portion->corners.count; i++)
        if (height_over(&knife, vec_import(portion->corners.items[i])) < 0)
            *array_push(&part->corners) = portion->corners.items[i];
    for (uint32_t i = 0; i < portion->cut_count; i++)
        for (uint32_t k = 0; k < i; k++) add_corner(shop, part, plane, portion->cuts[i], portion->cuts[k]);
    return true;
}

// ---- Hulls

bool cn_gather_points(Workshop *shop, const Portion *portion, bool sampled) {
    const uint32_t count = portion->shards.count, stride = sampled ? count / SAMPLED_SHARDS + 1 : 1;
    shop->points.count = 0;
    if (!array_reserve(&shop->memory, &shop->points, 3 * (uint64_t)count + portion->corners.count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Shard *shard = &portion->shards.items[i];
        const bool at_the_cut = i + 1 < count && portion->shards.items[i + 1].cap;
        for (int k = 0; k < 3 && !shard->cap && (i % stride == 0 || at_the_cut); k++)
            *array_push(&shop->points) = vec_export(shard->corners[k]);
    }
    for (uint32_t i = 0; i < portion->corners.count; i++)
        *array_push(&shop->points) = portion->corners.items[i];
    return true;
}

bool cn_wrap_points(Workshop *shop, double *volume) {
    PointArray *points = &shop->points;
    const uint32_t count = points->count;
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < count; i++) bounds = bounds_with_point(bounds, vec_import(points->items[i]));
    *volume = 0, points->count = shop->facets.count = 0;
    if (count < 4 || vec_least(bounds_half(bounds)) <= shop->tolerance) return true;
    const cairn_status status =
        cn_quickhull(&shop->memory, points->items, count, bounds, count, &shop->facets);
    if (status != CAIRN_OK) return status != CAIRN_OUT_OF_MEMORY;
    ByteArray used = {0};
    if (!array_resize(&shop->memory, &used, count)) return false;
    memset(used.items, 0, count);
    for (const Facet *facet = shop->facets.items; facet < shop->facets.items + shop->facets.count; facet++) {
        if (facet->buried) continue;
        Vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = vec_import(points->items[facet->corners[k]]), used.items[facet->corners[k]] = true;
        *volume += cone_volume(corners, bounds.min);
    }
    for (uint32_t i = 0; i < count; i++)
        if (used.items[i]) *array_push(points) = points->items[i];
    array_release(&shop->memory, &used);
    return true;
}

void cn_release_portion(Memory *memory, Portion *portion) {
    array_release(memory, &portion->shards);
    array_release(memory, &portion->corners);
}
