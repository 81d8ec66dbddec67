// When two shapes of any kind, each on a path, first hit.
#ifndef CAIRN_COLLISION_QUERY_IMPACT_H
#define CAIRN_COLLISION_QUERY_IMPACT_H

#include "collision/query/advance.h"

typedef struct {
    const cairn_shape *a, *b;
    Path path_a, path_b;
    float slop;
    // A hit counts only if it would go on to be this much deeper than the two pieces start. It is then put at
    // the time when they are a slop deeper. With zero, every touch counts.
    float depth;
} Flight;

typedef struct {
    bool found;
    float time;
    Vec3 normal; // from a to b, at that time
} Impact;

Impact cn_first_impact(const Flight *flight);

#endif
