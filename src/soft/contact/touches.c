// Soft bodies against each other and themselves. Each particle has an allowance of travel, and the list holds
// every pair of features that could meet within theirs. It is made again as soon as one is used up.
#include "cairn/contact.h"
#include "core/nearest.h"
#include "dynamics/filter.h"
#include "soft/contact/contact.h"

#define GUARDED_SHARE 0.5f // of the thickness
#define SUBSTEPS_AHEAD 3   // that an allowance is meant to last

bool cn_may_touch(const Soft *a, const Soft *b) {
    if (a == b) return a->settings.self_collision;
    const Vec3 shift = vec_between(a->origin, b->origin);
    const Bounds other = {vec_add(b->work->reach.min, shift), vec_add(b->work->reach.max, shift)};
    return bounds_overlap(&a->work->reach, &other) && filters_meet(&a->settings.filter, &b->settings.filter);
}

// ---- Measuring

typedef struct {
    Vec3 away; // from the second side to the first
    float weights[4];
} Approach;

static Approach approach_of(const Vec3 at[4], uint32_t split) {
    if (split == 1) {
        const Foot foot = nearest_on_triangle(at + 1, at[0]);
        return (Approach){foot.away, {1, -foot.weights.x, -foot.weights.y, -foot.weights.z}};
    }
    const Crossing crossing = nearest_of_segments(at[0], vec_sub(at[1], at[0]), at[2], vec_sub(at[3], at[2]));
    return (Approach){crossing.away, {1 - crossing.s, crossing.s, crossing.t - 1, -crossing.t}};
}

static void places_of(const Touch *touch, Vec3 at[4]) {
    UNROLL for (uint32_t k = 0; k < 4; k++) at[k] =
        k < touch->split ? touch->particles[k]->place : vec_add(touch->particles[k]->place, touch->shift);
}

// ---- Listing

// Two bodies, which may be one, and a patch of the first.
typedef struct {
    SoftGroup *group;
    const Soft *sides[2];
    Touch like;
    uint32_t patch;
} Meeting;

// Features of one body keep half of the distance that they have at rest, if that is less.
static void try_features(const Meeting *meeting, const uint32_t corners[4], uint8_t split, int first_side) {
    SoftGroup *group = meeting->group;
    const bool is_self = meeting->sides[0] == meeting->sides[1];
    Touch touch = meeting->like;
    Vec3 at[4];
    float allowances[2] = {0, 0};
    touch.split = split, touch.shift = vec_scale(touch.shift, first_side ? -1 : 1);
    UNROLL for (uint32_t k = 0; k < 4; k++) {
        const Soft *soft = meeting->sides[first_side ^ (k >= split)];
        touch.particles[k] = &soft->particles.items[corners[k]];
        allowances[k >= split] =
            max_f(allowances[k >= split], soft->work->roamings.items[corners[k]].allowance);
        if (is_self && k >= split && (corners[k] == corners[0] || corners[k] == corners[split - 1])) return;
    }
    places_of(&touch, at);
    const Vec3 away = approach_of(at, split).away;
    const float squared = vec_length_squared(away), range = touch.thickness + allowances[0] + allowances[1];
    if (!(squared < range * range) || group->touch_count == group->touch_capacity) return;
    for (uint32_t k = 0; is_self && k < 4; k++)
        at[k] = meeting->sides[0]->work->fabric.pattern.rest.items[corners[k]];
    if (is_self) touch.thickness = min_f(touch.thickness, vec_length(approach_of(at, split).away) / 2);
    touch.normal = vec_unit_or(away, vec_zero());
    group->touches[group->touch_count++] = touch;
}

// Near neighbours that lie much as they do at rest have no fold between them.
static bool lie_smooth(const Soft *soft, const Facet *a, const Facet *b) {
    const Vec3 now = vec_sub(a->middle, b->middle);
    const float squared = vec_length_squared(now),
                at_rest = vec_length_squared(vec_sub(a->rest_middle, b->rest_middle));
    const float range = 3 * soft->work->fabric.spacing + 2 * soft->settings.radius,
                along = vec_dot(now, a->direction);
    const float aside = kind_of(soft) == CAIRN_SOFT_ROPE ? squared - along * along : along * along;
    return (at_rest < range * range) & (2 * squared > at_rest) &
           (vec_dot(a->direction, b->direction) > 0.5f) & (3 * aside < squared);
}

// Whether the second lies wholly to one side of the first along a direction, and out of its range.
static bool is_clear_along(Vec3 direction, const Facet *a, const Facet *b, Vec3 shift) {
    float of_a[3], of_b[3];
    UNROLL for (int k = 0; k < 3; k++) of_a[k] = vec_dot(direction, a->corners[k]),
                                       of_b[k] = vec_dot(direction, vec_add(b->corners[k], shift));
    const Vec3 first = vec(of_a[0], of_a[1], of_a[2]), second = vec(of_b[0], of_b[1], of_b[2]);
    return max_f(vec_least(second) - vec_greatest(first), vec_least(first) - vec_greatest(second)) >
           a->range + b->range;
}

