// Any shape as convex pieces: itself, a compound's parts, or a surface's triangles. Distances, casts and
// sweeps are then written once, for two convex shapes.
#ifndef CAIRN_COLLISION_QUERY_PIECES_H
#define CAIRN_COLLISION_QUERY_PIECES_H

#include "collision/shapes/shape.h"

// It lasts only for the visit.
typedef struct {
    const cairn_shape *shape; // convex, or a plane
    Pose pose;
    const Part *part;           // null outside a compound
    const cairn_shape *surface; // null unless it is a triangle
    uint32_t slot;
} Piece;

// Two shapes, of which b moves by `reach`. Pieces count as near if they come within `margin`.
typedef struct {
    const cairn_shape *a, *b;
    Pose pose_a, pose_b;
    Vec3 reach;
    float margin;
} Passing;

// Returns the new limit, which ends the search if it is negative.
typedef float PairVisitor(void *context, const Piece *a, const Piece *b, float limit);

// Visits at least every pair of pieces that come near within the share `limit` of the reach. Returns the last
// limit.
float cn_walk_piece_pairs(const Passing *passing, float limit, PairVisitor *visit, void *context);

// Whether `piece` is a one-sided triangle with its back to `point`.
bool cn_faces_away(const Piece *piece, Point point);

static inline Point piece_centre(const Piece *piece) {
    return pose_apply(&piece->pose, piece->shape->centre);
}

#endif
