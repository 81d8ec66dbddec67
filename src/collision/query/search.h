// One query, put to any number of shapes in turn, and the hits that it has gathered.
#ifndef CAIRN_COLLISION_QUERY_SEARCH_H
#define CAIRN_COLLISION_QUERY_SEARCH_H

#include "cairn/query.h"
#include "collision/shapes/shape.h"

typedef enum { FIND_NEAREST, FIND_ANY, FIND_ALL } SearchMode;

typedef struct {
    const cairn_query *query; // checked, and with a shape unless it is a ray
    SearchMode mode;
    float limit;    // the greatest fraction that still matters; negative once nothing does
    float farthest; // likewise the greatest distance
    // What the shape that is being searched belongs to. Hits hold the number in their collider's id.
    uint32_t owner;
    const cairn_material *material; // or null
    cairn_hit best;
    // For FIND_ALL: a heap of the first hits so far, with the last of them on top.
    cairn_hit *hits;
    uint32_t capacity, count;
} Search;

// A checked query, and the box that stands in for its shape if it has none.
typedef struct {
    cairn_query query;
    cairn_shape box;
} CheckedQuery;

bool cn_check_query(cairn_error *error, const cairn_query *query, CheckedQuery *checked);
bool cn_check_ray(cairn_error *error, Point origin, cairn_vec3 reach);

static inline const char *missing_output(const cairn_hit *hits, uint32_t capacity, const uint32_t *count) {
    return !count ? "count" : capacity && !hits ? "hits" : NULL;
}

// Calls `offer_shapes`, perhaps more than once, which must call cn_search_shape for each shape that may
// matter. The result is then in `best`, or in order in `hits`.
typedef void ShapeSource(void *context, Search *search);
void cn_search(Search *search, ShapeSource *offer_shapes, void *context);
void cn_search_shape(Search *search, const cairn_shape *shape, const Pose *pose);

// After the hits of a shape that was searched some other way.
void cn_close_shape(Search *search);

// ---- For the tests of each kind

// Where in a shape a hit is.
typedef struct {
    const Part *part;           // or null
    const cairn_shape *surface; // or null
    uint32_t slot;
} Spot;

// `hit` has its fraction, distance, point, normal and weights.
void cn_offer_hit(Search *search, cairn_hit *hit, Spot spot);

void cn_search_by_ray(Search *search, const cairn_shape *shape, const Pose *pose, const Part *part);

// The nearest hit on one shape, up to the share `limit` of the reach.
cairn_hit cn_cast_ray(const cairn_shape *shape, const Pose *pose, Point origin, Vec3 reach, float limit);

#endif
