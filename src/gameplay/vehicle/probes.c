// How a wheel finds the ground: by a ray through its hub, or by a cast of its cylinder.
#include "gameplay/vehicle/drive.h"

// The cosine to the spring of the steepest ground that a wheel stands on.
#define STEEPEST_GROUND 0.2f

// With more than these near a wheel, the world casts it.
enum { MAX_NEARBY = 16, MAX_PIECES = 48 };

// What one vehicle's probes share.
typedef struct {
    const cairn_world *world;
    const Drive *drive;
    cairn_query_filter filter;
    Vec3 up, velocity, spin; // of the chassis, in the world
} Prober;

// ---- Casting a wheel
//
// It moves square to its axle. So of a triangle only the part between its two sides matters, and seen along
// the axle that is a polygon, which a circle meets. That is many times as quick as a general cast of a curved
// shape.

typedef struct {
    const Wheel *wheel;
    Pose top;  // of its cylinder, whose x is its heading, y its axle and z down
    Mat3 axes; // likewise
    float length;
    cairn_hit hit; // the nearest so far, with its normal
} Caster;

// Keeps the side of y = `side` that is toward zero.
static int cut_at_side(const Vec3 *corners, int count, float side, Vec3 *kept) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        const Vec3 from = corners[i], to = corners[i + 1 < count ? i + 1 : 0];
        const float before = (from.y - side) * side, after = (to.y - side) * side;
        if (before <= 0) kept[total++] = from;
        if ((before <= 0) != (after <= 0))
            kept[total++] = vec_madd(from, vec_sub(to, from), before / (before - after));
    }
    return total;
}

// How far a circle sinks until it meets a corner, or the edge from there to the next. `normal` follows the
// least.
static void meet_edge(Vec3 from, Vec3 to, float radius, float *least, Vec3 *normal) {
    if (fabsf(from.x) < radius) {
        const float rise = sqrtf(radius * radius - from.x * from.x);
        if (from.z - rise < *least && from.z + rise > 0)
            *least = from.z - rise, *normal = vec(-from.x / radius, 0, -rise / radius);
    }
    const float run = to.x - from.x;
    if (fabsf(run) < 1e-4f * radius) return;
    const float slope = (to.z - from.z) / run, secant = sqrtf(1 + slope * slope),
                x = -radius * slope / secant;
    const float sunk = from.z - slope * from.x - radius * secant;
    if ((x - from.x) * (x - to.x) <= 0 && sunk < *least && sunk > -radius)
        *least = sunk, *normal = vec(slope / secant, 0, -1 / secant);
}

// The corners are in the cylinder's frame. Returns whether it is the nearest so far.
static bool meet_triangle(Caster *caster, const Vec3 corners[3], bool two_sided) {
    const cairn_wheel_def *def = &caster->wheel->def;
    Vec3 face = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])), once[4],
         twice[5], normal = vec_zero();
    if (vec_dot(face, corners[0]) > 0 && !two_sided) return false;
    const int count =
        cut_at_side(once, cut_at_side(corners, 3, def->width / 2, once), -def->width / 2, twice);
    float least = caster->hit.fraction * caster->length;
    for (int i = 0; i < count; i++)
        meet_edge(twice[i], twice[i + 1 < count ? i + 1 : 0], def->radius, &least, &normal);
    if (vec_is_zero(normal)) return false;
    // It leans across the wheel as the triangle does, unless that is a wall.
    face = vec_unit_or(vec_scale(face, -sign_f(face.z)), normal);
    const float lean = -face.z > STEEPEST_GROUND ? face.y : 0;
    normal = vec_madd(vec(0, lean, 0), normal, sqrtf(max_f(1 - lean * lean, 0)));
    caster->hit.fraction = least / caster->length;
    caster->hit.normal = vec_export(mat_apply(&caster->axes, normal));
    return true;
}

