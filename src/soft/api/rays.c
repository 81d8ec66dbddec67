// Rays against soft bodies: the triangles through their particles, or a rope's capsules.
#include "core/nearest.h"
#include "dynamics/filter.h"
#include "soft/api/finding.h"

typedef struct {
    const Soft *soft;
    Search *search;
    Point from; // the ray's origin, from the body's
    Vec3 reach;
} Casting;

// The side on which the ray passes an edge is the same sum for both its triangles, so none slips between
// them.
static bool hit_triangle(const Casting *casting, const Vec3 corners[3], cairn_hit *hit) {
    const bool has_backs = !is_closed(kind_of(casting->soft)) || casting->search->query->back_faces;
    Point at[3];
    double sides[3];
    for (int k = 0; k < 3; k++) at[k] = precise_sub(precise(corners[k]), casting->from);
    for (int k = 0; k < 3; k++)
        sides[k] = precise_dot(precise(casting->reach), precise_cross(at[(k + 2) % 3], at[(k + 1) % 3]));
    const double sum = sides[0] + sides[1] + sides[2];
    if (sum == 0 || (sum < 0 && !has_backs) || sides[0] * sum < 0 || sides[1] * sum < 0 || sides[2] * sum < 0)
        return false;
    hit->fraction = (float)(precise_dot(at[0], precise_cross(at[2], at[1])) / sum);
    hit->normal = vec_export(vec_scale(vec_unit_or(triangle_area(corners), vec_axis(1)), sum < 0 ? -1 : 1));
    for (int k = 0; k < 3; k++) hit->weights[k] = (float)(sides[k] / sum);
    return hit->fraction >= 0;
}

static bool hit_segment(const Casting *casting, const Vec3 corners[3], cairn_hit *hit) {
    const Vec3 edge = vec_sub(corners[1], corners[0]), axis = vec_unit_or(edge, vec_axis(1));
    const Pose pose = {precise(vec_madd(corners[0], edge, 0.5f)),
                       quat_of_axes(vec_perpendicular(axis), axis)};
    cairn_shape capsule = cn_passing_box(vec(0, vec_length(edge) / 2, 0));
    capsule.kind = CAIRN_SHAPE_CAPSULE;
    capsule.core = CORE_CORNERS;
    capsule.inner_radius = capsule.radius = casting->soft->settings.radius;
    capsule.bounds = bounds_grown(capsule.bounds, capsule.radius);
    *hit = cn_cast_ray(&capsule, &pose, casting->from, casting->reach, 1);
    hit->weights[1] = nearest_along(edge, vec_sub(precise_round(hit->point), corners[0]));
    hit->weights[0] = 1 - hit->weights[1];
    return hit->found;
}

static float search_patch(void *context, uint32_t patch, float limit) {
    (void)limit;
    const Casting *casting = context;
    const Soft *soft = casting->soft;
    for (uint32_t i = patch * PATCH; i < patch_end(&soft->work->fabric, patch); i++) {
        const Face *face = &soft->work->fabric.faces.items[i];
        Vec3 corners[3];
        cairn_hit hit = {0};
        face_corners(soft, face, corners);
        if (!(kind_of(soft) == CAIRN_SOFT_ROPE ? hit_segment : hit_triangle)(casting, corners, &hit))
            continue;
        hit.point = precise_add(casting->search->query->pose.position,
                                precise_scale(precise(casting->reach), (double)hit.fraction));
        hit.soft.id = soft->id, hit.triangle = face->number;
        cn_offer_hit(casting->search, &hit, (Spot){0});
    }
    return casting->search->limit;
}

void cn_search_softs(const void *bodies, const cairn_query_filter *filter, Search *search) {
    const Softs *softs = bodies;
    const Collider *viewer =
        filter && filter->viewer.id
            ? &softs->world->state.catalog.colliders.items[filter->viewer.id % MAX_OBJECTS]
            : NULL;
    if (filter && (filter->ignore_soft || filter->ignore_dynamic)) return;
    for (uint32_t i = 0; i < softs->kept.list.count && search->limit >= 0; i++) {
        const Soft *soft = &softs->kept.list.items[i];
        if ((filter && !(soft->settings.filter.category & filter->mask)) ||
            (viewer && !filters_meet(&viewer->filter, &soft->settings.filter)))
            continue;
        Casting casting = {soft, search, precise_sub(search->query->pose.position, soft->origin),
                           vec_import(search->query->reach)};
        search->owner = MAX_OBJECTS + i, search->material = NULL;
        cn_tree_cast(&soft->work->tree, &(Beam){precise_round(casting.from), vec_zero(), casting.reach},
                     search->limit, search_patch, &casting);
        cn_close_shape(search);
    }
}
