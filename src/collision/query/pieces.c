#include "collision/query/pieces.h"

#include "broadphase/walk.h"
#include "collision/query/gap.h"
#include "collision/shapes/surface.h"

typedef float PieceVisitor(void *context, const Piece *piece, float limit);

// A search of one shape, by a box in world axes that moves.
typedef struct {
    Piece piece; // the shape, or the part of it that has been reached
    Point origin;
    Vec3 half, reach;
    PieceVisitor *visit;
    void *context;
} Walk;

static float walk_pieces(Walk *walk, float limit);

// Its origin is a corner, so that floats hold it well wherever it is in the surface.
static float visit_triangle(void *context, const Triangle *triangle, float limit) {
    const Walk *walk = context;
    cairn_shape shape;
    make_passing_triangle(triangle->corners, walk->piece.shape->inner_radius, walk->piece.shape->slop,
                          &shape);
    const Pose *pose = &walk->piece.pose;
    const Piece piece = {
        &shape,
        {precise_add(pose->position, precise_rotate(pose->rotation, precise(triangle->corners[0]))),
         pose->rotation},
        walk->piece.part,
        walk->piece.shape,
        triangle->slot};
    return walk->visit(walk->context, &piece, limit);
}

static inline float visit_part(void *context, uint32_t leaf, float limit) {
    const Walk *walk = context;
    const Part *part = &walk->piece.shape->compound.parts[leaf_first(leaf)];
    Walk inner = *walk;
    inner.piece = (Piece){part->shape, pose_compose(&walk->piece.pose, &part->transform), .part = part};
    return walk_pieces(&inner, limit);
}

static float walk_pieces(Walk *walk, float limit) {
    const cairn_shape *shape = walk->piece.shape;
    if (is_convex(shape) || shape->kind == CAIRN_SHAPE_PLANE)
        return walk->visit(walk->context, &walk->piece, limit);
    const Mat3 inverse = mat_of_quat(quat_conjugate(walk->piece.pose.rotation));
    const Vec3 origin = mat_apply(&inverse, vec_between(walk->piece.pose.position, walk->origin));
    const float rounding = 8 * FLT_EPSILON * (vec_length(origin) + vec_length(walk->half));
    const Beam beam = {origin, vec_add(mat_apply_extents(&inverse, walk->half), vec_splat(rounding)),
                       mat_apply(&inverse, walk->reach)};
    return is_surface(shape)
               ? cn_walk_surface(shape, &beam, limit, visit_triangle, walk)
               : walk_beam(plain_nodes(shape->compound.nodes), 0, &beam, limit, visit_part, walk);
}

// Searches `piece` with the box around `other`.
static float walk_near(Piece piece, const Piece *other, Vec3 reach, float margin, float limit,
                       PieceVisitor *visit, void *context) {
    const Bounds bounds = bounds_grown(cn_shape_bounds(other->shape, other->pose.rotation), margin);
    Walk walk = {
        piece,  point_add(other->pose.position, bounds_centre(bounds)), bounds_half(bounds), reach, visit,
        context};
    return walk_pieces(&walk, limit);
}

// ---- Pairs

typedef struct {
    const Passing *passing;
    const Piece *b;
    PairVisitor *visit;
    void *context;
} Pairing;

static float pair_with_b(void *context, const Piece *a, float limit) {
    const Pairing *pairing = context;
    return pairing->visit(pairing->context, a, pairing->b, limit);
}

static float search_a(void *context, const Piece *b, float limit) {
    Pairing pairing = *(const Pairing *)context;
    const Passing *passing = pairing.passing;
    const Piece a = {passing->a, .pose = passing->pose_a};
    pairing.b = b;
    if (is_convex(a.shape)) return pair_with_b(&pairing, &a, limit);
    return walk_near(a, b, passing->reach, passing->margin, limit, pair_with_b, &pairing);
}

float cn_walk_piece_pairs(const Passing *passing, float limit, PairVisitor *visit, void *context) {
    Pairing pairing = {passing, NULL, visit, context};
    const Piece a = {passing->a, .pose = passing->pose_a}, b = {passing->b, .pose = passing->pose_b};
    if (is_convex(b.shape)) return search_a(&pairing, &b, limit);
    return walk_near(b, &a, vec_negate(passing->reach), passing->margin, limit, search_a, &pairing);
}

bool cn_faces_away(const Piece *piece, Point point) {
    return piece->surface && !is_two_sided(piece->surface) &&
           vec_dot(triangle_area(piece->shape->corners), pose_unapply(&piece->pose, point)) < 0;
}