static bool meet_box(Caster *caster, Transform place, Vec3 half) {
    const Mat3 axes = mat_of_quat(place.rotation);
    bool met = false;
    for (int axis = 0; axis < 3; axis++) {
        const float side = -sign_f(vec_dot(axes.column[axis], place.position)); // the one toward the hub
        const Vec3 middle = vec_madd(place.position, axes.column[axis], side * half.raw[axis]);
        const Vec3 u = vec_scale(axes.column[(axis + 1) % 3], side * half.raw[(axis + 1) % 3]),
                   v = vec_scale(axes.column[(axis + 2) % 3], half.raw[(axis + 2) % 3]);
        const Vec3 low = vec_sub(middle, vec_add(u, v)), high = vec_add(middle, vec_add(u, v));
        met |= meet_triangle(caster, (Vec3[]){low, vec_add(middle, vec_sub(u, v)), high}, false);
        met |= meet_triangle(caster, (Vec3[]){low, high, vec_add(middle, vec_sub(v, u))}, false);
    }
    return met;
}

static cairn_query query_of(const Caster *caster) {
    return cairn_query_cast(caster->wheel->shape, caster->top,
                            vec_export(vec_scale(caster->axes.column[2], caster->length)));
}

// The piece is measured from `centre`, which is itself measured from the hub.
static bool meet_piece(Caster *caster, const cairn_piece *piece, Vec3 centre) {
    if (!piece->shape) {
        Vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = mat_unapply(&caster->axes, vec_add(vec_import(piece->corners[i]), centre));
        return meet_triangle(caster, corners, piece->two_sided);
    }
    const Vec3 position = vec_add(vec_import(piece->transform.position), centre);
    const cairn_shape_info info = cairn_shape_describe(piece->shape);
    if (info.kind == CAIRN_SHAPE_BOX)
        return meet_box(
            caster,
            (Transform){mat_unapply(&caster->axes, position),
                        quat_mul(quat_conjugate(caster->top.rotation), piece->transform.rotation)},
            vec_import(info.half_extents));
    const cairn_query query = query_of(caster);
    cairn_hit hit;
    cairn_shape_find_nearest(piece->shape,
                             (Pose){point_add(caster->top.position, position), piece->transform.rotation},
                             &query, &hit, NULL);
    if (!hit.found || hit.fraction >= caster->hit.fraction) return false;
    caster->hit.fraction = hit.fraction, caster->hit.normal = hit.normal;
    return true;
}

// False if there was too much nearby.
static bool meet_nearby(const Prober *prober, Caster *caster) {
    const cairn_wheel_def *def = &caster->wheel->def;
    const Vec3 centre = vec_scale(caster->axes.column[2], caster->length / 2);
    const Vec3 half =
        mat_apply_extents(&caster->axes, vec(def->radius, def->width / 2, def->radius + caster->length / 2));
    const Point middle = within_world(point_add(caster->top.position, centre));
    cairn_nearby_collider colliders[MAX_NEARBY];
    cairn_piece pieces[MAX_PIECES];
    uint32_t collider_count, count;
    cairn_world_find_colliders(prober->world,
                               (cairn_bounds){within_world(point_add(middle, vec_negate(half))),
                                              within_world(point_add(middle, half))},
                               &prober->filter, colliders, MAX_NEARBY, &collider_count);
    if (collider_count > MAX_NEARBY) return false;
    for (const cairn_nearby_collider *collider = colliders; collider < colliders + collider_count;
         collider++) {
        cairn_shape_find_pieces(collider->shape, collider->pose, middle, vec_export(half), pieces, MAX_PIECES,
                                &count, NULL);
        if (count > MAX_PIECES) return false;
        for (const cairn_piece *piece = pieces; piece < pieces + count; piece++) {
            if (!meet_piece(caster, piece, centre)) continue;
            caster->hit.found = true;
            caster->hit.body = collider->body;
            caster->hit.collider = collider->collider;
            caster->hit.material = piece->material ? piece->material : collider->material;
        }
    }
    return true;
}

// ---- Probes. Each sets the footprint's point and reach if it finds ground.

static bool is_ground(const Prober *prober, const cairn_hit *hit) {
    return hit->found && vec_dot(vec_import(hit->normal), prober->up) > STEEPEST_GROUND;
}

