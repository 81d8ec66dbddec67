// Gathering the pieces of rigid bodies that a soft one may meet in a step, and measuring the way to them.
#include "cairn/air.h"
#include "cairn/contact.h"
#include "collision/query/gap.h"
#include "core/bytes/writer.h"
#include "core/nearest.h"
#include "dynamics/api/calls.h"
#include "dynamics/bounds.h"
#include "dynamics/filter.h"
#include "soft/contact/contact.h"

#define SPEEDING_UP 1.5f // by which a speed may grow within a step

#define DIMPLE_RESISTANCE 0.06f // to rolling, of a soft body's surface

static float step_length_of(const Softs *softs) {
    return (float)softs->world->state.awake.settings.step_length;
}

// ---- Gathering

static void sign(Workspace *work, const void *bytes, size_t size) {
    work->signature = mix_bytes(work->signature, bytes, size);
}

// A pin that is far from its particle will take that, and its neighbours, there.
static void find_reach(const Softs *softs, const Soft *soft) {
    Workspace *work = soft->work;
    const State *state = &softs->world->state;
    const float dt = step_length_of(softs);
    Bounds velocities = {vec_zero(), vec_zero()};
    for (uint32_t i = 0; soft->awake && i < particle_count(soft); i++)
        velocities = bounds_with_point(velocities, soft->particles.items[i].move);
    for (uint32_t i = 0; i < soft->pins.count; i++) {
        const Pin *pin = &soft->pins.items[i];
        const uint32_t body = is_holding(softs->world, pin) ? body_of_handle(state, pin->body) : NONE;
        const Place place = place_of(state, body);
        const Point point =
            body == NONE ? pin->point : pose_apply(pose_of(state, body), precise_round(pin->point));
        work->held |= !is_dynamic(place) && (body != NONE || !pin->body.id);
        work->stirred |= is_awake(place) || is_waking(state, place);
        sign(work, &(bool){body == NONE}, 1);
        if (is_dynamic(place) || (pin->body.id && body == NONE)) continue;
        sign(work, &point, sizeof point);
        const Vec3 way =
            vec_sub(vec_between(soft->origin, point), soft->particles.items[pin->particle].place);
        velocities = bounds_with_point(velocities,
                                       vec_max(vec_min(vec_scale(way, 1 / dt), vec_splat(FASTEST_PARTICLE)),
                                               vec_splat(-FASTEST_PARTICLE)));
    }
    work->fastest = vec_max(vec_negate(velocities.min), velocities.max);
    const float margin =
        2 * nearness_for(soft) + (SPEEDING_UP - 1) * dt * vec_greatest(work->fastest) +
        fabsf(soft->settings.gravity_scale) * vec_length(state->awake.settings.gravity) * dt * dt;
    work->reach = bounds_grown((Bounds){vec_madd(work->bounds.min, velocities.min, dt),
                                        vec_madd(work->bounds.max, velocities.max, dt)},
                               margin);
}

static Slab slab_of(const Obstacle *obstacle, bool moves) {
    const cairn_shape *shape = obstacle->shape;
    const bool is_plane = shape->kind == CAIRN_SHAPE_PLANE;
    return (Slab){mat_of_quat(obstacle->transform.rotation),
                  obstacle->transform.position,
                  is_plane ? vec_splat(-INFINITY) : vec_negate(shape->half_extents),
                  is_plane ? vec(INFINITY, 0, INFINITY) : shape->half_extents,
                  shape->radius,
                  moves || !vec_is_zero(obstacle->belt) ? OTHER_WALLS : obstacle->friction};
}

static void shape_obstacle(const Soft *soft, const cairn_piece *piece, bool moves, Obstacle *obstacle) {
    const cairn_shape *shape = obstacle->shape = cairn_shape_retain((cairn_shape *)piece->shape);
    const bool is_plane = shape && shape->kind == CAIRN_SHAPE_PLANE;
    const float widest = soft->work->fabric.widest;
    obstacle->transform = (Transform){vec_import(piece->transform.position), piece->transform.rotation};
    obstacle->kind = !shape                                                               ? TRIANGLE
                     : is_plane || shape->core == CORE_CORNERS || shape->core == CORE_BOX ? SLAB
                                                                                          : SOLID;
    obstacle->two_sided = piece->two_sided;
    obstacle->is_gentle = is_plane || (shape && widest * widest < 2 * shape->radius * soft->settings.radius);
    for (int i = 0; i < 3; i++) obstacle->corners[i] = vec_import(piece->corners[i]);
    if (obstacle->kind == SLAB) obstacle->slab = slab_of(obstacle, moves);
}

