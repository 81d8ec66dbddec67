// The convex pieces of the world around a character, and how far it can move among them. They are gathered
// once a step, and all is then measured from where its soles began.
#ifndef CAIRN_GAMEPLAY_CHARACTER_OBSTACLES_H
#define CAIRN_GAMEPLAY_CHARACTER_OBSTACLES_H

#include "core/bounds.h"
#include "gameplay/character/character.h"

// How the character stands to an obstacle.
typedef struct {
    float room;  // m beyond its skin; negative if it is too near
    Vec3 normal; // out of the obstacle
    Vec3 point;  // on that
    bool solid;  // unless its middle is behind a one-sided triangle
} Nearness;

typedef enum { TRIANGLE, ROD, SOLID } ObstacleKind;

typedef struct {
    ObstacleKind kind;
    bool two_sided;
    Vec3 corners[3], face; // a rod has two, and a radius
    float radius;
    const cairn_piece *piece;
    const cairn_nearby_collider *owner;
    Pose pose;    // of a solid
    Vec3 shift;   // by which it has been moved on to where the step will leave it
    Bounds reach; // outside which the soles have room
    // It lies behind this plane, so the soles have at least normal . p - offset of room.
    Vec3 normal;
    float offset;
} Obstacle;

// One thread's.
typedef struct Surroundings {
    NearbyArray colliders;
    ARRAY(cairn_piece) pieces;
    ARRAY(Obstacle) obstacles;
} Surroundings;

typedef struct {
    const cairn_world *world;
    const Character *character;
    Surroundings *surroundings;
    Memory *memory; // null on a worker, which gives up if the arrays are too small
    cairn_query_filter filter;
    Point origin;
    Quat rotation;
    Vec3 up;
    bool crouching;
    Vec3 axis;     // of its capsule, from end to end
    Bounds range;  // of its soles, for which the obstacles were gathered
    Bounds extent; // that it covers, about its soles
    float dt;
    float tolerance;     // m by which it may be too near
    cairn_body platform; // whose pieces are moved on even if it is dynamic
    bool passes_platform;
} Scout;

// How a body carries a point along in one step.
typedef struct {
    Point centre;
    Vec3 shift, turn;
} Carriage;

Carriage cn_carriage_of(const cairn_world *world, cairn_body body, float dt);

// How far it takes a point.
static inline Vec3 carry(const Carriage *carriage, Point point) {
    if (vec_is_zero(carriage->turn)) return carriage->shift;
    const Vec3 arm = vec_between(carriage->centre, point);
    return vec_add(carriage->shift, vec_sub(quat_rotate(quat_of_turn(carriage->turn), arm), arm));
}

// Finds all that matters while the soles keep within `range`. False if there was no room.
bool cn_gather_obstacles(Scout *scout, Bounds range);

Nearness cn_measure_obstacle(const Scout *scout, Obstacle *obstacle, Vec3 at);

// The same, but it may say INFINITY for one that is sure to leave more than `enough`.
static inline Nearness nearness_within(const Scout *scout, Obstacle *obstacle, Vec3 at, float enough) {
    const Bounds around = bounds_around(at, vec_splat(max_f(enough, 0)));
    if (vec_dot(obstacle->normal, at) - obstacle->offset > enough ||
        !bounds_overlap(&obstacle->reach, &around))
        return (Nearness){.room = INFINITY};
    return cn_measure_obstacle(scout, obstacle, at);
}

typedef struct {
    float share;              // of the move that is free
    const Obstacle *obstacle; // that ends it, or null
    Vec3 normal, point;
} Stop;

// It never goes deeper into what it is too near already, nor out of its range.
Stop cn_sweep_capsule(const Scout *scout, Vec3 from, Vec3 move);

static inline const cairn_material *material_of(const Obstacle *obstacle) {
    return obstacle->piece->material ? obstacle->piece->material : obstacle->owner->material;
}

#endif
