// How a scene's bodies and joints become a world's.
#ifndef CAIRN_IO_SCENE_PLACE_H
#define CAIRN_IO_SCENE_PLACE_H

#include "io/scene/reading.h"

enum { ALL_AXES = 7 }; // as bits, of x, y and z

static inline uint32_t count_axes(uint32_t axes) { return (axes & 1) + (axes >> 1 & 1) + (axes >> 2 & 1); }

// The object that a world refused. The index is NONE if none is to blame.
typedef struct {
    ObjectKind kind;
    uint32_t index;
} Blame;

// Places a scene in a world of its own, which is the judge of what it takes. The message names no object.
bool cn_try_scene(const cairn_scene *scene, const cairn_allocator *allocator, Blame *blame,
                  cairn_error *error);

// Puts the object before the message. Returns false.
bool cn_fail_blaming(cairn_error *error, Blame blame);

// Refuses a scene that was filled in wrongly: a null array, or an index or a count out of range.
bool cn_check_scene(const cairn_scene *scene, cairn_error *error);

// The principal axes about which a body's inertia is infinite.
uint32_t cn_infinite_axes(const cairn_scene_body *body);

// The CAIRN_LOCK_ bits that hold it just as those do when it is at this rotation, or 0 if none would.
uint32_t cn_rotation_locks(const cairn_scene_body *body, Quat rotation);

// Makes the joints that the scene's one takes, and returns the first, or the null handle. `base` has their
// bodies and frames.
cairn_joint cn_place_joint(const cairn_scene_joint *joint, const cairn_joint_def *base, cairn_world *world,
                           cairn_error *error);

// Whether some limit or drive about one axis acts on a swing, which is a twist only while the other angles
// are zero.
bool cn_joint_is_approximate(const cairn_scene_joint *joint);

#endif
