// The triangles of the shapes that are in water. They follow from the shape alone, so they are a cache and no
// state.
#ifndef CAIRN_GAMEPLAY_FLUIDS_SKINS_H
#define CAIRN_GAMEPLAY_FLUIDS_SKINS_H

#include "gameplay/calls.h"

typedef struct Skin {
    cairn_shape *shape; // retained
    cairn_triangle *triangles;
    uint32_t count;
    float radius;   // of a sphere; otherwise zero
    float reach;    // m from the shape's origin to its farthest point
    float volume;   // m^3; zero unless it is closed
    Vec3 centre;    // of that
    float fullness; // its volume over that of the triangles
    uint32_t idle_steps;
} Skin;

// Null if memory ran out. It lasts until the next of these calls, and its triangles until cn_shed_skins.
const Skin *cn_skin_of(Gameplay *gameplay, const cairn_shape *shape);

// Once a step: forgets those that have not been asked for lately, or `all`.
void cn_shed_skins(Gameplay *gameplay, bool all);

#endif
