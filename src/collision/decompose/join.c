// Joining. A table holds what each pair would add; only neighbours are measured, until none is left.
#include "collision/decompose/steps.h"

#include <string.h>

#define UNKNOWN DBL_MAX

typedef struct {
    Workshop *shop;
    ClusterArray *clusters;
    uint32_t side;       // of the table
    ARRAY(double) costs; // by the higher number, then the lower
} Joiner;

bool cn_fill_cluster(Workshop *shop, double volume, Cluster *cluster) {
    if (!array_resize(&shop->memory, &cluster->vertices, shop->points.count)) return false;
    cluster->volume = volume, cluster->bounds = bounds_empty();
    for (uint32_t i = 0; i < shop->points.count; i++)
        cluster->bounds = bounds_with_point(cluster->bounds,
                                            vec_import(cluster->vertices.items[i] = shop->points.items[i]));
    return true;
}

static bool wrap_both(Workshop *shop, const Cluster *a, const Cluster *b, double *volume) {
    if (!array_resize(&shop->memory, &shop->points, (uint64_t)a->vertices.count + b->vertices.count))
        return false;
    memcpy(shop->points.items, a->vertices.items, a->vertices.count * sizeof(cairn_vec3));
    memcpy(shop->points.items + a->vertices.count, b->vertices.items, b->vertices.count * sizeof(cairn_vec3));
    return cn_wrap_points(shop, volume);
}

static double *cost_of(const Joiner *joiner, uint32_t a, uint32_t b) {
    return &joiner->costs.items[max_u32(a, b) * joiner->side + min_u32(a, b)];
}

// A cluster that has been joined to another has no vertices. `*cost` is UNKNOWN if there is no pair.
static bool find_cheapest(const Joiner *joiner, bool neighbours_only, uint32_t pair[2], double *cost) {
    const Cluster *clusters = joiner->clusters->items;
    *cost = UNKNOWN;
    for (uint32_t a = 0; a < joiner->side; a++) {
        const Bounds near = bounds_grown(clusters[a].bounds, 4 * joiner->shop->tolerance);
        for (uint32_t b = 0; b < a && clusters[a].vertices.count; b++) {
            if (!clusters[b].vertices.count ||
                (neighbours_only && !bounds_overlap(&near, &clusters[b].bounds)))
                continue;
            double *own = cost_of(joiner, a, b);
            if (*own == UNKNOWN) {
                if (!wrap_both(joiner->shop, &clusters[a], &clusters[b], own)) return false;
                *own -= clusters[a].volume + clusters[b].volume;
            }
            if (*own < *cost) *cost = *own, pair[0] = b, pair[1] = a;
        }
    }
    return true;
}

static bool join_all(const Joiner *joiner, uint32_t most, double allowed) {
    Cluster *clusters = joiner->clusters->items;
    double total = 0;
    for (uint32_t i = 0; i < joiner->side; i++) total += clusters[i].volume;
    for (uint32_t count = joiner->side; count > 1; count--) {
        uint32_t pair[2] = {0, 0};
        double cost, volume;
        if (!find_cheapest(joiner, true, pair, &cost) ||
            (cost == UNKNOWN && count > most && !find_cheapest(joiner, false, pair, &cost)))
            return false;
        if (count <= most && (cost == UNKNOWN || total + cost > allowed)) break;
        if (!wrap_both(joiner->shop, &clusters[pair[0]], &clusters[pair[1]], &volume) ||
            !cn_fill_cluster(joiner->shop, volume, &clusters[pair[0]]))
            return false;
        clusters[pair[1]].vertices.count = 0;
        total += cost;
        for (uint32_t i = 0; i < joiner->side; i++) *cost_of(joiner, i, pair[0]) = UNKNOWN;
    }
    return true;
}

bool cn_join_clusters(Workshop *shop, uint32_t most, double allowed, ClusterArray *clusters) {
    Joiner joiner = {shop, clusters, .side = clusters->count};
    if (!array_resize(&shop->memory, &joiner.costs, (uint64_t)joiner.side * joiner.side)) return false;
    for (uint32_t i = 0; i < joiner.costs.count; i++) joiner.costs.items[i] = UNKNOWN;
    const bool joined = join_all(&joiner, most, allowed);
    array_release(&shop->memory, &joiner.costs);
    return joined;
}