static void try_faces(const Meeting *meeting, uint32_t first, uint32_t second) {
    const Workspace *of_a = meeting->sides[0]->work, *of_b = meeting->sides[1]->work;
    const Facet *a = &of_a->facets.items[first], *b = &of_b->facets.items[second];
    const Vec3 shift = meeting->like.shift;
    if ((of_a == of_b && lie_smooth(meeting->sides[0], a, b)) || is_clear_along(a->direction, a, b, shift) ||
        is_clear_along(b->direction, a, b, shift) ||
        is_clear_along(vec_unit_or(vec_sub(vec_add(b->middle, shift), a->middle), vec_zero()), a, b, shift))
        return;
    const Face *const faces[2] = {&of_a->fabric.faces.items[first], &of_b->fabric.faces.items[second]};
    for (int side = 0; side < 2; side++) {
        const uint32_t *other = faces[!side]->corners;
        for (uint32_t owned = faces[side]->owned & 7u; owned && other[1] != other[2]; owned &= owned - 1)
            try_features(meeting,
                         (uint32_t[]){faces[side]->corners[lowest_bit(owned)], other[0], other[1], other[2]},
                         1, side);
    }
    const uint32_t *u = faces[0]->corners, *v = faces[1]->corners;
    for (uint32_t edges = (uint32_t)faces[0]->owned >> 3; edges; edges &= edges - 1) {
        for (uint32_t others = (uint32_t)faces[1]->owned >> 3; others; others &= others - 1) {
            const uint32_t i = lowest_bit(edges), k = lowest_bit(others);
            try_features(meeting, (uint32_t[]){u[i], u[(i + 1) % 3], v[k], v[(k + 1) % 3]}, 2, 0);
        }
    }
}

static Bounds moved_by(Bounds box, Vec3 shift) {
    return (Bounds){vec_add(box.min, shift), vec_add(box.max, shift)};
}

static bool try_patch(void *context, uint32_t patch) {
    const Meeting *meeting = context;
    const Workspace *a = meeting->sides[0]->work, *b = meeting->sides[1]->work;
    if (a == b && patch < meeting->patch) return true;
    for (uint32_t i = meeting->patch * PATCH; i < patch_end(&a->fabric, meeting->patch); i++) {
        const Bounds box = moved_by(a->facets.items[i].box, vec_negate(meeting->like.shift));
        uint32_t near = 0;
        if (!bounds_overlap(&box, &b->boxes.items[patch])) continue;
        for (uint32_t k = a == b ? max_u32(i + 1, patch * PATCH) : patch * PATCH;
             k < patch_end(&b->fabric, patch); k++) {
            const Bounds *other = &b->facets.items[k].box; // with no branches, since none is predictable
            near |= (uint32_t)(vec_greatest(
                                   vec_max(vec_sub(box.min, other->max), vec_sub(other->min, box.max))) <= 0)
                    << k % PATCH;
        }
        for (; near; near &= near - 1) try_faces(meeting, i, patch * PATCH + lowest_bit(near));
    }
    return true;
}

static void try_bodies(SoftGroup *group, const Soft *a, const Soft *b) {
    const cairn_material of_a = {.friction = a->settings.friction,
                                 .friction_combine = a->settings.friction_combine},
                         of_b = {.friction = b->settings.friction,
                                 .friction_combine = b->settings.friction_combine};
    Meeting meeting = {group,
                       {a, b},
                       {.shift = vec_between(a->origin, b->origin),
                        .thickness = a->settings.radius + b->settings.radius,
                        .friction = cairn_combine_friction(&of_a, &of_b)},
                       0};
    for (; meeting.patch < a->work->boxes.count; meeting.patch++)
        cn_tree_query(&b->work->tree,
                      moved_by(a->work->boxes.items[meeting.patch], vec_negate(meeting.like.shift)),
                      try_patch, &meeting);
}

static Facet facet_of(const Soft *soft, const Face *face) {
    Facet facet = {.middle = vec_zero(), vec_zero(), 0};
    face_corners(soft, face, facet.corners);
    UNROLL for (int k = 0; k < 3; k++) {
        facet.range = max_f(facet.range,
                            soft->settings.radius + soft->work->roamings.items[face->corners[k]].allowance);
        facet.middle = vec_madd(facet.middle, facet.corners[k], 1.0f / 3);
        facet.rest_middle =
            vec_madd(facet.rest_middle, soft->work->fabric.pattern.rest.items[face->corners[k]], 1.0f / 3);
    }
    facet.direction =
        vec_unit_or(face->corners[1] == face->corners[2] ? vec_sub(facet.corners[1], facet.corners[0])
                                                         : triangle_area(facet.corners),
                    vec_zero());
    facet.box = bounds_grown(triangle_bounds(facet.corners), facet.range);
    return facet;
}

