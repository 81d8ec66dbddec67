// A new world gets the library's own modules, so that any world can take any other's state.
#include "dynamics/world.h"

#include "gameplay/gameplay.h"
#include "soft/soft.h"

cairn_world *cairn_world_create(const cairn_world_def *def, cairn_error *error) {
    cairn_world *world = cn_create_world(def, error);
    if (!world || (cn_add_gameplay(world, error) && cn_add_soft_bodies(world, error))) return world;
    cairn_world_destroy(world);
    return NULL;
}
