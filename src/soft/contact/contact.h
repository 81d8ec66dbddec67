// Contacts are found where the particles were as a substep began, which is taken to be sound, and limit the
// moves that it may make. So nothing passes through anything, however fast, and each remembers its side.
//
// A wall keeps a particle off an obstacle, a poke keeps an obstacle out of a face, and a touch keeps two soft
// features apart. Each is a plane, and is measured again only when it may no longer be true.
#ifndef CAIRN_SOFT_CONTACT_CONTACT_H
#define CAIRN_SOFT_CONTACT_CONTACT_H

#include "soft/group.h"

typedef enum { TRIANGLE, SLAB, SOLID } ObstacleKind;

enum { FEW_OBSTACLES = 8 }; // that need no tree

// A convex piece of a rigid body as the step began, measured from the soft body's origin.
typedef struct Obstacle {
    ObstacleKind kind;
    const cairn_shape *shape; // retained; null for a triangle
    Transform transform;
    union {
        Vec3 corners[3];
        Slab slab;
    };
    bool two_sided;
    bool is_gentle; // it is too blunt to poke far between particles
    cairn_body body;
    uint32_t carrier;
    Vec3 centre;   // of that
    Vec3 velocity; // of the piece's middle
    float sway;    // m/s by which the rest of it may differ
    Vec3 belt;     // m/s
    float friction;
    float rolling_arm; // m by which the load may be off the point of contact
} Obstacle;

typedef struct {
    float distance;
    Vec3 normal, point; // out of the obstacle, and on it
} Nearness;

// A plane that moves with a carrier: a point p is  normal . (p - carried_so_far(arm)) - offset  clear of it.
typedef struct Wall {
    Vec3 normal;
    float offset;
    Vec3 arm;
    uint32_t obstacle;
} Wall;

enum { MOST_WALLS = 3 };

typedef struct Poke {
    Wall wall;
    Vec3 weights; // of the corners, at the nearest point
    float leeway; // m that the face may slide before that point is sought again
    float swung;  // m that turning has moved the obstacle's points since
    uint32_t face;
} Poke;

// A particle and a triangle, or two edges.
typedef struct Touch {
    Particle *particles[4];
    Vec3 shift;  // from the first side's origin to the second's
    Vec3 normal; // toward the first, when it was last measured
    float thickness, friction;
    uint8_t split; // the count of the first side's particles
} Touch;

// Where a particle was when touches were listed, and how far it may stray from there, as its group drifts on.
typedef struct Roaming {
    Vec3 from;
    float allowance;
} Roaming;

// A face as it was then.
typedef struct Facet {
    Bounds box; // that holds all its range
    Vec3 corners[3];
    Vec3 direction;           // unit: its normal, or a segment's way
    Vec3 middle, rest_middle; // the second in the pattern
    float range;              // its radius and its corners' greatest allowance
} Facet;

// m: how near counts as touching when walls are found, and how far a particle may then slide.
static inline float nearness_for(const Soft *soft) {
    return soft->settings.radius + 0.4f * soft->work->fabric.spacing;
}

// By how much a move falls short of keeping a gap open. `opening` is its part along the normal.
static inline float shortfall(float gap, float opening, float h) {
    return min_f(-gap, PARTING_SPEED * h) - opening;
}

// ---- obstacles.c

// Finds the body's reach, and what is in it. `fastest` is the greatest speed of any rigid body's surface.
bool cn_gather_for_soft(Softs *softs, Soft *soft, float fastest);

// Gives them carriers, and makes them quick to search.
bool cn_plan_obstacles(SoftGroup *group, Soft *soft);

// Visits at least those that may be in a box during the step.
void cn_visit_obstacles(const Workspace *work, Bounds box, LeafVisitor *visit, void *context);

// From a point or a face, to where the obstacle is now. The distance is INFINITY from behind a one-sided
// triangle, by more than `depth`.
Nearness cn_measure_point(const SoftGroup *group, const Obstacle *obstacle, Vec3 point, float depth);
Nearness cn_measure_face(const SoftGroup *group, const Obstacle *obstacle, const Vec3 corners[3]);

// ---- burials.c

// A pin that is inside an obstacle of its own body. The particles round it must be there too.
typedef struct Burial {
    Vec3 rest;   // its place in the pattern
    float reach; // m from there within which they ignore that body
    cairn_body body;
} Burial;

// Once the obstacles can be measured.
bool cn_find_burials(const SoftGroup *group, const Soft *soft);

// A null `body` stands for any.
bool cn_is_buried(const Soft *soft, uint32_t particle, cairn_body body);

// ---- walls.c

Wall cn_wall_at(const SoftGroup *group, const Obstacle *obstacles, uint32_t obstacle, Nearness near,
                float radius);

static inline float gap_to(const SoftGroup *group, const Obstacle *obstacle, const Wall *wall, Vec3 place) {
    return vec_dot(wall->normal,
                   vec_sub(place, carried_so_far(&group->carriers[obstacle->carrier], wall->arm))) -
           wall->offset;
}

// The shove that keeps a point off a wall, with friction. The carrier gets the opposite.
Vec3 cn_press_on_wall(const SoftGroup *group, const Obstacle *obstacle, const Wall *wall, float gap,
                      Vec3 move, float weight);

// These take blocks of particles. The first is before the step.
void cn_find_first_walls(const SoftGroup *group, const Soft *soft, uint32_t begin, uint32_t end);
void cn_solve_walls(const SoftGroup *group, const Soft *soft, uint32_t begin, uint32_t end);

// ---- pokes.c

bool cn_plan_pokes(const SoftGroup *group, Soft *soft);

// Returns whether any had far to push, and so may have undone another.
bool cn_solve_pokes(const SoftGroup *group, const Soft *soft);

// ---- touches.c

bool cn_may_touch(const Soft *a, const Soft *b);

// Lists them again if any particle has used up its allowance.
void cn_find_touches(SoftGroup *group);

// Keeps them their thickness apart, with friction.
void cn_solve_touches(const SoftGroup *group);

// Keeps them from crossing, at the least. Returns whether any was in danger.
bool cn_guard_touches(const SoftGroup *group);

#endif