// Until the step ends, its tree holds these boxes.
static void renew_allowances(const Soft *soft, Vec3 mean) {
    Workspace *work = soft->work;
    const float least = soft->settings.radius / 4 + work->fabric.spacing / 32;
    for (uint32_t i = 0; i < particle_count(soft); i++) {
        const Particle *particle = &soft->particles.items[i];
        work->roamings.items[i] =
            (Roaming){particle->place, least + SUBSTEPS_AHEAD * vec_length(vec_sub(particle->move, mean))};
    }
    for (uint32_t i = 0; i < work->fabric.faces.count; i++) {
        work->facets.items[i] = facet_of(soft, &work->fabric.faces.items[i]);
        work->boxes.items[i / PATCH] = bounds_union(i % PATCH ? work->boxes.items[i / PATCH] : bounds_empty(),
                                                    work->facets.items[i].box);
    }
    cn_tree_refit(&work->tree, &(BoxSet){work->boxes.items, work->moved.items, work->boxes.count, 0}, NULL);
}

static bool has_strayed(const SoftGroup *group) {
    const Vec3 drift = vec_scale(group->drift, (float)(group->taken + 1 - group->listed));
    FOR_MEMBERS(soft, group) {
        for (uint32_t i = 0; i < particle_count(soft); i++) {
            const Particle *particle = &soft->particles.items[i];
            const Roaming *roaming = &soft->work->roamings.items[i];
            if (vec_length_squared(
                    vec_add(vec_sub(particle->place, roaming->from), vec_sub(particle->move, drift))) >
                roaming->allowance * roaming->allowance)
                return true;
        }
    }
    return false;
}

void cn_find_touches(SoftGroup *group) {
    if (group->touch_capacity == 0 || (group->listed != NONE && !has_strayed(group))) return;
    Vec3 mean = vec_zero();
    FOR_MEMBERS(soft, group) {
        for (uint32_t i = 0; i < particle_count(soft); i++)
            mean = vec_add(mean, soft->particles.items[i].move);
    }
    group->drift = mean = vec_scale(mean, 1 / (float)group->particle_count), group->listed = group->taken;
    group->touch_count = 0;
    FOR_MEMBERS(soft, group) { renew_allowances(soft, mean); }
    for (uint32_t i = 0; i < group->member_count; i++)
        for (uint32_t k = i; k < group->member_count; k++)
            if (cn_may_touch(group->members[i], group->members[k]))
                try_bodies(group, group->members[i], group->members[k]);
}

// ---- Solving

// Whether they stay apart along the normal that they last had.
static bool stay_apart(const Touch *touch, const Vec3 at[4], float thickness) {
    float lowest = INFINITY, highest = -INFINITY;
    UNROLL for (uint32_t k = 0; k < 4; k++) {
        const float height = vec_dot(touch->normal, vec_add(at[k], touch->particles[k]->move));
        if (k < touch->split)
            lowest = min_f(lowest, height);
        else
            highest = max_f(highest, height);
    }
    return lowest - highest >= thickness;
}

// A closed body's face has two sides like any other: at a sharp edge, what is behind it may yet be outside.
static bool solve_touch(Touch *touch, float thickness, float friction, float h) {
    Vec3 at[4], relative = vec_zero();
    places_of(touch, at);
    if (stay_apart(touch, at, thickness)) return false;
    const Approach approach = approach_of(at, touch->split);
    const float distance = vec_length(approach.away);
    float weight = 0;
    touch->normal = distance > 1e-9f ? vec_scale(approach.away, 1 / distance) : vec_zero();
    UNROLL for (int k = 0; k < 4; k++) {
        relative = vec_madd(relative, touch->particles[k]->move, approach.weights[k]);
        weight += approach.weights[k] * approach.weights[k] * touch->particles[k]->weight;
    }
    const float opening = vec_dot(relative, touch->normal),
                depth = shortfall(distance - thickness, opening, h);
    if (!(depth > 0) || vec_is_zero(touch->normal)) return false;
    const Vec3 slip = vec_across(relative, touch->normal);
    const float grip = min_f(friction * depth / max_f(vec_length(slip), 1e-15f), 1);
    const Vec3 shove = vec_scale(vec_madd(vec_scale(touch->normal, depth), slip, -grip), 1 / weight);
    UNROLL for (int k = 0; k < 4; k++)
        shove_particle(touch->particles[k], vec_scale(shove, approach.weights[k]));
    return distance + opening < min_f(distance, 0.6f * thickness);
}

void cn_solve_touches(const SoftGroup *group) {
    for (uint32_t i = 0; i < group->touch_count; i++)
        solve_touch(&group->touches[i], group->touches[i].thickness, group->touches[i].friction, group->h);
}

bool cn_guard_touches(const SoftGroup *group) {
    bool danger = false;
    for (uint32_t i = 0; i < group->touch_count; i++)
        danger |= solve_touch(&group->touches[i], GUARDED_SHARE * group->touches[i].thickness, 0, group->h);
    return danger;
}
