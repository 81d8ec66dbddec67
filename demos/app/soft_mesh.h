// A soft body as a frame's triangles.
#ifndef CAIRN_DEMOS_SOFT_MESH_H
#define CAIRN_DEMOS_SOFT_MESH_H

#include "app/batches.h"

// Measured from the eye. A rope is a tube.
void add_soft_mesh(Batches *batches, const cairn_world *world, cairn_soft soft, cairn_point eye, Tint tint);

#endif
