// The area of a shape's outline, as seen from far along a direction.
#ifndef CAIRN_COLLISION_SHAPES_SILHOUETTE_H
#define CAIRN_COLLISION_SHAPES_SILHOUETTE_H

#include "collision/shapes/shape.h"

// In m^2, to about 1%, for a shape that a dynamic body can take and a unit direction in its frame. Parts that
// hide each other count twice.
float cn_silhouette(const cairn_shape *shape, Vec3 direction);

#endif
