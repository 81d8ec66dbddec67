// How a character's capsule moves among its obstacles: sliding, climbing steps, walking and flying.
#ifndef CAIRN_GAMEPLAY_CHARACTER_WALKER_H
#define CAIRN_GAMEPLAY_CHARACTER_WALKER_H

#include "gameplay/character/obstacles.h"

// The cosine by which a slope may pass its limit, so that one of just that angle can be walked on.
#define SLOPE_ROUNDING 1e-3f

enum { MAX_SLIDES = 6 };

// What it has come down on.
typedef struct {
    cairn_footing footing;
    const Obstacle *obstacle;
    Vec3 point, normal;
} Support;

// The planes that have stopped a move.
typedef struct {
    int count;
    Vec3 normals[MAX_SLIDES];
} Fence;

typedef struct {
    Scout *scout;
    const cairn_character_settings *settings;
    Vec3 up, at;
    float level;    // the least that a walkable normal has along `up`
    float foothold; // along `up`, from the origin
    Fence walls;    // that cannot be pushed
} Walker;

static inline bool is_dynamic(const Obstacle *obstacle) {
    return obstacle->owner->kind == CAIRN_BODY_DYNAMIC;
}

static inline bool is_character(const Obstacle *obstacle) {
    return obstacle->owner->flags & CAIRN_MEET_DYNAMIC_ONLY;
}

// How far the ground may fall away under a move and still be followed.
static inline float depth_to_follow(const Walker *walker, float distance) {
    const float tangent = sqrtf(max_f(1 - walker->level * walker->level, 0)) / walker->level;
    return walker->settings->stick_distance + distance * min_f(tangent, 2) + walker->scout->character->skin;
}

// The nearest vector to `move` that goes through no plane: itself, along one plane, along a crease, or none.
Vec3 cn_fenced(const Fence *fence, Vec3 move);

// Goes as far as it can, along whatever it meets.
void cn_slide(Walker *walker, Vec3 move);

// Out of the deepest overlap first. That is itself a sweep, so nothing can press it through a wall. Dynamic
// bodies give way or knock it in the solver, unless they carry it.
void cn_recover(Walker *walker);

// With no ground in reach it comes back down by what it climbed, and no more.
Support cn_walk_and_settle(Walker *walker, Vec3 move);

// `velocity` is the one that it would end the step with.
Support cn_fly_and_land(Walker *walker, Vec3 move, Vec3 *velocity);

#endif
