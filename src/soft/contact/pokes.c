// Faces against what may poke between their corners: a small ball, an edge, a spike. They are listed once a
// step, each with a plane that parts the two. The nearest points are sought only when a corner crosses that.
#include "collision/shapes/shape.h"
#include "core/nearest.h"
#include "soft/contact/contact.h"

// Of the radius. A face keeps a little less clear than its corners, so that they bear the load where they
// can.
#define FACE_SHARE 0.75f

typedef struct {
    const SoftGroup *group;
    const Soft *soft;
    uint32_t obstacle;
    bool failed;
} Probing;

// Whether its corners lie on one flat wall, which the obstacle does not rise above.
static bool is_bedded(const Probing *probing, const Face *face) {
    const Workspace *work = probing->soft->work;
    const Obstacle *obstacle = &work->obstacles.items[probing->obstacle];
    const Wall *first = &work->walls.items[face->corners[0]];
    const float radius = probing->soft->settings.radius, tolerance = (1 - FACE_SHARE) * radius;
    // A chord sags by its length times the turn, over 8.
    const float widest_turn = 8 * tolerance / work->fabric.widest;
    bool is_own = false;
    for (int k = 0; k < 3; k++) {
        const Wall *wall = &work->walls.items[face->corners[k]];
        if (work->wall_counts.items[face->corners[k]] == 0 ||
            work->obstacles.items[wall->obstacle].carrier != obstacle->carrier ||
            vec_length_squared(vec_sub(wall->normal, first->normal)) > min_f(widest_turn * widest_turn, 0.1f))
            return false;
        is_own |= wall->obstacle == probing->obstacle;
    }
    for (int k = 0; !is_own && k < 3; k++)
        if (obstacle->kind != TRIANGLE ||
            vec_dot(first->normal, obstacle->corners[k]) > first->offset - radius + tolerance)
            return false;
    return true;
}

// One that is pinned to the obstacle's body would fight it.
static bool is_pinned_to(const Soft *soft, const Face *face, const Obstacle *obstacle) {
    const Workspace *work = soft->work;
    for (int k = 0; k < 3; k++) {
        const uint32_t pin = work->pin_of.items[face->corners[k]];
        if (pin != NONE && work->holds.items[pin].carrier == obstacle->carrier) return true;
        if (work->burials.count && cn_is_buried(soft, face->corners[k], obstacle->body)) return true;
    }
    return false;
}

static float least_gap(const SoftGroup *group, const Obstacle *obstacle, const Wall *wall,
                       const Vec3 corners[3]) {
    const float lowest = min_f(min_f(vec_dot(wall->normal, corners[0]), vec_dot(wall->normal, corners[1])),
                               vec_dot(wall->normal, corners[2]));
    return lowest + gap_to(group, obstacle, wall, vec_zero());
}

// Whether the face's corners are near enough to the obstacle's box, allowing for their speed.
static bool comes_near(const Probing *probing, const Face *face, const Vec3 corners[3], float *margin) {
    const Soft *soft = probing->soft;
    const Obstacle *obstacle = &soft->work->obstacles.items[probing->obstacle];
    const float dt = probing->group->h * (float)probing->group->substeps;
    float own = 0, closing = 0;
    for (int k = 0; k < 3; k++) {
        const Vec3 velocity = soft->particles.items[face->corners[k]].move;
        own = max_f(own, vec_length_squared(velocity));
        closing = max_f(closing, vec_length_squared(vec_sub(velocity, obstacle->velocity)));
    }
    const Bounds box =
        bounds_grown(triangle_bounds(corners), soft->settings.radius + nearness_for(soft) + dt * sqrtf(own));
    *margin = nearness_for(soft) + dt * (sqrtf(closing) + obstacle->sway);
    return bounds_overlap(&box, &soft->work->obstacle_boxes.items[probing->obstacle]);
}

// Whether a patch is out of the obstacle's reach, or wholly over one side of a box.
static bool is_safe(const Probing *probing, uint32_t patch) {
    const Workspace *work = probing->soft->work;
    const Obstacle *obstacle = &work->obstacles.items[probing->obstacle];
    const Bounds box = work->boxes.items[patch];
    const float dt = probing->group->h * (float)probing->group->substeps;
    const float margin = nearness_for(probing->soft) +
                         dt * (vec_length(work->fastest) + vec_length(obstacle->velocity) + obstacle->sway);
    if (obstacle->kind == TRIANGLE) return false;
    const Nearness near = cn_measure_point(probing->group, obstacle, bounds_centre(box), 0);
    int sides_within = 0;
    for (int i = 0; obstacle->kind == SLAB && i < 3; i++) {
        const Vec3 axis = obstacle->slab.axes.column[i];
        sides_within += fabsf(vec_dot(axis, vec_sub(bounds_centre(box), obstacle->slab.origin))) +
                            vec_dot(vec_abs(axis), bounds_half(box)) + margin <
                        obstacle->slab.high.raw[i];
    }
    return sides_within >= 2 || near.distance - vec_dot(vec_abs(near.normal), bounds_half(box)) > margin;
}