static Bounds bounds_of_piece(const cairn_piece *piece, Bounds reach) {
    if (!piece->shape)
        return triangle_bounds((Vec3[]){vec_import(piece->corners[0]), vec_import(piece->corners[1]),
                                        vec_import(piece->corners[2])});
    if (piece->shape->kind == CAIRN_SHAPE_PLANE) return reach;
    const Bounds own = cn_shape_bounds(piece->shape, piece->transform.rotation);
    return (Bounds){vec_add(own.min, vec_import(piece->transform.position)),
                    vec_add(own.max, vec_import(piece->transform.position))};
}

static bool list_pieces(Softs *softs, const Soft *soft, const cairn_nearby_collider *collider, Bounds box) {
    const Vec3 half = vec_min(vec_max(vec_abs(box.min), vec_abs(box.max)), vec_splat((float)MAX_COORDINATE));
    for (uint32_t count = 0;;) {
        cairn_shape_find_pieces(collider->shape, collider->pose, within_world(soft->origin), vec_export(half),
                                softs->pieces.items, softs->pieces.capacity, &count, NULL);
        softs->pieces.count = count;
        if (count <= softs->pieces.capacity)
            return array_reserve_more(&softs->memory, &soft->work->obstacles, count) &&
                   array_reserve_more(&softs->memory, &soft->work->obstacle_boxes, count);
        if (!array_renew(&softs->memory, &softs->pieces, count)) return false;
    }
}

// What is not dynamic goes into the signature piece by piece, so that any change to it wakes the body.
static void add_piece(const Softs *softs, const Soft *soft, const cairn_nearby_collider *collider,
                      const cairn_piece *piece, Bounds near) {
    Workspace *work = soft->work;
    const State *state = &softs->world->state;
    const Place place = place_of(state, index_in(collider->body));
    const Mover *mover = mover_at(state, place);
    const Bounds whole = bounds_of_piece(piece, near),
                 box = {vec_max(whole.min, near.min), vec_min(whole.max, near.max)};
    const cairn_material own = {.friction = soft->settings.friction,
                                .friction_combine = soft->settings.friction_combine},
                         *material = piece->material ? piece->material : collider->material;
    if (!bounds_overlap(&whole, &near)) return;
    Obstacle obstacle = {.body = collider->body,
                         .belt = quat_rotate(collider->pose.rotation, vec_import(material->surface_velocity)),
                         .friction = cairn_combine_friction(&own, material),
                         .rolling_arm = piece->shape
                                            ? max_f(material->rolling_resistance, DIMPLE_RESISTANCE) *
                                                  rolling_radius(piece->shape)
                                            : 0};
    if (mover) {
        obstacle.centre = vec_between(soft->origin, centre_of(mover));
        obstacle.velocity =
            vec_add(mover->velocity, vec_cross(mover->spin, vec_sub(bounds_centre(box), obstacle.centre)));
        obstacle.sway = vec_length(mover->spin) * vec_length(bounds_half(box)) +
                        (SPEEDING_UP - 1) * vec_length(obstacle.velocity);
    }
    const float dt = step_length_of(softs);
    const Bounds swept =
        bounds_grown(bounds_swept(box, vec_scale(obstacle.velocity, dt)), obstacle.sway * dt);
    if (!bounds_overlap(&swept, &work->reach)) return;
    shape_obstacle(soft, piece, mover, &obstacle);
    *array_push(&work->obstacles) = obstacle, *array_push(&work->obstacle_boxes) = swept;
    work->held |= !is_dynamic(place), work->stirred |= is_awake(place) || is_waking(state, place);
    sign(work, &collider->collider, sizeof collider->collider), sign(work, &(bool){is_dynamic(place)}, 1);
    if (mover && is_dynamic(place) && !(soft->pins.count && soft->pins.items->body.id == collider->body.id)) {
        work->heaviest = max_f(work->heaviest, 1 / mover->inverse_mass);
        if (mover->reach < 2 * work->fabric.widest)
            work->darting = max_f(work->darting, surface_speed(mover) /
                                                     (mover->inner_radius / 2 + soft->settings.radius / 2));
    }
    if (is_dynamic(place)) return;
    sign(work, obstacle.corners, sizeof obstacle.corners), sign(work, &obstacle.belt, sizeof obstacle.belt);
    sign(work, &obstacle.friction, sizeof obstacle.friction);
    sign(work, &obstacle.transform, sizeof obstacle.transform);
    if (piece->shape)
        sign(work, &piece->shape->bounds, sizeof(Bounds)), sign(work, &piece->shape->volume, sizeof(double));
}

