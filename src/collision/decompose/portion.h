// The part of a solid mesh that lies in a convex cell, and how it is cut in two.
#ifndef CAIRN_COLLISION_DECOMPOSE_PORTION_H
#define CAIRN_COLLISION_DECOMPOSE_PORTION_H

#include "collision/shapes/quickhull.h"
#include "collision/shapes/shape.h"

enum { MAX_CUTS = 24 };

typedef ARRAY(cairn_vec3) PointArray;

// A cut is closed by a fan of caps. They may overlap and stick out, but with their signs they enclose the
// right volume.
typedef struct {
    Vec3 corners[3];
    bool cap;
} Shard;

// It starts as all zeros.
typedef struct {
    ARRAY(Shard) shards;
    PointArray corners;   // of the cell, where they are inside the solid and so on no shard
    Plane cuts[MAX_CUTS]; // the cell is behind them all
    uint32_t cut_count;
    double volume, hull_volume;
    bool settled; // no cut helps
} Portion;

// What all the steps of one decomposition share.
typedef struct {
    Memory memory;
    const cairn_shape *mesh;

    float tolerance; // m; a point this near to a plane is on it
    PointArray points;
    FacetArray facets;
} Workshop;

// All of these return false if memory ran out.
bool cn_whole_portion(Workshop *shop, Portion *whole);

// Replaces `part` by what of `portion` is behind the plane. Its hull is not measured.
bool cn_cut_portion(Workshop *shop, const Portion *portion, Plane plane, Portion *part);

// Sets `shop->points` to points whose hull is the portion's. With `sampled`, a large portion gives only some.
bool cn_gather_points(Workshop *shop, const Portion *portion, bool sampled);

// Measures the hull of `shop->points`, and leaves only its vertices there. A flat one has no volume and none.
bool cn_wrap_points(Workshop *shop, double *volume);

void cn_release_portion(Memory *memory, Portion *portion);

#endif