static bool cast_wheel(const Prober *prober, const Wheel *wheel, Point top, float length,
                       Footprint *footprint, cairn_hit *hit) {
    const Vec3 heading =
        quat_rotate(prober->drive->pose.rotation, cn_heading_of(&prober->drive->steering, wheel));
    const Vec3 axle = vec_cross(heading, prober->up);
    Caster caster = {wheel,
                     {top, quat_of_axes(heading, axle)},
                     {{heading, axle, vec_negate(prober->up)}},
                     length,
                     {.fraction = 1}};
    if (!meet_nearby(prober, &caster))
        cairn_world_find_nearest(prober->world, (cairn_query[]){query_of(&caster)}, &prober->filter,
                                 &caster.hit);
    *hit = caster.hit;
    if (!is_ground(prober, hit)) return false;
    footprint->reach = hit->fraction * length;
    // The middle of its tread, since on level ground the nearest point flits between the rims.
    const Vec3 to_tread = vec_scale(vec_unit(vec_across(vec_import(hit->normal), axle)), -wheel->def.radius);
    footprint->point = point_add(top, vec_madd(to_tread, prober->up, -footprint->reach));
    return true;
}

static bool cast_ray(const Prober *prober, const Wheel *wheel, Point top, float length, Footprint *footprint,
                     cairn_hit *hit) {
    const float whole = length + wheel->def.radius;
    cairn_world_cast_ray(prober->world, top, vec_export(vec_scale(prober->up, -whole)), &prober->filter, hit);
    if (!is_ground(prober, hit)) return false;
    footprint->reach = hit->fraction * whole - wheel->def.radius, footprint->point = hit->point;
    return true;
}

// It looks beyond the spring's travel by as far as the hub may sink in this step. A cast that meets a wall
// first falls back on the ray.
static void probe(const Prober *prober, const Wheel *wheel, Footprint *footprint) {
    const Drive *drive = prober->drive;
    const Point top = within_world(pose_apply(&drive->pose, vec_import(wheel->def.position)));
    const Vec3 arm =
        quat_rotate(drive->pose.rotation, vec_sub(vec_import(wheel->def.position), drive->centre));
    const float sinking = -vec_dot(vec_add(prober->velocity, vec_cross(prober->spin, arm)), prober->up);
    const float length = wheel->def.travel + clamp_f(sinking * drive->dt, 0, 100) + wheel->def.radius / 8;
    const bool by_shape = drive->rig.vehicle->settings.probe == CAIRN_PROBE_SHAPE;
    cairn_hit hit;
    *footprint = (Footprint){.reach = length};
    if (!(by_shape && cast_wheel(prober, wheel, top, length, footprint, &hit)) &&
        !cast_ray(prober, wheel, top, length, footprint, &hit))
        return;
    const cairn_material tyre = {wheel->def.tyre.friction,
                                 .friction_combine = wheel->def.tyre.friction_combine};
    footprint->ground = hit.body, footprint->normal = vec_import(hit.normal);
    footprint->material = hit.material->user_id;
    footprint->friction = cairn_combine_friction(&tyre, hit.material);
    footprint->belt = vec_import(hit.material->surface_velocity);
    if (vec_is_zero(footprint->belt)) return;
    const Quat within = cairn_collider_transform(prober->world, hit.collider).rotation;
    footprint->belt =
        quat_rotate(quat_mul(cairn_body_pose(prober->world, hit.body).rotation, within), footprint->belt);
}

void cn_probe_wheels(const cairn_world *world, const Drive *drive) {
    const Vehicle *vehicle = drive->rig.vehicle;
    const cairn_body chassis = vehicle->entry.body;
    Prober prober = {world,
                     drive,
                     cairn_query_filter_defaults(),
                     quat_rotate(drive->pose.rotation, vec_import(vehicle->settings.up)),
                     vec_import(cairn_body_velocity(world, chassis)),
                     vec_import(cairn_body_angular_velocity(world, chassis))};
    prober.filter.viewer = first_collider(world, chassis), prober.filter.ignore_soft = true;
    for (uint32_t i = 0; i < drive->rig.wheel_count; i++)
        probe(&prober, &drive->rig.wheels[i], &drive->footprints[i]);
}
