// Drops bodies into a level of any size and shape. Each starts in free space, a little above a random spot of
// floor that has more floor all around it.
#include "scenes/stage.h"

#include <math.h>
#include <stdlib.h>

// A floor slopes by less than 25 degrees.
#define FLOOR_COSINE 0.9

// In the bodies' size: how far floor must reach around a spot, and the heights to drop from.
#define FLOOR_REACH 4.0f
#define LOWEST_DROP 2.0f
#define HIGHEST_DROP 10.0f

// m each way: how much of an endless plane counts as floor.
#define PLANE_REACH 10.0f

enum { KINDS = 4, PICKY_TRIES = 100, TRIES = 2000 };

typedef struct {
    cairn_point corners[3];
    double running_area; // with those before it
    float depth;         // to which the ground may lie below it
} Floor;

typedef struct {
    Stage *stage;
    Floor *floors;
    size_t floor_count;
    float size; // about a body's radius
    cairn_query_filter level_only;
} Dropper;

cairn_query_filter level_filter(void) {
    cairn_query_filter filter = cairn_query_filter_defaults();
    filter.ignore_dynamic = filter.ignore_kinematic = true;
    return filter;
}

// ---- Floors

static cairn_vec3 cross(cairn_vec3 a, cairn_vec3 b) {
    return (cairn_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static cairn_vec3 moved(cairn_transform by, cairn_vec3 v) {
    const cairn_vec3 axis = {by.rotation.x, by.rotation.y, by.rotation.z}, once = cross(axis, v),
                     twice = cross(axis, once);
    const float w = by.rotation.w;
    return (cairn_vec3){by.position.x + v.x + 2 * (w * once.x + twice.x),
                        by.position.y + v.y + 2 * (w * once.y + twice.y),
                        by.position.z + v.z + 2 * (w * once.z + twice.z)};
}

static double floor_area(const Dropper *dropper) {
    return dropper->floor_count ? dropper->floors[dropper->floor_count - 1].running_area : 0;
}

static void add_if_floor(Dropper *dropper, const cairn_vec3 corners[3], cairn_transform local,
                         cairn_pose pose, float depth) {
    Floor floor = {.depth = depth};
    cairn_vec3 v[3];
    for (int i = 0; i < 3; i++) {
        v[i] = moved((cairn_transform){.rotation = pose.rotation}, moved(local, corners[i]));
        floor.corners[i] = (cairn_point){pose.position.x + (double)v[i].x, pose.position.y + (double)v[i].y,
                                         pose.position.z + (double)v[i].z};
    }
    const cairn_vec3 n = cross((cairn_vec3){v[1].x - v[0].x, v[1].y - v[0].y, v[1].z - v[0].z},
                               (cairn_vec3){v[2].x - v[0].x, v[2].y - v[0].y, v[2].z - v[0].z});
    floor.running_area = floor_area(dropper) + (double)n.y / 2;
    if ((double)n.y > FLOOR_COSINE * hypot(hypot((double)n.x, (double)n.z), (double)n.y))
        dropper->floors[dropper->floor_count++] = floor;
}

// A heightfield may have too many triangles to list, so the lid of its bounds stands for it.
static bool add_floors(Dropper *dropper, cairn_collider collider) {
    const cairn_world *world = dropper->stage->world;
    const cairn_shape *shape = cairn_collider_shape(world, collider);
    const cairn_shape_info info = cairn_shape_describe(shape);
    const bool by_lid = info.kind == CAIRN_SHAPE_HEIGHTFIELD;
    cairn_tessellation coarse = cairn_tessellation_defaults();
    coarse.segments = 8, coarse.plane_reach = PLANE_REACH;
    uint32_t count = 2;
    if (!by_lid) cairn_shape_triangles(shape, &coarse, NULL, 0, &count, NULL);
    cairn_triangle *triangles = calloc((size_t)count + 1, sizeof *triangles);
    Floor *floors = realloc(dropper->floors, (dropper->floor_count + count + 1) * sizeof *floors);
    if (floors) dropper->floors = floors;
    const bool ready =
        triangles && floors &&
        (by_lid || cairn_shape_triangles(shape, &coarse, triangles, count, &count, NULL) == CAIRN_OK);
    const float x = (float)info.bounds.max.x, y = (float)info.bounds.max.y, z = (float)info.bounds.max.z;
    const cairn_vec3 lid[2][3] = {{{0, y, 0}, {0, y, z}, {x, y, 0}}, {{x, y, 0}, {0, y, z}, {x, y, z}}};
    const cairn_transform local = cairn_collider_transform(world, collider);
    const cairn_pose pose = cairn_body_pose(world, cairn_collider_body(world, collider));
    for (uint32_t i = 0; ready && i < count; i++)
        add_if_floor(dropper, by_lid ? lid[i] : triangles[i].corners, local, pose,
                     by_lid ? y - (float)info.bounds.min.y : 0);
    free(triangles);
    return ready;
}

static void find_floors(Dropper *dropper) {
    const cairn_world *world = dropper->stage->world;
    const uint32_t count = cairn_world_colliders(world, NULL, 0);
    cairn_collider *colliders = calloc((size_t)count + 1, sizeof *colliders);
    bool ready = colliders && cairn_world_colliders(world, colliders, count) == count;
    for (uint32_t i = 0; ready && i < count; i++)
        if (cairn_body_kind_of(world, cairn_collider_body(world, colliders[i])) == CAIRN_BODY_STATIC &&
            !(cairn_collider_flags(world, colliders[i]) & CAIRN_SENSOR))
            ready = add_floors(dropper, colliders[i]);
    free(colliders);
    if (!ready)
        fail_stage(dropper->stage, CAIRN_OUT_OF_MEMORY, "out of memory while finding the level's floors");
}

// ---- Dropping

static cairn_point random_spot(const Dropper *dropper) {
    const double area = (double)random_between(dropper->stage, 0, 1) * floor_area(dropper);
    size_t low = 0;
    for (size_t high = dropper->floor_count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (dropper->floors[middle].running_area > area)
            high = middle;
        else
            low = middle + 1;
    }
    const Floor *floor = &dropper->floors[low];
    const double far = sqrt((double)random_between(dropper->stage, 0, 1)),
                 across = (double)random_between(dropper->stage, 0, 1);
    const double weights[3] = {1 - far, far * across, far * (1 - across)};
    cairn_point spot = {0, 0, 0};
    for (size_t i = 0; i < 3; i++) {
        const cairn_point corner = floor->corners[i];
        spot = (cairn_point){spot.x + weights[i] * corner.x, spot.y + weights[i] * corner.y,
                             spot.z + weights[i] * corner.z};
    }
    cairn_hit hit = {0};
    if (floor->depth > 0)
        cairn_world_cast_ray(dropper->stage->world, (cairn_point){spot.x, spot.y + 1, spot.z},
                             (cairn_vec3){0, -floor->depth - 2, 0}, &dropper->level_only, &hit);
    return hit.found ? hit.point : spot;
}

static bool has_floor_around(const Dropper *dropper, cairn_point spot) {
    const float reach = FLOOR_REACH * dropper->size;
    for (int i = 0; i < 9; i++) {
        const int x = i % 3 - 1, z = i / 3 - 1;
        const cairn_point from = {spot.x + (double)reach * x, spot.y + (double)reach / 2,
                                  spot.z + (double)reach * z};
        cairn_hit hit;
        cairn_world_cast_ray(dropper->stage->world, from, (cairn_vec3){0, -reach, 0}, &dropper->level_only,
                             &hit);
        if (!hit.found) return false;
    }
    return true;
}

static bool is_free(const Dropper *dropper, cairn_point centre, float half_height,
                    const cairn_query_filter *filter) {
    const cairn_vec3 half = {1.3f * dropper->size, half_height, 1.3f * dropper->size};
    const cairn_query box = cairn_query_box((cairn_pose){centre, {0, 0, 0, 1}}, half);
    bool taken;
    cairn_world_find_any(dropper->stage->world, &box, filter, &taken);
    return !taken;
}

// After many failures it takes any floor, and ever greater heights.
static bool find_start(const Dropper *dropper, cairn_point *start) {
    for (int attempt = 0; attempt < TRIES; attempt++) {
        const bool picky = attempt < PICKY_TRIES;
        const cairn_point spot = random_spot(dropper);
        const float height = dropper->size * random_between(dropper->stage, LOWEST_DROP,
                                                            HIGHEST_DROP + (picky ? 0 : (float)attempt / 10));
        const cairn_point midway = {spot.x, spot.y + (double)(height + dropper->size) / 2, spot.z};
        *start = (cairn_point){spot.x, spot.y + (double)height, spot.z};
        if (picky && !(has_floor_around(dropper, spot) &&
                       is_free(dropper, midway, (height - dropper->size) / 2, &dropper->level_only)))
            continue;
        if (is_free(dropper, *start, 1.3f * dropper->size, NULL)) return true;
    }
    return false;
}

static void drop_bodies(Dropper *dropper) {
    Stage *stage = dropper->stage;
    const double area = floor_area(dropper);
    // They cover about a tenth of the floor, and few of them are no larger than a thousand would be.
    const float size = dropper->size = (float)fmax(0.18 * sqrt(area / fmax(stage->drop_count, 1000)), 0.002);
    cairn_shape *kinds[KINDS];
    kinds[0] = sphere_shape(stage, 0.9f * size);
    kinds[1] = box_shape(stage, 0.7f * size, 0.55f * size, 0.85f * size);
    kinds[2] = capsule_shape(stage, 0.55f * size, 0.65f * size);
    kinds[3] = rock_shape(stage, 1.2f * size);
    for (uint32_t i = 0; i < stage->drop_count && !stage_failed(stage); i++) {
        cairn_body_def def = body_at(kinds[i % KINDS], 0, 0, 0, 0);
        if (!find_start(dropper, &def.position))
            fail_stage(stage, CAIRN_LIMIT_EXCEEDED,
                       "there is no room over the level's floors for that many bodies");
        def.rotation = random_rotation(stage);
        def.material.friction = 0.7f;
        def.material.rolling_resistance = 0.3f; // as on rough ground, so that balls stop
        add_body(stage, def);
    }
}

void look_over(Stage *stage, cairn_bounds box) {
    const cairn_point middle = {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                                (box.min.z + box.max.z) / 2};
    const double size =
        fmax(fmax(box.max.x - box.min.x, box.max.z - box.min.z), 1.8 * (box.max.y - box.min.y));
    look_at(stage, (cairn_point){middle.x + 0.4 * size, middle.y + 0.75 * size, middle.z + size}, middle);
}

bool drop_into_level(Stage *stage, cairn_bounds bounds) {
    stage->has_level = true, stage->level_bounds = bounds;
    stage->first_dropped = cairn_world_bodies(stage->world, NULL, 0);
    if (stage_failed(stage) || stage->drop_count == 0) return true;
    Dropper dropper = {.stage = stage, .level_only = level_filter()};
    find_floors(&dropper);
    if (dropper.floor_count && !stage_failed(stage)) drop_bodies(&dropper);
    free(dropper.floors);
    return dropper.floor_count;
}

bool find_open_floor(Stage *stage, cairn_point *spot) {
    Dropper dropper = {.stage = stage, .size = 0.4f, .level_only = level_filter()};
    bool found = false;
    find_floors(&dropper);
    for (int tries = 0; tries < TRIES && dropper.floor_count && !found; tries++) {
        *spot = random_spot(&dropper);
        found = (tries > PICKY_TRIES || has_floor_around(&dropper, *spot)) &&
                is_free(&dropper, (cairn_point){spot->x, spot->y + 1.3, spot->z}, 0.9f, NULL);
    }
    free(dropper.floors);
    return found;
}