static bool probe_patch(void *context, uint32_t patch) {
    Probing *probing = context;
    const Soft *soft = probing->soft;
    Workspace *work = soft->work;
    const Obstacle *obstacle = &work->obstacles.items[probing->obstacle];
    if (is_safe(probing, patch)) return true;
    probing->failed = !array_reserve_more(&probing->group->softs->memory, &work->pokes, PATCH);
    for (uint32_t i = patch * PATCH; !probing->failed && i < patch_end(&work->fabric, patch); i++) {
        const Face *face = &work->fabric.faces.items[i];
        Vec3 corners[3];
        float margin;
        face_corners(soft, face, corners);
        if (is_bedded(probing, face) || !comes_near(probing, face, corners, &margin) ||
            is_pinned_to(soft, face, obstacle))
            continue;
        const Vec3 middle = vec_scale(vec_add(vec_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
        const Nearness near = cn_measure_point(probing->group, obstacle, middle, 0);
        if (near.distance == INFINITY) continue;
        const Wall wall = cn_wall_at(probing->group, work->obstacles.items, probing->obstacle, near,
                                     FACE_SHARE * soft->settings.radius);
        if (least_gap(probing->group, obstacle, &wall, corners) < margin)
            *array_push(&work->pokes) = (Poke){wall, vec_zero(), -1, 0, i};
    }
    return !probing->failed;
}

bool cn_plan_pokes(const SoftGroup *group, Soft *soft) {
    Workspace *work = soft->work;
    const Vec3 margin =
        vec_madd(vec_splat(nearness_for(soft)), work->fastest, group->h * (float)group->substeps);
    Probing probing = {group, soft, 0, false};
    work->pokes.count = 0;
    for (; !probing.failed && probing.obstacle < work->obstacles.count; probing.obstacle++) {
        const Bounds box = work->obstacle_boxes.items[probing.obstacle];
        if (!work->obstacles.items[probing.obstacle].is_gentle)
            cn_tree_query(&work->tree, (Bounds){vec_sub(box.min, margin), vec_add(box.max, margin)},
                          probe_patch, &probing);
    }
    return !probing.failed;
}

// ---- Solving

// One that cannot be measured is given up for the step.
static void measure_poke(const SoftGroup *group, const Soft *soft, Poke *poke, const Vec3 corners[3]) {
    const Obstacle *obstacles = soft->work->obstacles.items;
    const Nearness near = cn_measure_face(group, &obstacles[poke->wall.obstacle], corners);
    poke->wall.offset = -INFINITY, poke->leeway = soft->settings.radius / 2, poke->swung = 0;
    if (!(near.distance < INFINITY)) return;
    poke->wall = cn_wall_at(group, obstacles, poke->wall.obstacle, near, FACE_SHARE * soft->settings.radius);
    poke->weights = nearest_on_triangle(corners, vec_madd(near.point, near.normal, near.distance)).weights;
    if (vec_is_zero(vec_sub(corners[1], corners[2])))
        poke->weights = vec(poke->weights.x, poke->weights.y + poke->weights.z, 0);
}

static bool solve_poke(const SoftGroup *group, const Soft *soft, Poke *poke) {
    const Face *face = &soft->work->fabric.faces.items[poke->face];
    const Obstacle *obstacle = &soft->work->obstacles.items[poke->wall.obstacle];
    const Vec3 carried = carried_move(&group->carriers[obstacle->carrier], poke->wall.arm, group->h);
    Vec3 corners[3], ends[3], farthest = vec_zero();
    UNROLL for (int k = 0; k < 3; k++) {
        const Particle *particle = &soft->particles.items[face->corners[k]];
        const Vec3 relative = vec_sub(particle->move, carried);
        corners[k] = particle->place;
        ends[k] = vec_add(particle->place, relative);
        farthest = vec_max(farthest, vec_abs(relative));
    }
    // As it turns, another part of it may come to be the nearest.
    const Carrier *carrier = &group->carriers[obstacle->carrier];
    const float swing = !carrier->moves
                            ? 0
                            : group->h * vec_length(vec_import(carrier->body.angular_velocity)) *
                                  (obstacle->shape ? obstacle->shape->core_reach : carrier->reach);
    poke->leeway -= vec_greatest(farthest) + swing, poke->swung += swing;
    if (least_gap(group, obstacle, &poke->wall, ends) >= 2 * poke->swung) return false;
    if (poke->leeway < 0) measure_poke(group, soft, poke, corners);
    Vec3 place = vec_zero(), move = vec_zero();
    float weight = 0;
    UNROLL for (int k = 0; k < 3; k++) {
        const Particle *particle = &soft->particles.items[face->corners[k]];
        const float share = poke->weights.raw[k];
        place = vec_madd(place, particle->place, share);
        move = vec_madd(move, particle->move, share);
        weight += share * share * particle->weight;
    }
    const Vec3 shove = cn_press_on_wall(group, obstacle, &poke->wall,
                                        gap_to(group, obstacle, &poke->wall, place), move, weight);
    UNROLL for (int k = 0; k < 3; k++)
        shove_particle(&soft->particles.items[face->corners[k]], vec_scale(shove, poke->weights.raw[k]));
    return weight * vec_dot(shove, poke->wall.normal) > soft->settings.radius;
}

bool cn_solve_pokes(const SoftGroup *group, const Soft *soft) {
    bool hard = false;
    for (uint32_t i = 0; i < soft->work->pokes.count; i++)
        hard |= solve_poke(group, soft, &soft->work->pokes.items[i]);
    return hard;
}
