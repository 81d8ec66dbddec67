/* Forces of your own that are solved with the contacts and joints, in every substep. Tyres and water work
 * this way. Thread and error rules are in world.h. */
#ifndef CAIRN_COUPLING_H
#define CAIRN_COUPLING_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A body within a step, in world axes. One that is not dynamic has no inverse masses, and changing it does
 * nothing. */
typedef struct cairn_coupled_body {
    cairn_vec3 velocity, angular_velocity; /* the only fields to change */
    cairn_vec3 moved, turned;  /* its centre of mass and its rotation vector, since the step began */
    cairn_vec3 inverse_masses; /* along each axis; zero on a locked one */
    cairn_inertia inverse_inertia;
} cairn_coupled_body;

/* A step of n substeps has n + 1 kicks, in which forces act, with a drift between each two. */
typedef struct cairn_substep {
    uint32_t index; /* of the kick, from 0 */
    float kick;     /* s for which forces have just acted */
    float drift;    /* s for which the velocities will now move the bodies; 0 after the last kick */
} cairn_substep;

/* It changes velocities as an impulse does, and that impulse over `kick` goes on as a force for the rest of
 * the step. So it keeps count of the force that it holds, and gives only the change. It runs under the rules
 * for callbacks, and of the world's dynamic bodies may read only its own. */
typedef void cairn_coupling_function(void *context, const cairn_substep *substep, cairn_coupled_body *bodies);

enum { CAIRN_MAX_COUPLED_BODIES = 1 << 24 };

typedef struct cairn_coupling_def {
    uint32_t cookie;          /* set by cairn_coupling_defaults */
    const cairn_body *bodies; /* copied; all different */
    uint32_t body_count;      /* at least 1 */
    /* Either may be null. `start` is called once, in the first kick and before any coupling's `solve`, to
     * give the forces that it expects. `solve` corrects them after every kick. */
    cairn_coupling_function *start, *solve;
    void *context;
    bool holds; /* it can keep its bodies at rest, as the ground does, so that they may sleep; false */
} cairn_coupling_def;

cairn_coupling_def cairn_coupling_defaults(void);

/* For the coming step alone, and only from a module's `before_step`. Its dynamic bodies wake and sleep
 * together. It does not keep them awake, and is not called while they sleep, or if one is disabled or
 * destroyed. Couplings that share a body run in the order in which they were added. */
cairn_status cairn_world_add_coupling(cairn_world *world, const cairn_coupling_def *def);

#ifdef __cplusplus
}
#endif
#endif
