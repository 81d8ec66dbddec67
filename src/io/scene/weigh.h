// A body's mass: what its file states, and the rest from its pieces.
#ifndef CAIRN_IO_SCENE_WEIGH_H
#define CAIRN_IO_SCENE_WEIGH_H

#include "core/inertia.h"
#include "io/scene/objects.h"

#define USUAL_DENSITY 1000.0 // kg/m^3, as a collider's

typedef struct {
    double density; // kg/m^3
    double mass;    // kg, which wins unless it is zero
    bool hollow;    // the mass is spread over the surface
} Filling;

// In SI units. The mass and each inertia may be infinite.
typedef struct {
    double mass; // 0 if it is not stated
    bool has_centre, has_inertia;
    Point centre; // in the scene's space
    Quat axes;    // likewise, of the inertia
    Point inertia;
} StatedMass;

void cn_weigh_piece(Reading *reading, int32_t body, const Piece *piece, Filling filling, MassSum *sum);

// For the body at that index. Its velocities must have been set. One that nothing could move becomes
// kinematic.
void cn_settle_mass(Reading *reading, int32_t index, const MassSum *sum, const StatedMass *stated);

#endif
