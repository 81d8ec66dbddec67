// Soft bodies against each other and themselves. Each particle has an allowance of travel, and the list holds
// every pair of features that could meet within theirs. It is made again as soon as one is used up.
#include "cairn/contact.h"
#include "core/nearest.h"
#include "dynamics/filter.h"
#include "soft/contact/contact.h"

#define SUBSTEPS_AHEAD 3 // that an allowance is meant to last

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
    bool over;
} Approach;

static Approach approach_of(const Vec3 at[4], uint32_t split) {
    if (split == 1) {
        const Foot foot = nearest_on_triangle(at + 1, at[0]);
        return (Approach){foot.away, {1, -foot.weights.x, -foot.weights.y, -foot.weights.z}, foot.over};
    }
    const Crossing crossing = nearest_of_segments(at[0], vec_sub(at[1], at[0]), at[2], vec_sub(at[3], at[2]));
    return (Approach){crossing.away, {1 - crossing.s, crossing.s, crossing.t - 1, -crossing.t}, false};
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
    touch.closed = split == 1 && !is_self && is_closed(kind_of(meeting->sides[!first_side]));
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

static Vec3 direction_of(const Vec3 at[3], const Face *face) {
    return face->corners[1] == face->corners[2] ? vec_sub(at[1], at[0]) : triangle_area(at);
}

// Near neighbours that lie much as they do at rest have no fold between them.
static bool lie_smooth(const Soft *soft, const Face *a, const Face *b) {
    const Vec3 *rest = soft->work->fabric.pattern.rest.items;
    Vec3 of_a[3], of_b[3], now = vec_zero(), then = vec_zero();
    face_corners(soft, a, of_a), face_corners(soft, b, of_b);
    UNROLL for (int k = 0; k < 3; k++) now = vec_add(now, vec_sub(of_a[k], of_b[k])),
                                       then =
                                           vec_add(then, vec_sub(rest[a->corners[k]], rest[b->corners[k]]));
    const Vec3 u = direction_of(of_a, a), v = direction_of(of_b, b);
    const float agreement = vec_dot(u, v), range = 9 * soft->work->fabric.spacing + 6 * soft->settings.radius;
    const float height = a->corners[1] == a->corners[2] ? vec_length(vec_cross(now, u)) : vec_dot(now, u);
    return vec_length_squared(then) < range * range &&
           vec_length_squared(now) > 0.5f * vec_length_squared(then) && agreement > 0 &&
           4 * agreement * agreement > vec_length_squared(u) * vec_length_squared(v) &&
           3 * height * height < vec_length_squared(now) * vec_length_squared(u);
}

static void try_faces(const Meeting *meeting, const Face *const faces[2]) {
    if (meeting->sides[0] == meeting->sides[1] && lie_smooth(meeting->sides[0], faces[0], faces[1])) return;
    for (int side = 0; side < 2; side++) {
        const uint32_t *other = faces[!side]->corners;
        for (uint32_t owned = faces[side]->owned & 7u; owned && other[1] != other[2]; owned &= owned - 1)
            try_features(meeting,
                         (uint32_t[]){faces[side]->corners[lowest_bit(owned)], other[0], other[1], other[2]},
                         1, side);
    }
    const uint32_t *a = faces[0]->corners, *b = faces[1]->corners;
    for (uint32_t of_a = (uint32_t)faces[0]->owned >> 3; of_a; of_a &= of_a - 1) {
        for (uint32_t of_b = (uint32_t)faces[1]->owned >> 3; of_b; of_b &= of_b - 1) {
            const uint32_t i = lowest_bit(of_a), k = lowest_bit(of_b);
            try_features(meeting, (uint32_t[]){a[i], a[(i + 1) % 3], b[k], b[(k + 1) % 3]}, 2, 0);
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
        const Bounds box = moved_by(a->face_boxes.items[i], vec_negate(meeting->like.shift));
        if (!bounds_overlap(&box, &b->boxes.items[patch])) continue;
        for (uint32_t k = a == b ? max_u32(i + 1, patch * PATCH) : patch * PATCH;
             k < patch_end(&b->fabric, patch); k++)
            if (bounds_overlap(&box, &b->face_boxes.items[k]))
                try_faces(meeting, (const Face *[]){&a->fabric.faces.items[i], &b->fabric.faces.items[k]});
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

// Until the step ends, its tree holds these boxes.
static void renew_allowances(const Soft *soft, Vec3 mean) {
    Workspace *work = soft->work;
    const float radius = soft->settings.radius, least = radius / 4 + work->fabric.spacing / 16;
    for (uint32_t i = 0; i < particle_count(soft); i++) {
        const float pace = vec_length(vec_sub(soft->particles.items[i].move, mean));
        work->roamings.items[i] = (Roaming){pace, least + SUBSTEPS_AHEAD * pace};
    }
    for (uint32_t i = 0; i < work->fabric.faces.count; i++) {
        const Face *face = &work->fabric.faces.items[i];
        Vec3 corners[3];
        float allowance = 0;
        face_corners(soft, face, corners);
        UNROLL for (int k = 0; k < 3; k++) allowance =
            max_f(allowance, work->roamings.items[face->corners[k]].allowance);
        const Bounds box = work->face_boxes.items[i] =
            bounds_grown(triangle_bounds(corners), radius + allowance);
        work->boxes.items[i / PATCH] = i % PATCH ? bounds_union(work->boxes.items[i / PATCH], box) : box;
    }
    cn_tree_refit(&work->tree, &(BoxSet){work->boxes.items, work->moved.items, work->boxes.count, 0}, NULL);
}

void cn_find_touches(SoftGroup *group) {
    Vec3 mean = vec_zero();
    bool due = group->taken == 0;
    FOR_MEMBERS(soft, group) {
        for (uint32_t i = 0; i < particle_count(soft); i++)
            mean = vec_add(mean, soft->particles.items[i].move);
    }
    mean = vec_scale(mean, 1 / (float)group->particle_count);
    FOR_MEMBERS(soft, group) {
        for (uint32_t i = 0; !due && i < particle_count(soft); i++) {
            Roaming *roaming = &soft->work->roamings.items[i];
            roaming->travel += vec_length(vec_sub(soft->particles.items[i].move, mean));
            due = roaming->travel > roaming->allowance;
        }
    }
    if (!due) return;
    group->touch_count = 0;
    FOR_MEMBERS(soft, group) { renew_allowances(soft, mean); }
    for (uint32_t i = 0; i < group->member_count; i++)
        for (uint32_t k = i; k < group->member_count; k++)
            if (cn_may_touch(group->members[i], group->members[k]))
                try_bodies(group, group->members[i], group->members[k]);
}

// ---- Solving

// Whether they stay apart along the normal that they last had.
static bool stay_apart(const Touch *touch, const Vec3 at[4]) {
    float lowest = INFINITY, highest = -INFINITY;
    UNROLL for (uint32_t k = 0; k < 4; k++) {
        const float height = vec_dot(touch->normal, vec_add(at[k], touch->particles[k]->move));
        k < touch->split ? (void)(lowest = min_f(lowest, height)) : (void)(highest = max_f(highest, height));
    }
    return lowest - highest >= touch->thickness;
}

// A particle that is just behind a closed body's face has got inside, and is sent out.
static bool solve_touch(Touch *touch, float h) {
    Vec3 at[4], relative = vec_zero();
    places_of(touch, at);
    if (stay_apart(touch, at)) return false;
    const Approach approach = approach_of(at, touch->split);
    float distance = vec_length(approach.away), weight = 0;
    touch->normal = distance > 1e-9f ? vec_scale(approach.away, 1 / distance) : vec_zero();
    if (touch->closed && vec_dot(approach.away, triangle_area(at + 1)) <= 0)
        touch->normal = approach.over ? vec_unit_or(triangle_area(at + 1), vec_zero()) : vec_zero(),
        distance = -distance;
    UNROLL for (int k = 0; k < 4; k++) {
        relative = vec_madd(relative, touch->particles[k]->move, approach.weights[k]);
        weight += approach.weights[k] * approach.weights[k] * touch->particles[k]->weight;
    }
    const float opening = vec_dot(relative, touch->normal),
                depth = shortfall(distance - touch->thickness, opening, h);
    if (!(depth > 0) || vec_is_zero(touch->normal)) return false;
    const Vec3 slip = vec_across(relative, touch->normal);
    const float grip = min_f(touch->friction * depth / max_f(vec_length(slip), 1e-15f), 1);
    const Vec3 shove = vec_scale(vec_madd(vec_scale(touch->normal, depth), slip, -grip), 1 / weight);
    UNROLL for (int k = 0; k < 4; k++)
        shove_particle(touch->particles[k], vec_scale(shove, approach.weights[k]));
    return distance > 0 && distance + opening < min_f(distance, touch->thickness) / 2;
}

bool cn_solve_touches(const SoftGroup *group) {
    bool narrow = false;
    for (uint32_t i = 0; i < group->touch_count; i++) narrow |= solve_touch(&group->touches[i], group->h);
    return narrow;
}
