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

enum { KINDS = 4, PICKY_TRIES = 100, TRIES = 2000, LEVEL_LOOK = 0xA9B0AE | TERRAIN };

typedef struct {
    Stage *stage;
    const cairn_geometry *geometry;
    double *floor_areas; // running totals, by triangle
    float size;          // about a body's radius
    cairn_query_filter level_only;
} Dropper;

static double sum_floor_areas(const Dropper *dropper) {
    double total = 0;
    for (uint32_t i = 0; i < dropper->geometry->triangle_count; i++) {
        const cairn_point area = triangle_area(dropper->geometry, i);
        if (area.y > FLOOR_COSINE * sqrt(area.x * area.x + area.y * area.y + area.z * area.z))
            total += area.y / 2;
        dropper->floor_areas[i] = total;
    }
    return total;
}

static cairn_point random_spot(const Dropper *dropper) {
    const cairn_geometry *geometry = dropper->geometry;
    const double area =
        (double)random_between(dropper->stage, 0, 1) * dropper->floor_areas[geometry->triangle_count - 1];
    uint32_t low = 0;
    for (uint32_t high = geometry->triangle_count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (dropper->floor_areas[middle] > area)
            high = middle;
        else
            low = middle + 1;
    }
    const double far = sqrt((double)random_between(dropper->stage, 0, 1)),
                 across = (double)random_between(dropper->stage, 0, 1);
    const double weights[3] = {1 - far, far * across, far * (1 - across)};
    cairn_point spot = {0, 0, 0};
    for (size_t i = 0; i < 3; i++) {
        const cairn_vec3 corner = geometry->vertices[geometry->indices[3 * (size_t)low + i]];
        spot = (cairn_point){spot.x + weights[i] * (double)corner.x, spot.y + weights[i] * (double)corner.y,
                             spot.z + weights[i] * (double)corner.z};
    }
    return spot;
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
    const double area = sum_floor_areas(dropper);
    if (area == 0) {
        fail_stage(stage, CAIRN_INVALID_ARGUMENT,
                   "the level has no floor to drop bodies on: no triangle faces up, along +y");
        return;
    }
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

static void look_over(Stage *stage, cairn_bounds box) {
    const cairn_point middle = {(box.min.x + box.max.x) / 2, (3 * box.min.y + box.max.y) / 4,
                                (box.min.z + box.max.z) / 2};
    const double size =
        fmax(fmax(box.max.x - box.min.x, box.max.z - box.min.z), 1.5 * (box.max.y - box.min.y));
    look_at(stage, (cairn_point){middle.x + 0.4 * size, middle.y + 0.75 * size, middle.z + size}, middle);
}

void add_level(Stage *stage, const cairn_geometry *geometry) {
    if (geometry->triangle_count == 0) {
        fail_stage(stage, CAIRN_BAD_FILE, "the level has no faces");
        return;
    }
    cairn_body_def def = body_at(mesh_shape(stage, geometry), 0, 0, 0, LEVEL_LOOK);
    def.filter.category = LEVEL_CATEGORY;
    def.material.friction = 0.7f;
    add_static(stage, def);
    stage->has_level = true;
    stage->level_bounds = cairn_shape_describe(def.shape).bounds;
    look_over(stage, stage->level_bounds);
    if (stage_failed(stage) || stage->drop_count == 0) return;

    Dropper dropper = {stage, geometry, malloc(geometry->triangle_count * sizeof(double)), 0,
                       cairn_query_filter_defaults()};
    dropper.level_only.mask = LEVEL_CATEGORY;
    if (dropper.floor_areas)
        drop_bodies(&dropper);
    else
        fail_stage(stage, CAIRN_OUT_OF_MEMORY, "out of memory while finding the level's floors");
    free(dropper.floor_areas);
}
