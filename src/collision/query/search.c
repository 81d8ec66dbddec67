#include "collision/query/search.h"

#include "collision/contact/separate.h"
#include "collision/query/advance.h"
#include "collision/query/pieces.h"
#include "collision/shapes/surface.h"

// A search for the closest point starts this far out, in m, and goes this many times as far until it finds
// something.
#define FIRST_DISTANCE 0.25f
#define WIDENING 4.0f

// ---- Gathering hits

static bool comes_before(const cairn_hit *a, const cairn_hit *b) {
    if (a->fraction != b->fraction) return a->fraction < b->fraction;
    if (a->distance != b->distance) return a->distance < b->distance;
    if (a->collider.id != b->collider.id) return a->collider.id < b->collider.id;
    return a->child != b->child ? a->child < b->child : a->triangle < b->triangle;
}

// Puts `hit` in place of the top.
static void sift_down(cairn_hit *heap, uint32_t size, cairn_hit hit) {
    uint32_t at = 0;
    for (uint64_t child = 1; child < size; at = (uint32_t)child, child = 2 * child + 1) {
        child += child + 1 < size && comes_before(&heap[child], &heap[child + 1]);
        if (!comes_before(&hit, &heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = hit;
}

static void add_to_heap(Search *search, const cairn_hit *hit) {
    uint32_t at = search->count++;
    if (at < search->capacity) {
        for (; at && comes_before(&search->hits[(at - 1) / 2], hit); at = (at - 1) / 2)
            search->hits[at] = search->hits[(at - 1) / 2];
        search->hits[at] = *hit;
    } else if (search->capacity && comes_before(hit, &search->hits[0])) {
        sift_down(search->hits, search->capacity, *hit);
    }
}

static void sort_heap(const Search *search) {
    for (uint32_t size = min_u32(search->count, search->capacity); size-- > 1;) {
        const cairn_hit last = search->hits[0];
        sift_down(search->hits, size, search->hits[size]);
        search->hits[size] = last;
    }
}

static void name_the_spot(const Search *search, Spot spot, cairn_hit *hit) {
    const cairn_material *material = spot.surface ? triangle_material(spot.surface, spot.slot) : NULL;
    if (spot.part) hit->child = spot.part->child, hit->material_index = spot.part->material_index;
    if (spot.surface) hit->triangle = triangle_number(spot.surface, spot.slot);
    if (spot.surface && has_own_materials(spot.surface))
        hit->material_index = triangle_material_index(spot.surface, spot.slot);
    if (!material && spot.part) material = spot.part->material;
    hit->material = material ? material : search->material;
    hit->material_id = hit->material ? hit->material->user_id : 0;
    hit->collider.id = search->owner;
    hit->found = true;
}

void cn_offer_hit(Search *search, cairn_hit *hit, Spot spot) {
    if (hit->fraction > search->limit) return;
    name_the_spot(search, spot, hit);
    if (search->mode == FIND_ALL && search->query->each_part) {
        add_to_heap(search, hit);
    } else if (!search->best.found || comes_before(hit, &search->best)) {
        search->best = *hit;
        search->limit = search->mode == FIND_ANY ? -1 : hit->fraction;
        search->farthest = clamp_f(hit->distance, 0, search->farthest);
    }
}

// ---- Overlaps and casts, piece by piece

// In the caller's order of the corners.
static void weigh_corners(const Piece *triangle, cairn_hit *hit) {
    const Vec3 *corners = triangle->shape->corners, area = triangle_area(corners);
    const Vec3 point =
        vec_scale(pose_unapply(&triangle->pose, hit->point), 1 / max_f(vec_length_squared(area), FLT_MIN));
    const int mirrored = is_mirrored(triangle->surface);
    hit->weights[1 + mirrored] = clamp_f(vec_dot(vec_cross(point, corners[2]), area), 0, 1);
    hit->weights[2 - mirrored] = clamp_f(vec_dot(vec_cross(corners[1], point), area), 0, 1);
    hit->weights[0] = max_f(1 - hit->weights[1] - hit->weights[2], 0);
}

// A point that was carried across the gap along a curve's normal may land beside the piece.
static Point onto_piece(const Piece *piece, Point point) {
    const cairn_shape dot = cn_passing_box(vec_zero());
    const Gap gap =
        cn_measure_gap(piece->shape, &piece->pose, &dot, &(Pose){point, quat_identity()}, INFINITY);
    return gap.point;
}

static void offer_gap(Search *search, const Piece *piece, const Piece *query, Gap gap, float fraction) {
    if (is_curved(piece->shape->core) || is_curved(query->shape->core))
        gap.point = onto_piece(piece, gap.point);
    cairn_hit hit = {
        .fraction = fraction, .distance = gap.distance, .point = gap.point, .normal = vec_export(gap.normal)};
    if (piece->surface) weigh_corners(piece, &hit);
    cn_offer_hit(search, &hit, (Spot){piece->part, piece->surface, piece->slot});
}

static float overlap_pieces(void *context, const Piece *a, const Piece *b, float limit) {
    (void)limit;
    Search *search = context;
    const float enough = search->farthest + gap_noise(a->shape, b->shape);
    const Gap gap = cn_measure_gap(a->shape, &a->pose, b->shape, &b->pose, enough);
    if (gap.distance <= min_f(search->farthest + gap.noise, enough)) offer_gap(search, a, b, gap, 0);
    return search->limit;
}

// A flat query has no depth to graze by, and a small triangle little.
static float graze_of(const cairn_query *query, const Piece *b) {
    const float graze = query->graze >= 0                ? query->graze
                        : query->shape->inner_radius > 0 ? CLEAR_SLOPS * b->shape->slop
                                                         : 0;
    return min_f(graze, (b->surface ? b->shape->core_reach / 8 : b->shape->inner_radius) / 2);
}

// Whether a touch goes on to be deeper than `graze`, within one more reach and the query's own size.
static bool blocks(Approach approach, float graze) {
    const float length = vec_length(approach.path_b.shift), tolerance = approach.gap.noise;
    if (-vec_dot(approach.gap.normal, approach.path_b.shift) <= 1e-6f * length &&
        approach.gap.distance <= tolerance)
        return false;
    return graze <= tolerance || cn_advance(&approach, -graze - tolerance, 0,
                                            approach.time + 1 + (double)(shape_reach(approach.b) / length));
}

static float cast_pieces(void *context, const Piece *a, const Piece *b, float limit) {
    Search *search = context;
    const cairn_query *query = search->query;
    if (!query->back_faces &&
        cn_faces_away(a, b->surface ? pose_apply(&query->pose, query->shape->centre) : piece_centre(b)))
        return limit;
    const float graze = graze_of(query, b);
    Approach approach = {a->shape, b->shape, straight_path(a->pose, vec_zero()),
                         .path_b = straight_path(b->pose, vec_import(query->reach))};
    cn_approach_at(&approach, 0);
    if (approach.gap.distance < -graze - approach.gap.noise) {
        offer_gap(search, a, b, approach.gap, 0);
    } else if (cn_advance(&approach, 0, 0, (double)limit + 1e-6) && blocks(approach, graze)) {
        approach.gap.distance = 0;
        offer_gap(search, a, b, approach.gap, min_f((float)approach.time, 1));
    }
    return search->limit;
}

// ---- Shapes

void cn_search_shape(Search *search, const cairn_shape *shape, const Pose *pose) {
    const cairn_query *query = search->query;
    if (query->kind == CAIRN_QUERY_RAY) {
        cn_search_by_ray(search, shape, pose, NULL);
    } else {
        const Passing passing = {shape,           query->shape, *pose, query->pose, vec_import(query->reach),
                                 search->farthest};
        cn_walk_piece_pairs(&passing, search->limit,
                            query->kind == CAIRN_QUERY_CAST ? cast_pieces : overlap_pieces, search);
    }
    cn_close_shape(search);
}

void cn_close_shape(Search *search) {
    if (search->mode != FIND_ALL || !search->best.found) return;
    add_to_heap(search, &search->best);
    search->best.found = false, search->limit = 1, search->farthest = search->query->distance;
}

void cn_search(Search *search, ShapeSource *offer_shapes, void *context) {
    const float wanted = search->query->distance;
    float distance = search->mode == FIND_ALL ? wanted : FIRST_DISTANCE;
    search->best = (cairn_hit){.fraction = 1};
    for (bool last = false; !last; distance *= WIDENING) {
        search->limit = 1, search->farthest = min_f(distance, wanted);
        offer_shapes(context, search);
        last = search->best.found || distance >= wanted;
    }
    sort_heap(search);
}
