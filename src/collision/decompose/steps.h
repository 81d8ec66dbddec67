// Approximate convex decomposition in two steps. Cutting goes on well past the wanted number of hulls,
// because the cut that opens a ring or a cup gains nothing by itself. Joining then undoes the cuts that
// mattered least.
#ifndef CAIRN_COLLISION_DECOMPOSE_STEPS_H
#define CAIRN_COLLISION_DECOMPOSE_STEPS_H

#include "collision/decompose/portion.h"

typedef ARRAY(Portion) PortionArray;

// A hull, by its vertices.
typedef struct {
    PointArray vertices;
    Bounds bounds;
    double volume;
} Cluster;

typedef ARRAY(Cluster) ClusterArray;

// Both return false if memory ran out. The caller releases the arrays, and all in them, either way.

// Cuts the mesh until there are `most` portions, or their hulls exceed its volume by no more than the share
// `excess`.
// `balance` is how much it counts against a cut that the waste falls unevenly.
bool cn_split_mesh(Workshop *shop, uint32_t most, double excess, double balance, PortionArray *portions);

// Joins the pair that adds the least volume, while there are more than `most` or the total stays within
// `allowed`.
bool cn_join_clusters(Workshop *shop, uint32_t most, double allowed, ClusterArray *clusters);

// Takes `shop->points` as its vertices.
bool cn_fill_cluster(Workshop *shop, double volume, Cluster *cluster);

#endif