static bool list_colliders(Softs *softs, const Soft *soft, Bounds box) {
    const cairn_bounds bounds = {within_world(point_add(soft->origin, box.min)),
                                 within_world(point_add(soft->origin, box.max))};
    for (uint32_t count;;) {
        cairn_world_find_colliders(softs->world, bounds, NULL, softs->nearby.items, softs->nearby.capacity,
                                   &count);
        softs->nearby.count = count;
        if (count <= softs->nearby.capacity) return true;
        if (!array_renew(&softs->memory, &softs->nearby, count)) return false;
    }
}

void cn_drop_obstacles(Workspace *work) {
    for (uint32_t i = 0; i < work->obstacles.count; i++)
        cairn_shape_release((cairn_shape *)work->obstacles.items[i].shape);
    work->obstacles.count = work->obstacle_boxes.count = 0;
}

bool cn_gather_for_soft(Softs *softs, Soft *soft, float fastest) {
    Workspace *work = soft->work;
    const State *state = &softs->world->state;
    const cairn_air air = cairn_world_air(softs->world);
    const float swept = SPEEDING_UP * step_length_of(softs);
    cn_drop_obstacles(work);
    work->signature = 1;
    work->stirred = !state->awake.settings.sleep;
    work->held = false;
    work->heaviest = work->darting = 0;
    sign(work, &state->awake.settings.gravity, sizeof(Vec3)), sign(work, &air, sizeof air);
    find_reach(softs, soft);
    if (!list_colliders(softs, soft, bounds_grown(work->reach, swept * fastest))) return false;
    for (uint32_t i = 0; i < softs->nearby.count; i++) {
        const cairn_nearby_collider *collider = &softs->nearby.items[i];
        const Collider *record = &state->catalog.colliders.items[collider->collider.id % MAX_OBJECTS];
        const Mover *mover = mover_of(state, record->body);
        const Bounds near = bounds_grown(work->reach, mover ? swept * surface_speed(mover) : 0);
        if (!filters_meet(&soft->settings.filter, &record->filter)) continue;
        if (!list_pieces(softs, soft, collider, near)) return false;
        for (uint32_t k = 0; k < softs->pieces.count; k++)
            add_piece(softs, soft, collider, &softs->pieces.items[k], near);
    }
    work->stirred |= work->signature != soft->signature;
    return true;
}

bool cn_plan_obstacles(SoftGroup *group, Soft *soft) {
    Softs *softs = group->softs;
    Workspace *work = soft->work;
    const uint32_t count = work->obstacles.count;
    for (uint32_t i = 0; i < count; i++) {
        Obstacle *obstacle = &work->obstacles.items[i];
        const Bounds box = work->obstacle_boxes.items[i];
        obstacle->carrier = cn_find_carrier(group, obstacle->body);
        if (obstacle->carrier == NONE) return false;
        float *reach = &softs->carriers.items[group->first_carrier + obstacle->carrier].reach;
        *reach = max_f(*reach, vec_length(vec_add(vec_abs(vec_sub(bounds_centre(box), obstacle->centre)),
                                                  bounds_half(box))));
    }
    return count <= FEW_OBSTACLES ||
           cn_tree_build(&softs->memory, &work->obstacle_tree,
                         &(BoxSet){work->obstacle_boxes.items, NULL, count, 0}, &softs->bytes);
}

void cn_visit_obstacles(const Workspace *work, Bounds box, LeafVisitor *visit, void *context) {
    if (work->obstacles.count > FEW_OBSTACLES) cn_tree_query(&work->obstacle_tree, box, visit, context);
    for (uint32_t i = 0; work->obstacles.count <= FEW_OBSTACLES && i < work->obstacles.count; i++)
        if (bounds_overlap(&work->obstacle_boxes.items[i], &box)) visit(context, i);
}
